"""A shape with wildcards, as a user draws it, and its images under symmetry and colour swap."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import MAX_SIZE, SYMMETRIES

# What each symbol allows on its point.
MEANINGS = {"X": "X", "O": "O", "#": "#", ".": ".", "*": ".", "x": "X.", "o": "O.", "?": "XO.#"}
MAX_SIDE = MAX_SIZE + 2


def bits_of(symbols: str) -> int:
    """Some of `.XO#` as a number, with a bit for each colour."""
    return sum(1 << SYMBOLS.index(symbol) for symbol in symbols)


ANYTHING = bits_of(MEANINGS["?"])


class TurnedShape(NamedTuple):
    """A shape, turned. By row and column: the colours allowed, and the cell of the original."""

    allowed: Array
    cells: Array
    is_swapped: bool


@dataclass(frozen=True)
class Shape:
    """Rows of symbols, from the top. Its cells are numbered row by row."""

    rows: tuple[str, ...]
    meanings: Mapping[str, str] = field(default_factory=lambda: MEANINGS, compare=False, repr=False)

    @classmethod
    def parse(cls, text: str, meanings: Mapping[str, str] = MEANINGS) -> "Shape":
        """Rows end at a line's end or at `/`. Spaces are ignored."""
        lines = text.replace("/", "\n").splitlines()
        rows = tuple("".join(line.split()) for line in lines if line.strip())
        if strange := set("".join(rows)) - set(meanings):
            raise HaengmaError(
                f"a shape is drawn with {' '.join(meanings)}, but this one has {min(strange)!r}"
            )
        if len(set(map(len, rows))) != 1:
            raise HaengmaError("a shape needs rows that are all of one length, as in XO/OX")
        if max(len(rows), len(rows[0])) > MAX_SIDE:
            raise HaengmaError(f"a shape has at most {MAX_SIDE} rows and columns")
        if not set("".join(rows)) - set("?#"):
            raise HaengmaError("a shape needs a point that is on the board, and is not ?")
        return cls(rows, meanings)

    def images(self, swaps_colours: bool = True) -> list[TurnedShape]:
        """All 8 or 16, the shape itself first. Some may be alike."""
        images = []
        for is_swapped in (False, True)[: 1 + swaps_colours]:
            swap = str.maketrans("XO", "OX" if is_swapped else "XO")
            bits = {symbol: bits_of(each.translate(swap)) for symbol, each in self.meanings.items()}
            allowed = np.array([[bits[symbol] for symbol in row] for row in self.rows])
            cells = np.arange(allowed.size).reshape(allowed.shape)
            for symmetry in range(SYMMETRIES):
                turned = np.rot90(cells.T if symmetry >= 4 else cells, symmetry)
                images.append(TurnedShape(allowed.ravel()[turned], turned, is_swapped))
        return images

    def __str__(self) -> str:
        return "\n".join(map(" ".join, self.rows))
