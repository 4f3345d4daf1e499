"""Expected counts: how often a model would play each feature, beside how often it was played."""

import math
from typing import Any, NamedTuple

import numpy as np

from haengma.features.extractor import Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.kernels.masks import list_nonzero
from haengma.parallel import batches
from haengma.policy.bradley_terry import probabilities_of
from haengma.policy.fitting.problem import Prior, Problem, Source

_PLAYED, _AVAILABLE, _EXPECTED, _VARIANCE, _SCRATCH = range(5)
_SHARDS_PER_BATCH = 2


class ExpectedCounts(NamedTuple):
    """Totals for each feature, in the order of the gammas, and for the games as a whole."""

    played: Array
    available: Array  # the candidates that had the feature
    expected: Array  # how often the model would have played it
    variance: Array  # of that number
    positions: int
    candidates: int
    log_likelihood: float

    def standard_errors(self, gammas: Array, prior: Prior) -> Array:
        """The error of each gamma's logarithm, from the curvature of the log-posterior.

        It is too narrow: the other gammas are held fixed, and positions are not independent.
        """
        return (np.maximum(self.variance, 0) + prior.curvature(gammas)) ** -0.5


def blank_totals(source: Source) -> Array:
    """Counts to add to: a row for each feature, and a last one for the games as a whole."""
    return np.zeros((source.offsets[-1] + 1, _SCRATCH + 1))


def add_teams(totals: Array, teams: Teams, probabilities: Array, offsets: Array) -> None:
    """Count some more positions."""
    groups, most = len(teams.levels), np.diff(teams.starts).max(initial=0)
    lists = _Lists(*(np.empty(length, np.int64) for length in (groups * most + 1, groups, most)))
    _tally(totals, offsets, teams, probabilities, lists)
    totals[offsets[:-1] + NONE] = 0
    log_likelihood = np.log(probabilities[teams.winners]).sum()
    totals[-1, :3] += [len(teams.winners), len(probabilities), log_likelihood]


def counts_of(totals: Array) -> ExpectedCounts:
    """What has been counted."""
    positions, candidates, log_likelihood = totals[-1, :3]
    played, available, expected, variance = totals[:-1].T[:_SCRATCH].copy()
    overall = int(positions), int(candidates), log_likelihood
    return ExpectedCounts(played, available, expected, variance, *overall)


def count_expected(task: str, problem: Problem, gammas: Array) -> ExpectedCounts:
    """Count over all the shards. Memory does not depend on their number."""
    totals, workers = blank_totals(problem.source), problem.workers
    shards = batches(problem.shards, _SHARDS_PER_BATCH)
    results = workers.map(_count_batch, shards, problem.source, gammas.copy())
    count = math.ceil(len(problem.shards) / _SHARDS_PER_BATCH)
    for batch in workers.track(task, results, count):
        totals += batch
    return counts_of(totals)


def _count_batch(shards: list[Any], source: Source, gammas: Array) -> Array:
    totals = blank_totals(source)
    for shard in shards:
        for teams in source.teams(shard):
            probabilities = probabilities_of(teams, gammas, source.offsets)
            add_teams(totals, teams, probabilities, source.offsets)
    return totals


class _Lists(NamedTuple):
    """Room for one position."""

    features: Array  # that some candidate has
    groups: Array  # in which most candidates have a level
    candidates: Array


@kernel
def _tally(
    totals: Array, offsets: Array, teams: Teams, probabilities: Array, lists: _Lists
) -> None:
    """In a position, whether a feature is played is the toss of a coin.

    Its chance is the sum of the probabilities of the candidates that have the feature.
    """
    for position, winner in enumerate(teams.winners):
        for group in range(len(teams.levels)):
            totals[offsets[group] + teams.levels[group, winner], _PLAYED] += 1
        start, end = teams.starts[position], teams.starts[position + 1]
        count = _add_up(totals, offsets, teams.levels, start, probabilities[start:end], lists)
        for feature in lists.features[:count]:
            row = totals[feature]
            chance, row[_SCRATCH] = row[_SCRATCH], 0
            row[_EXPECTED] += chance
            row[_VARIANCE] += chance * (1 - chance)


@kernel
def _add_up(
    totals: Array, offsets: Array, levels: Array, start: int, probabilities: Array, lists: _Lists
) -> int:
    """Sum one position's probabilities by feature. Returns how many features it has listed."""
    met = common = 0
    for group in range(len(levels)):
        row = levels[group, start : start + len(probabilities)]
        if row[0] != NONE:
            lists.groups[common], common = group, common + 1
            continue
        for at in lists.candidates[: list_nonzero(row, 0, len(row), lists.candidates)]:
            met = _meet(totals, offsets[group] + row[at], probabilities[at], lists.features, met)
    # Neighbours often share a level. With the groups taken by turns, no sum waits for the last.
    for at, probability in enumerate(probabilities):
        for group in lists.groups[:common]:
            feature = offsets[group] + levels[group, start + at]
            met = _meet(totals, feature, probability, lists.features, met)
    return met


@kernel
def _meet(totals: Array, feature: int, probability: float, met: Array, count: int) -> int:
    """Count a candidate for a feature, and list the feature if it is new. Returns how many are."""
    met[count], row = feature, totals[feature]
    count += row[_SCRATCH] == 0
    row[_SCRATCH] += probability
    row[_AVAILABLE] += 1
    return count
