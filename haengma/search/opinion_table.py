"""The table of opinions: each position's latest score, and how much search that rests on.

To lose the opinion of a position near the root would be to start its search again. So a key has two
slots, and a new opinion replaces the lesser of theirs. The entries are safe for threads in the same
way as the transposition table's.
"""

from haengma.kernels import Array, formula, kernel
from haengma.rules.state import BoardState
from haengma.search.stack import Node, Search
from haengma.search.transposition_table import key_of

_MOST_SIZE, _MOST_DEPTH, _SEARCHES = 2**17 - 1, 2**13 - 1, 2**8


@kernel
def remember(board: BoardState, search: Search, opinions: Array, node: Node, score: int) -> None:
    """Keep the mover's score, with the node's size and depth, and the number of this search."""
    key, number = key_of(board) ^ search.table_salt, (search.table_salt >> 32) % _SEARCHES
    slot = _slot_of(opinions, key)
    if opinions[slot].check ^ opinions[slot].result != key:
        one, other = opinions[slot].result, opinions[slot ^ 1].result
        slot ^= _size_in(other, number) < _size_in(one, number)
    result = score << 38 | min(node.subtree, _MOST_SIZE) << 21 | node.deepest << 8 | number
    opinions[slot].check, opinions[slot].result = key ^ result, result


@kernel
def recall(board: BoardState, search: Search, opinions: Array) -> tuple[int, int, int]:
    """The size, the greatest depth and the score. The size is 0 if the search has not been here."""
    key = key_of(board) ^ search.table_salt
    entry = opinions[_slot_of(opinions, key)]
    result = entry.result
    if entry.check ^ result != key:
        return 0, 0, 0
    return result >> 21 & _MOST_SIZE, result >> 8 & _MOST_DEPTH, result >> 38


@kernel
def _slot_of(opinions: Array, key: int) -> int:
    """The key's first slot if that holds it, and else its second."""
    slot = key & (len(opinions) - 1)
    return slot if opinions[slot].check ^ opinions[slot].result == key else slot ^ 1


@formula
def _size_in(result: int, number: int) -> int:
    """An earlier search's opinion is worth nothing."""
    return result >> 21 & _MOST_SIZE if result % _SEARCHES == number else 0
