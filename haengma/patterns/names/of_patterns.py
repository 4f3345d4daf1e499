"""Naming the move in the middle of a pattern, which shows only a part of the board."""

import threading

import numpy as np

from haengma.kernels import Array
from haengma.patterns.database import Pattern
from haengma.patterns.names import tactics
from haengma.patterns.names.diagrams import WINDOW, WINDOW_OFFSETS
from haengma.patterns.names.of_moves import matcher, name_move
from haengma.patterns.names.reading import Reading
from haengma.patterns.rings import CELLS, OFFSETS
from haengma.rules import Board
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MARGIN,
    WHITE,
    distance,
    point_at,
    vertex_of,
)
from haengma.rules.moves import set_up
from haengma.rules.state import BoardState, clear

_DISTANCES = np.array([distance(*cell) for cell in WINDOW])
# A pattern's cells in a straight line from the move: to the left, to the right, down and up.
_RAYS = [
    [CELLS.index((far * across, far * up)) for far in range(1, MARGIN + 1)]
    for across, up in ((-1, 0), (1, 0), (0, -1), (0, 1))
]


class _Scratch(threading.local):
    """Each thread's board for laying out patterns. Making one costs more than naming a pattern."""

    def __init__(self) -> None:
        self.board = BoardState.blank()


_scratch = _Scratch()


def name_pattern(pattern: Pattern) -> str | None:
    """The name of the move in a pattern, in which the mover is `X`.

    It is None unless the pattern shows every point that the name depends on. Of the names that
    need reading, only a whole board can have any but `capture` and `atari`.
    """
    if pattern.is_whole_board:
        return name_move(*_whole_board(pattern))
    move = _laid_out(pattern)
    if tactics.captured_blocks(move):
        return "capture"
    for block in move.blocks(move.enemy):
        liberties = {each for stone in move.stones(block) for each in move.around(stone, EMPTY)}
        if len(liberties) == 2 and all(move.distance(each) <= pattern.radius for each in liberties):
            return "atari"
    is_on_board = move.board.colour[move.point + WINDOW_OFFSETS] != EDGE
    unknown = is_on_board & (pattern.radius < _DISTANCES)
    names = matcher().names(move.board, move.point, move.mover, unknown)
    return next((each.name for each in names), None)


def _whole_board(pattern: Pattern) -> tuple[Board, str]:
    """The position in a whole-board pattern, with Black to move, and its move."""
    diagram = str(pattern)
    board = Board.from_diagram(diagram.replace("*", "."))
    row, column = divmod("".join(diagram.split()).index("*"), board.width)
    return board, vertex_of(point_at(column, board.height - 1 - row))


def _laid_out(pattern: Pattern) -> Reading:
    """The pattern on a board, which has its edges, and is empty wherever it shows nothing."""
    cells = pattern.cells
    left, right, below, above = (_room(cells, ray) for ray in _RAYS)
    board, point = _scratch.board, point_at(left, below)
    clear(board, left + 1 + right, below + 1 + above)
    is_stone = (cells == BLACK) | (cells == WHITE)
    board.colour[point + OFFSETS[: len(cells)][is_stone]] = cells[is_stone]
    set_up(board, point, EMPTY)  # builds the blocks
    return Reading(board, point, BLACK)


def _room(cells: Array, ray: list[int]) -> int:
    """How many points lie between the move and the edge; more than a window's if it is unseen."""
    for room, cell in enumerate(ray):
        if cell < len(cells) and cells[cell] == EDGE:
            return room
    return MARGIN + 1
