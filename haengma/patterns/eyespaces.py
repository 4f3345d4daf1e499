"""Eye spaces: empty regions of up to 7 points inside one block, with their fates and vital points.

`recipes/eye_spaces/` has worked out each for a block with no other liberty. A space's *key* has
a bit for each of its cells, in a 7x7 square that is pushed up against it from the bottom left, and
then one for each edge of the board that it touches.
"""

from pathlib import Path

import numpy as np

from haengma import storage
from haengma.kernels import Array, formula, kernel, signed
from haengma.rules.grid import EDGE, MAX_SIZE, NEIGHBOURS, NO_POINT, column_of, is_stone, row_of
from haengma.rules.state import BoardState

LARGEST = 7
CELLS = LARGEST * LARGEST
NO_SPACE = -1

# What can become of a group, from the worst to the best.
FATES = ("dies", "ko", "seki", "lives")
DIES, KO, SEKI, LIVES = range(len(FATES))

# A row for each space in each orientation, sorted by key. The other columns are its fate if the
# attacker or the defender starts, and the cells of their vital points. Those exist only where the
# two fates differ.
KEY, IF_ATTACKED, IF_DEFENDED, ATTACKS, DEFENCES = range(5)
FILE = Path(__file__).with_name("eye-spaces.hgm")
SPACES = storage.load(FILE).array("spaces", np.int64, None, 5)


@formula
def cell_bit(across: int, up: int) -> int:
    """The bit for a cell."""
    return 1 << (up * LARGEST + across)


@kernel
def space_at(board: BoardState, points: Array) -> int:
    """The row of SPACES for a region of empty points, or NO_SPACE."""
    if len(points) > LARGEST or wall_of(board, points) == NO_POINT:
        return NO_SPACE
    key, low, high = key_of_space(board, points), 0, len(SPACES)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if SPACES[middle, KEY] < key else (low, middle)
    return low if low < len(SPACES) and SPACES[low, KEY] == key else NO_SPACE


@kernel
def wall_of(board: BoardState, points: Array) -> int:
    """The anchor of the one block that a region touches; NO_POINT if it touches more, or none."""
    wall = NO_POINT
    for point in points:
        for step in NEIGHBOURS:
            if is_stone(board.colour[point + step]):
                if wall != NO_POINT and wall != board.block[point + step]:
                    return NO_POINT
                wall = board.block[point + step]
    return wall


@kernel
def key_of_space(board: BoardState, points: Array) -> int:
    """The key of a region of at most LARGEST points."""
    key = 0
    for point in points:
        key |= bit_in(points, point)
        for side, step in enumerate(NEIGHBOURS):
            key |= int(board.colour[point + step] == EDGE) << (CELLS + side)
    return key


@kernel
def bit_in(points: Array, point: int) -> int:
    """The bit for one of a space's points."""
    left = bottom = MAX_SIZE
    for each in points:
        left, bottom = min(left, column_of(signed(each))), min(bottom, row_of(signed(each)))
    return cell_bit(column_of(point) - left, row_of(point) - bottom)


@kernel
def is_vital(space: int, points: Array, point: int, for_defender: bool) -> bool:
    """Whether a point is one of those that decide a space's fate."""
    return SPACES[space, DEFENCES if for_defender else ATTACKS] & bit_in(points, point) != 0
