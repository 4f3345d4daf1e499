"""A hash table from a pattern's hash to its number, from 1. It is one array, probed linearly.

A slot holds the hash's upper 40 bits and the number below them; 0 is a free slot.
"""

import numpy as np

from haengma.kernels import Array, kernel, prefetch

_NUMBER_MASK = 2**24 - 1
MAX_PATTERNS = 4_000_000


def empty_table(entries: int) -> Array:
    """A table that this many entries leave at least half empty."""
    return np.zeros(2 << entries.bit_length(), np.int64)


@kernel
def prefetch_slot(table: Array, value: int) -> None:
    """Say that a hash will soon be needed, so that its slot is in the processor's cache by then."""
    prefetch(table, value & (len(table) - 1))


@kernel
def find(table: Array, value: int) -> int:
    """The number stored for a hash, or 0."""
    return table[_slot(table, value)] & _NUMBER_MASK


@kernel
def insert(table: Array, value: int, number: int) -> None:
    """Store a number for a hash."""
    table[_slot(table, value)] = (value & ~_NUMBER_MASK) | number


@kernel
def _slot(table: Array, value: int) -> int:
    """Where a hash is, or else the free slot where it would go."""
    slot = value & (len(table) - 1)
    while table[slot] and (table[slot] ^ value) & ~_NUMBER_MASK:
        slot = (slot + 1) & (len(table) - 1)
    return slot
