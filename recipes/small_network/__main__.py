"""Fit the value network for small boards, which guides the solver. See `samples.py`.

python -m recipes.small_network NEW.hgm [ROUNDS [START.hgm]]
"""

import itertools
import sys
from collections import deque

import numpy as np

from haengma.learning.network.value_training import TrainingSettings, fit_network
from haengma.learning.training_samples import TrainingSample
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.solver import ProofTechniques
from haengma.solver.score.proof_search import ProofSearch
from haengma.value import StateEvaluator
from recipes.small_network.samples import samples_from_game

SIZES = [(5, 5)] * 16 + [(5, 4)] * 4 + [(4, 4)] * 4 + [(5, 3), (4, 3), (3, 3), (4, 2), (7, 1)]
GAMES, STEPS, ROUNDS_KEPT = 800, 250, 3
MODEL = "playout"  # the quickest gammas


def main(output: str, rounds: int = 20, start: str = "network") -> None:
    """Each round plays games, fits on the latest lessons, and writes the file."""
    value, random = StateEvaluator.load(start, 5), np.random.default_rng(rounds)
    model, recent = MoveEvaluator.load(MODEL, 5), deque[list[TrainingSample]](maxlen=ROUNDS_KEPT)
    for done in range(rounds):
        prover = ProofSearch(model, value, ProofTechniques(symmetry=False), 2**10)
        recent.append([])
        for size in random.choice(SIZES, GAMES).tolist():
            prover.open(Board(*size), "long-cycle")
            recent[-1] += samples_from_game(prover, random, random.choice([0.03, 0.08, 0.15]))
        settings = TrainingSettings(
            steps=STEPS, rate=0.005 * (1 - 0.8 * done / rounds), model=MODEL, seed=done
        )
        value = fit_network(itertools.chain(*recent), settings, start=value)
        value.save(output)
        print(f"round {done + 1}: {len(recent[-1]):,} lessons, {value.metadata['losses']}")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:3]), *sys.argv[3:])
