"""The lessons that teach a network to guide the solver."""

import numpy as np

from haengma.rules import Board
from haengma.solver import ProofTechniques
from haengma.solver.score.proof_search import ProofSearch
from recipes.small_network.samples import samples_from_game


def test_the_move_that_is_sure_of_the_whole_board_is_taught(nine, network):
    prover = ProofSearch(nine, network, ProofTechniques(symmetry=False), 2**10)
    prover.open(Board(3, 1), "long-cycle")
    label = samples_from_game(prover, np.random.default_rng(0), noise=0)[-1].label
    assert label.lead == 3
    assert label.policy.argmax() == 1
    assert label.ownership.min() > 0.9
