"""What earlier iterations thought of a position, and the two uses that the search makes of it.

*Feedback* gives more depth to a move that has scored well, and less to one that has not. *Mixing*
lets a position's static score count as one opinion among all those below it. The highest of a few
noisy scores is mostly too high, and mixing takes that back where little has been searched.
"""

import numpy as np

from haengma.kernels import Array, formula, kernel
from haengma.rules.grid import NO_POINT
from haengma.rules.moves import play, undo
from haengma.rules.state import BoardState
from haengma.search.scores import INFINITY, POINT
from haengma.search.stack import PLY, Node, Search
from haengma.search.transposition_table import MOST_DEPTH, NO_BOUND, fetch, key_of, store

_UNTRIED_LOSS = 70 * POINT // 100  # how much worse than its position a new move is taken to be
_LARGEST_CORRECTION = 30.0  # of a move's `-log p`, either way
_OPINION = 0x5DEECE66D1234567  # added to a key, so that an opinion has its own entry in the table


@kernel
def remember(board: BoardState, search: Search, table: Array, size: int, score: int) -> None:
    """Keep the mover's latest score, with the number of positions that it rests on."""
    key = key_of(board) ^ search.table_salt ^ _OPINION
    store(table, key, min(size, MOST_DEPTH), NO_POINT, score, NO_BOUND)


@kernel
def recall(board: BoardState, search: Search, table: Array) -> tuple[int, int]:
    """That size and score. The size is 0 if the search has not been here."""
    size, _, score, _ = fetch(table, key_of(board) ^ search.table_salt ^ _OPINION)
    return size, score


@kernel
def weigh_moves(board: BoardState, search: Search, table: Array, node: Node) -> None:
    """Fill in the size below each move, and its cost: `-log p`, once its score has corrected p."""
    moves, weights, total = node.moves[: node.count], search.by_point, 0.0
    for scored in moves:
        node.costs[scored.move], node.sizes[scored.move] = scored.cost, 0
    if not uses_opinions(search):
        return
    for scored in moves:
        play(board, scored.move, board.to_move)
        size, their_score = recall(board, search, table)
        undo(board)
        gain = -their_score - node.last_score if size else -_UNTRIED_LOSS
        correction = search.techniques.feedback * gain / POINT
        correction = min(max(correction, -_LARGEST_CORRECTION), _LARGEST_CORRECTION)
        node.sizes[scored.move], weights[scored.move] = size, correction - scored.cost / PLY
        total += np.exp(weights[scored.move])
    if search.techniques.feedback:
        for scored in moves:
            node.costs[scored.move] = round(PLY * (np.log(total) - weights[scored.move]))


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


@formula
def mixed(minimax: int, static: int, size: int) -> int:
    """The mean of so many opinions, of which one is the static score and the others the minimax."""
    return static + (minimax - static) * (size - 1) // size


@formula
def least_to_reach(score: int, static: int, size: int) -> int:
    """The least minimax score that is at least `score` once it is mixed. So a window is widened."""
    return min(max(static - (static - score) * size // (size - 1), 1 - INFINITY), INFINITY)
