"""The moves at the root of a search. Of those that mirror each other, one represents them all."""

import numpy as np

from haengma.kernels import Array
from haengma.rules import Board
from haengma.rules.board import all_points
from haengma.rules.grid import NO_POINT, PASS, POINTS, SYMMETRIES, turn_point


def representatives(board: Board, uses_symmetry: bool, may_pass: bool) -> Array:
    """By point: the move that is searched in its place, or NO_POINT."""
    result = np.arange(POINTS)
    result[PASS] = PASS if may_pass else NO_POINT
    # After a capture, ko may forbid a move and allow its mirror image.
    if uses_symmetry and not board.state.history["captured"][: board.state.move_count].any():
        points = np.array(all_points(board))
        for symmetry in range(1, SYMMETRIES if board.width == board.height else SYMMETRIES // 2):
            images = turn_point(points, board.width, board.height, symmetry)  # type: ignore[arg-type]
            if np.array_equal(board.state.colour[points], board.state.colour[images]):
                result[points] = np.maximum(result[points], images)
    return result
