"""What a user's compiled feature group or state evaluator can ask about the board.

A point is a number. Any number is safe to ask about: what is not on the board is the EDGE.
*Own* means the mover's. `NEIGHBOURS` and `DIAGONALS` are steps to add to a point.
"""

import numpy as np

from haengma.features import history, place
from haengma.features.context import ENEMY, OWN
from haengma.kernels import Array, guest, signed
from haengma.rules import atari, blocks, eyes, ladders, moves, state
from haengma.rules.grid import DIAGONALS, EDGE, EMPTY, NEIGHBOURS, POINTS, STRIDE, is_stone
from haengma.rules.state import BoardState

__all__ = [
    "DIAGONALS",
    "EDGE",
    "EMPTY",
    "ENEMY",
    "NEIGHBOURS",
    "OWN",
    "block",
    "distance",
    "is_eye",
    "is_laddered",
    "is_self_atari",
    "liberties",
    "line",
    "past_move",
    "points",
    "side",
    "step",
    "stones",
]


@guest
def step(across: int, up: int) -> int:
    """What to add to a point to go right and up. It holds for up to 7 lines beyond the edge."""
    return up * STRIDE + across


@guest
def points(board: BoardState) -> Array:
    """Every point of the board, row by row from A1."""
    return board.points[: board.width * board.height].astype(np.int64)


@guest
def side(board: BoardState, point: int) -> int:
    """OWN, ENEMY, EMPTY or EDGE."""
    colour = signed(board.colour[point]) if 0 <= point < POINTS else EDGE
    return (OWN if colour == board.to_move else ENEMY) if is_stone(colour) else colour


@guest
def block(board: BoardState, point: int) -> int:
    """A number that all the stones of one block share; 0 where there is no stone."""
    return signed(board.block[point]) if is_stone(side(board, point)) else 0


@guest
def liberties(board: BoardState, point: int) -> int:
    """How many a stone's block has; 0 where there is no stone."""
    return signed(blocks.liberty_count(board, block(board, point)))


@guest
def stones(board: BoardState, point: int) -> int:
    """How many a stone's block has; 0 where there is no stone."""
    return signed(board.stones[block(board, point)])


@guest
def line(board: BoardState, point: int) -> int:
    """The distance from the edge: the outermost points are on line 1. Off the board it is 0."""
    return 0 if side(board, point) == EDGE else place.line_of(board, point)


@guest
def distance(point: int, other: int) -> int:
    """Coulom's distance: 2 for a neighbour, 3 for a diagonal, 4 for a one-point jump."""
    return history.distance_between(point, other)


@guest
def past_move(board: BoardState, moves_ago: int) -> int:
    """Where the last move (1) or an earlier one was played. For no stone, it is off the board."""
    return state.past_move(board, moves_ago if moves_ago > 0 else board.move_count + 1)


@guest
def is_eye(board: BoardState, point: int) -> bool:
    """Whether the point is a simple eye of the mover's."""
    return side(board, point) == EMPTY and eyes.is_simple_eye(board, point, board.to_move)


@guest
def is_self_atari(board: BoardState, point: int) -> bool:
    """Whether the mover may play here, and would be left with one liberty."""
    is_legal = side(board, point) == EMPTY and moves.is_playable(board, point, board.to_move)
    return is_legal and atari.is_self_atari(board, point, board.to_move)


@guest
def is_laddered(board: BoardState, point: int) -> bool:
    """Whether this is a stone that a ladder catches. In atari it moves first, and else second."""
    return is_stone(side(board, point)) and ladders.is_laddered(board, point)
