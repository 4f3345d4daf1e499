"""The sliding-tile puzzle."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from haengma.classroom.cells import neighbours_of
from haengma.errors import HaengmaError

BLANK = 0
SIDES = (2, 3, 4)


class Puzzle(tuple[int, ...]):
    """The tiles row by row, with 0 for the blank. The goal is 0, 1, 2 and so on.

    Give numbers, or a text of them. A position from which the goal cannot be reached is refused.
    """

    __slots__ = ()

    def __new__(cls, tiles: str | Sequence[int]) -> "Puzzle":
        """Check the tiles."""
        numbers = _numbers_in(tiles) if isinstance(tiles, str) else list(tiles)
        if len(numbers) not in [side * side for side in SIDES]:
            raise HaengmaError(f"a puzzle has 4, 9 or 16 numbers, not {len(numbers):,}")
        if missing := set(range(len(numbers))) - set(numbers):
            raise HaengmaError(
                f"each number from 0 (the blank) to {len(numbers) - 1} must come once,"
                f" and {min(missing)} is missing"
            )
        puzzle = super().__new__(cls, map(int, numbers))
        if not puzzle._is_solvable():
            raise HaengmaError(
                "this position is unsolvable: the goal has the blank first and the tiles in order,"
                " and sliding cannot exchange two tiles"
            )
        return puzzle

    @property
    def side(self) -> int:
        """The number of rows."""
        return math.isqrt(len(self))

    def is_goal(self) -> bool:
        """Whether every tile is in its place."""
        return self == tuple(range(len(self)))

    def successors(self) -> Iterator[tuple[int, "Puzzle"]]:
        """Each tile that can slide, and the position after that."""
        blank = self.index(BLANK)
        for cell in neighbours_of(blank, self.side, len(self)):
            tiles = list(self)
            tiles[blank], tiles[cell] = tiles[cell], BLANK
            yield self[cell], tuple.__new__(Puzzle, tiles)

    def __str__(self) -> str:
        cells = [f"{tile or '.':>{len(str(len(self)))}}" for tile in self]
        rows = (cells[start : start + self.side] for start in range(0, len(self), self.side))
        return "\n".join(map(" ".join, rows))

    def _is_solvable(self) -> bool:
        """A slide is one exchange and one step of the blank, so these two have the same parity."""
        inversions = sum(first > second for first, second in itertools.combinations(self, 2))
        return inversions % 2 == sum(divmod(self.index(BLANK), self.side)) % 2


def _numbers_in(text: str) -> list[int]:
    words = re.findall(r"[^\s,;/\[\]()\ufeff]+", text)
    for word in words:
        if not re.fullmatch("[0-9]{1,9}", word):
            raise HaengmaError(f"{word[:20]!r} is not a tile: write numbers, with 0 for the blank")
    return list(map(int, words))
