"""Expanding a node: its static score and its moves. The evaluation cache keeps both.

An evaluation takes as long as hundreds of visits. With the cache, searching a tree again is nearly
free, so the search can afford to deepen in small steps and to search a move twice.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import BLACK
from haengma.rules.state import MIXER, BoardState, sign_of
from haengma.search.move_picker import pick_moves
from haengma.search.scores import score_of
from haengma.search.stack import SAMPLED_LINES, Node, ScoredMove, Search, SearchMemory
from haengma.search.transposition_table import key_of
from haengma.value.leaf import evaluate_leaf
from haengma.value.output import logistic

_MOST_MOVES = 19  # a position with more is not kept
_SURE_WIN = 4.0  # points. In a close game, a score is then much the same with any `win_share`.
_HOPELESS = 0.1  # a chance to win
_HOPELESS_SALT = 1 << 62  # as the same positions then have other scores


class CacheEntry(Record):
    """One expanded position. As in the transposition table, its key is mixed with its contents."""

    check: int = field(np.int64)
    score: int = field(np.int32)
    count: int = field(np.uint8)
    pruned: int = field(np.uint16)
    moves: Array = field(ScoredMove, _MOST_MOVES)


def new_cache(entries: int) -> Array:
    """An empty cache. Its size is a power of two, and a key may be in either of two slots."""
    return np.zeros(entries, CacheEntry.dtype)


@kernel
def expand(
    board: BoardState, search: Search, memory: SearchMemory, node: Node, needs_moves: bool
) -> None:
    """Fill in the node's `score`, and its `moves` if they are needed or may be later."""
    key = key_of(board) ^ search.cache_salt ^ (_HOPELESS_SALT if search.is_hopeless else 0)
    slot = key & (len(memory.cache) - 2)
    entry, older = memory.cache[slot], memory.cache[slot + 1]
    ply = board.move_count - search.root
    uses_cache = search.techniques.evaluation_cache and ply >= max(search.avoided_plies, 1)
    if uses_cache and (_read(entry, key, node) or _read(older, key, node)):
        return

    repetitions, output = search.repetitions, memory.leaf.workspace.output
    evaluate_leaf(board, memory.leaf)
    if memory.leaf.workspace.has_failed:
        search.must_stop = True
    _count_evaluation(board, search, key)
    margin = output.lead - sign_of(board, BLACK) * search.komi
    if ply == 0:
        search.is_hopeless = logistic(margin / output.spread) < _HOPELESS
    node.score = utility(search, margin, output.spread)
    if needs_moves or uses_cache:
        pick_moves(board, search, memory.rater, memory.recorder, output, node)
    if uses_cache and node.count <= _MOST_MOVES and search.repetitions == repetitions:
        memory.cache[slot + 1] = entry
        entry.score, entry.count, entry.pruned = node.score, node.count, node.pruned
        _copy(node.moves[: node.count], entry.moves)
        entry.check = key ^ _digest(node)


@kernel
def utility(search: Search, margin: float, spread: float) -> int:
    """The score of a lead after komi, of which the evaluator is so unsure.

    Risk aversion makes the side that is behind seek risk. With no hope, it would give up group
    after group only to keep the board unsettled, so then the points count as they are.
    """
    risk_aversion = 0.0 if search.is_hopeless else search.techniques.risk_aversion
    for_lead = margin / np.hypot(1, risk_aversion * spread)
    for_win = _SURE_WIN * (2 * logistic(margin / spread) - 1)
    return score_of(for_lead + search.techniques.win_share * (for_win - for_lead))


@kernel
def _read(entry: CacheEntry, key: int, node: Node) -> bool:
    """Copy an entry into a node, and say whether it is that of this key."""
    node.score, node.count, node.pruned = entry.score, entry.count, entry.pruned
    _copy(entry.moves[: node.count], node.moves)
    return entry.check == key ^ _digest(node)


@kernel
def _digest(node: Node) -> int:
    digest = node.score << 32 | node.pruned << 8 | node.count
    for scored in node.moves[: node.count]:
        digest = digest * MIXER + (scored.cost << 16 | scored.move << 1 | scored.is_tactical)
    return digest


@kernel
def _copy(moves: Array, target: Array) -> None:
    for index, scored in enumerate(moves):
        target[index] = scored


@kernel
def _count_evaluation(board: BoardState, search: Search, key: int) -> None:
    """Reservoir sampling keeps a fair sample of lines, with the key as its random number."""
    search.evaluations += 1
    slot = search.evaluations - 1
    if slot >= SAMPLED_LINES:
        slot = (key & 0xFFFFFFFF) % search.evaluations
    if slot < SAMPLED_LINES:
        search.sampled_lines[slot, 0] = board.move_count - search.root
        for ply in range(board.move_count - search.root):
            search.sampled_lines[slot, 1 + ply] = board.history[search.root + ply].point
