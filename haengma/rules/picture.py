"""Boards and patterns as SVG pictures, made from the rows of their text diagrams."""

from collections.abc import Mapping, Sequence
from html import escape

from haengma.rules.grid import COLUMN_LETTERS
from haengma.rules.handicap import most_fixed_stones, star_points

CELL = 28  # pixels

Cell = tuple[int, int]  # a column, and a row from the top

_WOOD, _INK, _ACCENT = "#e4bf7c", "#3a2c14", "#1456b8"
_STONES = {"X": ("#1b1b1b", "#fff"), "O": ("#fdfdfb", "#111")}  # its colour, and its label's


def svg(width: float, height: float, parts: str) -> str:
    """A whole picture around its parts."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}"'
        f' viewBox="0 0 {width:g} {height:g}" font-family="sans-serif">{parts}</svg>'
    )


def text(x: float, y: float, words: str, size: int, style: str = "") -> str:
    """Some words, whose middle is at the height `y`."""
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size}" {style}>{escape(words)}</text>'
    )


def draw_shape(rows: Sequence[str]) -> str:
    """A pattern. Lines stop at `#`, `*` is the move, and a space is left blank."""
    cells = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    width, height = CELL * max(map(len, rows)), CELL * len(rows)
    return svg(width, height, _wood(width, height) + _points(cells, {}))


def draw_board(rows: Sequence[str], labels: Mapping[Cell, str]) -> str:
    """A whole board with its coordinates."""
    columns, lines = len(rows[0]), len(rows)
    framed = ["#" * (columns + 2), *(f"#{row}#" for row in rows), "#" * (columns + 2)]
    cells = {(x, y): symbol for y, row in enumerate(framed) for x, symbol in enumerate(row)}
    width, height = board_size(columns, lines)
    parts = [_wood(width, height)]
    parts += [_disc((x + 1, y + 1), 2.5, f'fill="{_INK}"') for x, y in star_cells(columns, lines)]
    parts.append(_points(cells, {(x + 1, y + 1): label for (x, y), label in labels.items()}))
    names = [((x + 1, y), COLUMN_LETTERS[x]) for x in range(columns) for y in (0, lines + 1)]
    names += [((x, y + 1), str(lines - y)) for y in range(lines) for x in (0, columns + 1)]
    parts += [
        text(*_centre(cell), name, 11, f'text-anchor="middle" fill="{_INK}"')
        for cell, name in names
    ]
    return svg(width, height, "".join(parts))


def board_size(columns: int, lines: int) -> tuple[int, int]:
    """The width and height of a board's picture."""
    return CELL * (columns + 2), CELL * (lines + 2)


def star_cells(columns: int, lines: int) -> list[Cell]:
    """The points that a board marks with a dot."""
    return star_points(
        columns, lines, min(most_fixed_stones(columns, lines), 9 if columns > 13 else 5)
    )


def _wood(width: float, height: float) -> str:
    return f'<rect width="{width:g}" height="{height:g}" rx="4" fill="{_WOOD}"/>'


def _centre(cell: Cell) -> tuple[float, float]:
    return (cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL


def _disc(cell: Cell, radius: float, style: str) -> str:
    x, y = _centre(cell)
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" {style}/>'


def _points(cells: Mapping[Cell, str], labels: Mapping[Cell, str]) -> str:
    strokes, marks = [], []
    # A round pattern shows only a part of the edge, which runs on along its whole line.
    points = [cell for cell, symbol in cells.items() if symbol not in " #"]
    off_columns, off_rows = (
        {cell[axis] for cell in cells} - {cell[axis] for cell in points} for axis in (0, 1)
    )
    for column, row in points:
        (x, y), symbol = _centre((column, row)), cells[column, row]
        for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if column + across not in off_columns and row + down not in off_rows:
                strokes.append(f"M{x:g} {y:g}l{across * CELL // 2} {down * CELL // 2}")
        fill, ink = _STONES.get(symbol, (_ACCENT, "#fff"))
        if symbol != "." or (column, row) in labels:
            radius = (0.47 if symbol in _STONES else 0.38) * CELL
            marks.append(_disc((column, row), radius, f'fill="{fill}" stroke="{_INK}"'))
        if (column, row) in labels:
            marks.append(text(x, y, labels[column, row], 14, f'text-anchor="middle" fill="{ink}"'))
    return f'<path d="{"".join(strokes)}" stroke="{_INK}" fill="none"/>{"".join(marks)}'
