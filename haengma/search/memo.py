"""Examining a position: its static score and its moves. The memo keeps both for the next visit.

An evaluation takes as long as hundreds of visits. With the memo, searching a tree again is nearly
free, so the search can afford to deepen in small steps and to search a move twice.
"""

import numpy as np

from haengma.evaluation.state.appraiser import appraise
from haengma.evaluation.state.view import side_of
from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import BLACK, NO_POINT
from haengma.rules.state import BoardState, index_of
from haengma.search.memory import TRACES, Choice, Node, Search, Tools
from haengma.search.picker import pick_moves
from haengma.search.scores import score_of
from haengma.search.table import key_of

_MOST_CHOICES = 19  # a position with more is not kept


class Note(Record):
    """One examined position."""

    key: int = field(np.int64)
    score: int = field(np.int32)
    count: int = field(np.uint8)
    choices: Array = field(Choice, _MOST_CHOICES)


def new_memo(entries: int) -> Array:
    """An empty memo. Its size is a power of two."""
    return np.zeros(entries, Note.dtype)


@kernel
def examine(board: BoardState, search: Search, tools: Tools, node: Node, needs_moves: bool) -> None:
    """Fill in the node's `score`, and its `choices` if they are needed or may be later."""
    key = key_of(board) ^ search.memo_salt
    note = tools.memo[key & (len(tools.memo) - 1)]
    uses_memo = search.uses.memo and board.move_count != search.root
    if uses_memo and note.key == key:
        node.score, node.count = note.score, note.count
        _copy(note.choices[: note.count], node.choices)
        return

    repetitions, outlook = search.repetitions, tools.appraiser.desk.outlook
    appraise(board, tools.appraiser)
    _count_evaluation(board, search, key)
    margin = outlook.lead - side_of(board, BLACK) * search.komi
    node.score = score_of(margin / np.hypot(1, search.uses.caution * outlook.spread))
    if search.target != NO_POINT:
        node.score = score_of(outlook.ownership[index_of(board, search.target)])
    if needs_moves or uses_memo:
        pick_moves(board, search, tools.rater, outlook, node)
    if uses_memo and node.count <= _MOST_CHOICES and search.repetitions == repetitions:
        note.key, note.score, note.count = key, node.score, node.count
        _copy(node.choices[: node.count], note.choices)


@kernel
def _copy(choices: Array, target: Array) -> None:
    for index, choice in enumerate(choices):
        target[index] = choice


@kernel
def _count_evaluation(board: BoardState, search: Search, key: int) -> None:
    """Reservoir sampling keeps the traces fair, with the key for dice."""
    search.evaluations += 1
    slot = search.evaluations - 1
    if slot >= TRACES:
        slot = (key & 0xFFFFFFFF) % search.evaluations
    if slot < TRACES:
        search.traces[slot, 0] = board.move_count - search.root
        for ply in range(board.move_count - search.root):
            search.traces[slot, 1 + ply] = board.history[search.root + ply].point
