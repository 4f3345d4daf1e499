"""Boolean negamax: alpha-beta with a null window, to one depth.

At the horizon the state evaluator guesses who wins. A guess can end the search of a position for
this depth, and so steers the work, but a proof is only ever built from proofs.
"""

from haengma.kernels import inline, kernel
from haengma.rules.grid import BLACK, NO_POINT, opponent
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, past_move
from haengma.search.alphabeta import must_stop
from haengma.search.evaluation_cache import expand
from haengma.search.move_ordering import record_cutoff
from haengma.search.scores import POINT
from haengma.search.stack import MAX_PLY, PLY, Node, Search, SearchMemory
from haengma.search.transposition_table import EXACT, best_move_in, probe, store
from haengma.search.work_sharing import mark_busy, prefer_idle_move
from haengma.solver.score.graph_history import advance, clear_footprint, widen_footprint, win_by
from haengma.solver.score.move_list import list_moves
from haengma.solver.score.proof_state import LIKELY, LOST, UNKNOWN, UNLIKELY, WON, Proof
from haengma.solver.score.proof_table import ProofTable, question_key, store_proof
from haengma.solver.score.shortcuts import (
    has_quick_win,
    has_transposition_cutoff,
    killer_wins,
    known_result,
    takes_every_region,
)

WHOLE_WIN_SHARE = 0.5  # a lead of this share of the area is taken for a win of the whole board
_SURE = 0.7
_LEAST_PROBED = 8 * PLY


@kernel
def prove(
    board: BoardState,
    search: Search,
    memory: SearchMemory,
    proof: Proof,
    proofs: ProofTable,
    depth: int,
) -> int:
    """The mover's result, or UNKNOWN at a limit. The position's step gets the best move."""
    # 1. Limits.
    if must_stop(search):
        return UNKNOWN
    first_node, step = search.nodes, proof.steps[board.move_count]
    search.nodes += 1
    ply, key = board.move_count - search.root, question_key(board, proof)
    techniques = proof.techniques
    node, first = search.stack[ply], best_move_in(memory.table, key)

    if board.move_count > proof.top:
        # 2. Transposition table cut-off, terminal positions and static analysis.
        result = known_result(board, proof, proofs)
        if result == UNKNOWN:
            result = _stored_guess(memory, proof, key, depth)
        if result != UNKNOWN:
            return result

    # 3. A move may win with no evaluation: the killer, one that the table has a proof for (the
    # enhanced transposition cut-off), or one after which decomposition search finds a proof.
    is_new = first == NO_POINT and board.move_count > proof.top
    is_won = techniques.killers and is_new and killer_wins(board, search, proof, proofs)
    if techniques.enhanced_cutoffs and not is_won:
        is_won = has_transposition_cutoff(board, proof, proofs)
    may_decompose = techniques.decomposition and is_new and not is_won
    if may_decompose and _is_sure(board, -search.stack[ply - 1].score):
        is_won = takes_every_region(board, search, proof, proofs)
    if is_won:
        store_proof(board, proof, proofs, WON, search.nodes - first_node)
        return WON

    # 4. Static evaluation, which may be lazy. At the horizon it is the guess.
    if techniques.lazy_evaluation and _is_doomed(board, search, proof, ply):
        node.score, node.count = -search.stack[ply - 1].score, 0
    else:
        expand(board, search, memory, node, True)
    guess = _guess(board, proof, node)
    if depth <= 0 or ply >= MAX_PLY:
        return guess

    # 5. Move generation and ordering.
    list_moves(board, search, proof, node, first)

    # 6. A quick win, or a shallow probe, may find a proof with little or no search.
    is_won = False
    if techniques.quick_win and first == NO_POINT and guess == LIKELY:
        is_won = has_quick_win(board, search, proof, proofs, node)
    if techniques.shallow_probe and not is_won and _is_stuck(board, memory, key, ply, depth):
        is_won = _shallow_probe(board, search, memory, proof, proofs, depth)

    # 7. The move loop, with its cut-off.
    result = WON if is_won else _search_moves(board, search, memory, proof, proofs, depth)

    # 8. Transposition table store: a proof in the proof table, and a guess in the player's.
    if abs(result) == WON:
        store_proof(board, proof, proofs, result, search.nodes - first_node)
    elif techniques.table and result != UNKNOWN:
        store(memory.table, key, depth, step.move, result * proof.searches, EXACT)
    return result


# These two call `prove` again. Only a kernel itself may do that, so they are pasted into it.
@inline
def _search_moves(
    board: BoardState,
    search: Search,
    memory: SearchMemory,
    proof: Proof,
    proofs: ProofTable,
    depth: int,
) -> int:
    """Try the moves until one wins, or seems to. The position is lost only if all of them lose.

    Where it seems that all will, threads share them out.
    """
    step, child = proof.steps[board.move_count], proof.steps[board.move_count + 1]
    node, best, step.move = search.stack[board.move_count - search.root], LOST, NO_POINT
    clear_footprint(step.footprint)
    key, is_shared = question_key(board, proof), _guess(board, proof, node) == UNLIKELY
    for index, scored in enumerate(node.moves[: node.count]):
        if is_shared:
            prefer_idle_move(memory.busy_moves, key, node, index)
        mark_busy(memory.busy_moves, key, scored.move, True)
        clear_footprint(child.footprint)
        result = LOST
        if advance(board, proof, scored.move):
            result = -prove(board, search, memory, proof, proofs, depth - PLY)
            if result > best or step.move == NO_POINT:
                best, step.move = result, scored.move
        undo(board)
        mark_busy(memory.busy_moves, key, scored.move, False)
        if result == UNKNOWN:
            return UNKNOWN
        if result > UNKNOWN:
            win_by(board, proof, scored.move)
            record_cutoff(board, search, node, scored.move, depth)
            break
        widen_footprint(step.footprint, child, opponent(board.to_move))
    if best == LOST and step.symmetries:  # the moves that were left out have other stones in common
        step.footprint.stones = 0
    return best


@inline
def _shallow_probe(
    board: BoardState,
    search: Search,
    memory: SearchMemory,
    proof: Proof,
    proofs: ProofTable,
    depth: int,
) -> bool:
    """Whether a move other than the first is proven to win, at two thirds of the depth."""
    node, reduced = search.stack[board.move_count - search.root], (depth // PLY * 2 // 3 - 1) * PLY
    for scored in node.moves[1 : node.count]:
        is_legal = advance(board, proof, scored.move)
        wins = is_legal and prove(board, search, memory, proof, proofs, reduced) == LOST
        undo(board)
        if wins:
            win_by(board, proof, scored.move)
            return True
    return False


@kernel
def _stored_guess(memory: SearchMemory, proof: Proof, key: int, depth: int) -> int:
    """LIKELY or UNLIKELY, if this very search has made that guess at this depth; else UNKNOWN."""
    is_stored, guess = probe(memory.table, key, depth, True, 0, 0)
    if is_stored and abs(guess) == proof.searches:
        return LIKELY if guess > 0 else UNLIKELY
    return UNKNOWN


@kernel
def _guess(board: BoardState, proof: Proof, node: Node) -> int:
    """The node's score is the mover's lead."""
    is_max, whole = board.to_move == BLACK, WHOLE_WIN_SHARE * board.width * board.height
    needed = min(max(proof.threshold - 0.5, -whole), whole)
    is_reached = (node.score if is_max else -node.score) >= POINT * needed
    return LIKELY if is_reached == is_max else UNLIKELY


@kernel
def _is_doomed(board: BoardState, search: Search, proof: Proof, ply: int) -> bool:
    """Whether the last move was the first choice of a side that will soon have the whole board."""
    if board.move_count <= proof.top:
        return False
    parent = search.stack[ply - 1]
    return _is_sure(board, parent.score) and parent.moves[0].move == past_move(board, 1)


@kernel
def _is_sure(board: BoardState, score: int) -> bool:
    """Whether a side with this score seems sure to get the whole board."""
    return score > POINT * _SURE * board.width * board.height


@kernel
def _is_stuck(board: BoardState, memory: SearchMemory, key: int, ply: int, depth: int) -> bool:
    """Whether a long line has seemed to win before, so that the other moves deserve a look.

    A move that only keeps the game going would otherwise be followed for ever. Every other turn of
    each player is enough.
    """
    area = board.width * board.height
    is_long = depth >= _LEAST_PROBED and (ply >= area or depth >= 4 * area * PLY)
    is_met, guess = probe(memory.table, key, 0, True, 0, 0)
    return is_long and is_met and guess > 0 and depth // PLY % 4 < 2
