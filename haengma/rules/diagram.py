"""Boards as text: `X` is Black, `O` is White and `.` is empty."""

from collections.abc import Mapping

from haengma.errors import HaengmaError
from haengma.rules.grid import COLUMN_LETTERS, point_at, require_size
from haengma.rules.state import BoardState

SYMBOLS = ".XO#"  # by colour; `#` is off the board


def draw(board: BoardState, marks: Mapping[int, str]) -> str:
    """The board with coordinates. A point in `marks` shows that character instead."""
    lines = ["   " + " ".join(COLUMN_LETTERS[: board.width])]
    for row in reversed(range(board.height)):
        points = [point_at(column, row) for column in range(board.width)]
        symbols = [marks.get(point, SYMBOLS[board.colour[point]]) for point in points]
        lines.append(f"{row + 1:>2} " + " ".join(symbols))
    return "\n".join(lines)


def rows_of(board: BoardState) -> list[str]:
    """A symbol for each point, from the top row down."""
    colours = board.colour[board.points[: board.width * board.height]].reshape(-1, board.width)
    return ["".join(SYMBOLS[colour] for colour in row) for row in colours[::-1].tolist()]


def parse(diagram: str) -> list[list[int]]:
    """The colours in a diagram, by row from the bottom. Spaces and coordinates are ignored."""
    rows = ["".join(line.split()).lstrip("0123456789") for line in diagram.strip().splitlines()]
    if rows and rows[0].startswith("A") and COLUMN_LETTERS.startswith(rows[0]):
        del rows[0]
    if strange := set("".join(rows)) - set(".XO"):
        raise HaengmaError(f"a diagram holds only X, O and ., but this one has {min(strange)!r}")
    if len({len(row) for row in rows}) != 1:
        raise HaengmaError("a diagram needs rows that are all of one length")
    require_size(len(rows[0]), len(rows))
    return [[SYMBOLS.index(symbol) for symbol in row] for row in reversed(rows)]
