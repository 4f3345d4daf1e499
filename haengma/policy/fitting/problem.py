"""What every method of fitting gammas is given, and what it gives back.

All of them seek the same optimum: the most probable gammas, given the moves and the prior.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from haengma.features.extractor import Teams
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.policy.model.slopes import RankRange

# A fit between two rounds: all that is needed to carry on with it. It has at least `gammas` and
# `rounds`.
State = dict[str, Array]
Saver = Callable[[State], object]


class TeamSource(Protocol):
    """What turns a shard into teams: an `Extractor`, or a feature matrix."""

    names: list[str]
    sizes: list[int]
    offsets: Array

    def teams(self, shard: Any) -> Iterator[Teams]:
        """The teams, a few positions at a time."""


class Prior(NamedTuple):
    """Each feature has `strength` wins and as many losses against a rival: its own `centre`.

    A feature has no more of them than its entry in `limits`, if there are any.
    """

    centre: Array
    strength: float = 1.0
    limits: Array | None = None

    @property
    def wins(self) -> float | Array:
        """For each feature, or for all alike."""
        return self.strength if self.limits is None else np.minimum(self.strength, self.limits)

    def log_density(self, gammas: Array) -> float:
        """The chance of those results, scaled to be 1 at its best."""
        chances = self._chances(gammas)
        return np.sum(self.wins * np.log(4 * chances * (self.centre / (gammas + self.centre))))

    def expected(self, gammas: Array) -> Array:
        """How many of its games each feature would win."""
        return 2 * self.wins * self._chances(gammas)

    def curvature(self, gammas: Array) -> Array:
        """The variance of that number."""
        return self.expected(gammas) * self.centre / (gammas + self.centre)

    def of(self, features: Array | slice) -> "Prior":
        """The prior of some of the features."""
        limits = None if self.limits is None else self.limits[features]
        return Prior(self.centre[features], self.strength, limits)

    def _chances(self, gammas: Array) -> Array:
        return gammas / (gammas + self.centre)


class Problem(NamedTuple):
    """Positions in shards, and a prior. `epochs`, `seed` and `ranks` are for gradient descent.

    With `ranks`, slopes are fitted too, and each shard has a rating.
    """

    shards: Sequence[Any]
    source: TeamSource
    positions: int
    prior: Prior
    workers: Workers
    epochs: int | None = None
    seed: int = 0
    ranks: RankRange | None = None


def first_state(problem: Problem) -> State:
    """Every fit starts at the prior's centre."""
    return {"gammas": problem.prior.centre.copy(), "rounds": np.zeros(1, np.int64)}
