"""Pairs of points, or *miai*: when the opponent takes one point of a pair, we take the other.

Both points are liberties of stones that we rely on, and no point is in two pairs. So the answer
joins those stones, and cannot be prevented. A point that can still be paired is *free*.

    X a      connect       X X X      cover p, which then
    b X      a block       X a p      touches our stones
                           X X b

`score/miai.py` and `life/pairs.py` each say which points are free, and keep their own pairs. The
first marks its chain's liberties over the whole of a small board. The second looks at a point only
when asked, as a fight covers little of a large one.

They cover a point alike, but each connects blocks in its own order: the first by the board's, and
the second along the block's stones. A point goes to the first pair that wants it, so the order
decides what is found.
"""

from collections.abc import Callable
from typing import TypeVar

from haengma.kernels import inline
from haengma.rules.grid import NEIGHBOURS, NO_POINT
from haengma.rules.state import BoardState

Pairs = TypeVar("Pairs")


@inline
def pair_neighbours(
    board: BoardState,
    pairs: Pairs,
    point: int,
    is_free: Callable[[BoardState, Pairs, int], bool],
    pair: Callable[[Pairs, int, int], None],
) -> bool:
    """Cover a point by pairing two of its free neighbours. Returns whether it has such."""
    first = NO_POINT
    for step in NEIGHBOURS:
        if is_free(board, pairs, point + step):
            if first != NO_POINT:
                pair(pairs, first, point + step)
                return True
            first = point + step
    return False
