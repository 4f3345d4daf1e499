"""The geometry of patterns, and their hashes.

A pattern of radius r is what stands within Coulom's distance r of an empty point. Each radius
adds a ring to the one before it, and ring 0 is the 3x3 square:

    3 2 1 2 3
    2 0 0 0 2
    1 0 * 0 1
    2 0 0 0 2
    3 2 1 2 3

The points around the centre are its *cells*, numbered ring by ring. In a stored pattern, BLACK
stands for the player to move and WHITE for the opponent. Its *stones* are its cells' colours, four
to a byte with the first in the lowest bits. Every ring has a multiple of four cells.
"""

import numpy as np

from haengma.kernels import Array, formula, kernel
from haengma.kernels.vectors import xor_eight
from haengma.rules.grid import BLACK, EMPTY, MARGIN, STRIDE, SYMMETRIES, WHITE, distance, transform

MIN_RADIUS = 3
MAX_RADIUS = 2 * MARGIN + 1
MAX_RINGS = MAX_RADIUS - MIN_RADIUS + 1

_SPAN = range(-MARGIN, MARGIN + 1)
CELLS = sorted(
    ((across, up) for up in _SPAN for across in _SPAN if 0 < distance(across, up) <= MAX_RADIUS),
    key=lambda cell: distance(*cell),
)
OFFSETS = np.array([up * STRIDE + across for across, up in CELLS])
RING_OF_CELL = np.array([max(0, distance(*cell) - MIN_RADIUS) for cell in CELLS], np.uint8)
# The first n rings are the first CELLS_IN[n] cells.
CELLS_IN = np.searchsorted(RING_OF_CELL, np.arange(MAX_RINGS + 1))
BYTES_IN = CELLS_IN // 4
# Where each symmetry takes each cell.
IMAGE = np.array(
    [[CELLS.index(transform(*cell, symmetry)) for symmetry in range(SYMMETRIES)] for cell in CELLS]
)


@formula
def swap_colours(value: int) -> int:
    """The hash of the same shape with Black and White exchanged: its two halves change places."""
    return ((value >> 32) & 0xFFFFFFFF) | (value << 32)


def _random_keys() -> tuple[Array, Array]:
    """Keys for which `swap_colours` is true. The edge's are 0, so a blank hash means no board."""
    random = np.random.default_rng(2).integers(-(2**63), 2**63, (3, len(CELLS)))
    swapped = np.array(swap_colours(random))  # type: ignore[arg-type]
    keys = np.zeros((len(CELLS), 4), np.int64)
    keys[:, BLACK], keys[:, WHITE], keys[:, EMPTY] = random[0], swapped[0], random[1] ^ swapped[1]
    return keys, (random[2] ^ swapped[2])[:MAX_RINGS]


# A pattern's hash is the exclusive-or of a key for each of its rings and each cell's colour.
CELL_KEYS, RING_KEYS = _random_keys()
_CELLS_OF_BYTE = (np.arange(256)[:, np.newaxis] >> np.arange(0, 8, 2) & 3).astype(np.uint8)
_TURNED_KEYS = np.ascontiguousarray(CELL_KEYS[IMAGE].transpose(0, 2, 1))  # cell, colour, symmetry
_TURNED_KEYS[CELLS_IN[:-1]] ^= RING_KEYS.reshape(-1, 1, 1)  # a ring's own key comes with a cell


def rings_in(radius: int) -> int:
    """How many rings a pattern of this radius has."""
    return radius - MIN_RADIUS + 1


def cells_of(stones: Array) -> Array:
    """Stones, or rows of them, with a byte for each cell."""
    return _CELLS_OF_BYTE.view(np.uint32).take(stones).view(np.uint8)


@kernel
def add_ring(hashes: Array, stones: Array, ring: int) -> None:
    """Extend a pattern's eight hashes, one for each orientation, by its next ring."""
    for symmetry in range(0 if ring else SYMMETRIES):
        hashes[symmetry] = 0
    for index in range(BYTES_IN[ring], BYTES_IN[ring + 1]):
        cell, four = 4 * index, stones[index]
        a, b = _TURNED_KEYS[cell, four & 3], _TURNED_KEYS[cell + 1, four >> 2 & 3]
        c, d = _TURNED_KEYS[cell + 2, four >> 4 & 3], _TURNED_KEYS[cell + 3, four >> 6]
        xor_eight(hashes, (a, b, c, d))
