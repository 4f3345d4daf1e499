"""Fit the gammas for life and death anew, and replace those in the package.

    python -m recipes.life_gammas PROBLEMS [ROUNDS [PROBLEMS_PER_ROUND]]

The first line of each problem is taken to be right. The first fit is on those lines alone. Each
round then solves positions near them, and fits again with the moves that won.
"""

import sys

import numpy as np

from haengma import shipped, storage
from haengma.solver.life.group_search import GroupSearch
from haengma.solver.life.life_features import OFFSETS
from recipes.life_gammas.fitting import fit_gammas
from recipes.life_gammas.samples import book_choices, problems_in, proof_choices

ENTRIES = 2**16


def main(archive: str, rounds: int = 4, per_round: int = 1000) -> None:
    """The file is written after each round."""
    problems, random = list(problems_in(archive)), np.random.default_rng(0)
    search = GroupSearch(ENTRIES, np.ones((2, OFFSETS[-1]), np.float32))
    choices = [rows for problem in problems for rows in book_choices(search, problem)]
    gammas = fit_gammas(choices)
    for done in range(1, rounds + 1):
        search = GroupSearch(ENTRIES, gammas)
        for index in random.integers(len(problems), size=per_round):
            choices += proof_choices(search, problems[index], random)
        gammas = fit_gammas(choices)
        about = {"kind": "life and death", "problems": len(problems), "rounds": done}
        storage.save(shipped.LIFE_AND_DEATH, {"gammas": gammas}, about)
        print(f"Round {done} of {rounds} is in {shipped.LIFE_AND_DEATH}.", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
