"""The moves of a position in a proof: all of them, in the player's order."""

from haengma.kernels import kernel
from haengma.rules.grid import NO_POINT, PASS, SYMMETRIES
from haengma.rules.moves import is_playable
from haengma.rules.state import BoardState, points_of
from haengma.search.move_ordering import bring_forward, order_moves
from haengma.search.stack import PLY, Node, Search
from haengma.solver.score.proof_state import Proof

_UNRATED_COST = 30 * PLY


@kernel
def list_moves(board: BoardState, search: Search, proof: Proof, node: Node, first: int) -> None:
    """Turn an expanded node's moves into those that `is_move` allows, and order them.

    The evaluators only rate the moves. One that they have left out is put back.
    """
    for point in points_of(board):
        proof.is_listed[point] = False
    proof.is_listed[PASS], rated, node.count = False, node.count, 0
    for scored in node.moves[:rated]:
        _add(board, proof, node, scored.move, scored.cost)
    for point in points_of(board):
        _add(board, proof, node, point, _UNRATED_COST)
    _add(board, proof, node, PASS, _UNRATED_COST)
    order_moves(board, search, node, NO_POINT)
    for index in range(node.count):
        if node.moves[index].move == first:
            bring_forward(node, index, 0)


@kernel
def is_move(board: BoardState, proof: Proof, point: int) -> bool:
    """Whether a move must be tried, unless superko forbids it. Of mirror images, only one must."""
    if point == PASS:
        return True
    symmetries = proof.steps[board.move_count].symmetries
    if symmetries:
        for symmetry in range(1, SYMMETRIES):
            if symmetries >> symmetry & 1 and proof.images[symmetry, point] > point:
                return False
    return proof.bits[point] != 0 and is_playable(board, point, board.to_move)


@kernel
def _add(board: BoardState, proof: Proof, node: Node, point: int, cost: int) -> None:
    if not proof.is_listed[point] and is_move(board, proof, point):
        proof.is_listed[point] = True
        node.moves[node.count].move, node.moves[node.count].cost = point, cost
        node.count += 1
