"""The simplest state evaluator: an estimate of the area count, from liberties and influence."""

import numpy as np

from haengma.features.influence import Influence, spread_influence
from haengma.kernels import Array, kernel
from haengma.rules import Board
from haengma.rules.blocks import liberty_count
from haengma.rules.grid import BLACK, EMPTY, MAX_AREA, WHITE, colour_sign
from haengma.rules.state import BoardState, points_of

# How much of a point a stone holds, by its block's liberties. Under 0 it is the opponent's.
_HOLD_IF_TO_MOVE = np.array([0, 0.3, 0.8, 0.9, 1])
_HOLD_IF_NOT = np.array([0, -0.7, 0.5, 0.85, 1])
# An empty point is half a player's if only that player reaches it, and this weakly.
_HALF_REACH = 0.05


def estimated_score(board: Board) -> float:
    """Black's lead in points after komi, without looking ahead."""
    shares = np.empty(MAX_AREA, np.float32)
    return estimate_lead(board.state, Influence.blank(), shares) - board.komi


@kernel
def estimate_lead(board: BoardState, influence: Influence, shares: Array) -> float:
    """Black's lead in points before komi: the sum of the points' `shares`, each from -1 to 1."""
    spread_influence(board, influence)
    lead = 0.0
    for index, point in enumerate(points_of(board)):
        colour = board.colour[point]
        if colour == EMPTY:
            black, white = influence.reach[BLACK, point], influence.reach[WHITE, point]
            share = (black - white) / (black + white + _HALF_REACH)
        else:
            hold = _HOLD_IF_TO_MOVE if colour == board.to_move else _HOLD_IF_NOT
            share = hold[min(liberty_count(board, point), 4)] * colour_sign(colour)
        shares[index] = share
        lead += share
    return lead
