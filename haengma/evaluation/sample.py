"""The positions that a fit keeps in memory: all of them if they fit, else an even sample."""

import math
from typing import NamedTuple

import numpy as np

from haengma.evaluation.strength import multiply, strengths_of, total_of
from haengma.features.extractor import Extractor, Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.parallel import Workers
from haengma.records.corpus import Corpus, Shard

MAX_BYTES = 2**30


class _Part(NamedTuple):
    """One shard's teams, and their strengths under the gammas of the moment."""

    teams: Teams
    strengths: Array


class Sample:
    """Positions whose strengths follow the gammas, so that MM can step through them quickly."""

    def __init__(
        self, corpus: Corpus, extractor: Extractor, candidates: int, workers: Workers
    ) -> None:
        each = np.float32().nbytes + sum(kind.itemsize for kind in _level_types(extractor))
        count = min(len(corpus), math.ceil(len(corpus) * MAX_BYTES / (candidates * each)))
        shards = (corpus.shard(index * len(corpus) // count) for index in range(count))
        parts = workers._map(_load, shards, extractor)
        self.is_whole = count == len(corpus)
        self._parts = list(workers._tracked("Extracting features", parts, count))
        self._extractor = extractor
        self._workers = workers

    def reset(self, gammas: Array) -> None:
        """Work out every strength anew."""

        def reset_part(part: _Part) -> None:
            part.strengths[:] = strengths_of(part.teams, gammas, self._extractor.offsets)

        list(self._workers._map_here(reset_part, self._parts))

    def rescale(self, group: int, factors: Array) -> None:
        """Follow a change in one group's gammas."""

        def rescale_part(part: _Part) -> None:
            multiply(part.strengths, factors, part.teams.levels[group])

        list(self._workers._map_here(rescale_part, self._parts))

    def expected(self, group: int) -> Array:
        """How often the model would play each of a group's levels in these positions."""

        def expect_in_part(part: _Part) -> Array:
            totals = np.zeros(self._extractor.sizes[group])
            _expect(totals, part.teams.levels[group], part.strengths, part.teams.starts)
            return totals

        return sum(self._workers._map_here(expect_in_part, self._parts), np.zeros(1))


def _level_types(extractor: Extractor) -> list[np.dtype[np.generic]]:
    return [np.dtype(np.uint8 if size <= 256 else np.int32) for size in extractor.sizes]


def _load(shard: Shard, extractor: Extractor) -> _Part:
    """A shard's games joined into one, with no more bytes for a group than its levels need."""
    rows: list[list[Array]] = [[] for _ in extractor.sizes]
    starts, winners, end = [np.zeros(1, np.int64)], [], 0
    for teams in extractor.teams(shard):
        for row, levels, kind in zip(rows, teams.levels, _level_types(extractor), strict=True):
            row.append(levels.astype(kind))
        starts.append(teams.starts[1:] + end)
        winners.append(teams.winners + end)
        end += teams.starts[-1]
    joined = Teams(list(map(np.concatenate, rows)), np.concatenate(starts), np.concatenate(winners))
    return _Part(joined, np.empty(end, np.float32))


@kernel
def _expect(totals: Array, levels: Array, strengths: Array, starts: Array) -> None:
    for position in range(len(starts) - 1):
        here = strengths[starts[position] : starts[position + 1]]
        their_levels = levels[starts[position] :]
        share = 1 / total_of(here)
        for index in range(len(here)):
            if their_levels[index] != NONE:
                totals[their_levels[index]] += share * here[index]
