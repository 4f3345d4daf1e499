"""Winning a position in one move, which is how most of a proof's positions are won.

Each function that finds such a move leaves it in the position's step, with the footprint.
"""

from haengma.kernels import Array, kernel
from haengma.rules.grid import EMPTY
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, points_of
from haengma.search.alphabeta import must_stop
from haengma.search.memory import PLY, Node, Search
from haengma.search.ordering import note_refutation
from haengma.solver.facts import recall
from haengma.solver.knowledge import is_finished, settle
from haengma.solver.memory import LOST, UNKNOWN, Proof
from haengma.solver.moves import is_move
from haengma.solver.past import advance, win_by

_PEEKS = 4  # the likeliest moves
_PATIENCE = 3  # failures in a row, after which a finishing move is no longer tried


@kernel
def known_verdict(board: BoardState, proof: Proof, facts: Array) -> int:
    """WON or LOST, by the table or by knowledge; or UNKNOWN."""
    verdict = UNKNOWN if is_finished(board, proof) else recall(board, proof, facts)
    return settle(board, proof) if verdict == UNKNOWN else verdict


@kernel
def has_known_win(board: BoardState, proof: Proof, facts: Array) -> bool:
    """The enhanced transposition cut-off. It only asks the table, and so enters no node."""
    for point in points_of(board):
        if board.colour[point] == EMPTY and is_move(board, proof, point):
            goes_on = advance(board, proof, point) and not is_finished(board, proof)
            wins = goes_on and recall(board, proof, facts) == LOST
            undo(board)
            if wins:
                win_by(board, proof, point)
                return True
    return False


@kernel
def has_quick_win(
    board: BoardState, search: Search, proof: Proof, facts: Array, node: Node
) -> bool:
    """Whether one of the likeliest moves decides the question at once."""
    for choice in node.choices[: min(node.count, _PEEKS)]:
        if _peek(board, search, proof, facts, choice.move):
            note_refutation(board, search, node, choice.move, PLY)
            return True
    return False


@kernel
def wins_as_before(board: BoardState, search: Search, proof: Proof, facts: Array) -> bool:
    """Whether the move that last did so at this ply does so here. That saves an evaluation."""
    step = proof.steps[board.move_count]
    step.patience -= 1
    return (
        step.patience >= 0
        and is_move(board, proof, step.finisher)
        and _peek(board, search, proof, facts, step.finisher)
    )


@kernel
def _peek(board: BoardState, search: Search, proof: Proof, facts: Array, move: int) -> bool:
    if must_stop(search):
        return False
    search.nodes += 1
    wins = advance(board, proof, move) and known_verdict(board, proof, facts) == LOST
    undo(board)
    if wins:
        step = proof.steps[board.move_count]
        step.finisher, step.patience = move, _PATIENCE
        win_by(board, proof, move)
    return wins
