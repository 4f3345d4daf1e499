"""Negamax alpha-beta, to one depth. The `trace_` calls only tell the recorder what happens."""

from haengma.kernels import kernel
from haengma.rules.grid import BLACK, NO_POINT
from haengma.rules.moves import is_over, is_repetition, play, undo
from haengma.rules.scoring import count_area
from haengma.rules.state import BoardState, sign_of
from haengma.search.evaluation_cache import expand
from haengma.search.move_ordering import order_moves, record_cutoff
from haengma.search.recorder import (
    GAME_OVER,
    STAND_PAT,
    TABLE_CUTOFF,
    trace_cutoff,
    trace_entry,
    trace_exit,
    trace_order,
    trace_out_of_reach,
    trace_score,
)
from haengma.search.scores import INFINITY, POINT, as_proven, is_proven, score_of
from haengma.search.stack import MAX_PLY, PLY, Node, ScoredMove, Search, SearchMemory
from haengma.search.transposition_table import (
    NO_BOUND,
    best_move_in,
    bound_of,
    key_of,
    probe,
    store,
)
from haengma.search.work_sharing import mark_busy, prefer_idle_move

_LEAST_COST = PLY // 5  # even of a forced move, so that every line ends
_REACH = PLY // 2  # a move is tried if it costs at most this much more than the depth that is left
_QUIESCENCE_DEPTH = -40 * PLY  # where quiescence stops, even in the middle of a ladder
_QUIESCENCE_COST = 2 * PLY  # with fractional depth, it tries only moves as likely as this


@kernel
def negamax(
    board: BoardState, search: Search, memory: SearchMemory, depth: int, alpha: int, beta: int
) -> int:
    """The mover's score, with `depth` still to spend.

    It is exact if it lies between `alpha` and `beta`. Otherwise the true score is at least as far
    out on the same side. It means nothing once `search.must_stop` is set.
    """
    # 1. Limits, and terminal positions.
    if must_stop(search):
        return 0
    search.nodes += 1
    techniques, recorder, ply = search.techniques, memory.recorder, board.move_count - search.root
    node = search.stack[ply]
    node.pv_length = 0
    trace_entry(recorder, ply, depth, alpha, beta)
    if ply > 0 and is_over(board):
        trace_exit(recorder, ply, GAME_OVER)
        return _final_score(board, search)

    # 2. Transposition table cut-off. Under superko a proof depends on the past, so none is reused.
    key, repetitions = key_of(board) ^ search.table_salt, search.repetitions
    is_cutoff, score = probe(memory.table, key, depth, techniques.fractional, alpha, beta)
    is_pv_node = ply == 0 or (techniques.null_windows and beta - alpha > 1)
    if is_cutoff and depth > 0 and not is_pv_node and not is_proven(score):
        search.has_met_horizon = True  # the stored search may have
        trace_exit(recorder, ply, TABLE_CUTOFF)
        return score

    # 3. Static evaluation, move generation and forward pruning. The root's are done only once.
    goes_on = ply < MAX_PLY and depth > (_QUIESCENCE_DEPTH if techniques.quiescence else 0)
    if ply > 0:
        expand(board, search, memory, node, goes_on)

    # 4. Stand pat: at the horizon, and in quiescence, the mover may take the static score.
    best = -INFINITY
    if depth <= 0 or not goes_on:
        search.has_met_horizon, best = True, node.score
        if best >= beta or not goes_on:
            trace_exit(recorder, ply, STAND_PAT)
            return best

    # 5. Move ordering: the table's move first, and then by the gammas, killers and history. A later
    # move is put off while another thread searches it.
    likeliest, table_move = _least_cost(node), best_move_in(memory.table, key)
    order_moves(board, search, node, table_move)
    trace_order(recorder, ply, board, node.moves[: node.count], node.pruned, table_move)
    for place, scored in enumerate(node.moves[: node.count]):
        is_first = best == -INFINITY
        if not is_first:
            prefer_idle_move(memory.busy_moves, key, node, place)

        # 6. Fractional depth: a move too unlikely for the depth that is left is beyond the horizon.
        if not is_first and not _is_within_reach(search, scored, depth, likeliest):
            search.has_met_horizon = True
            trace_out_of_reach(recorder, ply, scored.move)
            continue
        if not _play_unless_superko(board, search, scored.move):
            continue

        # 7. Late move reduction and principal variation search. A later move is first searched
        # less deeply and with a null window. If it fails high, each is lifted in a re-search.
        penalty = _penalty(board, search, scored.cost - likeliest, ply)
        floor, ceiling = max(alpha, best) + penalty, beta + penalty
        full = depth - _cost(search, likeliest if techniques.re_search else scored.cost, depth)
        reduced = full if is_first else depth - _cost(search, scored.cost, depth)
        top = floor + 1 if techniques.null_windows and not is_first else ceiling
        mark_busy(memory.busy_moves, key, scored.move, True)
        while True:
            score = -negamax(board, search, memory, reduced, -top, -floor)
            trace_score(recorder, ply, scored.move, score, penalty)
            if score > floor and reduced < full:
                reduced = full
            elif floor < score < ceiling and top < ceiling:
                top = ceiling
            else:
                break
        mark_busy(memory.busy_moves, key, scored.move, False)
        undo(board)
        if search.must_stop:
            return 0

        # 8. A new best move, and the beta cut-off: the opponent would not allow this position.
        if score - penalty > best:
            best = score - penalty
            if best > alpha or is_first:
                _update_pv(node, scored.move, search.stack[ply + 1])
            if best >= beta:
                record_cutoff(board, search, node, scored.move, depth)
                trace_cutoff(recorder, ply, scored.move, node.moves[0].move)
                break
    if best == -INFINITY:  # superko has forbidden every cached move
        return node.score

    # 9. Transposition table store. A score that superko has shaped may be wrong on another path.
    if techniques.table and depth > 0:
        bound = bound_of(best, alpha, beta) if search.repetitions == repetitions else NO_BOUND
        store(memory.table, key, depth, node.pv[0], best, bound)
    return best


@kernel
def must_stop(search: Search) -> bool:
    """Whether a limit is reached."""
    if search.nodes >= search.max_nodes or search.evaluations >= search.max_evaluations:
        search.must_stop = True
    return search.must_stop


@kernel
def _final_score(board: BoardState, search: Search) -> int:
    """The count. If moves were left out on the way here, it proves nothing."""
    score = score_of(sign_of(board, BLACK) * (count_area(board, search.count) - search.komi))
    return as_proven(score) if search.can_prove else score


@kernel
def _play_unless_superko(board: BoardState, search: Search, move: int) -> bool:
    """The move picker has checked this already, but perhaps for another path to a cached node."""
    play(board, move, board.to_move)
    if search.techniques.evaluation_cache and is_repetition(board, search.ko_rule):
        undo(board)
        search.repetitions += 1
        return False
    return True


@kernel
def _penalty(board: BoardState, search: Search, extra_cost: int, ply: int) -> int:
    """What the move just played pays for being unlikely, and for taking a ko."""
    takes_ko = ply % 2 == 0 and board.ko_point != NO_POINT
    prior_penalty = round(search.techniques.prior_penalty * POINT * extra_cost / PLY)
    ko_penalty = round(search.techniques.ko_penalty * POINT) if takes_ko else 0
    return prior_penalty + ko_penalty


@kernel
def _least_cost(node: Node) -> int:
    least = INFINITY
    for scored in node.moves[: node.count]:
        least = min(least, scored.cost)
    return least


@kernel
def _cost(search: Search, cost: int, depth: int) -> int:
    """The depth that a move uses up. With quiescence, it never skips part of that."""
    if depth <= 0 or not search.techniques.fractional:
        return PLY
    return min(max(cost, _LEAST_COST), depth)


@kernel
def _is_within_reach(search: Search, scored: ScoredMove, depth: int, likeliest: int) -> bool:
    is_whole_move = not search.techniques.fractional
    if depth <= 0:
        return scored.is_tactical and (is_whole_move or scored.cost <= _QUIESCENCE_COST)
    return is_whole_move or scored.cost <= max(depth + _REACH, likeliest)


@kernel
def _update_pv(node: Node, move: int, child: Node) -> None:
    """The best play from here is `move`, and then the best play after it."""
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
