"""Tactics beyond Coulom's: double threats, snapbacks, and ladders against two liberties."""

import numpy as np

from haengma.features.context import (
    ENEMY_IN_ATARI,
    ENEMY_WITH_TWO,
    LIBERTIES,
    NEXT_TO,
    OWN_WITH_MORE,
    OWN_WITH_TWO,
    SCRATCH,
    FeatureContext,
    PatternLookup,
    marked,
    new_planes,
)
from haengma.features.group import NONE, marked_group
from haengma.features.ladder_memory import recall_ladder, show_position
from haengma.features.scale import Measure, plane_builder
from haengma.features.tactics import is_lost_after
from haengma.kernels import Array, kernel, signed
from haengma.rules.blocks import adjacent_blocks, count_neighbours, find_liberty, liberty_count
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, opponent
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.planes import span
from haengma.rules.state import BoardState

IS_LADDERED, _LADDER = new_planes(2)

MULTIPLE_CAPTURE, DOUBLE_ATARI, DEFENCE = range(1, 4)


@marked_group(
    "double",
    {
        "capture": "captures two blocks or more",
        "atari": "gives atari to two blocks or more",
        "defence": "takes the point of an enemy double atari",
    },
)
def double(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """Doing two things at once."""
    mover, enemy = board.to_move, opponent(board.to_move)
    for index, point in enumerate(points):
        if context.planes[NEXT_TO, point] & (ENEMY_IN_ATARI | ENEMY_WITH_TWO | OWN_WITH_TWO):
            levels[index] = (
                MULTIPLE_CAPTURE
                if _count_blocks(board, point, enemy, 1) >= 2
                else DOUBLE_ATARI
                if _count_blocks(board, point, enemy, 2) >= 2
                else DEFENCE
                if _count_blocks(board, point, mover, 2) >= 2
                else NONE
            )


@kernel
def _count_blocks(board: BoardState, point: int, colour: int, liberties: int) -> int:
    count = 0
    for block in adjacent_blocks(board, point):
        count += (board.colour[block] == colour) & (board.liberties[block] == liberties)
    return count


LADDER_ROLES = {
    "none": "has no part in a ladder",
    "snapback": "offers a stone whose capture leaves the enemy in atari",
    "saves": "saves an own block that a ladder would catch",
    "adds": "adds a stone to an own block that a ladder catches all the same",
    "self-ladder": "makes a block that is caught at once, or in a ladder",
}
_NO_LADDER, _SNAPBACK, _SAVES, _ADDS, _SELF_LADDER = range(5)


@plane_builder()
def ladder_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """Mark the stones that a ladder catches."""
    planes = context.planes
    for point in span(board):
        is_anchor = board.block[point] == np.uint16(point)
        planes[SCRATCH, point] = is_anchor & (planes[LIBERTIES, point] <= 2)
        planes[IS_LADDERED, point] = False
    show_position(board, context.ladders)
    for point in marked(board, context):
        if recall_ladder(board, context.ladders, point, NO_POINT):
            stone = signed(point)
            for _ in range(board.stones[point]):
                planes[IS_LADDERED, stone], stone = True, signed(board.next_stone[stone])


@plane_builder(ladder_planes)
def _role_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    for point in context.candidates[: context.candidate_count - 1]:
        context.planes[_LADDER, point] = ladder_role(board, context, point)


@kernel
def ladder_role(board: BoardState, context: FeatureContext, point: int) -> int:
    """After `ladder_planes`: which of the LADDER_ROLES a legal move has."""
    is_needed = is_safe = False
    for step in NEIGHBOURS:
        is_own = board.colour[point + step] == board.to_move
        is_needed |= is_own & (context.planes[IS_LADDERED, point + step] != 0)
        is_safe |= is_own & (context.planes[LIBERTIES, point + step] > 3)
    room = count_neighbours(board, point, EMPTY)
    has_support = context.planes[NEXT_TO, point] & OWN_WITH_MORE and room >= 2
    if room >= 3 or has_support or is_safe or not is_lost_after(board, point):
        return _SAVES if is_needed else _NO_LADDER
    if is_needed:
        return _ADDS
    return _SNAPBACK if room <= 1 and _is_snapback(board, point) else _SELF_LADDER


@kernel
def _is_snapback(board: BoardState, point: int) -> bool:
    """Whether whoever takes this stone is left with several stones, and one liberty."""
    enemy, is_snapback = opponent(board.to_move), False
    play(board, point, board.to_move)
    if board.stones[board.block[point]] == 1 and liberty_count(board, point) == 1:
        capture = find_liberty(board, point, NO_POINT)
        if is_playable(board, capture, enemy):
            play(board, capture, enemy)
            is_snapback = liberty_count(board, capture) == 1 and board.ko_point == NO_POINT
            undo(board)
    undo(board)
    return is_snapback


LADDER = Measure("ladder", _role_planes, _LADDER).kinds(LADDER_ROLES)
