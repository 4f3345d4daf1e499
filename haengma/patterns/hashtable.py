"""A hash table from a pattern's hash to its number, from 1, with a Bloom filter in front.

The slots are probed linearly. One holds a hash's upper 40 bits and the number below them; 0 is a
free slot. They are too many for the processor's cache, but the filter has only a word for every few
hashes. It sets three bits of one word for each, and so can tell that nearly any other is not there.
"""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel, prefetch

_NUMBER_MASK = 2**24 - 1
_MOST_HASHES_PER_WORD = 8
MAX_PATTERNS = 4_000_000


class Table(NamedTuple):
    """The length of each array is a power of two."""

    slots: Array
    filter: Array


def empty_table(entries: int) -> Table:
    """A table that this many entries leave at least a third empty."""
    slots = 2 << (3 * entries // 4).bit_length()
    words = 1 << (entries // _MOST_HASHES_PER_WORD).bit_length()
    # Linux gives large pages to all of a large array but its ends, and the filter needs them most.
    memory = np.zeros(slots + 2 * words, np.int64)
    return Table(memory[:slots], memory[slots : slots + words])


@kernel
def prefetch_slot(table: Table, value: int) -> None:
    """Say that a hash will soon be needed, so that its slot is in the processor's cache by then."""
    prefetch(table.slots, value & (len(table.slots) - 1))


@kernel
def prefetch_filter(table: Table, value: int) -> None:
    """The same for its word of the filter."""
    prefetch(table.filter, value & (len(table.filter) - 1))


@kernel
def may_hold(table: Table, value: int) -> bool:
    """True for every hash that is stored, and for about one in a hundred others."""
    return _bits(value) & ~table.filter[value & (len(table.filter) - 1)] == 0


@kernel
def find(table: Table, value: int) -> int:
    """The number stored for a hash, or 0."""
    return table.slots[_slot(table.slots, value)] & _NUMBER_MASK


@kernel
def insert(table: Table, value: int, number: int) -> None:
    """Store a number for a hash."""
    table.slots[_slot(table.slots, value)] = (value & ~_NUMBER_MASK) | number
    table.filter[value & (len(table.filter) - 1)] |= _bits(value)


@kernel
def _bits(value: int) -> int:
    return 1 << (value >> 40 & 63) | 1 << (value >> 46 & 63) | 1 << (value >> 52 & 63)


@kernel
def _slot(slots: Array, value: int) -> int:
    """Where a hash is, or else the free slot where it would go."""
    slot = value & (len(slots) - 1)
    while slots[slot] and (slots[slot] ^ value) & ~_NUMBER_MASK:
        slot = (slot + 1) & (len(slots) - 1)
    return slot
