"""What a move saves, catches or threatens, by the ladders and short nets of `rules/nets.py`.

Each block that is short of liberties is read as it stands, and again after each move near it.
"""

from haengma.features.context import IS_CANDIDATE, FeatureContext, PatternLookup, new_planes
from haengma.features.scale import Measure, plane_builder
from haengma.kernels import kernel, signed
from haengma.rules.blocks import count_neighbours, find_liberty, liberty_count, touches
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, opponent
from haengma.rules.moves import play, undo
from haengma.rules.nets import MOST_LIBERTIES, can_be_taken, is_lost
from haengma.rules.planes import fill
from haengma.rules.state import BoardState, past_move, points_of

_SAVED, _CAUGHT, _THREATENED, _IN_DANGER, _EXPOSED = new_planes(5)
# How far to read. A threat is a move further off, so it counts only if a ladder carries it out.
_SHORT_NET, _LADDER = 1, 0
_SIZES = {"1": "a stone", "2-3": "2 or 3 stones", "4+": "4 stones or more"}
_IN_VAIN = 1  # in _SAVED and _CAUGHT, where the sizes follow it


@plane_builder()
def _threat_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    planes, mover, in_danger = context.planes, signed(board.to_move), 0
    for plane in range(_SAVED, _EXPOSED + 1):
        fill(board, planes[plane], 0)
    for point in points_of(board):
        block = signed(point)
        if board.block[block] == block and board.liberties[block] <= MOST_LIBERTIES:
            if board.colour[block] != mover:
                _mark_attacks(board, context, block)
            elif _mark_rescues(board, context, block) and _was_safe(board, block):
                in_danger = max(in_danger, _size(board, block))
    fill(board, planes[_IN_DANGER], in_danger)
    for candidate in context.candidates[: context.candidate_count - 1]:
        move = signed(candidate)
        if (
            count_neighbours(board, move, opponent(mover))
            and count_neighbours(board, move, EMPTY) < 3
        ):
            play(board, move, mover)
            planes[_EXPOSED, move] = can_be_taken(board, move, signed(_LADDER))
            undo(board)


@kernel
def _mark_rescues(board: BoardState, context: FeatureContext, block: int) -> bool:
    """Returns whether the mover's block is in danger, and can be saved."""
    depth, size, can_be_saved = signed(_SHORT_NET), _size(board, block), False
    if not can_be_taken(board, block, depth):
        return False
    for listed in context.listed[: _list_moves_near(board, context, block)]:
        move = signed(listed)
        grade = _IN_VAIN * touches(board, move, block)
        play(board, move, board.to_move)
        if not can_be_taken(board, block, depth):
            grade, can_be_saved = _IN_VAIN + size, True
        undo(board)
        context.planes[_SAVED, move] = max(context.planes[_SAVED, move], grade)
    return can_be_saved


@kernel
def _mark_attacks(board: BoardState, context: FeatureContext, block: int) -> None:
    """The moves that catch an enemy block, or if none does, those that threaten to."""
    planes, depth, size = context.planes, signed(_SHORT_NET), _size(board, block)
    is_weak = can_be_taken(board, block, depth)
    is_dead = is_weak and is_lost(board, block, depth)
    for listed in context.listed[: _list_moves_near(board, context, block)]:
        move = signed(listed)
        if is_dead:
            planes[_CAUGHT, move] = max(planes[_CAUGHT, move], touches(board, move, block))
        elif is_weak or liberty_count(board, block) < MOST_LIBERTIES or touches(board, move, block):
            play(board, move, board.to_move)
            if is_weak and (board.colour[block] == EMPTY or is_lost(board, block, depth)):
                planes[_CAUGHT, move] = max(planes[_CAUGHT, move], _IN_VAIN + size)
            elif not is_weak and can_be_taken(board, block, signed(_LADDER)):
                planes[_THREATENED, move] = max(planes[_THREATENED, move], size)
            undo(board)


@kernel
def _was_safe(board: BoardState, block: int) -> bool:
    """Whether a block could not be taken before the opponent's last move."""
    last, mover = signed(past_move(board, 1)), board.to_move
    if last <= NO_POINT or board.colour[last] != opponent(mover):
        return False
    undo(board)
    was_safe = not can_be_taken(board, block, signed(_SHORT_NET))
    play(board, last, opponent(mover))
    return was_safe


@kernel
def _list_moves_near(board: BoardState, context: FeatureContext, block: int) -> int:
    """A block's liberties, the points beside those, and the liberties of its weak neighbours.

    They go to `context.listed`. Returns how many there are.
    """
    stone, count = block, 0
    for _ in range(board.stones[block]):
        for step in NEIGHBOURS:
            point = stone + step
            if board.colour[point] == EMPTY:
                count = _add_move(context, point, count)
                for further in NEIGHBOURS:
                    count = _add_move(context, point + further, count)
            elif board.block[point] != block and 1 <= liberty_count(board, point) <= 2:
                first = find_liberty(board, point, NO_POINT)
                count = _add_move(context, first, count)
                count = _add_move(context, find_liberty(board, point, first), count)
        stone = signed(board.next_stone[stone])
    return count


@kernel
def _add_move(context: FeatureContext, point: int, count: int) -> int:
    is_new = context.planes[IS_CANDIDATE, point] != 0
    for listed in context.listed[:count]:
        is_new &= listed != point
    if is_new:
        context.listed[count] = point
    return count + is_new


@kernel
def _size(board: BoardState, block: int) -> int:
    """Which of the _SIZES a block has, from 1."""
    return 1 + (board.stones[block] > 1) + (board.stones[block] > 3)


def _by_size(sentence: str) -> dict[str, str]:
    return {name: sentence.format(stones) for name, stones in _SIZES.items()}


SAVED = Measure("stones saved", _threat_planes, _SAVED).kinds(
    {"none": "saves no stone", "in vain": "adds to stones that can be caught all the same"}
    | _by_size("saves {} from being caught")
)
IN_DANGER = Measure("stones in danger", _threat_planes, _IN_DANGER).kinds(
    {"none": "follows no threat to catch stones"} | _by_size("follows a threat to catch {}")
)
CAUGHT = Measure("stones caught", _threat_planes, _CAUGHT).kinds(
    {"none": "catches no stone", "lost": "takes a liberty of stones that are lost anyway"}
    | _by_size("catches {} that could have got away")
)
THREATENED = Measure("stones threatened", _threat_planes, _THREATENED).kinds(
    {"none": "threatens no ladder"} | _by_size("threatens to catch {} in a ladder")
)
EXPOSURE = Measure("exposure", _threat_planes, _EXPOSED).kinds(
    {"none": "is in no such danger", "yes": "touches the enemy, and a ladder can catch it"}
)
