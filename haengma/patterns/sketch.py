"""The first pass of a harvest: which shapes *may* be frequent.

Most large shapes are played once, so counting them all would take memory in proportion to the
archive. A *sketch* is a fixed array of counters, which unrelated shapes may share. It can only
overcount, so it lets through every frequent shape, and a few others.
"""

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel, prefetch
from haengma.patterns.hashtable import MAX_PATTERNS, Table, empty_table, find, insert, prefetch_slot

_MAX_COUNTERS = 2**26
_MAX_COUNT = 2**16 - 1
_ROWS_AHEAD = 8  # counters are fetched from memory this long before they are needed


class Sketch:
    """Counts at most `most` hashes, and names each when its counter reaches `min_count`."""

    def __init__(self, most: int, min_count: int) -> None:
        self._min_count = min_count = min(min_count, _MAX_COUNT)
        self._counters = np.zeros(min(_MAX_COUNTERS, 8 << (most // min_count).bit_length()), "u2")
        self._collected = empty_table(min(most, MAX_PATTERNS))
        self._count = 0

    def add(self, keys: Array) -> Array:
        """Count hashes by move and ring. Returns the newly frequent, as pairs of move and ring."""
        frequent, new = np.empty(len(keys), np.int64), np.empty((keys.size, 2), np.int64)
        _count(self._counters, keys, self._min_count, frequent)
        new = new[: _pick_new(self._collected, keys, frequent, new)]
        self._count += len(new)
        if self._count > MAX_PATTERNS:
            raise HaengmaError(
                f"over {MAX_PATTERNS:,} patterns: raise the minimum count, or lower the radius"
            )
        return new


@kernel
def _count(counters: Array, keys: Array, min_count: int, frequent: Array) -> None:
    """Also note how many of each row's rings are frequent. None is unless the one inside it is."""
    for row in range(len(keys)):
        ahead, is_frequent, rings = keys[min(row + _ROWS_AHEAD, len(keys) - 1)], True, 0
        for ring in range(keys.shape[1]):
            prefetch(counters, ahead[ring] & (len(counters) - 1))
            slot = keys[row, ring] & (len(counters) - 1)
            counters[slot] = count = min(counters[slot] + 1, _MAX_COUNT)
            is_frequent &= count >= min_count
            rings += is_frequent
        frequent[row] = rings


@kernel
def _pick_new(collected: Table, keys: Array, frequent: Array, new: Array) -> int:
    """List the frequent shapes that were not collected before, as pairs of row and ring."""
    count = 0
    for row in range(len(keys)):
        ahead = min(row + _ROWS_AHEAD, len(keys) - 1)
        prefetch_slot(collected, keys[ahead, max(frequent[ahead] - 1, 0)])
        if frequent[row] and not find(collected, keys[row, frequent[row] - 1]):
            for ring in range(frequent[row]):
                if not find(collected, keys[row, ring]):
                    insert(collected, keys[row, ring], 1)
                    new[count, 0], new[count, 1] = row, ring
                    count += 1
    return count
