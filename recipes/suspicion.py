"""Fit the weights by which a review tells the worst moves, and print them for `suspicion.py`.

    python -m recipes.suspicion NETWORK.bin.gz ARCHIVE GAMES [ARCHIVE GAMES]…

It is a logistic regression on whether KataGo's network, without a search, counts a move among the
worst of its game. The shipped weights are from g170e-b10c128, with 84 games of `ranks-train.tar.xz`
and 6 of `kyu-train.tar.xz`. Fit them again whenever the value network for 19x19 changes.
"""

import sys

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.reviews import Judge, drawn
from haengma import Workers
from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.study.coach.coaching import coach_for
from haengma.study.coach.course import Course
from haengma.study.coach.suspicion import WEIGHTS, WORST, signals_of
from haengma.value import StateEvaluator

INVERSE_PENALTY = 0.03


def main(network: str, games: list[Game]) -> None:
    """Print `WEIGHTS` and `BIAS`."""
    judge, model, value = Judge(network), MoveEvaluator.load(size=19), StateEvaluator.load(size=19)

    def examples(game: Game) -> tuple[Array, Array]:
        coach, losses = coach_for(game, model, value), judge.losses(game)
        course = Course.of(game, coach, Workers())
        own = losses[np.array(list(course.stones)) - game.first_number]
        return signals_of(course, coach.lookahead, Workers()), own >= np.quantile(losses, 1 - WORST)

    signals, labels = map(np.concatenate, zip(*map(examples, games), strict=True))
    fit = LogisticRegression(C=INVERSE_PENALTY).fit(signals, labels)
    for name, (weight, beyond) in zip(WEIGHTS, fit.coef_.reshape(-1, 2), strict=True):
        print(f'    "{name}": ({weight:.2f}, {beyond:.2f}),')
    print(f"BIAS = {fit.intercept_[0]:.2f}")


if __name__ == "__main__":
    pairs = zip(sys.argv[2::2], map(int, sys.argv[3::2]), strict=True)
    main(sys.argv[1], [game for pair in pairs for game in drawn(*pair)])
