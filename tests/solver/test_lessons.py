"""The lessons that teach a network to guide the solver."""

import numpy as np

from haengma.rules import Board
from haengma.solver import ProofTechniques
from haengma.solver.case import Case
from haengma.solver.lessons import lessons_from_game


def test_the_move_that_is_sure_of_the_whole_board_is_taught(nine, network):
    case = Case(nine, network, ProofTechniques(symmetry=False), 2**10)
    case.open(Board(3, 1), "long-cycle")
    label = lessons_from_game(case, np.random.default_rng(0), noise=0)[-1].label
    assert label.lead == 3
    assert label.policy.argmax() == 1
    assert label.ownership.min() > 0.9
