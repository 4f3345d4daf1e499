"""Expected counts: how often a model would play each feature, beside how often it was played."""

import math
from typing import Any, NamedTuple

import numpy as np

from haengma.features.extractor import Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.kernels.masks import list_nonzero
from haengma.parallel import batches
from haengma.policy.fitting.problem import Prior, Problem, TeamSource
from haengma.policy.model.bins import BY_MODEL, MOVES, blank_bins, fill_bins, has_bins
from haengma.policy.model.bradley_terry import probabilities_of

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


def blank_totals(source: TeamSource) -> Array:
    """Counts to add to: a row for each feature, and a last one for the games as a whole."""
    return np.zeros((source.offsets[-1] + 1, _SCRATCH + 1))


def add_teams(totals: Array, teams: Teams, probabilities: Array, offsets: Array) -> None:
    """Count some more positions."""
    groups, most = len(teams.levels), np.diff(teams.starts).max(initial=0)
    room = _Room(
        np.empty(groups * most, np.int64),
        np.empty(groups * most, np.uint8),
        np.empty(most, np.uint8),
        np.empty(groups * most, np.int64),
        np.zeros(most + 1),
        blank_bins(groups),
    )
    _tally(totals, offsets, teams, probabilities, room)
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


def _count_batch(shards: list[Any], source: TeamSource, gammas: Array) -> Array:
    totals = blank_totals(source)
    for shard in shards:
        for teams in source.teams(shard):
            probabilities = probabilities_of(teams, gammas, source.offsets)
            add_teams(totals, teams, probabilities, source.offsets)
    return totals


class _Room(NamedTuple):
    """For one position. A *run* is candidates in a row that have the same level of a group."""

    features: Array  # by run
    is_first: Array  # by run: whether it is the first with its feature
    is_last: Array  # by candidate: whether a run ends with it
    listed: Array
    before: Array  # by candidate: the sum of the earlier ones' probabilities
    bins: Array


@kernel
def _tally(totals: Array, offsets: Array, teams: Teams, probabilities: Array, room: _Room) -> None:
    """In a position, whether a feature is played is the toss of a coin.

    Its chance is the sum of the probabilities of the candidates that have the feature.
    """
    for position, winner in enumerate(teams.winners):
        start, end = teams.starts[position], teams.starts[position + 1]
        total, runs = 0.0, 0
        for index in range(end - start):
            total += probabilities[start + index]
            room.before[index + 1] = total
        fill_bins(room.bins, offsets, teams.levels, start, probabilities[start:end])
        for group, levels in enumerate(teams.levels):
            totals[offsets[group] + levels[winner], _PLAYED] += 1
            if has_bins(offsets, group):
                _empty_bins(room.bins[group], totals[offsets[group] : offsets[group + 1]])
            else:
                runs = _add_runs(totals, offsets[group], levels[start:end], room, runs)
        for run in room.listed[: list_nonzero(room.is_first, 0, runs, room.listed)]:
            row = totals[room.features[run]]
            _add_toss(row, row[_SCRATCH])
            row[_SCRATCH] = 0


@kernel
def _add_toss(row: Array, chance: float) -> None:
    row[_EXPECTED] += chance
    row[_VARIANCE] += chance * (1 - chance)


@kernel
def _empty_bins(bins: Array, totals: Array) -> None:
    for level, row in enumerate(totals):
        row[_AVAILABLE] += bins[level, MOVES]
        _add_toss(row, bins[level, BY_MODEL])
        bins[level, MOVES] = bins[level, BY_MODEL] = 0


@kernel
def _add_runs(totals: Array, offset: int, levels: Array, room: _Room, runs: int) -> int:
    """Add up one group's probabilities by feature. Returns how many runs are now listed."""
    for index in range(len(levels) - 1):
        room.is_last[index] = levels[index] != levels[index + 1]
    room.is_last[len(levels) - 1], first = True, 0
    for last in room.listed[: list_nonzero(room.is_last, 0, len(levels), room.listed)]:
        room.features[runs], row = offset + levels[last], totals[offset + levels[last]]
        room.is_first[runs], runs = row[_SCRATCH] == 0, runs + 1
        row[_SCRATCH] += room.before[last + 1] - room.before[first]
        row[_AVAILABLE] += last + 1 - first
        first = last + 1
    return runs
