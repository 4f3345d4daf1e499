"""Naming the move in the middle of a pattern, which shows only a part of the board."""

import threading

import numpy as np

from haengma.kernels import Array, kernel
from haengma.kernels.direct import Direct
from haengma.naming.diagrams import BITS, WINDOW, WINDOW_OFFSETS
from haengma.naming.of_moves import matcher, name_move
from haengma.patterns.database import Pattern
from haengma.patterns.rings import CELLS, OFFSETS
from haengma.patterns.wildcards import ANYTHING
from haengma.rules import Board
from haengma.rules.blocks import find_liberty, is_in_atari, liberty_count
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MARGIN,
    NEIGHBOURS,
    WHITE,
    column_of,
    distance,
    is_stone,
    point_at,
    row_of,
    vertex_of,
)
from haengma.rules.moves import set_up
from haengma.rules.state import BoardState, clear

_DISTANCES = np.array([distance(*cell) for cell in WINDOW])
_BITS = BITS[BLACK]
# A pattern's cells in a straight line from the move: to the left, to the right, down and up.
_RAYS = np.array(
    [
        [CELLS.index((far * across, far * up)) for far in range(1, MARGIN + 1)]
        for across, up in ((-1, 0), (1, 0), (0, -1), (0, 1))
    ]
)
_QUIET, _ATARI, _CAPTURE = range(3)


class _Scratch(threading.local):
    """Each thread's board for laying out patterns. Making one costs more than naming a pattern."""

    def __init__(self) -> None:
        self.board = BoardState.blank()
        self.bits = np.empty(len(WINDOW), np.uint8)
        cells = np.frombuffer(b"", np.uint8)
        self.look_at = Direct(_look_at, cells, 0, fixed=(self.board, self.bits))


def name_pattern(pattern: Pattern) -> str | None:
    """The name of the move in a pattern, in which the mover is `X`.

    It is None unless the pattern shows every point that the name depends on. Of the names that
    need reading, only a whole board can have any but `capture` and `atari`.
    """
    if pattern.is_whole_board:
        return name_move(*_whole_board(pattern))
    point, threat = _scratch.look_at.call(pattern.cells, pattern.radius)
    if threat != _QUIET:
        return "capture" if threat == _CAPTURE else "atari"
    return matcher().first_name(_scratch.board, point, _scratch.bits)


def _whole_board(pattern: Pattern) -> tuple[Board, str]:
    """The position in a whole-board pattern, with Black to move, and its move."""
    diagram = str(pattern)
    board = Board.from_diagram(diagram.replace("*", "."))
    row, column = divmod("".join(diagram.split()).index("*"), board.width)
    return board, vertex_of(point_at(column, board.height - 1 - row))


@kernel
def _look_at(board: BoardState, bits: Array, cells: Array, radius: int) -> tuple[int, int]:
    """Lay a pattern out, and fill in its window. Returns the move's point, and its threat.

    It is compiled because an export names some 300,000 patterns.
    """
    point = _lay_out(board, cells)
    for index in range(len(bits)):
        colour = board.colour[point + WINDOW_OFFSETS[index]]
        is_unknown = colour != EDGE and _DISTANCES[index] > radius
        bits[index] = ANYTHING if is_unknown else _BITS[colour]
    return point, _threat(board, point, radius)


@kernel
def _lay_out(board: BoardState, cells: Array) -> int:
    """The board gets the pattern's edges, and is empty wherever the pattern shows nothing."""
    left, right = _room(cells, _RAYS[0]), _room(cells, _RAYS[1])
    below, above = _room(cells, _RAYS[2]), _room(cells, _RAYS[3])
    point = point_at(left, below)
    clear(board, left + 1 + right, below + 1 + above)
    for cell in range(len(cells)):
        if is_stone(cells[cell]):
            board.colour[point + OFFSETS[cell]] = cells[cell]
    set_up(board, point, EMPTY)  # builds the blocks
    return point


@kernel
def _room(cells: Array, ray: Array) -> int:
    """How many points lie between the move and the edge; more than a window's if it is unseen."""
    for room, cell in enumerate(ray):
        if cell < len(cells) and cells[cell] == EDGE:
            return room
    return MARGIN + 1


@kernel
def _threat(board: BoardState, point: int, radius: int) -> int:
    """It is an atari only if the block's other liberty is in sight, and so is known to be empty."""
    threat = _QUIET
    for step in NEIGHBOURS:
        if is_in_atari(board, point + step, WHITE):
            return _CAPTURE
        if board.colour[point + step] == WHITE and liberty_count(board, point + step) == 2:
            other = find_liberty(board, point + step, point)
            across, up = column_of(other) - column_of(point), row_of(other) - row_of(point)
            threat = _ATARI if distance(across, up) <= radius else threat
    return threat


_scratch = _Scratch()
