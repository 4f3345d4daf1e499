"""The positions that a fit keeps in memory: all of them if they fit, else an even sample."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.parallel import map_in_threads
from haengma.policy.bradley_terry import multiply, total_of
from haengma.policy.fitting.problem import Problem, Source

MAX_BYTES = 2**30


class _Part(NamedTuple):
    """One shard's teams, and their strengths under the gammas of the moment."""

    levels: list[Array]
    starts: Array
    winners: Array
    strengths: Array


def evenly(shards: Sequence[Any], count: int) -> list[Any]:
    """At most `count` of the shards, spread over them all."""
    count = min(count, len(shards))
    return [shards[index * len(shards) // count] for index in range(count)]


def shards_that_fit(problem: Problem, candidates: int) -> int:
    """How many of the shards, which have this many candidates in all, a sample can hold."""
    each = np.float32().nbytes + sum(kind.itemsize for kind in _level_types(problem.source))
    return math.ceil(len(problem.shards) * min(1, MAX_BYTES / (candidates * each)))


class Sample:
    """Positions whose strengths follow the gammas, so that a fit can step through them quickly."""

    def __init__(self, problem: Problem, candidates: int) -> None:
        self._source, self._workers = problem.source, problem.workers
        count = shards_that_fit(problem, candidates)
        parts = self._workers.map(_load, evenly(problem.shards, count), self._source)
        self.is_whole = count == len(problem.shards)
        self._parts = list(self._workers.track("Extracting features", parts, count))

    def reset(self, gammas: Array) -> None:
        """Work out every strength anew."""

        def reset_part(part: _Part) -> None:
            part.strengths[:] = 1
            for offset, levels in zip(self._source.offsets.tolist(), part.levels, strict=False):
                multiply(part.strengths, gammas[offset:], levels)

        list(map_in_threads(self._workers.jobs, reset_part, self._parts))

    def rescale(self, group: int, factors: Array) -> None:
        """Follow a change in one group's gammas."""

        def rescale_part(part: _Part) -> None:
            multiply(part.strengths, factors, part.levels[group])

        list(map_in_threads(self._workers.jobs, rescale_part, self._parts))

    def expected(self, group: int) -> Array:
        """How often the model would play each of a group's levels in these positions."""

        def expect_in_part(part: _Part) -> Array:
            totals = np.zeros(self._source.sizes[group])
            _expect(totals, part.levels[group], part.strengths, part.starts)
            return totals

        return sum(map_in_threads(self._workers.jobs, expect_in_part, self._parts), np.zeros(1))

    def log_likelihood(self) -> float:
        """Of the moves that were played in these positions."""

        def of_part(part: _Part) -> float:
            totals = np.add.reduceat(part.strengths, part.starts[:-1], dtype=np.float64)
            return np.log(part.strengths[part.winners] / totals).sum()

        return sum(map_in_threads(self._workers.jobs, of_part, self._parts))


def _level_types(source: Source) -> list[np.dtype[np.generic]]:
    return [np.dtype(np.uint8 if size <= 256 else np.int32) for size in source.sizes]


def _load(shard: Any, source: Source) -> _Part:
    """A shard's games joined into one, with no more bytes for a group than its levels need."""
    rows: list[list[Array]] = [[] for _ in source.sizes]
    starts, winners, end = [np.zeros(1, np.int64)], [], 0
    for teams in source.teams(shard):
        for row, levels, kind in zip(rows, teams.levels, _level_types(source), strict=True):
            row.append(levels[: teams.starts[-1]].astype(kind))
        starts.append(teams.starts[1:] + end)
        winners.append(teams.winners + end)
        end += teams.starts[-1]
    joined = list(map(np.concatenate, rows))
    return _Part(joined, np.concatenate(starts), np.concatenate(winners), np.empty(end, np.float32))


@kernel
def _expect(totals: Array, levels: Array, strengths: Array, starts: Array) -> None:
    for position in range(len(starts) - 1):
        here = strengths[starts[position] : starts[position + 1]]
        their_levels = levels[starts[position] :]
        share = 1 / total_of(here)
        for index in range(len(here)):
            if their_levels[index] != NONE:
                totals[their_levels[index]] += share * here[index]
