"""Negamax alpha-beta, to one depth."""

from haengma.evaluation.state.view import side_of
from haengma.kernels import kernel
from haengma.rules.grid import BLACK, NO_POINT
from haengma.rules.moves import is_over, is_repetition, play, undo
from haengma.rules.scoring import count_area
from haengma.rules.state import BoardState
from haengma.search.memo import examine
from haengma.search.memory import MAX_PLY, PLY, Choice, Node, Search, Tools
from haengma.search.ordering import note_refutation, order_moves
from haengma.search.scores import INFINITY, POINT, as_proven, is_proven, score_of
from haengma.search.table import AT_LEAST, AT_MOST, NOTHING, best_move_in, key_of, look_up, store

_LEAST_COST = PLY // 5  # even of a forced move, so that every line ends
_REACH = PLY // 2  # a move is tried if it costs at most this much more than the depth that is left
_QUIET_DEPTH = -40 * PLY  # where quiescence stops, even in the middle of a ladder
_QUIET_COST = 2 * PLY  # with fractional depth, it tries only moves as likely as this


@kernel
def negamax(
    board: BoardState, search: Search, tools: Tools, depth: int, alpha: int, beta: int
) -> int:
    """The mover's score, with `depth` still to spend.

    It is exact if it lies between `alpha` and `beta`. Otherwise the true score is at least as far
    out on the same side. It means nothing once `search.must_stop` is set.
    """
    # 1. Stop at a limit, or at the end of the game.
    if must_stop(search):
        return 0
    search.nodes += 1
    uses, ply = search.uses, board.move_count - search.root
    node = search.path[ply]
    node.line_length = 0
    if ply > 0 and is_over(board):
        return _final_score(board, search)

    # 2. Ask the table. Under superko a proof depends on the past, so a proof is never reused.
    key, repetitions = key_of(board) ^ search.table_salt, search.repetitions
    is_settled, score = look_up(tools.table, key, depth, uses.fractional, alpha, beta)
    is_main_line = ply == 0 or (uses.null_windows and beta - alpha > 1)
    if is_settled and depth > 0 and not is_main_line and not is_proven(score):
        search.has_met_horizon = True  # for all that we know
        return score

    # 3. At the horizon, the mover may settle for the static score.
    goes_on = ply < MAX_PLY and depth > (_QUIET_DEPTH if uses.quiescence else 0)
    if ply > 0:  # the root is examined once for all depths
        examine(board, search, tools, node, goes_on)
    best = -INFINITY
    if depth <= 0 or not goes_on:
        search.has_met_horizon, best = True, node.score
        if best >= beta or not goes_on:
            return best

    # 4. Try the moves, until one is so good that the opponent would not allow this position.
    likeliest = _least_cost(node)
    order_moves(board, search, node, best_move_in(tools.table, key))
    for choice in node.choices[: node.count]:
        is_first = best == -INFINITY
        if not _is_within_reach(search, choice, depth, likeliest) and not is_first:
            search.has_met_horizon = True
            continue
        play(board, choice.move, board.to_move)
        if uses.memo and is_repetition(board, search.ko_rule):  # the memo knows nothing of the past
            undo(board)
            search.repetitions += 1
            continue

        # 5. A later move has to earn a full search: first its depth, and then its window.
        toll = round(uses.toll * POINT * (choice.cost - likeliest) / PLY)
        toll += round(uses.ko_toll * POINT) * (ply % 2 == 0 and board.ko_point != NO_POINT)
        floor, ceiling = max(alpha, best) + toll, beta + toll
        full = depth - _cost(search, likeliest if uses.re_search else choice.cost, depth)
        left = full if is_first else depth - _cost(search, choice.cost, depth)
        top = floor + 1 if uses.null_windows and not is_first else ceiling
        while True:
            score = -negamax(board, search, tools, left, -top, -floor)
            if score > floor and left < full:
                left = full
            elif floor < score < ceiling and top < ceiling:
                top = ceiling
            else:
                break
        undo(board)
        if search.must_stop:
            return 0

        if score - toll > best:
            best = score - toll
            if best > alpha or is_first:
                _extend_line(node, choice.move, search.path[ply + 1])
            if best >= beta:
                note_refutation(board, search, node, choice.move, depth)
                break
    if best == -INFINITY:  # superko has forbidden every move of the memo's
        return node.score

    # 6. Tell the table. A score that a repetition has shaped may be wrong on another path.
    if uses.table and depth > 0:
        bound = (AT_LEAST if best > alpha else 0) | (AT_MOST if best < beta else 0)
        is_sound = search.repetitions == repetitions
        store(tools.table, key, depth, node.line[0], best, bound if is_sound else NOTHING)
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
    score = score_of(side_of(board, BLACK) * (count_area(board, search.count) - search.komi))
    return as_proven(score) if search.can_prove else score


@kernel
def _least_cost(node: Node) -> int:
    least = INFINITY
    for choice in node.choices[: node.count]:
        least = min(least, choice.cost)
    return least


@kernel
def _cost(search: Search, cost: int, depth: int) -> int:
    """The depth that a move uses up. With quiescence, it never skips part of that."""
    if depth <= 0 or not search.uses.fractional:
        return PLY
    return min(max(cost, _LEAST_COST), depth)


@kernel
def _is_within_reach(search: Search, choice: Choice, depth: int, likeliest: int) -> bool:
    if depth <= 0:
        return choice.is_tactical and (choice.cost <= _QUIET_COST or not search.uses.fractional)
    return not search.uses.fractional or choice.cost <= max(depth + _REACH, likeliest)


@kernel
def _extend_line(node: Node, move: int, child: Node) -> None:
    """The best play from here is `move`, and then the best play after it."""
    node.line[0] = move
    for index in range(child.line_length):
        node.line[index + 1] = child.line[index]
    node.line_length = child.line_length + 1
