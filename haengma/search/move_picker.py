"""The move picker: which moves the search tries in a position, and what each costs in depth."""

import numpy as np

from haengma.kernels import Array, kernel
from haengma.network.outputs import log_prior
from haengma.policy.model.bradley_terry import normalise, total_of
from haengma.policy.model.rater import Rater, rate_candidates
from haengma.rules.atari import is_capture_or_escape
from haengma.rules.blocks import adjacent_blocks
from haengma.rules.grid import EDGE, NEIGHBOURS, NO_POINT, PASS, opponent
from haengma.rules.ladders import is_ladder_atari
from haengma.rules.moves import LEGAL, judge
from haengma.rules.state import BoardState, index_of
from haengma.search.move_filter import mark_sensible
from haengma.search.recorder import (
    AFTER_FILTERS,
    AFTER_SYMMETRY,
    BY_GAMMAS,
    LEFT_OVER,
    Recorder,
    trace_candidates,
    trace_chances,
    trace_pruning,
)
from haengma.search.stack import PLY, Node, Search
from haengma.value.output import ValueOutput, policy_logit

_LEAST_CHANCE, _LEAST_TACTICAL_CHANCE = 1e-12, 0.001
# A mean of fits of several models to the policy head. Those for 9x9 and 19x19 hardly differ.
_FLATTENING, _BY_OWN, _BY_AROUND = 0.75, 2.2, -1.7


@kernel
def pick_moves(
    board: BoardState,
    search: Search,
    rater: Rater,
    recorder: Recorder,
    output: ValueOutput,
    node: Node,
) -> None:
    """List the legal moves to search, at least one. `output` is that of this position."""
    total, ply = rate_candidates(board, rater, search.strengths), board.move_count - search.root
    candidates, chances = rater.context.candidates[:total], search.strengths[:total]
    trace_candidates(recorder, ply, board, candidates)
    trace_chances(recorder, ply, BY_GAMMAS, chances)

    if search.techniques.policy_head:
        apply_policy_head(board, output, candidates, chances)
    elif search.techniques.ownership:
        _apply_ownership(board, output, candidates, chances)
    if search.techniques.filters:
        mark_sensible(board, search.move_filter, search.komi)
        for index, point in enumerate(candidates):
            chances[index] = chances[index] if search.move_filter.is_sensible[point] else 0.0
    if ply < search.avoided_plies:
        _leave_out_avoided(board, search, candidates, chances)
    trace_chances(recorder, ply, AFTER_FILTERS, chances)
    if ply == 0:
        _merge_symmetric_moves(search, candidates, chances)
    trace_chances(recorder, ply, AFTER_SYMMETRY, chances)

    node.count = 0
    if total_of(chances) > 0:
        normalise(chances)
        _pick_likeliest(board, search, candidates, chances, node)
    trace_pruning(recorder, ply, node.count >= search.techniques.max_moves)
    _pick_tactical(board, search, candidates, chances, node)
    trace_chances(recorder, ply, LEFT_OVER, chances)
    if node.count == 0:
        _offer(board, search, node, PASS, 1.0)


@kernel
def apply_policy_head(
    board: BoardState, output: ValueOutput, candidates: Array, chances: Array
) -> None:
    """Turn the candidates' strengths by the gammas into their strengths by the head."""
    normalise(chances)
    for index, point in enumerate(candidates):
        logit = policy_logit(output, index_of(board, point), log_prior(chances[index]))
        chances[index] = np.exp(logit)


@kernel
def _apply_ownership(
    board: BoardState, output: ValueOutput, candidates: Array, chances: Array
) -> None:
    """A point that is more the mover's than its neighbours are is one where it is likely to play.

    Coulom's gammas for ownership by playouts rest on a like idea.
    """
    for index, point in enumerate(candidates):
        chances[index] **= _FLATTENING
        if point != PASS:
            around, neighbours = 0.0, 0
            for step in NEIGHBOURS:
                if board.colour[point + step] != EDGE:
                    around += output.ownership[index_of(board, point + step)]
                    neighbours += 1
            own = output.ownership[index_of(board, point)]
            chances[index] *= np.exp(_BY_OWN * own + _BY_AROUND * around / max(neighbours, 1))


@kernel
def _leave_out_avoided(
    board: BoardState, search: Search, candidates: Array, chances: Array
) -> None:
    """The user may allow only moves that the filter refuses, so those become a last resort."""
    least = _LEAST_CHANCE * (total_of(chances) or 1.0)
    for index, point in enumerate(candidates):
        is_avoided = board.move_count < search.root + search.avoided[board.to_move, point]
        chances[index] = 0 if is_avoided else max(chances[index], least)


@kernel
def _merge_symmetric_moves(search: Search, candidates: Array, chances: Array) -> None:
    for point in candidates:
        search.by_point[point] = 0
    for index, point in enumerate(candidates):
        if search.representative[point] != NO_POINT:
            search.by_point[search.representative[point]] += chances[index]
    for index, point in enumerate(candidates):
        chances[index] = search.by_point[point]


@kernel
def _pick_likeliest(
    board: BoardState, search: Search, candidates: Array, chances: Array, node: Node
) -> None:
    """Take the likeliest candidate again and again, until pruning says that it is enough."""
    wanted = search.techniques.mass
    while not _has_enough_moves(search, node, wanted):
        best, highest = 0, 0.0
        for index, chance in enumerate(chances):
            if chance > highest:
                best, highest = index, chance
        if highest == 0:
            return
        if _offer(board, search, node, candidates[best], highest):
            wanted -= highest
        chances[best] = 0


@kernel
def _has_enough_moves(search: Search, node: Node, mass_wanted: float) -> bool:
    is_full = node.count >= search.techniques.max_moves or mass_wanted <= 0
    return search.techniques.pruning and node.count > 0 and is_full


@kernel
def _pick_tactical(
    board: BoardState, search: Search, candidates: Array, chances: Array, node: Node
) -> None:
    """Strong players seldom leave stones to be taken, so their games underrate these moves.

    The candidates that still have a chance after this are the pruned ones.
    """
    pruned = 0
    for index, point in enumerate(candidates):
        if not chances[index]:
            continue
        if _is_tactical(board, point, search.techniques.quiescence):
            _offer(board, search, node, point, chances[index])
            chances[index] = 0
        else:
            pruned += 1
    node.pruned = pruned


@kernel
def _offer(board: BoardState, search: Search, node: Node, point: int, chance: float) -> bool:
    """Add a move to the node, if it is legal."""
    if judge(board, point, board.to_move, search.ko_rule) != LEGAL:
        search.repetitions += 1
        return False
    least = _LEAST_TACTICAL_CHANCE if is_capture_or_escape(board, point) else _LEAST_CHANCE
    scored = node.moves[node.count]
    scored.move, scored.cost = point, round(-PLY * np.log(max(chance, least)))
    scored.is_tactical = search.techniques.quiescence and _is_tactical(board, point, True)
    node.count += 1
    return True


@kernel
def _is_tactical(board: BoardState, point: int, with_ladders: bool) -> bool:
    """Whether a move captures or escapes; or `with_ladders`, gives atari at the start of one."""
    if with_ladders and point != PASS:
        for block in adjacent_blocks(board, point):
            is_enemy = board.colour[block] == opponent(board.to_move)
            if is_enemy and board.liberties[block] == 2 and is_ladder_atari(board, block, point):
                return True
    return is_capture_or_escape(board, point)
