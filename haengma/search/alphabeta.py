"""Negamax alpha-beta, to one depth. The `trace_` calls only tell the recorder what happens."""

from haengma.kernels import kernel
from haengma.rules.grid import BLACK, NO_POINT
from haengma.rules.moves import is_over, is_repetition, play, undo
from haengma.rules.scoring import count_area
from haengma.rules.state import BoardState, sign_of
from haengma.search.evaluation_cache import expand, utility
from haengma.search.move_ordering import order_moves, record_cutoff
from haengma.search.opinion_table import recall, remember
from haengma.search.opinions import (
    WHOLE,
    least_to_reach,
    mixed,
    other_opinions,
    paced,
    size_of,
    uses_opinions,
    weigh_moves,
)
from haengma.search.recorder import (
    GAME_OVER,
    STAND_PAT,
    TABLE_CUTOFF,
    trace_cutoff,
    trace_entry,
    trace_exit,
    trace_mixing,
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
from haengma.search.work_sharing import is_busy, mark_busy, prefer_idle_move

_LEAST_COST = PLY // 5  # even of a forced move, so that every line ends
_REACH = PLY // 2  # without feedback, a move may cost this much more than the depth that is left
_COUNTED = 1e-9  # the spread of a finished game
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
    size, deepest, last_score = 0, 0, 0
    if uses_opinions(search):
        size, deepest, last_score = recall(board, search, memory.opinions)
    if techniques.feedback and techniques.fractional and ply > 0:
        depth = paced(depth, size, deepest)
    node.subtree, node.deepest = max(size, 1), max(deepest, depth)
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
    if ply > 0 and (goes_on or not size):
        expand(board, search, memory, node, goes_on)
    node.last_score = last_score if size else node.score

    # 4. Stand pat: at the horizon, and in quiescence, the mover may take the score as it stands.
    best = -INFINITY
    if depth <= 0 or not goes_on:
        search.has_met_horizon, best = True, node.last_score
        if best >= beta or not goes_on:
            trace_exit(recorder, ply, TABLE_CUTOFF if size > 1 else STAND_PAT)
            return best

    # 5. Move ordering: the table's move first, then by the gammas, feedback, killers and history.
    weigh_moves(board, search, memory.opinions, node)
    (likeliest, cheapest), table_move = _least_costs(node), best_move_in(memory.table, key)
    order_moves(board, search, node, table_move)
    trace_order(recorder, ply, board, node.moves[: node.count], node.pruned, table_move)

    # 6. Mixing will draw the score toward other opinions, so the moves have a wider window to pass.
    outer_alpha, outer_beta, is_mixed = alpha, beta, techniques.mixing and ply > 0 and depth > 0
    others, share = other_opinions(node) if is_mixed else (0, WHOLE)
    alpha, beta = least_to_reach(alpha + 1, others, share) - 1, least_to_reach(beta, others, share)

    for place, scored in enumerate(node.moves[: node.count]):
        # A later move is put off while another thread searches it, and a new one is left to it.
        is_first = best == -INFINITY
        if not is_first:
            prefer_idle_move(memory.busy_moves, key, node, place)
        is_new = techniques.feedback > 0 and node.sizes[scored.move] == 0
        if is_new and is_busy(memory.busy_moves, key, scored.move) and (ply > 0 or not is_first):
            search.has_met_horizon = True
            if is_first:
                return node.last_score
            continue

        # 7. Fractional depth: a move too unlikely for the depth that is left is beyond the horizon.
        if not is_first and not _is_within_reach(search, node, scored, depth, cheapest):
            search.has_met_horizon = True
            trace_out_of_reach(recorder, ply, scored.move)
            continue
        if not _play_unless_superko(board, search, scored.move):
            continue

        # 8. Late move reduction and principal variation search. A later move is first searched
        # less deeply and with a null window. If it fails high, each is lifted in a re-search.
        penalty = _penalty(board, search, scored.cost - likeliest, ply)
        floor, ceiling = max(alpha, best) + penalty, max(beta, best + 1) + penalty
        cost, child = node.costs[scored.move], search.stack[ply + 1]
        full = depth - _cost(search, cheapest if techniques.re_search else cost, depth)
        reduced = full if is_first else depth - _cost(search, cost, depth)
        top = floor + 1 if techniques.null_windows and not is_first else ceiling
        mark_busy(memory.busy_moves, key, scored.move, True)
        while True:
            score = -negamax(board, search, memory, reduced, -top, -floor)
            trace_score(recorder, ply, scored.move, score, penalty)
            if uses_opinions(search) and not search.must_stop:
                remember(board, search, memory.opinions, child, -score)
                node.sizes[scored.move] = child.subtree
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

        # 9. A new best move, and the beta cut-off: the opponent would not allow this position.
        if score - penalty > best:
            best = score - penalty
            if best > alpha or is_first:
                _update_pv(node, scored.move, child)
            if best >= beta + round(techniques.cutoff_margin * POINT):
                record_cutoff(board, search, node, scored.move, depth)
                trace_cutoff(recorder, ply, scored.move, node.moves[0].move)
                break
    if best == -INFINITY:  # superko has forbidden every cached move
        return node.score

    # 10. Mixing, and the table's store. A score that superko has shaped may not hold elsewhere.
    node.subtree = size_of(node)
    if is_mixed:
        trace_mixing(recorder, ply, others, share)
        best = mixed(best, others, share)
    if ply == 0 and uses_opinions(search):
        remember(board, search, memory.opinions, node, best)
    if techniques.table and depth > 0:
        is_sound = search.repetitions == repetitions
        bound = bound_of(best, outer_alpha, outer_beta) if is_sound else NO_BOUND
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
    margin = sign_of(board, BLACK) * (count_area(board, search.count) - search.komi)
    return as_proven(score_of(margin)) if search.can_prove else utility(search, margin, _COUNTED)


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
def _least_costs(node: Node) -> tuple[int, int]:
    """By the prior alone, and after feedback."""
    likeliest = cheapest = INFINITY
    for scored in node.moves[: node.count]:
        likeliest, cheapest = min(likeliest, scored.cost), min(cheapest, node.costs[scored.move])
    return likeliest, cheapest


@kernel
def _cost(search: Search, cost: int, depth: int) -> int:
    """The depth that a move uses up. With quiescence, it never skips part of that."""
    if depth <= 0 or not search.techniques.fractional:
        return PLY
    return min(max(cost, _LEAST_COST), depth)


@kernel
def _is_within_reach(
    search: Search, node: Node, scored: ScoredMove, depth: int, cheapest: int
) -> bool:
    """With feedback, a move that has been tried stays in the tree, if only with its last score."""
    is_whole_move = not search.techniques.fractional
    if depth <= 0:
        return scored.is_tactical and (is_whole_move or scored.cost <= _QUIESCENCE_COST)
    if search.techniques.feedback:
        return is_whole_move or node.sizes[scored.move] > 0 or node.costs[scored.move] <= depth
    return is_whole_move or scored.cost <= max(depth + _REACH, cheapest)


@kernel
def _update_pv(node: Node, move: int, child: Node) -> None:
    """The best play from here is `move`, and then the best play after it."""
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
