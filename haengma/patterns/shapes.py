"""Patterns in bulk, as arrays, with the table that finds them."""

import threading
from typing import Any

import numpy as np

from haengma.kernels import Array
from haengma.patterns.rings import CELLS_IN
from haengma.patterns.table import pattern_table


class Shapes:
    """A row for each pattern: its cells' colours, its number of rings, and its two counts."""

    def __init__(self, stones: Array, rings: Array, played: Array, available: Array) -> None:
        self.stones, self.rings, self.played, self.available = stones, rings, played, available
        self.columns = (stones, rings, played, available)
        self.max_rings = int(np.searchsorted(CELLS_IN, stones.shape[1]))
        self._table: Array | None = None
        self._lock = threading.Lock()

    @property
    def table(self) -> Array:
        """The look-up table, built when it is first needed. Row i has the number i + 1."""
        with self._lock:
            if self._table is None:
                self._table = pattern_table(self.stones, self.rings)
            return self._table

    def take(self, which: Array) -> "Shapes":
        """Some of the patterns, by a mask or by their indices."""
        return Shapes(*(column[which] for column in self.columns))

    def __reduce__(self) -> tuple[Any, ...]:
        """The table is larger than the patterns, and quicker to build than to send."""
        return Shapes, self.columns
