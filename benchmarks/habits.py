"""Whether a planted habit is found, and whether one is found that is not there.

    python benchmarks/habits.py TRIALS [GAMES [SIZE]]

In each trial, two players draw their moves from `human` at 3 dan for so many GAMES (20), and are
compared with that rank. One of them has a habit: a gamma of its own for one name.
"""

import sys

import numpy as np

from haengma import Workers
from haengma.policy.measuring.named_moves import names_of
from haengma.records import Game
from haengma.rules import Board
from haengma.study.coach.coaching import human
from haengma.study.coach.profiles import estimate_ranks, habits_of

RANK = "3d"
PLANTED = [
    ("empty triangle", 4),
    ("tenuki", 1 / 4),
    ("attachment", 4),
    ("hane", 1 / 4),
    ("atari", 4),
    ("knight's move", 1 / 4),
]


def play(seed: int, name: str, gamma: float, size: int) -> Game:
    """Half a board of moves. The habit comes about by rejecting some of those that are drawn."""
    random, board, names = (
        np.random.default_rng(seed),
        Board(size),
        ["Planted", "Plain"][:: 1 if seed % 2 else -1],
    )
    while len(board.moves) < size * size // 2:
        chances = MODEL.probabilities(board)[:-1]
        move = board.vertex_at(random.choice(len(chances), p=chances / chances.sum()))
        own = (gamma if name in names_of(board, move) else 1) / max(gamma, 1)
        if names[len(board.moves) % 2] == "Plain" or random.random() < own:
            board.play(move)
    return Game.from_board(board, black=names[0], white=names[1])


def main(trials: int, count: int = 20, size: int = 19) -> None:
    """Print a line for each trial."""
    for trial in range(trials):
        name, gamma = PLANTED[trial % len(PLANTED)]
        games = list(
            Workers().map(play, range(trial * count, (trial + 1) * count), name, gamma, size)
        )
        found = {
            each.player: [habit.name for habit in habits_of(games, each, RANK).habits]
            for each in estimate_ranks(games)
        }
        print(f"{name} ×{gamma:g}: planted {found['Planted']}, plain {found['Plain']}", flush=True)


if __name__ == "__main__":
    MODEL = human().at_rank(RANK)
    main(*map(int, sys.argv[1:]))
