"""Where two models differ: in their effects, or in their gammas if one of them has no effects.

If every move has a level of some group, multiplying all that group's gammas by a number changes no
probability. Such a *free scale* says nothing of style, so it is taken out of the gammas' ratios.
"""

import math
from dataclasses import dataclass

import numpy as np

from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array
from haengma.patterns.shapes import PLAYED
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.measuring.effects import Effects
from haengma.policy.move_evaluator import weight_of
from haengma.policy.rated_move import ELO_PER_NAT
from haengma.study.listings import board_of
from haengma.study.weights.pattern_list import cores_of
from haengma.study.weights.pattern_ranking import TRUSTED_PLAYS

_NEARLY_ALL = 0.95  # of the candidates: the pass and the first moves lack a level in most groups
_LEAST_ERRORS = 2  # a difference of fewer standard errors is not listed
# It is ranked by what is left after this many. Fewer would put chance first, as there are thousands
# of shapes.
_RANKING_ERRORS = 5


@dataclass(frozen=True)
class Difference:
    """A feature in two models. Its second gamma is larger by `elo`, give or take `error`."""

    first: Weight
    second: Weight
    elo: float
    error: float

    @property
    def effect(self) -> float | None:
        """The second effect divided by the first, if both were measured."""
        return self.first.effect and self.second.effect and self.second.effect / self.first.effect

    @property
    def effect_error(self) -> float | None:
        """The standard error of that ratio's logarithm, if the models share no game."""
        one, other = self.first.effect_error, self.second.effect_error
        return None if one is None or other is None else math.hypot(one, other)


@dataclass(frozen=True)
class Comparison:
    """The clearest differences first. `scales` has the Elo that was taken out, by group."""

    by: str  # what was compared: `effect` or `gamma`
    compared: int  # the features and shapes that both models have met
    different: int  # how many of those differ clearly, whether they are listed or not
    features: list[Difference]
    shapes: list[Difference]
    scales: dict[str, float]
    boards: tuple[str | None, str | None]  # the usual size in each model's games, if it is known
    same_boards: bool
    same_groups: bool
    same_patterns: bool  # whether they come from one harvest


def compare(
    first: MoveEvaluator, second: MoveEvaluator, most: int, min_played: int = 0
) -> Comparison:
    """At most `most` features and as many shapes, of those that both models have met.

    Only what was played `min_played` times in the games of each is listed.
    """
    levels = [
        {group.name: group.levels.signature for group in each.model.extractor.groups}
        for each in (first, second)
    ]
    names = [name for name, signature in levels[0].items() if levels[1].get(name) == signature]
    scales = {name: _free_scale(first, second, name) for name in names}
    pairs = [paired_features(first, second, name) for name in names]
    ours, theirs = np.concatenate([np.zeros((2, 0), int), *pairs], axis=1)
    gamma_gaps, gamma_errors = _gamma_gaps(first, second, ours, theirs)
    sizes = np.array([each.shape[1] for each in pairs], int)
    gamma_gaps -= np.repeat([scale or 0 for scale in scales.values()], sizes)
    if first.effects and second.effects:
        by, (gaps, errors) = "effect", effect_gaps(first.effects, second.effects, ours, theirs)
    else:
        is_met = _is_met(first, second, ours, theirs)
        by, gaps, errors = "gamma", np.where(is_met, gamma_gaps, np.nan), gamma_errors
    clear = np.flatnonzero(abs(gaps) > _LEAST_ERRORS * errors)
    played = np.array([_times_played(first)[ours], _times_played(second)[theirs]])
    # A model can be all but sure of what it has seen three times, whatever its error says.
    is_luck = np.where(gaps < 0, *played) < TRUSTED_PLAYS
    clear = clear[np.lexsort([(_RANKING_ERRORS * errors - abs(gaps))[clear], is_luck[clear]])]

    def difference(pair: int) -> Difference:
        weights = weight_of(first, int(ours[pair])), weight_of(second, int(theirs[pair]))
        gap, error = gamma_gaps[pair].item(), gamma_errors[pair].item()
        return Difference(*weights, ELO_PER_NAT * gap, ELO_PER_NAT * error)

    listed = clear[played.min(axis=0)[clear] >= min_played]
    is_shape = np.repeat(np.array([name == "pattern" for name in names], bool), sizes)[listed]
    shapes = listed[is_shape]
    if by == "effect" and len(shapes):  # nested patterns would show the same moves over and over
        indices = ours[shapes] - first.model.extractor.features_of_patterns()[0]
        _, firsts = np.unique(cores_of(first.patterns)[indices], return_index=True)
        shapes = shapes[np.sort(firsts)]
    one, other, boards = first.patterns, second.patterns, (board_of(first), board_of(second))
    return Comparison(
        by,
        compared=int(np.count_nonzero(~np.isnan(gaps))),
        different=len(clear),
        features=list(map(difference, listed[~is_shape][:most])),
        shapes=list(map(difference, shapes[:most])),
        scales={name: ELO_PER_NAT * scale for name, scale in scales.items() if scale is not None},
        boards=boards,
        same_boards=None in boards or boards[0] == boards[1],
        same_groups=levels[0] == levels[1],
        same_patterns=one.metadata == other.metadata and len(one) == len(other),
    )


def paired_features(first: MoveEvaluator, second: MoveEvaluator, name: str) -> Array:
    """Two rows: the numbers, in each model, of a group's features that both have.

    Patterns are paired by their stones, as each harvest numbers them in its own way.
    """
    ours, theirs = first.model.extractor.features_of(name), second.model.extractor.features_of(name)
    if name == "pattern":
        numbers = second.patterns.shapes.numbers_of(first.patterns.shapes)
        ours, theirs = ours[UNKNOWN_SHAPE:][numbers > 0], theirs[numbers[numbers > 0]]
    return np.array([ours, theirs])


def effect_gaps(first: Effects, second: Effects, ours: Array, theirs: Array) -> tuple[Array, Array]:
    """The logarithm of each ratio of effects, and its standard error; NaN if one is unmeasured."""
    errors = np.hypot(first.errors[ours], second.errors[theirs])
    return second.logs[theirs] - first.logs[ours], errors


def _times_played(evaluator: MoveEvaluator) -> Array:
    """By feature. A shape counts whenever it was made, as its card says."""
    played = evaluator.evidence.played.copy()
    if "pattern" in evaluator.groups:
        shapes = evaluator.model.extractor.features_of_patterns()
        played[shapes] = evaluator.patterns.shapes.counts[:, PLAYED]
    return played


def _gamma_gaps(
    first: MoveEvaluator, second: MoveEvaluator, ours: Array, theirs: Array
) -> tuple[Array, Array]:
    errors = np.hypot(first.evidence.errors[ours], second.evidence.errors[theirs])
    return np.log(second.model.gammas[theirs] / first.model.gammas[ours]), np.maximum(errors, 1e-6)


def _is_met(first: MoveEvaluator, second: MoveEvaluator, ours: Array, theirs: Array) -> Array:
    return (first.evidence.available[ours] > 0) & (second.evidence.available[theirs] > 0)


def _free_scale(first: MoveEvaluator, second: MoveEvaluator, name: str) -> float | None:
    """The logarithm of the factor that is common to a group's gammas, if it changes nothing."""
    pairs = paired_features(first, second, name)
    gaps, errors = _gamma_gaps(first, second, *pairs[:, _is_met(first, second, *pairs)])
    return _weighted_median(gaps, errors**-2) if len(gaps) and _is_free(first, name) else None


def _is_free(evaluator: MoveEvaluator, name: str) -> bool:
    """The group that the most candidates have a level of is taken to cover them all."""
    available, extractor = evaluator.evidence.available, evaluator.model.extractor
    covered = {each: available[extractor.features_of(each)].sum() for each in evaluator.groups}
    return bool(covered[name] >= _NEARLY_ALL * max(covered.values()))


def _weighted_median(values: Array, weights: Array) -> float:
    """Unlike a mean, it is not moved by the very differences that are being looked for."""
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
