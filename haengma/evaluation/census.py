"""A census: one pass over all the games, which sets what a model expects against what happened."""

import math
from typing import NamedTuple

import numpy as np

from haengma.evaluation.strength import probabilities_of
from haengma.features.extractor import Extractor
from haengma.features.group import NONE
from haengma.kernels import Array, kernel
from haengma.parallel import Workers
from haengma.records.corpus import Corpus, Shard

_PLAYED, _AVAILABLE, _EXPECTED, _VARIANCE, _SCRATCH = range(5)
_SHARDS_PER_BATCH = 2


class Census(NamedTuple):
    """Totals for each feature, in the order of the gammas, and for the games as a whole."""

    played: Array
    available: Array  # the candidates that had the feature
    expected: Array  # how often the model would have played it
    variance: Array  # of that number
    positions: int
    candidates: int
    log_likelihood: float


def take_census(
    task: str, corpus: Corpus, extractor: Extractor, gammas: Array, workers: Workers
) -> Census:
    """Count over the whole corpus. Memory does not depend on its size."""
    totals, sums = np.zeros((len(gammas), _SCRATCH + 1)), np.zeros(3)
    results = workers._map(
        _tally_batch, corpus.batches(_SHARDS_PER_BATCH), extractor, gammas.copy()
    )
    batches = math.ceil(len(corpus) / _SHARDS_PER_BATCH)
    for batch_totals, batch_sums in workers._tracked(task, results, batches):
        totals += batch_totals
        sums += batch_sums
    played, available, expected, variance = totals.T[:_SCRATCH].copy()
    return Census(played, available, expected, variance, int(sums[0]), int(sums[1]), sums[2])


def _tally_batch(shards: list[Shard], extractor: Extractor, gammas: Array) -> tuple[Array, Array]:
    totals, sums = np.zeros((len(gammas), _SCRATCH + 1)), np.zeros(3)
    for shard in shards:
        for teams in extractor.teams(shard):
            probabilities = probabilities_of(teams, gammas, extractor.offsets)
            for levels, offset in zip(teams.levels, extractor.offsets, strict=False):
                _tally(totals[offset:], levels, probabilities, teams.starts, teams.winners)
            log_likelihood = np.log(probabilities[teams.winners]).sum()
            sums += [len(teams.winners), len(probabilities), log_likelihood]
    return totals, sums


@kernel
def _tally(
    totals: Array, levels: Array, probabilities: Array, starts: Array, winners: Array
) -> None:
    """Add one group's features to the totals.

    In each position, whether a feature is played is the toss of a coin, whose chance is the sum
    of the probabilities of the candidates that have it.
    """
    for position, winner in enumerate(winners):
        here = levels[starts[position] : starts[position + 1]]
        chances = probabilities[starts[position] :]
        totals[levels[winner], _PLAYED] += levels[winner] != NONE
        for index in range(len(here)):
            if here[index] != NONE:
                totals[here[index], _SCRATCH] += chances[index]
                totals[here[index], _AVAILABLE] += 1
        for index in range(len(here)):
            if here[index] != NONE:
                row = totals[here[index]]
                chance, row[_SCRATCH] = row[_SCRATCH], 0
                row[_EXPECTED] += chance
                row[_VARIANCE] += chance * (1 - chance)
