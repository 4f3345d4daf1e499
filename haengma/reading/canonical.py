"""A question in its canonical form: turned one way of the eight, with the seeker as Black.

So neither a symmetry nor a swap of colours can change an answer, even by the order of a tie.
"""

import functools
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel
from haengma.reading.survey import HOLDER, SEEKER, Survey
from haengma.rules import Board, Colour
from haengma.rules.blocks import add_stone
from haengma.rules.board import point_of
from haengma.rules.grid import (
    PASS,
    column_of,
    point_at,
    row_of,
    vertex_of,
)
from haengma.rules.memory import colours_of
from haengma.rules.state import BoardState, clear, points_of

_MARK, _KO = 4, 16  # what a point's cell holds besides its colour
_SWAPPED = np.array([0, HOLDER, SEEKER, 3], np.uint8)


class Turned(NamedTuple):
    """A cell for each point, by row and column; where each came from; and who moves."""

    cells: Array
    origins: Array
    mover: int

    def vertex_of(self, point: int) -> str:
        """A move's name on the real board."""
        return vertex_of(
            point if point == PASS else self.origins.item(row_of(point), column_of(point))
        )


def turned(
    board: Board, seeker: Colour, first: Colour, stones: list[str], others: list[str]
) -> Turned:
    """The canonical form of a question."""
    colours = colours_of(board.state_words)
    cells = colours.copy() if seeker == SEEKER else _SWAPPED.take(colours)
    for mark, vertices in enumerate((stones, others), 1):
        cells[[point_of(board, vertex) for vertex in vertices]] |= mark * _MARK
    cells[board.state.ko_point] |= _KO
    origins = min(
        _turns(board.width, board.height), key=lambda turn: (turn.shape, cells.take(turn).tobytes())
    )
    return Turned(cells.take(origins), origins, SEEKER if first == seeker else HOLDER)


@functools.cache
def _turns(width: int, height: int) -> list[Array]:
    points = np.array([[point_at(column, row) for column in range(width)] for row in range(height)])
    return [np.rot90(each, turns).copy() for each in (points, points.T) for turns in range(4)]


@kernel
def set_up(board: BoardState, survey: Survey, cells: Array, mover: int) -> None:
    """Put the stones of a turned question on a board, and tell a survey which are at stake."""
    clear(board, cells.shape[1], cells.shape[0])
    for point in points_of(board):
        cell = cells[row_of(point), column_of(point)]
        if cell % _MARK:
            add_stone(board, point, cell % _MARK)
        if cell & _MARK:
            survey.first = survey.second = point
        if cell & _KO:
            board.ko_point = point
    for point in points_of(board):
        is_marked = cells[row_of(point), column_of(point)] & _MARK
        if is_marked and board.block[point] != board.block[survey.first]:
            survey.second = point
    board.to_move, board.journal_length = mover, 0
