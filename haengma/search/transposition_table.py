"""The transposition table: what a search has found out about positions that it may meet again."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import NO_POINT, POINTS
from haengma.rules.state import BoardState, follows_a_pass

# What an entry's score says about the true one.
NO_BOUND, LOWER_BOUND, UPPER_BOUND = range(3)
EXACT = LOWER_BOUND | UPPER_BOUND
_MOST_DEPTH = 0xFFFF

_KO_KEYS, _TURN_KEYS = np.random.default_rng(3).integers(2**63, size=(2, POINTS))


class Entry(Record):
    """The result of searching one position to some depth, packed into one word of `result`.

    Threads share the table without a lock. The key is stored as its exclusive-or with that word, so
    an entry that two threads have each written half of matches no position (Hyatt and Mann, 2002).
    """

    check: int = field(np.int64)
    result: int = field(np.int64)


def new_table(entries: int) -> Array:
    """An empty table. Its size is a power of two."""
    return np.zeros(entries, Entry.dtype)


@kernel
def key_of(board: BoardState) -> int:
    """A hash of the stones, the ko, the player to move, and whether a pass would end the game."""
    turn = 2 * board.to_move + (1 if follows_a_pass(board) else 0)
    return board.hash ^ _KO_KEYS[board.ko_point] ^ _TURN_KEYS[turn]


@kernel
def best_move_in(table: Array, key: int) -> int:
    """The move that was best when this position was last searched, or NO_POINT."""
    return _fetch(table, key)[1]


@kernel
def probe(
    table: Array, key: int, depth: int, or_deeper: bool, alpha: int, beta: int
) -> tuple[bool, int]:
    """Whether a stored score settles this position for this window, and that score.

    If only an entry of the same depth will do, the table changes a search's cost but not its value.
    """
    stored_depth, _, score, bound = _fetch(table, key)
    is_enough = (
        bound == EXACT
        or (bound == LOWER_BOUND and score >= beta)
        or (bound == UPPER_BOUND and score <= alpha)
    )
    is_as_deep = stored_depth == depth or (or_deeper and stored_depth > depth)
    return is_as_deep and is_enough, score


@kernel
def bound_of(score: int, alpha: int, beta: int) -> int:
    """What a score that was found with this window says about the true one."""
    return (LOWER_BOUND if score > alpha else 0) | (UPPER_BOUND if score < beta else 0)


@kernel
def store(table: Array, key: int, depth: int, move: int, score: int, bound: int) -> None:
    """Keep a result, in place of whatever had its slot."""
    entry, result = table[key & (len(table) - 1)], score << 32 | depth << 16 | move << 2 | bound
    entry.check, entry.result = key ^ result, result


@kernel
def _fetch(table: Array, key: int) -> tuple[int, int, int, int]:
    """The depth, the move, the score and the bound that were stored for a position."""
    entry = table[key & (len(table) - 1)]
    result = entry.result
    if entry.check ^ result != key:
        return 0, NO_POINT, 0, NO_BOUND
    return result >> 16 & _MOST_DEPTH, (result & 0xFFFF) >> 2, result >> 32, result & EXACT
