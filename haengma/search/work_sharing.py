"""How threads keep out of each other's way, by a simplified ABDADA (Weill, 1996).

All the threads search the same tree, and share the transposition table and the evaluation cache.
Left at that, they would evaluate the same position at the same moment. So each marks the move that
it is searching, and the others put that move off. When they come to it, its tree is in the cache.

That is not enough for the player's search, whose iterations each add only a few positions. There a
thread skips a new move that another has taken up, and finds its score in the next iteration.
"""

import numpy as np

from haengma.kernels import Array, kernel
from haengma.rules.grid import POINTS
from haengma.search.move_ordering import bring_forward
from haengma.search.stack import Node

_MARKS = 2**14
_MOVE_KEYS = np.random.default_rng(4).integers(2**63, size=POINTS)


def new_busy_moves(threads: int) -> Array:
    """Room for their marks. A single thread needs none."""
    return np.zeros(_MARKS if threads > 1 else 0, np.int64)


@kernel
def mark_busy(busy_moves: Array, key: int, move: int, is_taken: bool) -> None:
    """Say whether this thread is searching a move, in the position that has this key."""
    if len(busy_moves):
        mark = key ^ _MOVE_KEYS[move]
        busy_moves[mark & (len(busy_moves) - 1)] = mark if is_taken else 0


@kernel
def is_busy(busy_moves: Array, key: int, move: int) -> bool:
    """Whether some thread is searching that move."""
    mark = key ^ _MOVE_KEYS[move]
    return len(busy_moves) > 0 and busy_moves[mark & (len(busy_moves) - 1)] == mark


@kernel
def prefer_idle_move(busy_moves: Array, key: int, node: Node, place: int) -> None:
    """Of the moves from this place on, bring to it the first that no thread is searching."""
    for index in range(place, node.count):
        if not is_busy(busy_moves, key, node.moves[index].move):
            bring_forward(node, index, place)
            return
