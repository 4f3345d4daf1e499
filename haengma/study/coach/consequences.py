"""What a worse line of play costs, in words: the stones whose fate changes, or where points go."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.naming.description import stones_at
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import colour_sign
from haengma.search.deepening import follow
from haengma.value import StateEvaluator

_NOTABLE = 0.5  # a change in a block's ownership, which runs from -1 to 1
_DECIDED = 0.4
_SHARE_OF_THE_LOSS = 0.15  # that a block's own points must make up
_NEAR = 10  # in Coulom's distance. A further block owes its fate to where the lines happen to end.
_PARTS = (
    ("in the lower left", "on the lower side", "in the lower right"),
    ("on the left side", "in the centre", "on the right side"),
    ("in the upper left", "on the upper side", "in the upper right"),
)


def consequence_of(
    board: Board, worse: Sequence[str], better: Sequence[str], value: StateEvaluator
) -> str:
    """A clause such as `after C4, White plays D5, and the black stone at D4 is likely to die`."""
    held, could_hold = (_ownership_after(board, line, value) for line in (worse, better))
    mover, start = board.to_move, f"after {worse[0]}, "
    if worse[1:] and worse[1] != "pass":
        start += f"{mover.opponent} {'gets' if worse[1] == better[0] else 'plays'} {worse[1]}, and "
    moves = [point_of(board, move) for move in (better[0], *worse[:2]) if move != "pass"]
    harm = _fate_of_stones(board, moves, held, could_hold)
    return start + (harm or f"{mover} loses most {_part_of(board, could_hold - held)}")


def _ownership_after(board: Board, line: Sequence[str], value: StateEvaluator) -> Array:
    """From the side of the player to move."""
    end = board.copy()
    follow(end, tuple(line))
    return value.estimate(end, symmetries=2)[2] * colour_sign(board.to_move)


def _fate_of_stones(board: Board, moves: list[int], held: Array, could_hold: Array) -> str | None:
    """Of the block near the `moves` that changes hands most, if that is a fair part of the loss."""

    def distances(vertex: str) -> list[int]:
        return [distance_between(point_of(board, vertex), move) for move in moves]

    lost = could_hold - held
    near = (at for at in board.vertices() if board[at] and min(distances(at)) <= _NEAR)
    blocks = {tuple(sorted(sorted(board.block(at)), key=distances)) for at in near}
    places = {block: list(map(board.index_of, block)) for block in sorted(blocks)}
    changed = [block for block in places if lost[places[block]].mean() >= _NOTABLE]
    if (
        not changed
        or sum(lost[places[each]].sum() for each in changed) < _SHARE_OF_THE_LOSS * lost.sum()
    ):
        return None
    block = max(changed, key=lambda each: lost[places[each]].sum())
    owner, is_one = board[block[0]] or board.to_move, len(block) == 1
    if owner == board.to_move:
        fate = "likely to die" if held[places[block]].mean() < -_DECIDED else "in danger"
    elif could_hold[places[block]].mean() > _DECIDED:
        fate = "no longer caught"
    else:
        fate = "no longer under attack"
    stones = stones_at(owner, [point_of(board, vertex) for vertex in block])
    return f"{stones} {'is' if is_one else 'are'} {fate}"


def _part_of(board: Board, lost: Array) -> str:
    """The ninth of the board that has most of the loss."""
    sums = defaultdict[str, float](float)
    for (row, column), points in np.ndenumerate(lost.reshape(board.height, board.width)):
        thirds = int(3 * (row + 0.5) / board.height), int(3 * (column + 0.5) / board.width)
        sums[_PARTS[thirds[0]][thirds[1]]] += points
    return max(sums, key=sums.__getitem__)
