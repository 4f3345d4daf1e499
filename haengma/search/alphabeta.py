"""Negamax alpha-beta, to one depth."""

import numpy as np

from haengma.evaluation.rater import Rater
from haengma.evaluation.static import estimate_lead
from haengma.features.influence import Influence
from haengma.features.scene import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, kernel
from haengma.rules.moves import is_over, play, undo
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState
from haengma.search.picker import Picker, pick_moves, put_first
from haengma.search.scores import INFINITY, as_proven, is_proven, score_of
from haengma.search.settings import MAX_DEPTH
from haengma.search.table import AT_LEAST, AT_MOST, best_move_in, key_of, look_up, store


class Search(Record):
    """One search's memory. A position's *ply* is its number of moves from the root."""

    picker: Picker = field(Picker)
    uses_table: bool = field(np.bool_)
    nodes: int = field(np.int64)
    max_nodes: int = field(np.int64)
    must_stop: bool = field(np.bool_)  # another thread may set this
    has_met_horizon: bool = field(np.bool_)

    moves: Array = field(np.uint16, MAX_DEPTH, MAX_CANDIDATES)  # by ply
    line: Array = field(np.uint16, MAX_DEPTH + 1, MAX_DEPTH)  # by ply: the best play from there
    line_length: Array = field(np.int64, MAX_DEPTH + 1)
    influence: Influence = field(Influence)
    count: Count = field(Count)


@kernel
def negamax(
    board: BoardState,
    search: Search,
    rater: Rater,
    table: Array,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The mover's score, with `depth` moves still to look ahead.

    It is exact if it lies between `alpha` and `beta`. Otherwise the true score is at least as far
    out on the same side. It means nothing once `search.must_stop` is set.
    """
    # 1. Stop at a limit, at the end of the game, or at the horizon.
    if search.must_stop or search.nodes >= search.max_nodes:
        search.must_stop = True
        return 0
    search.nodes += 1
    search.line_length[ply] = 0
    if ply > 0 and is_over(board):
        return _final_score(board, search)
    if depth == 0:
        search.has_met_horizon = True
        return static_score(board, search)

    # 2. Ask the table. Under superko a proof depends on the past, so a proof is never reused.
    key = key_of(board)
    is_settled, score = look_up(table, key, depth, alpha, beta)
    if is_settled and ply > 0 and not is_proven(score):
        search.has_met_horizon = True  # for all that we know
        return score

    # 3. Order and prune the moves. What was best at a lower depth goes first.
    moves = search.moves[ply, : pick_moves(board, search.picker, rater, search.moves[ply])]
    put_first(moves, best_move_in(table, key))

    # 4. Try them, until one is so good that the opponent would not allow this position.
    best = -INFINITY
    for move in moves:
        play(board, move, board.to_move)
        score = -negamax(board, search, rater, table, ply + 1, depth - 1, -beta, -max(alpha, best))
        undo(board)
        if search.must_stop:
            return 0
        if score > best:
            best = score
            _extend_line(search, ply, move)
            if best >= beta:
                break

    # 5. Tell the table.
    if search.uses_table:
        bound = (AT_LEAST if best > alpha else 0) | (AT_MOST if best < beta else 0)
        store(table, key, depth, search.line[ply, 0], best, bound)
    return best


@kernel
def static_score(board: BoardState, search: Search) -> int:
    """The mover's score without looking ahead."""
    return score_of(board, estimate_lead(board, search.influence) - search.picker.komi)


@kernel
def _final_score(board: BoardState, search: Search) -> int:
    """The count. If moves were left out on the way here, it proves nothing."""
    score = score_of(board, count_area(board, search.count) - search.picker.komi)
    return score if search.picker.pruning or search.picker.filters else as_proven(score)


@kernel
def _extend_line(search: Search, ply: int, move: int) -> None:
    """The best play from here is `move`, and then the best play after it."""
    search.line[ply, 0] = move
    for index in range(search.line_length[ply + 1]):
        search.line[ply, index + 1] = search.line[ply + 1, index]
    search.line_length[ply] = search.line_length[ply + 1] + 1
