"""How well a model predicts the stones that were played."""

from dataclasses import dataclass

import numpy as np

from haengma.evaluation.strength import probabilities_of
from haengma.features.extractor import Extractor
from haengma.kernels import Array, kernel
from haengma.parallel import Workers
from haengma.records.corpus import Corpus, Shard

_TOPS = (1, 5, 10, 20)


@dataclass(frozen=True)
class Scores:
    """`top5` is how often the played move was among the model's first five, and so on.

    `log_evidence` is the mean natural logarithm of the probability of the played move.
    """

    games: int
    positions: int
    top1: float
    top5: float
    top10: float
    top20: float
    log_evidence: float

    @classmethod
    def _from_sums(cls, games: int, sums: Array) -> "Scores":
        return cls(games, int(sums[0]), *(sums[1:] / sums[0]).tolist())


def sum_scores(corpus: Corpus, extractor: Extractor, gammas: Array, workers: Workers) -> Array:
    """The positions, the hits within each of the tops, and the log-evidence, all as totals."""
    results = workers._map(_score_shard, corpus, extractor, gammas)
    return sum(workers._tracked("Evaluating", results, len(corpus)), np.zeros(len(_TOPS) + 2))


def _score_shard(shard: Shard, extractor: Extractor, gammas: Array) -> Array:
    sums = np.zeros(len(_TOPS) + 2)
    for teams in extractor.teams(shard.without_passes()):
        probabilities = probabilities_of(teams, gammas, extractor.offsets)
        ranks = _ranks(probabilities, teams.starts, teams.winners, np.empty_like(teams.winners))
        hits = [np.count_nonzero(ranks < top) for top in _TOPS]
        sums += np.array([len(ranks), *hits, np.log(probabilities[teams.winners]).sum()])
    return sums


@kernel
def _ranks(probabilities: Array, starts: Array, winners: Array, ranks: Array) -> Array:
    """How many candidates come before each played move. Ties go by board order, blind to it."""
    for position, winner in enumerate(winners):
        before = probabilities[starts[position] : winner]
        after = probabilities[winner : starts[position + 1]]
        rank = 0
        for index in range(len(before)):
            rank += before[index] >= after[0]
        for index in range(len(after)):
            rank += after[index] > after[0]
        ranks[position] = rank
    return ranks
