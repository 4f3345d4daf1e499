"""What the move evaluator says of a move: its features, their gammas, and their interactions."""

import math
from dataclasses import dataclass, field

from haengma.naming import name_pattern
from haengma.patterns import Pattern
from haengma.policy.measuring.effects import interval_of

ELO_PER_NAT = 400 / math.log(10)


@dataclass(frozen=True)
class Weight:
    """A feature, its effect and its gamma.

    The `effect` is the factor by which the whole model raises the odds of a move with the feature,
    against picking a legal move at random. It is None if it has not been measured. `effect_error`
    and `error` are the standard errors of the natural logarithms of the effect and of the gamma.

    `available` counts the candidate moves in training that had the feature, and `played` those
    that were chosen. For a pattern, they and the gamma are about the moves of which it was the
    largest match, while the effect is about all the moves that make it.

    In a model by rank, the gamma is multiplied by `per_rank` from each rank to the next.
    """

    group: str
    level: str
    description: str
    effect: float | None = field(default=None, kw_only=True)
    effect_error: float | None = field(default=None, kw_only=True)
    gamma: float
    error: float
    played: int
    available: int
    pattern: Pattern | None = None
    per_rank: float | None = field(default=None, kw_only=True, repr=False)

    @property
    def name(self) -> str | None:
        """What a pattern's move is called, such as `hane`, if it has a name."""
        return name_pattern(self.pattern) if self.pattern else None

    @property
    def pattern_index(self) -> int | None:
        """A pattern's number in this model, which `haengma patterns --id` takes."""
        return self.pattern.index if self.pattern else None

    @property
    def effect_interval(self) -> tuple[float, float] | None:
        """The effect's 95% interval. Rank by its lower end, or rare features come first by luck."""
        if self.effect is None or self.effect_error is None:
            return None
        return interval_of(self.effect, self.effect_error)

    @property
    def elo(self) -> float:
        """The gamma on the Elo scale, where 400 points are a factor of 10."""
        return ELO_PER_NAT * math.log(self.gamma)

    @property
    def elo_error(self) -> float:
        """The standard error on that scale."""
        return ELO_PER_NAT * self.error


@dataclass(frozen=True)
class RatedMove:
    """A candidate move. Its `strength` is the gammas of its `features` times two more factors.

    They are its features' `interaction`, and the `correction` by a whole-board network.
    """

    vertex: str
    probability: float
    strength: float
    features: tuple[Weight, ...]
    interaction: float = 1.0
    correction: float = 1.0


@dataclass(frozen=True)
class Share:
    """One feature's part in a move's `interaction`, which is the product of their `factor`s."""

    kind: str
    description: str
    factor: float
