"""Where two models differ.

If every move has a level of some group, multiplying all that group's gammas by a number changes no
probability. Such a *free scale* says nothing of style, so it is taken out of the differences.
"""

from dataclasses import dataclass

import numpy as np

from haengma.errors import HaengmaError
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.move_evaluator import weight_of
from haengma.policy.rated_move import ELO_PER_NAT

_NEARLY_ALL = 0.95  # of the candidates: the pass and the first moves lack a level in most groups
_LEAST_ERRORS = 2  # a difference of fewer standard errors is not listed
# It is ranked by what is left after this many. Fewer would put chance first: there are thousands of
# shapes, and one that stays on a board for a hundred moves is counted as a hundred observations.
_RANKING_ERRORS = 5


@dataclass(frozen=True)
class Difference:
    """A feature in two models. `elo` is how much more the second likes it, give or take `error`."""

    first: Weight
    second: Weight
    elo: float
    error: float


@dataclass(frozen=True)
class Comparison:
    """The clearest differences first. `scales` has the Elo that was taken out, by group."""

    features: list[Difference]
    shapes: list[Difference]
    scales: dict[str, float]
    same_groups: bool
    same_patterns: bool  # whether they come from one harvest


def compare(first: MoveEvaluator, second: MoveEvaluator, most: int) -> Comparison:
    """At most `most` features and as many shapes, of those that both models have met."""
    names = [name for name in first.groups if name in second.groups]
    if not names:
        raise HaengmaError("the two models have no group of features in common")
    features, shapes, scales = list[Difference](), list[Difference](), {}
    for name in names:
        ours, theirs = _paired(first, second, name)
        gaps = np.log(second.model.gammas[theirs] / first.model.gammas[ours])
        errors = np.maximum(
            np.hypot(first.evidence.errors[ours], second.evidence.errors[theirs]), 1e-6
        )
        if len(gaps) and _is_free(first, name):
            scale = _weighted_median(gaps, errors**-2)
            gaps, scales[name] = gaps - scale, ELO_PER_NAT * scale
        order = np.argsort(_RANKING_ERRORS * errors - abs(gaps), kind="stable")
        is_clear = abs(gaps) > _LEAST_ERRORS * errors
        for each in order[is_clear[order]][:most].tolist():
            weights = weight_of(first, int(ours[each])), weight_of(second, int(theirs[each]))
            found = Difference(*weights, ELO_PER_NAT * gaps[each], ELO_PER_NAT * errors[each])
            (shapes if found.first.pattern else features).append(found)
    features.sort(key=lambda each: _RANKING_ERRORS * each.error - abs(each.elo))
    one, other = first.patterns, second.patterns
    same_patterns = one.metadata == other.metadata and len(one) == len(other)
    same_groups = set(first.groups) == set(second.groups)
    return Comparison(features[:most], shapes, scales, same_groups, same_patterns)


def _paired(first: MoveEvaluator, second: MoveEvaluator, name: str) -> tuple[Array, Array]:
    """The numbers, in each model, of a group's features that both have met."""
    ours, theirs = first.model.extractor.features_of(name), second.model.extractor.features_of(name)
    if name == "pattern":
        numbers = second.patterns.shapes.numbers_of(first.patterns.shapes)
        ours, theirs = ours[UNKNOWN_SHAPE:][numbers > 0], theirs[numbers[numbers > 0]]
    is_met = (first.evidence.available[ours] > 0) & (second.evidence.available[theirs] > 0)
    return ours[is_met], theirs[is_met]


def _is_free(evaluator: MoveEvaluator, name: str) -> bool:
    """The group that the most candidates have a level of is taken to cover them all."""
    available, extractor = evaluator.evidence.available, evaluator.model.extractor
    covered = {each: available[extractor.features_of(each)].sum() for each in evaluator.groups}
    return bool(covered[name] >= _NEARLY_ALL * max(covered.values()))


def _weighted_median(values: Array, weights: Array) -> float:
    """Unlike a mean, it is not moved by the very differences that are being looked for."""
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
