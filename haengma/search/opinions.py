"""What earlier iterations thought of a position, and the two uses that the search makes of it.

*Feedback* gives more depth to a move that has scored well, and less to one that has not. *Mixing*
lets a position's static score and its other moves have a say beside its best move. The highest of a
few noisy scores is mostly too high, and mixing takes that back where little has been searched.
"""

import numpy as np

from haengma.kernels import Array, formula, kernel
from haengma.rules.moves import play, undo
from haengma.rules.state import BoardState
from haengma.search.opinion_table import recall
from haengma.search.scores import INFINITY, POINT
from haengma.search.stack import PLY, Node, Search

WHOLE = 1000  # the unit of a share

_UNTRIED_LOSS = POINT  # how much worse than its position a new move is taken to be
_TRUST_POWER = 0.25  # of a position's size, by which feedback grows
_LEAF_DEPTH = PLY // 2  # with no more than this, a leaf stays one
_MOST_GROWTH = PLY // 2  # of a position's depth, from one search of it to the next


@formula
def paced(depth: int, size: int, deepest: int) -> int:
    """No position is searched much deeper than before, as feedback comes only between searches."""
    if size <= 1 and depth <= _LEAF_DEPTH:
        return min(depth, 0)
    return min(depth, max(deepest, _LEAF_DEPTH) + _MOST_GROWTH)


@kernel
def weigh_moves(board: BoardState, search: Search, opinions: Array, node: Node) -> None:
    """Fill in each move's size, last score and cost: `-log p`, once that score has corrected p."""
    moves, weights, total = node.moves[: node.count], search.by_point, 0.0
    for scored in moves:
        node.costs[scored.move], node.sizes[scored.move] = scored.cost, 0
    if not uses_opinions(search):
        return
    trust = search.techniques.feedback * node.subtree**_TRUST_POWER
    untried_score = (node.score + node.last_score) // 2 - _UNTRIED_LOSS
    for scored in moves:
        play(board, scored.move, board.to_move)
        size, _, their_score = recall(board, search, opinions)
        undo(board)
        score = -their_score if size else untried_score
        node.sizes[scored.move], node.scores[scored.move] = size, score
        factor = _factor(trust * (score - node.last_score) / POINT)
        weights[scored.move] = factor * np.exp(-scored.cost / PLY)
        total += weights[scored.move]
    if search.techniques.feedback:
        for scored in moves:
            node.costs[scored.move] = round(PLY * np.log(total / weights[scored.move]))


@formula
def _factor(gain: float) -> float:
    """Near `exp(gain)` at first, and then only a square, so that no move is given up for good."""
    root = abs(gain) / 2 + np.sqrt(1 + gain * gain / 4)
    return root * root if gain > 0 else 1 / (root * root)


@kernel
def uses_opinions(search: Search) -> bool:
    """Whether either technique is on."""
    return search.techniques.mixing or search.techniques.feedback > 0


@kernel
def size_of(node: Node) -> int:
    """The position itself, and all those that have been searched below it."""
    size = 1
    for scored in node.moves[: node.count]:
        size += node.sizes[scored.move]
    return size


@kernel
def other_opinions(node: Node) -> tuple[int, int]:
    """Their mean, and the share of the position's score that they leave to its best move.

    The static score counts half as much as each position below it. The moves that have been tried
    divide the rest by their probabilities, and the best move gets the part of the first in order.
    """
    first = total = np.exp(-node.costs[node.moves[0].move] / PLY)
    others = 0.0
    for scored in node.moves[1 : node.count]:
        if node.sizes[scored.move]:
            weight = np.exp(-node.costs[scored.move] / PLY)
            total, others = total + weight, others + weight * node.scores[scored.move]
    static = total / (2 * max(node.subtree - 1, 1))
    mean = (static * node.score + others) / (static + total - first)
    return round(mean), max(round(WHOLE * first / (static + total)), 1)


@formula
def mixed(minimax: int, others: int, share: int) -> int:
    """The score of a position in which the minimax score has this share."""
    return others + (minimax - others) * share // WHOLE


@formula
def least_to_reach(score: int, others: int, share: int) -> int:
    """The least minimax score that is at least `score` once it is mixed. So a window is widened."""
    return min(max(others - (others - score) * WHOLE // share, 1 - INFINITY), INFINITY)
