"""One-point eyes, by a local test and by an exact one."""

from haengma.kernels import kernel
from haengma.rules.blocks import adjacent_blocks, count_neighbours
from haengma.rules.grid import DIAGONALS, EDGE, EMPTY, opponent
from haengma.rules.state import BoardState


@kernel
def is_surrounded(board: BoardState, point: int, colour: int) -> bool:
    """Whether `point` is empty, and has neighbours that are all stones of `colour`."""
    own = count_neighbours(board, point, colour)
    edges = count_neighbours(board, point, EDGE)
    return board.colour[point] == EMPTY and own > 0 and own + edges == 4


@kernel
def is_simple_eye(board: BoardState, point: int, colour: int) -> bool:
    """A surrounded point where the opponent has at most one diagonal, or none at the edge.

    O X .      O X .      . X .      O X .
    X * X      X * X      X * X      X * X
    . X .      . X O      -----      -----
     eye       false       eye       false
    """
    if not is_surrounded(board, point, colour):
        return False
    spoilt = 0
    for step in DIAGONALS:
        spoilt += board.colour[point + step] == opponent(colour)
    is_at_edge = count_neighbours(board, point, EDGE) > 0
    return spoilt <= (0 if is_at_edge else 1)


@kernel
def is_exact_eye(board: BoardState, point: int, colour: int) -> bool:
    """A point surrounded by one block, so that the opponent can only fill it last.

    The block may join up far away, which the diagonals do not show.
    """
    blocks = 0
    for block in adjacent_blocks(board, point):
        blocks += block != 0
    return blocks == 1 and is_surrounded(board, point, colour)
