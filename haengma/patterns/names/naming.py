"""Naming a move on a board, or the move in the middle of a pattern."""

import functools
from collections.abc import Iterator

import numpy as np

from haengma.kernels import Array
from haengma.patterns.database import Pattern
from haengma.patterns.names import life, tactics
from haengma.patterns.names.connections import CUTS_AND_CONNECTIONS, GUARDS
from haengma.patterns.names.contact import CONTACT
from haengma.patterns.names.corners import CORNERS
from haengma.patterns.names.description import MoveName
from haengma.patterns.names.diagrams import WINDOW, WINDOW_OFFSETS, Matcher
from haengma.patterns.names.reading import Reading
from haengma.patterns.names.sides import SIDES
from haengma.patterns.names.steps import STEPS
from haengma.patterns.names.whole_board import CENTRE, TENUKI, centre_names, tenuki_names
from haengma.patterns.rings import CELLS, OFFSETS
from haengma.rules import Board, Colour
from haengma.rules.board import mover_of
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MARGIN,
    PASS,
    WHITE,
    distance,
    parse_vertex,
    point_at,
    vertex_of,
)
from haengma.rules.moves import set_up

RULES = (*CUTS_AND_CONNECTIONS, *CONTACT, *GUARDS, *CORNERS, *SIDES, *STEPS)

_PASS = MoveName("pass", "other", (), "passes")
_DISTANCES = np.array([distance(*cell) for cell in WINDOW])
# A pattern's cells in a straight line from the move: to the left, to the right, down and up.
_RAYS = [
    [CELLS.index((far * across, far * up)) for far in range(1, MARGIN + 1)]
    for across, up in ((-1, 0), (1, 0), (0, -1), (0, 1))
]


def move_names() -> tuple[str, ...]:
    """Every name that a move can have, roughly the most telling first."""
    drawn = (rule.name for rule in RULES)
    return tuple(dict.fromkeys((*tactics.NAMES, *life.NAMES, *drawn, CENTRE, TENUKI, _PASS.name)))


def name_move(board: Board, move: str, colour: Colour | None = None) -> str | None:
    """What a Go book would call a move, such as `hane`; None if it has no name.

    The move is a vertex or `pass`, and must be legal. The board is left as it was.
    """
    return next((each.name for each in _names(board, move, colour)), None)


def describe_move(board: Board, move: str, colour: Colour | None = None) -> list[MoveName]:
    """All the names that are true of a legal move, the most telling first."""
    return list(_names(board, move, colour))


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
    names = _matcher().names(move.board, move.point, move.mover, unknown)
    return next((each.name for each in names), None)


@functools.cache
def _matcher() -> Matcher:
    return Matcher(RULES)


def _names(board: Board, move: str, colour: Colour | None) -> Iterator[MoveName]:
    if not board.is_legal(move, colour):
        board.play(move, colour)  # which refuses, and says why
    point = parse_vertex(move, board.width, board.height)
    if point == PASS:
        return iter([_PASS])
    return _names_of_stone(Reading(board.state, point, mover_of(board, colour)))


def _names_of_stone(move: Reading) -> Iterator[MoveName]:
    yield from tactics.tactical_names(move)
    yield from life.life_names(move)
    yield from centre_names(move)
    if not tactics.captured_blocks(move):  # a diagram would speak of stones that are gone
        yield from _matcher().names(move.board, move.point, move.mover)
    yield from tenuki_names(move)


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
    board, point = Board(left + 1 + right, below + 1 + above).state, point_at(left, below)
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
