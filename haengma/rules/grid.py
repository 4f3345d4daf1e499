"""The grid: how points and colours are numbered, and what people call them.

Every board lies in the same one-dimensional array, with a wide margin of `EDGE` around it. A
neighbour is then a fixed step away, and no loop has to test for the edge.
"""

import functools
import re
from enum import IntEnum

from haengma.errors import HaengmaError
from haengma.kernels import formula

MAX_SIZE = 25
MAX_AREA = MAX_SIZE * MAX_SIZE
MARGIN = 7  # the furthest that a pattern reaches from its centre
STRIDE = MAX_SIZE + MARGIN
ORIGIN = (MARGIN + 1) * STRIDE  # A1
POINTS = ORIGIN + (MAX_SIZE + MARGIN) * STRIDE

# Two numbers in the margin, which no stone can have.
PASS = 0
NO_POINT = 1

NEIGHBOURS = (-STRIDE, -1, 1, STRIDE)
DIAGONALS = (-STRIDE - 1, -STRIDE + 1, STRIDE - 1, STRIDE + 1)

SYMMETRIES = 8

EMPTY, BLACK, WHITE, EDGE = range(4)

COLUMN_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_VERTEX = re.compile(r"([A-HJ-Z])([0-9]{1,2})", re.IGNORECASE | re.ASCII)


class Colour(IntEnum):
    """One of the two players. `Colour("b")` and `Colour("White")` work too."""

    BLACK = BLACK
    WHITE = WHITE

    @property
    def opponent(self) -> "Colour":
        """The other player."""
        return Colour(opponent(self))

    @property
    def letter(self) -> str:
        """`B` or `W`."""
        return self.name[0]

    def __str__(self) -> str:
        return self.name.capitalize()

    @classmethod
    def _missing_(cls, value: object) -> "Colour":
        return parse_colour(str(value))


@formula
def opponent(colour: int) -> int:
    """Black for White, and White for Black."""
    return BLACK + WHITE - colour


@formula
def colour_sign(colour: int) -> int:
    """1 for Black and -1 for White, which turns a player's lead into Black's, and back."""
    return 1 if colour == BLACK else -1


@formula
def is_stone(colour: int) -> bool:
    """Whether a point of this colour holds a stone."""
    return colour == BLACK or colour == WHITE


@formula
def point_at(column: int, row: int) -> int:
    """The number of a point. Columns count from the left and rows from the bottom, from 0."""
    return ORIGIN + row * STRIDE + column


@formula
def column_of(point: int) -> int:
    """A point's column, from 0 on the left."""
    return point % STRIDE


@formula
def row_of(point: int) -> int:
    """A point's row, from 0 at the bottom."""
    return (point - ORIGIN) // STRIDE


@formula
def distance(across: int, up: int) -> int:
    """Coulom's length of a step. Its circles are rounder than those of the usual measures.

    6 5 4 5 6
    5 3 2 3 5
    4 2 * 2 4
    """
    return abs(across) + abs(up) + max(abs(across), abs(up))


@formula
def transform(across: int, up: int, symmetry: int) -> tuple[int, int]:
    """A step under one of the square's eight symmetries. Symmetry 0 changes nothing."""
    if symmetry & 1:
        across = -across
    if symmetry & 2:
        up = -up
    return (up, across) if symmetry & 4 else (across, up)


@formula
def turn_point(point: int, width: int, height: int, symmetry: int) -> int:
    """Where a point goes when its whole board is turned."""
    across, up = transform(width - 1, height - 1, symmetry)
    column, row = transform(column_of(point), row_of(point), symmetry)
    return point_at(column - min(across, 0), row - min(up, 0))


@formula
def turned_corner(width: int, height: int, symmetry: int) -> int:
    """The top right corner of a board that has been turned, which tells its size."""
    across, up = transform(width - 1, height - 1, symmetry)
    return point_at(abs(across), abs(up))


def vertex_of(point: int) -> str:
    """A point's GTP name, such as `D4`, or `pass`."""
    if point == PASS:
        return "pass"
    return f"{COLUMN_LETTERS[column_of(point)]}{row_of(point) + 1}"


@functools.cache
def vertex_names(width: int, height: int) -> tuple[str, ...]:
    """The name of every point of a board, row by row from A1, and then `pass`."""
    points = (point_at(column, row) for row in range(height) for column in range(width))
    return tuple(map(vertex_of, (*points, PASS)))


@functools.lru_cache(4 * MAX_AREA)
def parse_vertex(vertex: str, width: int, height: int) -> int:
    """The point that a GTP name stands for, in any case; `PASS` for `pass`."""
    if not isinstance(vertex, str):
        raise HaengmaError(f"{vertex!r} is not a point: `Board.vertex_at` names one by its index")
    if vertex.lower() == "pass":
        return PASS
    match = _VERTEX.fullmatch(vertex)
    if not match:
        raise HaengmaError(f"{vertex!r} is not a point: write one like D4, or pass")
    column, row = COLUMN_LETTERS.index(match[1].upper()), int(match[2]) - 1
    if not (column < width and 0 <= row < height):
        raise HaengmaError(f"{vertex.upper()} is off the {width}x{height} board")
    return point_at(column, row)


def parse_colour(word: str) -> Colour:
    """The colour that a name or its first letter stands for, in any case."""
    for colour in Colour:
        if word.upper() in (colour.name, colour.letter):
            return colour
    raise HaengmaError(f"{word!r} is not a colour: write black or white")


def require_size(width: int, height: int) -> None:
    """Refuse a board that the grid cannot hold."""
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE) or width % 1 or height % 1:
        raise HaengmaError(
            f"boards go from 1x1 to {MAX_SIZE}x{MAX_SIZE}, and this one is {width}x{height}"
        )
