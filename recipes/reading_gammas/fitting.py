"""Fitting a goal's gammas to the verdicts of its search, by the move evaluator's own descent."""

import itertools
from collections.abc import Sequence

import numpy as np

from haengma.kernels import Array
from haengma.policy.fitting import sgd
from haengma.policy.fitting.examples import Examples
from haengma.policy.fitting.problem import Prior
from haengma.reading.pursuit import Search
from haengma.reading.survey import SLOTS, UNIT
from haengma.rules.grid import opponent
from haengma.rules.moves import play
from recipes.reading_gammas.self_play import NEGLIGIBLE, Play

EPOCHS = 6
_PRIOR = Prior(np.ones(SLOTS), 1.0)
_PARTS = 4  # of each round's examples, so that the rounds can be mixed


def examples_of(search: Search, plays: Sequence[Play]) -> list[Examples]:
    """The candidates of every position. Where no move wins, to resign is the right one."""
    return [_examples_of(search, plays[part::_PARTS]) for part in range(_PARTS)]


def _examples_of(search: Search, plays: Sequence[Play]) -> Examples:
    teams, winners = [], []
    for one in plays:
        search.set_up(one.question)
        search.plant(1, one.ko_master, NEGLIGIBLE)
        mover = one.question.mover
        for move, winner in zip(one.moves, one.winners, strict=True):
            rows = np.flatnonzero(search.survey["strengths"][: search.look()])
            if winner in (moves := search.survey["moves"][rows].tolist()):
                teams.append(search.survey["levels"][rows])
                winners.append(moves.index(winner))
            play(search.board, move, mover)
            mover = opponent(mover)
    features, lengths = np.concatenate(teams), np.array(list(map(len, teams)))
    biases, ranks = np.zeros(len(features), np.float32), np.zeros(len(lengths), np.float32)
    return Examples(features, biases, lengths, np.array(winners), ranks)


def fit_gammas(rounds: Sequence[list[Examples]]) -> Array:
    """The logarithms of the most probable gammas, as they are stored."""
    parts = list(itertools.chain(*zip(*rounds, strict=True)))
    table, positions = sgd.blank_table(_PRIOR, np.array([0])), sum(len(p.lengths) for p in parts)
    progress = 0.0
    for seed, part in enumerate(parts * EPOCHS):
        share = len(part.lengths) / positions
        start, progress = progress, progress + share / EPOCHS
        sgd.descend(table, SLOTS, part, _PRIOR, share, (start, progress), seed)
    return np.clip(np.rint(np.log(sgd.gammas_in(table)) / UNIT), -127, 127).astype(np.int8)
