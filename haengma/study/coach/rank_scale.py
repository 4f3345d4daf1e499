"""From a player's signals to a rating, with an interval.

The signals are weighed into one *score*, by Fisher's linear discriminant. At each rating, scores
scatter about a curve for two reasons: the luck of the moves, which averages out over many games,
and the differences among the players of one rank, which do not.

What tells two dans apart says little of beginners. So a scale may have a *lower* one, with its own
weights, which takes over near its weak end.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma import shipped, storage
from haengma.kernels import Array
from haengma.study.coach.rank_signals import RankSignals

COVERAGE = 0.95

_KIND = "rank scale"
_ARRAYS, _FIGURES = ("weights", "curve"), ("of_a_move", "of_a_player", "lowest", "highest")
_LOWER = "lower."  # before the names of its arrays and figures
_BELOW, _ABOVE, _STEP = 1.2, 0.6, 0.02  # of the ratings that are considered, beyond the ends
_HANDOVER = 1.0  # the stones at the weak end in which the lower scale has a share
_DEGREE, _RIDGE = 3, 1e-3
_SHARED = 0.25  # of a game's variance, roughly, with the same player's other games


class RankEstimate(NamedTuple):
    """A rating, and its interval. All three lie within the scale."""

    rating: float
    low: float
    high: float


class RankScale(NamedTuple):
    """`curve` is a polynomial. The variances are those of a move's score and of a player's."""

    weights: Array
    curve: Array
    of_a_move: float
    of_a_player: float
    lowest: float
    highest: float
    lower: "RankScale | None" = None

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest rating that it gives."""
        return (self.lower or self).lowest, self.highest

    @classmethod
    def load(cls, path: storage.PathLike = shipped.RANK_SCALE) -> "RankScale":
        """The one that was fitted for the shipped `human`, `best` and value network."""
        file = storage.load(path)

        def part(prefix: str) -> RankScale:
            arrays = (file.array(prefix + name, np.float64, None) for name in _ARRAYS)
            return cls._make([*arrays, *(file.value(prefix + it, float) for it in _FIGURES), None])

        return part("")._replace(lower=part(_LOWER) if f"{_LOWER}curve" in file.arrays else None)

    def save(self, path: storage.PathLike, about: dict[str, Any]) -> None:
        """Write it, with what is known `about` its games."""
        arrays, metadata = dict[str, Array](), about | {"kind": _KIND}
        for prefix, part in {"": self, _LOWER: self.lower}.items():
            if part:
                arrays |= {prefix + name: getattr(part, name) for name in _ARRAYS}
                metadata |= {prefix + name: float(getattr(part, name)) for name in _FIGURES}
        storage.save(path, arrays, metadata)

    @classmethod
    def fit(
        cls,
        games: Sequence[tuple[str, float, RankSignals]],
        lowest: float,
        highest: float,
        least_games: int = 10,
    ) -> "RankScale":
        """From one side of each of some games: its player, that player's rating, and its signals.

        No model may have been fitted on the games, and some players must have several of them.
        Those with the `least_games` or more tell how players differ.
        """
        names, ratings, signals = zip(*(each for each in games if each[2].moves), strict=True)
        counts, moves = Counter(names), np.array([each.moves for each in signals])
        means = np.array([each.sums for each in signals]) / moves[:, np.newaxis]
        stated = np.clip(ratings, lowest, highest)
        roots = np.sqrt(moves / np.array([1 + _SHARED * (counts[name] - 1) for name in names]))

        curves, slopes = (
            np.polyfit(stated, means, _DEGREE, w=roots),
            np.polyfit(stated, means, 1, w=roots)[0],
        )
        residuals = means - np.vander(stated, _DEGREE + 1) @ curves
        covariance = np.cov(residuals.T, aweights=roots**2)
        weights = np.linalg.solve(covariance + _RIDGE * np.diag(np.diag(covariance) + 1e-9), slopes)
        weights /= weights @ slopes

        errors, players = residuals @ weights, np.unique(names, return_inverse=True)[1]
        games_of, moves_of = np.bincount(players), np.bincount(players, moves)
        usual = np.bincount(players, moves * errors) / moves_of
        of_a_move = moves @ (errors - usual[players]) ** 2 / (games_of - 1).sum()
        of_a_player = np.mean((usual**2 - of_a_move / moves_of)[games_of >= least_games])
        return cls(weights, curves @ weights, of_a_move, max(of_a_player, 0), lowest, highest)

    def estimate(self, games: Sequence[RankSignals]) -> RankEstimate:
        """The rating is that of the play in these games. The interval is for the player's rank."""
        own = self._estimate_alone(games)
        if self.lower is None:
            return own
        lower = self.lower._estimate_alone(games)  # noqa: SLF001
        share = np.interp(own.rating - self.lowest, (0, _HANDOVER), (1, 0))
        rating, low, high = np.array(own) + share * np.subtract(lower, own)
        if own.low == self.lowest:  # this scale cannot say how far down the interval goes
            low = min(low, lower.low)
        return RankEstimate(*np.round([rating, low, high], 2).tolist())

    def _estimate_alone(self, games: Sequence[RankSignals]) -> RankEstimate:
        moves = max(sum(each.moves for each in games), 1)
        score = self.weights @ np.sum([each.sums for each in games], axis=0) / moves
        ratings = np.arange(self.lowest - _BELOW, self.highest + _ABOVE, _STEP)
        squares = (score - np.polyval(self.curve, ratings)) ** 2

        def posterior(variance: float) -> Array:
            likelihoods = np.exp((squares.min() - squares) / (2 * variance))
            return likelihoods / likelihoods.sum()

        luck = self.of_a_move / moves
        rating, tail = posterior(luck + self.of_a_player / len(games)) @ ratings, (1 - COVERAGE) / 2
        low, high = np.interp(
            [tail, 1 - tail], posterior(luck + self.of_a_player).cumsum(), ratings
        )
        ends = [rating, min(low, rating), max(high, rating)]
        return RankEstimate(*np.clip(ends, self.lowest, self.highest).round(2).tolist())
