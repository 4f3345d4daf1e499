"""Planes: arrays that hold a small number for every point, and are worked on as a whole.

A loop over a plane compiles to vector instructions, which do 32 points or more at once. So the
quick way to find a few points is to mark them in a plane without a branch, and then list the marks.
"""

from haengma.kernels import Array, inline, kernel
from haengma.kernels.masks import list_nonzero
from haengma.rules.grid import EMPTY, NEIGHBOURS, ORIGIN, STRIDE
from haengma.rules.moves import is_playable
from haengma.rules.state import BoardState


@kernel
def span_end(height: int) -> int:
    """Where a board's part of a plane ends, after some margin: a length that suits vectors."""
    return ORIGIN + (height // 4 + 1) * 4 * STRIDE


@inline
def span(board: BoardState) -> range:
    """The board's part of a plane."""
    return range(ORIGIN, span_end(board.height))


@kernel
def fill(board: BoardState, plane: Array, value: int) -> None:
    """Give every point the same value."""
    for point in span(board):
        plane[point] = value


@kernel
def list_marked(height: int, plane: Array, points: Array) -> int:
    """List the points at which a plane is not 0, in board order. Returns how many there are."""
    return list_nonzero(plane, ORIGIN, ORIGIN + height * STRIDE, points)


@kernel
def mark_playable(board: BoardState, plane: Array, scratch: Array, points: Array) -> None:
    """Mark the mover's legal points under basic ko. It works in a `scratch` plane and `points`."""
    for point in span(board):
        has_room = False
        for step in NEIGHBOURS:
            has_room |= board.colour[point + step] == EMPTY
        is_empty = board.colour[point] == EMPTY
        plane[point], scratch[point] = is_empty, is_empty & (not has_room)
    # Only an empty point without an empty neighbour can be illegal, and those are rare.
    for point in points[: list_marked(board.height, scratch, points)]:
        plane[point] = is_playable(board, point, board.to_move)
