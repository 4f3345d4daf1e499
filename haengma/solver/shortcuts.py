"""Winning a position in one move, which is how most of a proof's positions are won.

Each function that finds such a move leaves it in the position's step, with the footprint.
"""

from haengma.kernels import Array, kernel
from haengma.rules.grid import EMPTY
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, points_of
from haengma.search.alphabeta import must_stop
from haengma.search.move_ordering import record_cutoff
from haengma.search.stack import PLY, Node, Search
from haengma.solver.graph_history import advance, win_by
from haengma.solver.move_list import is_move
from haengma.solver.proof_state import LOST, UNKNOWN, Proof
from haengma.solver.proof_table import probe_proof
from haengma.solver.static_analysis import is_finished, static_result

_QUICK_WIN_MOVES = 4  # the likeliest moves
_KILLER_TRIES = 3  # failures in a row, after which a finishing move is no longer tried


@kernel
def known_result(board: BoardState, proof: Proof, proofs: Array) -> int:
    """WON or LOST, by the table or by knowledge; or UNKNOWN."""
    result = UNKNOWN if is_finished(board, proof) else probe_proof(board, proof, proofs)
    return static_result(board, proof) if result == UNKNOWN else result


@kernel
def has_transposition_cutoff(board: BoardState, proof: Proof, proofs: Array) -> bool:
    """The enhanced transposition cut-off. It only asks the table, and so enters no node."""
    for point in points_of(board):
        if board.colour[point] == EMPTY and is_move(board, proof, point):
            goes_on = advance(board, proof, point) and not is_finished(board, proof)
            wins = goes_on and probe_proof(board, proof, proofs) == LOST
            undo(board)
            if wins:
                win_by(board, proof, point)
                return True
    return False


@kernel
def has_quick_win(
    board: BoardState, search: Search, proof: Proof, proofs: Array, node: Node
) -> bool:
    """Whether one of the likeliest moves decides the question at once."""
    for scored in node.moves[: min(node.count, _QUICK_WIN_MOVES)]:
        if _wins_at_once(board, search, proof, proofs, scored.move):
            record_cutoff(board, search, node, scored.move, PLY)
            return True
    return False


@kernel
def killer_wins(board: BoardState, search: Search, proof: Proof, proofs: Array) -> bool:
    """Whether the move that last did so at this ply does so here. That saves an evaluation."""
    step = proof.steps[board.move_count]
    step.tries_left -= 1
    return (
        step.tries_left >= 0
        and is_move(board, proof, step.quick_killer)
        and _wins_at_once(board, search, proof, proofs, step.quick_killer)
    )


@kernel
def _wins_at_once(
    board: BoardState, search: Search, proof: Proof, proofs: Array, move: int
) -> bool:
    if must_stop(search):
        return False
    search.nodes += 1
    wins = advance(board, proof, move) and known_result(board, proof, proofs) == LOST
    undo(board)
    if wins:
        step = proof.steps[board.move_count]
        step.quick_killer, step.tries_left = move, _KILLER_TRIES
        win_by(board, proof, move)
    return wins
