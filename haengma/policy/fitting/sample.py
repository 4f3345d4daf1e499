"""The positions that a fit keeps in memory, with all their candidates or with a few of each."""

import math
from typing import Any, NamedTuple

import numpy as np

from haengma.features.extractor import Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.parallel import map_in_threads
from haengma.policy.fitting.examples import BREADTH, draw_candidates
from haengma.policy.fitting.expected_counts import add_teams, blank_totals, counts_of
from haengma.policy.fitting.problem import Problem, TeamSource
from haengma.policy.model.bradley_terry import multiply, probabilities_of, total_of
from haengma.records.corpus import evenly

MAX_BYTES = 2**30


class _Part(NamedTuple):
    """One shard's teams, and their strengths under the gammas of the moment."""

    levels: list[Array]
    starts: Array
    winners: Array
    weights: Array  # in a thinned sample: how many candidates each stands for
    strengths: Array


def fits_in_memory(problem: Problem, candidates: int) -> bool:
    """Whether a whole `Sample` can hold the shards, which have this many candidates in all."""
    each = np.float32().nbytes + sum(kind.itemsize for kind in _level_types(problem.source))
    return candidates * each <= MAX_BYTES


class Sample:
    """Positions whose strengths follow the gammas, so that a fit can step through them quickly.

    Making one takes a pass over all the shards, which also gives their `counts` under the gammas.
    A *thinned* sample has about `thinned_to` of the positions. Of those it holds only candidates
    that are drawn by their chances, each of which stands for the others like it.
    """

    def __init__(
        self, task: str, problem: Problem, gammas: Array, thinned_to: int | None = None
    ) -> None:
        self._source, self._workers, shards = problem.source, problem.workers, problem.shards
        self.is_whole = thinned_to is None
        count = math.ceil(len(shards) * (thinned_to or problem.positions) / problem.positions)
        kept = set(evenly(range(len(shards)), count))
        jobs = ((shard, number, number in kept) for number, shard in enumerate(shards))
        results = self._workers.map(_load, jobs, self._source, gammas.copy(), self.is_whole)
        totals, self._parts = blank_totals(self._source), list[_Part]()
        for more, part in self._workers.track(task, results, len(shards)):
            totals += more
            self._parts += [part] if part else []
        self.counts = counts_of(totals)

    def reset(self, gammas: Array) -> None:
        """Work out every strength anew."""

        def reset_part(part: _Part) -> None:
            part.strengths[:] = 1 if self.is_whole else part.weights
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
        """Of the moves that were played in these positions. The sample must be whole."""

        def of_part(part: _Part) -> float:
            totals = np.add.reduceat(part.strengths, part.starts[:-1], dtype=np.float64)
            return np.log(part.strengths[part.winners] / totals).sum()

        return sum(map_in_threads(self._workers.jobs, of_part, self._parts))


def _level_types(source: TeamSource) -> list[np.dtype[np.generic]]:
    return [np.dtype(np.uint8 if size <= 256 else np.int32) for size in source.sizes]


def _load(
    job: tuple[Any, int, bool], source: TeamSource, gammas: Array, is_whole: bool
) -> tuple[Array, _Part | None]:
    """A shard's totals, and its part of the sample if it is one that is kept."""
    (shard, seed, is_kept), totals, games = job, blank_totals(source), []
    random, kinds = np.random.default_rng(seed), _level_types(source)
    for teams in source.teams(shard):
        probabilities = probabilities_of(teams, gammas, source.offsets)
        add_teams(totals, teams, probabilities, source.offsets)
        if is_kept and is_whole:
            games.append(_narrowed(teams, kinds, np.ones(0)))
        elif is_kept:
            drawn, chances = draw_candidates(teams, BREADTH * probabilities, random)
            games.append(_narrowed(drawn, kinds, 1 / chances))
    return totals, _joined(games) if games else None


def _narrowed(teams: Teams, kinds: list[np.dtype[np.generic]], weights: Array) -> _Part:
    """With no more bytes for a group than its levels need."""
    end = teams.starts[-1]
    levels = [row[:end].astype(kind) for row, kind in zip(teams.levels, kinds, strict=True)]
    strengths = np.empty(end, np.float32)
    return _Part(levels, teams.starts, teams.winners, weights.astype(np.float32), strengths)


def _joined(parts: list[_Part]) -> _Part:
    levels, starts, winners, weights, strengths = zip(*parts, strict=True)
    offsets = np.cumsum([0, *map(len, strengths[:-1])])
    return _Part(
        list(map(np.concatenate, zip(*levels, strict=True))),
        np.concatenate([[0], *(each[1:] + at for each, at in zip(starts, offsets, strict=True))]),
        np.concatenate([each + at for each, at in zip(winners, offsets, strict=True)]),
        np.concatenate(weights),
        np.concatenate(strengths),
    )


@kernel
def _expect(totals: Array, levels: Array, strengths: Array, starts: Array) -> None:
    for position in range(len(starts) - 1):
        here = strengths[starts[position] : starts[position + 1]]
        their_levels = levels[starts[position] :]
        share = 1 / total_of(here)
        for index in range(len(here)):
            if their_levels[index] != NONE:
                totals[their_levels[index]] += share * here[index]
