"""Where handicap stones go."""

import numpy as np

from haengma.errors import HaengmaError
from haengma.rules.grid import ORIGIN, STRIDE, point_at, vertex_of


def most_fixed_stones(width: int, height: int) -> int:
    """How many stones GTP's fixed placement has room for. The middle lines need an odd side."""
    if min(width, height) < 7:
        return 0
    return 9 if width % 2 and height % 2 and min(width, height) > 7 else 4


def fixed_handicap(width: int, height: int, stones: int) -> list[str]:
    """The points of GTP's fixed placement."""
    if not 2 <= stones <= most_fixed_stones(width, height):
        raise HaengmaError("invalid number of stones")
    return [vertex_of(point_at(*place)) for place in star_points(width, height, stones)]


def star_points(width: int, height: int, stones: int) -> list[tuple[int, int]]:
    """The columns and rows for up to nine stones. The third goes to the top left."""
    (left, centre, right), (bottom, middle, top) = _lines(width), _lines(height)
    corners = [(left, bottom), (right, top), (left, top), (right, bottom)]
    sides = [(left, middle), (right, middle), (centre, bottom), (centre, top)]
    if stones >= 5 and stones % 2 == 1:
        return [*(corners + sides)[: stones - 1], (centre, middle)]
    return (corners + sides)[:stones]


def free_handicap(width: int, height: int, stones: int) -> list[str]:
    """The fixed placement as far as it goes. Each further stone takes the widest gap."""
    if not 2 <= stones < width * height:
        raise HaengmaError("invalid number of stones")
    fixed = min(stones, most_fixed_stones(width, height))
    chosen = fixed_handicap(width, height, fixed) if fixed else []
    columns, rows = np.divmod(np.arange(width * height), height)
    vertices = list(map(vertex_of, (ORIGIN + rows * STRIDE + columns).tolist()))
    line = 1 + np.min([columns, rows, width - 1 - columns, height - 1 - rows], axis=0)
    gaps = np.where(line < 3, line - 0.5, 2.0 * line)  # from the edge, and then from any stone
    for turn in range(stones):
        if turn == len(chosen):
            chosen.append(vertices[gaps.argmax()])
        index = vertices.index(chosen[turn])
        gaps = np.minimum(gaps, np.hypot(columns - columns[index], rows - rows[index]))
    return chosen


def _lines(side: int) -> tuple[int, int, int]:
    edge = 3 if side >= 13 else 2
    return edge, side // 2, side - 1 - edge
