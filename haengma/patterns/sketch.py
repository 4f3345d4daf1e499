"""The first pass of a harvest: which shapes *may* be frequent.

Most large shapes are played once, so counting them all would take memory in proportion to the
archive. A *sketch* is a fixed array of counters, which unrelated shapes may share. It can only
overcount, so it lets through every frequent shape, and a few others.
"""

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel
from haengma.patterns.hashtable import MAX_PATTERNS, empty_table, find, insert

_MAX_COUNTERS = 2**26


class Sketch:
    """Counts at most `most` hashes, and names each when its counter reaches `min_count`."""

    def __init__(self, most: int, min_count: int) -> None:
        self._min_count = min_count
        self._counters = np.zeros(min(_MAX_COUNTERS, 8 << (most // min_count).bit_length()), "u4")
        self._collected = empty_table(min(most, MAX_PATTERNS))
        self._count = 0

    def add(self, keys: Array) -> Array:
        """Count hashes by move and ring. Returns the newly frequent, as pairs of move and ring."""
        counts = _count(self._counters, keys, np.empty(keys.shape, np.uint32))
        new = np.empty((keys.size, 2), np.int64)
        new = new[: _pick_new(self._collected, keys, counts >= self._min_count, new)]
        self._count += len(new)
        if self._count > MAX_PATTERNS:
            raise HaengmaError(
                f"over {MAX_PATTERNS:,} patterns: raise the minimum count, or lower the radius"
            )
        return new


@kernel
def _count(counters: Array, keys: Array, counts: Array) -> Array:
    for row in range(len(keys)):
        for ring in range(keys.shape[1]):
            slot = keys[row, ring] & (len(counters) - 1)
            counters[slot] += counters[slot] < 2**32 - 1
            counts[row, ring] = counters[slot]
    return counts


@kernel
def _pick_new(collected: Array, keys: Array, is_frequent: Array, new: Array) -> int:
    """List the frequent shapes that were not collected before, as pairs of row and ring."""
    count = 0
    for row in range(len(keys)):
        for ring in range(keys.shape[1]):
            if not is_frequent[row, ring]:
                break  # no shape is played more often than the one inside it
            if not find(collected, keys[row, ring]):
                insert(collected, keys[row, ring], 1)
                new[count, 0], new[count, 1] = row, ring
                count += 1
    return count
