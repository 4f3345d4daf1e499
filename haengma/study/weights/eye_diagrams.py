"""The database of eye spaces, as diagrams."""

from dataclasses import dataclass

import numpy as np

from haengma.patterns.eyespaces import CELLS, FATES, LARGEST, SPACES, cell_bit

_PLACES = ("centre", "side", "corner")
_SOUTH, _WEST, _EAST, _NORTH = (1 << CELLS + side for side in range(4))


@dataclass(frozen=True)
class EyeSpace:
    """An empty space inside a block `X` that has no other liberty, and that block's fates.

    In the `diagram`, `*` is a vital point for both players, `a` only for the attacker, and `d` only
    for the defender. `#` is off the board.
    """

    points: int
    place: str
    if_attacked: str
    if_defended: str
    diagram: str


def eye_spaces() -> list[EyeSpace]:
    """Each once, however it is turned: first those where it matters who starts, smallest first."""
    found = dict[str, EyeSpace]()
    for key, attacked, defended, attacks, defences in SPACES.tolist():
        if not key & (_EAST | _NORTH) and (key & _SOUTH or not key & _WEST):
            grid = _draw(key, attacks, defences)
            turned = (np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4))
            place, points = _PLACES[(key >> CELLS).bit_count()], (key % _SOUTH).bit_count()
            space = EyeSpace(points, place, FATES[attacked], FATES[defended], _text(grid))
            found.setdefault(min(map(_text, turned)), space)
    spaces = sorted(found.values(), key=lambda each: (_PLACES.index(each.place), each.points))
    return sorted(spaces, key=lambda each: each.if_attacked == each.if_defended)


def _draw(key: int, attacks: int, defences: int) -> np.ndarray:
    """Rows from the top, with room for the wall or the edge."""
    cells = [(x, y) for x in range(LARGEST) for y in range(LARGEST) if key & cell_bit(x, y)]
    width, height = (max(each) + 3 for each in zip(*cells, strict=True))
    grid = np.full((height, width), " ")
    for x, y in cells:
        grid[y : y + 3, x : x + 3] = "X"
    for x, y in cells:
        bit = cell_bit(x, y)
        if attacks & bit:
            grid[y + 1, x + 1] = "*" if defences & bit else "a"
        else:
            grid[y + 1, x + 1] = "d" if defences & bit else "."
    grid[0, :] = "#" if key & _SOUTH else grid[0, :]
    grid[:, 0] = "#" if key & _WEST else grid[:, 0]
    return grid[::-1]


def _text(grid: np.ndarray) -> str:
    return "\n".join(" ".join(row).rstrip() for row in grid)
