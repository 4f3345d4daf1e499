"""Fit the gammas of a goal of reading anew, and replace those in the package.

    python -m recipes.reading_gammas GOAL ARCHIVE...

The gammas start flat. In each round the search plays out questions from the archives' games against
itself, and the gammas are fitted to the moves that won, and to the positions in which none did.
"""

import sys
from pathlib import Path

import numpy as np

from haengma import shipped, storage
from haengma.reading.pursuit import Search
from haengma.reading.survey import SLOTS
from recipes.reading_gammas.fitting import examples_of, fit_gammas
from recipes.reading_gammas.questions import QUESTIONS, games_in
from recipes.reading_gammas.self_play import play_out

# The positions of each round, and the nodes for each. A fit forgets the oldest rounds.
ROUNDS = [(5_000, 200), (10_000, 200), (20_000, 300), (80_000, 400), (200_000, 500), (300_000, 800)]
REMEMBERED = 3


def main(name: str, *archives: str) -> None:
    """The file is written after each round."""
    (goal, ask), random = QUESTIONS[name], np.random.default_rng(0)
    games, gammas, rounds = games_in(archives), np.zeros(SLOTS, np.int8), []
    for done, (positions, nodes) in enumerate(ROUNDS, 1):
        search = Search(goal, gammas)
        plays = play_out(search, ask(games, random), positions, nodes, random)
        rounds.append(examples_of(search, plays))
        gammas = fit_gammas(rounds[-REMEMBERED:])
        about = {"goal": name, "rounds": done, "games": [Path(each).name for each in archives]}
        storage.save(shipped.locate_reading(name), {"gammas": gammas}, about)
        print(f"Round {done} of {len(ROUNDS)} is in {shipped.locate_reading(name)}.", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
