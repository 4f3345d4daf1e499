"""What a match's score says about two engines. A draw is half a win."""

import math
from dataclasses import dataclass

from haengma.errors import HaengmaError, require_range

_Z = 1.96  # for 95%
_ERROR_RATE = 0.05  # of a sequential test, either way
_MAX_ELO = 2000


def interval(points: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the winning rate."""
    centre = points + _Z**2 / 2
    spread = _Z * math.sqrt(points * (games - points) / games + _Z**2 / 4)
    low, high = (centre - spread) / (games + _Z**2), (centre + spread) / (games + _Z**2)
    return low if points else 0.0, high if points < games else 1.0


def elo_of(rate: float) -> float | None:
    """The difference in rating that gives this winning rate; None if there is no such number."""
    return 400 * math.log10(rate / (1 - rate)) if 0 < rate < 1 else None


@dataclass(frozen=True)
class SequentialTest:
    """Wald's test of whether the first engine is `high` Elo stronger, or only `low`."""

    low: float
    high: float

    def __post_init__(self) -> None:
        for elo in (self.low, self.high):
            require_range("a sequential test's Elo", elo, -_MAX_ELO, _MAX_ELO)
        if self.low >= self.high:
            raise HaengmaError("a sequential test needs its lower Elo first, as in 0,50")

    def log_likelihood_ratio(self, points: float, games: int) -> float:
        """The logarithm of how much likelier the score is under `high`."""
        low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in (self.low, self.high))
        return points * math.log(high / low) + (games - points) * math.log((1 - high) / (1 - low))

    def decision(self, points: float, games: int) -> str | None:
        """`high`, `low`, or None while more games are needed."""
        ratio = self.log_likelihood_ratio(points, games)
        if abs(ratio) < math.log((1 - _ERROR_RATE) / _ERROR_RATE):
            return None
        return "high" if ratio > 0 else "low"
