"""Patterns in bulk, as arrays, with the table that finds them."""

import threading
from typing import Any

import numpy as np

from haengma import storage
from haengma.kernels import Array, kernel
from haengma.patterns.hashtable import (
    MAX_PATTERNS,
    Table,
    empty_table,
    find,
    insert,
    prefetch_filter,
    prefetch_slot,
)
from haengma.patterns.opening_book import ROW, are_sound, find_boards, insert_boards
from haengma.patterns.rings import BYTES_IN, add_ring
from haengma.rules.grid import SYMMETRIES

PLAYED, AVAILABLE, LATER = range(3)

_COUNT_NAMES = ("patterns.played", "patterns.available", "patterns.later")
_AT_ONCE = 16


class Shapes:
    """Patterns made of rings, and then whole boards. The one in row i has the number i + 1.

    The first kind has a row of `stones` and its size in `rings`, and comes after the pattern inside
    it. The second is a row of `boards`. Both have a row of `counts`.
    """

    def __init__(self, stones: Array, rings: Array, boards: Array, counts: Array) -> None:
        self.stones, self.rings, self.boards, self.counts = stones, rings, boards, counts
        self.max_rings = int(np.searchsorted(BYTES_IN, stones.shape[1]))
        self._index: tuple[Table, Array] | None = None
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def table(self) -> Table:
        """Every pattern in all eight orientations, so that a look-up need not turn anything."""
        return self._indexed()[0]

    @property
    def inner(self) -> Array:
        """For each pattern of rings, the number of the one with a ring less; or 0."""
        return self._indexed()[1]

    def take(self, rows: Array) -> "Shapes":
        """Some of the patterns. The rows of whole boards must come last."""
        ringed, whole = rows[rows < len(self.rings)], rows[rows >= len(self.rings)]
        boards = self.boards[whole - len(self.rings)]
        return Shapes(self.stones[ringed], self.rings[ringed], boards, self.counts[rows])

    def up_to(self, rings: int) -> "Shapes":
        """The patterns with at most this many rings."""
        kept = self.take(np.flatnonzero(self.rings <= rings))
        stones = np.ascontiguousarray(kept.stones[:, : BYTES_IN[rings]])
        return Shapes(stones, kept.rings, kept.boards, kept.counts)

    def numbers_of(self, others: "Shapes") -> Array:
        """For each of the others, in any orientation: its number here, or 0."""
        numbers, hashes = np.zeros(len(others), np.int64), np.zeros(SYMMETRIES, np.int64)
        _find_shapes(self.table, others.stones, others.rings, hashes, numbers)
        find_boards(self.table, others.boards, numbers[len(others.rings) :])
        return numbers

    def to_arrays(self) -> dict[str, Array]:
        """What a file holds. No pattern is padded to the size of the largest."""
        counts = dict(zip(_COUNT_NAMES, map(storage.narrowed, self.counts.T), strict=True))
        return counts | {
            "patterns.rings": self.rings,
            "patterns.stones": self.stones[_starts(BYTES_IN[self.rings], self.stones.shape[1])],
            "patterns.board_lengths": np.count_nonzero(self.boards, axis=1).astype(np.uint8),
            "patterns.boards": self.boards[self.boards > 0],
        }

    @classmethod
    def from_file(cls, file: storage.Contents, max_rings: int) -> "Shapes":
        """The reverse of `to_arrays`, with every check that kernels rely on."""
        rings = file.array("patterns.rings", np.uint8, None)
        lengths = file.array("patterns.board_lengths", np.uint8, None)
        is_few = max(len(rings), len(lengths)) <= MAX_PATTERNS
        file.require(is_few, f"it has over {MAX_PATTERNS:,} patterns")
        file.require(np.all((rings >= 1) & (rings <= max_rings)), "a pattern is too large")
        stones = file.array("patterns.stones", np.uint8, int(BYTES_IN[rings].sum()))
        stones = _padded(stones, BYTES_IN[rings], BYTES_IN[max_rings])
        file.require(np.all(lengths <= ROW), "a whole board is impossible")
        boards = _padded(file.array("patterns.boards", np.uint16, int(lengths.sum())), lengths, ROW)
        file.require(are_sound(boards), "a whole board is impossible")
        columns = [file.counts(name, len(rings) + len(boards)) for name in _COUNT_NAMES]
        played, available, later = columns
        file.require(np.all((played >= 1) & (played + later <= available)), "a count is impossible")
        return cls(stones, rings, boards, np.stack(columns, axis=1))

    def _indexed(self) -> tuple[Table, Array]:
        with self._lock:
            if self._index is None:
                table = empty_table(SYMMETRIES * (len(self) + len(self.boards)))
                inner = np.zeros(len(self.rings), np.int64)
                hashes = np.zeros((_AT_ONCE, SYMMETRIES), np.int64)
                _insert_shapes(table, self.stones, self.rings, inner, hashes)
                insert_boards(table, self.boards, len(self.rings) + 1)
                self._index = table, inner
            return self._index

    def __reduce__(self) -> tuple[Any, ...]:
        """The table is larger than the patterns, and quicker to build than to send."""
        return Shapes, (self.stones, self.rings, self.boards, self.counts)


def _starts(lengths: Array, width: int) -> Array:
    """A mask of the first few places in each row."""
    return np.tri(width + 1, width, -1, np.bool_).take(lengths, axis=0)


def _padded(values: Array, lengths: Array, width: int) -> Array:
    """Rows of these lengths, which lie one after another, filled up with zeros."""
    rows = np.zeros((len(lengths), width), values.dtype)
    rows[_starts(lengths, width)] = values
    return rows


@kernel
def _insert_shapes(table: Table, stones: Array, rings: Array, inner: Array, hashes: Array) -> None:
    """A few at a time, so that their slots are fetched from memory together."""
    for start in range(0, len(rings), _AT_ONCE):
        few = range(start, min(start + _AT_ONCE, len(rings)))
        for row in few:
            for ring in range(rings[row]):
                inner[row] = hashes[row - start, 0]  # its hash, until it is looked up below
                add_ring(hashes[row - start], stones[row], ring)
            prefetch_slot(table, inner[row])
            for value in hashes[row - start]:
                prefetch_slot(table, value)
                prefetch_filter(table, value)
        for row in few:
            number = find(table, inner[row])
            inner[row] = number if rings[row] > 1 and number <= row else 0
            for value in hashes[row - start]:
                insert(table, value, row + 1)


@kernel
def _find_shapes(table: Table, stones: Array, rings: Array, hashes: Array, numbers: Array) -> None:
    for row in range(len(rings)):
        for ring in range(rings[row]):
            add_ring(hashes, stones[row], ring)
        numbers[row] = find(table, hashes[0])
