"""Gammas by rank: the logarithm of each is a base, plus a *slope* times the mover's rank.

The base holds in the middle of the ranks that were fitted. One straight line does not reach from
beginners to masters, so a model may have an *extension*: a second line, below the first.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.policy.model.bradley_terry import GAMMA_LIMIT
from haengma.records.ranks import rank_of

END = 2.0  # the offset of the highest rank, which gives evenly spread ranks a variance near 1
FURTHEST = 2 * END  # a straight line is not trusted beyond this
DEEPEST = 1.5  # nor is that of an extension, which is 1 at its lowest rank

_TAIL = 0.05  # of the moves, at either end: too few to say that their ranks were fitted


class RankRange(NamedTuple):
    """The lowest and the highest rating that a model was fitted on."""

    lowest: float
    highest: float

    @classmethod
    def of(cls, stones: Counter[int]) -> "RankRange":
        """For games in which each rating plays so many stones."""
        ratings = sorted(+stones)
        if len(ratings) < 2:
            found = f"every rank in them is {rank_of(ratings[0])}" if ratings else "they state none"
            raise HaengmaError(f"a fit by rank needs games of several ranks, and {found}")
        shares = np.cumsum([stones[each] for each in ratings]) / stones.total()
        first, last = np.searchsorted(shares, [_TAIL, 1 - _TAIL]).tolist()
        return cls(ratings[first], ratings[last]) if first < last else cls(ratings[0], ratings[-1])

    def offset(self, rating: float | None) -> float:
        """What a slope is multiplied by. An unknown rating counts as the middle one."""
        if rating is None:
            return 0.0
        offset = END * (2 * rating - self.lowest - self.highest) / (self.highest - self.lowest)
        return min(max(offset, -FURTHEST), FURTHEST)

    def __str__(self) -> str:
        return f"{rank_of(self.lowest)} to {rank_of(self.highest)}"


class Extension(NamedTuple):
    """What the weights gain on the way from the lowest rank of the slopes down to its own."""

    lowest: float
    log_gammas: Array
    parameters: Array  # of the interactions for one rank, if there are any


class Slopes(NamedTuple):
    """A slope for each feature, in the order of the gammas."""

    ranks: RankRange
    values: Array
    extension: Extension | None = None

    @property
    def span(self) -> RankRange:
        """All the ranks that were fitted, with those of the extension."""
        return self.ranks._replace(lowest=(self.extension or self.ranks).lowest)

    def place(self, rating: float | None) -> tuple[float, float]:
        """A rating's offset, and its *depth*, which is what the extension is multiplied by."""
        if not self.extension or rating is None or rating >= self.ranks.lowest:
            return self.ranks.offset(rating), 0.0
        depth = (self.ranks.lowest - rating) / (self.ranks.lowest - self.extension.lowest)
        return -END, min(depth, DEEPEST)

    def gammas_at(self, bases: Array, rating: float | None) -> Array:
        """The gammas for a mover of this rating."""
        offset, depth = self.place(rating)
        logs = offset * self.values
        if self.extension and depth:
            logs += depth * self.extension.log_gammas
        return np.clip(bases * np.exp(logs, dtype=np.float64), 1 / GAMMA_LIMIT, GAMMA_LIMIT)

    def per_stone(self, feature: int) -> float:
        """The factor by which a gamma grows from one rank to the next, above any extension."""
        return np.exp(self.values[feature] * 2 * END / np.ptp(self.ranks)).item()
