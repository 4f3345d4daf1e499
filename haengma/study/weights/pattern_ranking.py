"""Ranking patterns by what the evidence supports.

Among thousands of patterns, some were played in three chances out of three by luck. So each is
ranked by the cautious end of an interval, which only a pattern with much evidence has far out.
"""

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.patterns import PatternDatabase
from haengma.patterns.shapes import PLAYED
from haengma.policy import MoveEvaluator
from haengma.policy.measuring.effects import Z_95
from haengma.study.listings import NO_EFFECTS

AT_LEAST, AT_MOST = -1, 1  # the two ends of an interval

# A gamma's standard error is too small, as the positions of a game are much alike. And a pattern
# that was played fewer times than this may owe them all to a game or two.
TRUSTED_PLAYS = 20
_ERRORS_OF_A_GAMMA = 5


def supported_rates(database: PatternDatabase, end: int = AT_LEAST) -> Array:
    """By pattern: an end of Wilson's 95% interval for the share of its chances that it took."""
    played, available, _ = database.shapes.counts.T.astype(np.float64)
    reach = Z_95 * np.sqrt(played * (1 - played / available) + Z_95**2 / 4)
    return (played + Z_95**2 / 2 + end * reach) / (available + Z_95**2)


def supported_gammas(model: MoveEvaluator, end: int = AT_LEAST) -> Array:
    """By pattern: the logarithm of its gamma, moved by five standard errors.

    A rare pattern's is moved at least as far as the prior's gamma of 1.
    """
    features = model.model.extractor.features_of_patterns()
    errors = model.evidence.errors[features]
    bound = np.log(model.model.gammas[features]) + end * _ERRORS_OF_A_GAMMA * errors
    is_rare = model.patterns.shapes.counts[:, PLAYED] < TRUSTED_PLAYS
    return np.where(is_rare & (end * bound < 0), 0, bound)


def supported_effects(model: MoveEvaluator, end: int = AT_LEAST) -> Array:
    """By pattern: the logarithm of the effect that both the model and the counts bear out.

    A model can be all but sure of a shape that it has met three times, and then the effect's own
    interval is far too high. So the odds of its rate, over those of any move, are a second bound.
    An effect that was not measured bears nothing out.
    """
    if not model.effects:
        raise HaengmaError(f"the model {NO_EFFECTS}")
    features, shapes = model.model.extractor.features_of_patterns(), model.patterns.shapes
    by_model = model.effects.logs[features] + end * Z_95 * model.effects.errors[features]
    played, available, _ = shapes.counts[np.flatnonzero(shapes.rings == 1)].sum(axis=0) + 1
    by_counts = _log_odds(supported_rates(model.patterns, end)) - _log_odds(
        played / (available + 1)
    )
    bound = end * np.maximum(end * by_model, end * by_counts)
    return np.where(np.isnan(bound), end * np.inf, bound)


def _log_odds(rates: Array) -> Array:
    return np.log(rates / np.maximum(1 - rates, 1e-12))
