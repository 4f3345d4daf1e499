"""Small boards whose cells are numbered row by row: neighbours, and symmetries."""

import functools

from haengma.rules.grid import SYMMETRIES, column_of, point_at, row_of, turn_point, turned_corner


@functools.cache
def neighbours_of(cell: int, width: int, area: int) -> tuple[int, ...]:
    """The cells next to one, in ascending order."""
    column = cell % width
    beside = [cell + step for step in (-1, 1) if 0 <= column + step < width]
    return tuple(each for each in (cell - width, *beside, cell + width) if 0 <= each < area)


@functools.cache
def symmetries(width: int, height: int) -> list[tuple[int, ...]]:
    """The different ways to turn a board onto itself. Each says where every cell goes.

    The first way changes nothing.
    """
    points = [point_at(column, row) for row in range(height) for column in range(width)]
    images = (
        [turn_point(point, width, height, turn) for point in points]
        for turn in range(SYMMETRIES)
        if turned_corner(width, height, turn) == points[-1]
    )
    ways = (tuple(row_of(each) * width + column_of(each) for each in image) for image in images)
    return list(dict.fromkeys(ways))


@functools.lru_cache(2**16)
def least_image(cells: str, width: int) -> str:
    """Of all the turns of a board, written row by row, the first in the alphabet."""
    ways = symmetries(width, len(cells) // width)
    return min("".join(cells[cell] for cell in way) for way in ways)
