"""The positions that a fit keeps in memory, with all their candidates or with a few of each."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.features.extractor import Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.parallel import map_in_threads
from haengma.policy.fitting.examples import BREADTH, teams_among
from haengma.policy.fitting.expected_counts import add_teams, blank_totals, counts_of
from haengma.policy.fitting.problem import Problem, TeamSource
from haengma.policy.model.bradley_terry import multiply, probabilities_of, total_of
from haengma.records.corpus import evenly

MAX_BYTES = 2**30
_RARE = 8  # a group is listed if fewer than one candidate in so many has a level of it
_FRACTION_BITS = 32

_Narrow = tuple[list[Array], Array, Array]  # like `Teams`, with an array for each group


class _Listed(NamedTuple):
    """The candidates that have a level of some group, which few of them do."""

    candidates: Array
    positions: Array
    levels: Array


class _Part(NamedTuple):
    """One shard's teams, and their strengths under the gammas of the moment."""

    levels: list[Array | _Listed]
    starts: Array
    winners: Array
    weights: Array  # in a thinned sample: how many candidates each stands for
    strengths: Array
    totals: Array  # by position: the sum of its strengths

    def reset(self, gammas: list[Array]) -> None:
        """Work out every strength anew, from each group's gammas."""
        self.strengths[:] = self.weights if len(self.weights) else 1
        for levels, factors in zip(self.levels, gammas, strict=True):
            if isinstance(levels, _Listed):
                _multiply_listed(self.strengths, self.totals, factors, levels)
            else:
                multiply(self.strengths, factors, levels)
        _add_up(self.totals, self.strengths, self.starts)

    def rescale(self, group: int, factors: Array) -> None:
        """Follow a change in one group's gammas."""
        if isinstance(levels := self.levels[group], _Listed):
            _multiply_listed(self.strengths, self.totals, factors, levels)
        else:
            _multiply_all(self.strengths, self.totals, factors, levels, self.starts)

    def expected(self, group: int, size: int) -> Array:
        """How often the model would play each of a group's levels."""
        levels = self.levels[group]
        if isinstance(levels, _Listed):
            chances = self.strengths.take(levels.candidates) / self.totals.take(levels.positions)
            return np.bincount(levels.levels, chances, size)
        sums = np.zeros((4 if size <= 256 else 1, size))
        _expect(sums, levels, self.strengths, self.totals, self.starts)
        sums[:, NONE] = 0
        return sums.sum(axis=0)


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
        by_group = np.split(gammas.astype(np.float32), self._source.offsets[1:-1])
        list(map_in_threads(self._workers.jobs, _Part.reset, self._parts, by_group))

    def rescale(self, group: int, factors: Array) -> None:
        """Follow a change in one group's gammas."""
        factors = factors.astype(np.float32)
        list(map_in_threads(self._workers.jobs, _Part.rescale, self._parts, group, factors))

    def expected(self, group: int) -> Array:
        """How often the model would play each of a group's levels in these positions."""
        size = self._source.sizes[group]
        parts = map_in_threads(self._workers.jobs, _Part.expected, self._parts, group, size)
        return sum(parts, np.zeros(1))

    def log_likelihood(self) -> float:
        """Of the moves that were played in these positions. The sample must be whole."""

        def of_part(part: _Part) -> float:
            return np.log(part.strengths[part.winners] / part.totals).sum()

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
            games.append((_narrowed(teams, kinds), np.ones(0)))
        elif is_kept:
            kept = np.empty(len(probabilities) + 1, np.int64)
            kept = kept[: _draw(probabilities, int(random.integers(1 << _FRACTION_BITS)), kept)]
            weights = 1 / np.minimum(BREADTH * probabilities[kept], 1)
            games.append((_narrowed(teams_among(teams, kept), kinds), weights))
    return totals, _joined(*zip(*games, strict=True)) if games else None


@kernel
def _draw(probabilities: Array, mark: int, kept: Array) -> int:
    """Lay the candidates' chances end to end from a random `mark`, and keep each that reaches a
    whole number. That is systematic sampling. Returns how many are kept."""
    for candidate, probability in enumerate(probabilities):
        kept[mark >> _FRACTION_BITS] = candidate
        mark += int(min(BREADTH * probability, 1.0) * (1 << _FRACTION_BITS))
    return mark >> _FRACTION_BITS


def _narrowed(teams: Teams, kinds: list[np.dtype[np.generic]]) -> _Narrow:
    """With no more bytes for a group than its levels need."""
    end = teams.starts[-1]
    levels = [row[:end].astype(kind) for row, kind in zip(teams.levels, kinds, strict=True)]
    return levels, teams.starts, teams.winners


def _joined(games: Sequence[_Narrow], weights: Sequence[Array]) -> _Part:
    levels, own_starts, winners = zip(*games, strict=True)
    offsets = np.cumsum([0, *(each[-1] for each in own_starts[:-1])])
    ends = (each[1:] + at for each, at in zip(own_starts, offsets, strict=True))
    starts = np.concatenate([[0], *ends])
    return _Part(
        [_listed_if_rare(np.concatenate(rows), starts) for rows in zip(*levels, strict=True)],
        starts,
        np.concatenate([each + at for each, at in zip(winners, offsets, strict=True)]),
        np.concatenate(weights, dtype=np.float32),
        np.empty(starts[-1], np.float32),
        np.zeros(len(starts) - 1),
    )


def _listed_if_rare(levels: Array, starts: Array) -> Array | _Listed:
    if _RARE * np.count_nonzero(levels) >= len(levels):
        return levels
    candidates = np.flatnonzero(levels != NONE)
    positions = np.searchsorted(starts, candidates, side="right") - 1
    return _Listed(*np.array([candidates, positions, levels[candidates]], np.int32))


@kernel
def _add_up(totals: Array, strengths: Array, starts: Array) -> None:
    for position in range(len(totals)):
        totals[position] = total_of(strengths[starts[position] : starts[position + 1]])


@kernel
def _multiply_all(
    strengths: Array, totals: Array, factors: Array, levels: Array, starts: Array
) -> None:
    for position in range(len(totals)):
        total = 0.0
        for candidate in range(starts[position], starts[position + 1]):
            strengths[candidate] *= factors[levels[candidate]]
            total += strengths[candidate]
        totals[position] = total


@kernel
def _multiply_listed(strengths: Array, totals: Array, factors: Array, listed: _Listed) -> None:
    for index, candidate in enumerate(listed.candidates):
        old = np.float64(strengths[candidate])
        strengths[candidate] = old * factors[listed.levels[index]]
        totals[listed.positions[index]] += strengths[candidate] - old


@kernel
def _expect(sums: Array, levels: Array, strengths: Array, totals: Array, starts: Array) -> None:
    """Candidates take the rows of `sums` in turn, or neighbours would wait for each other."""
    for position, total in enumerate(totals):
        share = 1 / total
        for candidate in range(starts[position], starts[position + 1]):
            sums[candidate & len(sums) - 1, levels[candidate]] += share * strengths[candidate]
