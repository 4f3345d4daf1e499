"""The game of the textbook's theorems, in which every position has the same number of moves."""

import random
from collections.abc import Sequence

from haengma.errors import HaengmaError, require_range

MAX_LEAVES = 10**7


class UniformTree:
    """Every game has `depth` moves, each a number below `branching`.

    `leaves` are the first player's scores, from left to right. By default they are all different,
    in an order that `seed` shuffles.
    """

    def __init__(
        self, branching: int, depth: int, leaves: Sequence[float] | None = None, seed: int = 0
    ) -> None:
        require_range("the branching factor", branching, 1)
        require_range("the depth", depth, 0, 100)
        require_range("the number of leaves", count := branching**depth, 1, MAX_LEAVES)
        if leaves is not None and len(leaves) != count:
            raise HaengmaError(f"this tree has {count:,} leaves, not {len(leaves):,}")
        self._branching, self._depth = branching, depth
        self._leaves = random.Random(seed).sample(range(count), count) if leaves is None else leaves
        self._places = [0]  # of each position so far, among those at its depth

    def moves(self) -> range:
        """The numbers from 0."""
        return range(0 if self.is_over() else self._branching)

    def play(self, move: int) -> None:
        """Go down a branch."""
        if move not in self.moves():
            raise HaengmaError(f"there is no branch {move!r} here")
        self._places.append(self._places[-1] * self._branching + move)

    def undo(self) -> None:
        """Go back up."""
        if len(self._places) == 1:
            raise HaengmaError("there is no move to take back")
        self._places.pop()

    def is_over(self) -> bool:
        """Whether this is a leaf."""
        return len(self._places) > self._depth

    def score(self) -> float:
        """The leaf's value for the player to move."""
        return self._leaves[self._places[-1]] * (-1) ** self._depth

    def key(self, symmetry: bool = False) -> tuple[int, ...]:
        """No two positions are alike."""
        return tuple(self._places)
