"""Winning a position in one move, which is how most of a proof's positions are won.

Each function that finds such a move leaves it in the position's step, with the footprint.
"""

from haengma.kernels import kernel, signed
from haengma.rules.grid import EMPTY, opponent
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, points_of
from haengma.search.alphabeta import must_stop
from haengma.search.move_ordering import record_cutoff
from haengma.search.stack import PLY, Node, Search
from haengma.solver.score.decomposition import holds
from haengma.solver.score.graph_history import advance, has_stood, win_by
from haengma.solver.score.move_list import is_move
from haengma.solver.score.point_sets import Edges, beside, connected, first_of, size_of, survivors
from haengma.solver.score.proof_state import LOST, UNKNOWN, Proof
from haengma.solver.score.proof_table import ProofTable, probe_proof
from haengma.solver.score.region_table import Region
from haengma.solver.score.static_analysis import is_finished, static_result

_QUICK_WIN_MOVES = 4  # the likeliest moves
_KILLER_TRIES = 3  # failures in a row, after which a finishing move is no longer tried
# Decomposition search tries so many moves, within so many nodes. More jumps cost more than they
# gain, and the table has no room for them.
_CHAINS, _LOCAL_NODES, _JUMPS = 3, 200_000, 2


@kernel
def known_result(board: BoardState, proof: Proof, proofs: ProofTable) -> int:
    """WON or LOST, by the table or by knowledge; or UNKNOWN."""
    result = UNKNOWN if is_finished(board, proof) else probe_proof(board, proof, proofs)
    return static_result(board, proof) if result == UNKNOWN else result


@kernel
def has_transposition_cutoff(board: BoardState, proof: Proof, proofs: ProofTable) -> bool:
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
    board: BoardState, search: Search, proof: Proof, proofs: ProofTable, node: Node
) -> bool:
    """Whether one of the likeliest moves decides the question at once."""
    for scored in node.moves[: min(node.count, _QUICK_WIN_MOVES)]:
        if _wins_at_once(board, search, proof, proofs, scored.move):
            record_cutoff(board, search, node, scored.move, PLY)
            return True
    return False


@kernel
def killer_wins(board: BoardState, search: Search, proof: Proof, proofs: ProofTable) -> bool:
    """Whether the move that last did so at this ply does so here. That saves an evaluation."""
    step = proof.steps[board.move_count]
    step.tries_left -= 1
    return (
        step.tries_left >= 0
        and is_move(board, proof, step.quick_killer)
        and _wins_at_once(board, search, proof, proofs, step.quick_killer)
    )


@kernel
def takes_every_region(board: BoardState, search: Search, proof: Proof, proofs: ProofTable) -> bool:
    """Whether a move makes a chain that takes the whole board, by decomposition search.

    The chain must be new to the game. No earlier position can then come again while it stands.
    """
    step, local, edges = proof.steps[board.move_count], proof.local, proof.local.edges
    ours, theirs = step.stones[board.to_move], step.stones[opponent(board.to_move)]
    empty = edges.whole & ~(ours | theirs)
    moves, is_won = empty & beside(edges, ours), False
    local.nodes, local.most_nodes = 0, min(_LOCAL_NODES, search.max_nodes - search.nodes)
    for _ in range(min(size_of(moves), _CHAINS)):
        move = _widest_reach(edges, moves, ours, empty)
        moves ^= move
        chain = connected(edges, move, ours)
        outside = Region(edges.whole ^ chain, ours & ~chain, survivors(edges, theirs, empty, move))
        is_new = not has_stood(board, proof, chain, board.to_move)
        if is_won := is_new and holds(local, proofs.regions, outside, signed(2), signed(_JUMPS)):
            step.move = board.points[size_of(move - 1)]
            step.footprint.stones, step.footprint.height = chain, 0
            break
    search.nodes += local.nodes
    return is_won


@kernel
def _widest_reach(edges: Edges, moves: int, ours: int, empty: int) -> int:
    """The move whose block touches the most points. A liberty counts twice."""
    best, highest = 0, -1
    while moves:
        move = first_of(moves)
        moves ^= move
        near = beside(edges, connected(edges, move, ours))
        score = size_of(near) + size_of(near & empty)
        if score > highest:
            best, highest = move, score
    return best


@kernel
def _wins_at_once(
    board: BoardState, search: Search, proof: Proof, proofs: ProofTable, move: int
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
