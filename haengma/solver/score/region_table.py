"""What decomposition search has found out about regions. Mirror images share an entry.

An entry is one word, so threads need no lock. It has two bits for each point, two for the eyes that
were asked for, and two for the result. No two regions can be taken for each other.
"""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import SYMMETRIES
from haengma.rules.state import MIXER

HELD = 3  # any other result is the number of jumps that were not enough
_UNKNOWN = -1
_BYTES = 4  # in a set of points


class Region(NamedTuple):
    """Sets of points: all that a region has, and each side's stones among them."""

    points: int
    ours: int
    theirs: int


class RegionKeys(Record):
    """What each byte of each of a region's sets gives to the key of each mirror image."""

    parts: Array = field(np.int64, len(Region._fields), _BYTES, 256, SYMMETRIES)
    images: Array = field(np.int64, SYMMETRIES)


def fit_keys(keys: RegionKeys, images: Array) -> None:
    """Fit them to a board. `images` has a row for each symmetry, with where each point goes."""
    places = np.zeros((8 * _BYTES, SYMMETRIES), np.int64)
    places[: images.shape[1]] = 1 << 2 * images.T
    has_bit = np.arange(256)[:, None] >> np.arange(8) & 1
    spread = has_bit @ places.reshape(_BYTES, 8, SYMMETRIES)
    keys.parts[:] = [spread * code for code in (1, 2, 3)]


@kernel
def key_of(keys: RegionKeys, region: Region, eyes: int) -> int:
    """The question, with room for its result. It is that of the least mirror image."""
    for symmetry in range(SYMMETRIES):
        keys.images[symmetry] = 0
    for kind, points in enumerate(region):
        for place in range(_BYTES):
            part = keys.parts[kind, place, points >> 8 * place & 255]
            for symmetry in range(SYMMETRIES):
                keys.images[symmetry] ^= part[symmetry]
    least = keys.images[0]
    for image in keys.images:
        least = min(least, image)
    return least << 4 | eyes << 2


@kernel
def probe_region(table: Array, key: int) -> int:
    """The result, or a negative number."""
    result = table[_slot(table, key)] ^ key
    return result if 0 <= result <= HELD else _UNKNOWN


@kernel
def store_region(table: Array, key: int, result: int) -> None:
    """Keep a result, in place of whatever had its slot."""
    table[_slot(table, key)] = key | result


@kernel
def _slot(table: Array, key: int) -> int:
    return (key ^ key >> 31) * MIXER >> 32 & (len(table) - 1)
