"""Choosing a move as a person of some rank might.

A model by rank knows what such a person would think of, but it reads nothing. Sampling from it
alone drops groups that no such player would. So only the moves that come to mind are kept, each is
looked at one move ahead, and the more points it seems to lose, the less likely it becomes.
"""

import math
import random

from haengma.policy import MoveEvaluator
from haengma.policy.move_evaluator import legal_strengths
from haengma.rules import Board
from haengma.rules.grid import colour_sign
from haengma.search.move_filter import sensible_moves
from haengma.value import StateEvaluator

MOST_CANDIDATES = 10
LEAST_SHARE = 0.02  # of the likeliest move's probability
# A loss of `tolerance` points makes a move e times less likely, and a probability is raised to the
# power `sharpness`. They were chosen so that `profile` gives each rank about its own.
TOLERANCE_AT_1K, TOLERANCE_PER_STONE = 6.2, 0.785
SHARPNESS_AT_1K, SHARPNESS_PER_STONE = 1.08, 1.04


def human_move(
    board: Board,
    model: MoveEvaluator,
    value: StateEvaluator,
    rating: float,
    chance: random.Random,
    searched: str,
) -> str:
    """A stone to play. The `model` is that of this rating, and `searched` is always considered."""
    strengths, sensible = legal_strengths(model, board), sensible_moves(board) - {"pass"}
    likeliest = sorted(sensible, key=lambda move: (-strengths[move], move))[:MOST_CANDIDATES]
    moves = [move for move in likeliest if strengths[move] >= LEAST_SHARE * strengths[likeliest[0]]]
    leads = {move: _lead_after(board, move, value) for move in dict.fromkeys([*moves, searched])}
    best, tolerance = max(leads.values()), TOLERANCE_AT_1K * TOLERANCE_PER_STONE**rating
    sharpness = SHARPNESS_AT_1K * SHARPNESS_PER_STONE**rating
    weights = [
        strengths[move] ** sharpness * math.exp((leads[move] - best) / tolerance) for move in leads
    ]
    return chance.choices(list(leads), weights)[0]


def _lead_after(board: Board, move: str, value: StateEvaluator) -> float:
    after = board.copy()
    after.play(move)
    lead = value.estimate(after, symmetries=1)[0]
    return colour_sign(board.to_move) * lead
