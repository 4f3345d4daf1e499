"""Depth-first proof-number search (Nagai, 2002), with relevance zones.

The search always works on the move that seems cheapest to decide, and stays below it until its
numbers pass those of the next best. The gammas scale the numbers, so likely moves come first.
"""

from haengma.kernels import Array, kernel
from haengma.rules.grid import NO_POINT, PASS
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.life.area import find_area
from haengma.solver.life.fight import (
    make_move,
)
from haengma.solver.life.must_play import conclude, expand, is_needed, narrow
from haengma.solver.life.proof_tree import (
    INFINITY,
    Node,
    Tree,
    copy_numbers,
    decide,
    is_decided,
    position_key,
    store,
)
from haengma.solver.life.relevance_zones import (
    copy_zone,
)
from haengma.solver.life.similar_positions import borrow_proof
from haengma.solver.life.static_fate import is_plain

_PATIENCE = 3  # how far a child may fall behind the next best: the 1 + epsilon trick
_SLACK = 1.001  # keeps rounding from sending the search straight back
_LARGEST = 1e30  # of a position that is not decided


@kernel
def search(
    board: BoardState,
    tree: Tree,
    table: Array,
    zones: Array,
    gammas: Array,
    most_phi: float,
    most_delta: float,
) -> None:
    """Work on a position until it is decided, a number reaches its limit, or the nodes run out.

    The result is left in the position's node.
    """
    ply, first_node = board.move_count - tree.fight.root, tree.nodes
    node, below = tree.path[ply], tree.path[ply + 1]
    numbers = node.numbers
    tree.nodes += 1
    numbers.key, numbers.best = position_key(board, tree), NO_POINT

    # 1. Static analysis, and the proofs of similar positions.
    if not (is_plain(board, tree, node) or borrow_proof(board, tree, table, zones, node)):
        # 2. Move generation.
        numbers.best = PASS
        expand(board, tree, table, zones, gammas, node)
        while True:
            # 3. The position's numbers, from its children's.
            index, second_phi = _sum_up(node)
            if is_decided(numbers):
                if conclude(board, tree, table, zones, gammas, node, index):
                    break
                continue
            child = node.children[index]
            numbers.best = child.move
            is_over = numbers.phi >= most_phi or numbers.delta >= most_delta
            if is_over or tree.nodes >= tree.most_nodes:
                break

            # 4. The most-proving child, until it is no longer that.
            phi = child.numbers.phi + most_delta - numbers.delta
            delta = min(most_phi, _PATIENCE * second_phi) / child.cost
            below.numbers.work = child.numbers.work
            make_move(board, tree.fight, child.move)
            search(board, tree, table, zones, gammas, _SLACK * phi, _SLACK * delta)
            undo(board)
            copy_numbers(below.numbers, child.numbers)

            # 5. A reply that is refuted may show that others need no search.
            if is_decided(child.numbers):
                copy_zone(below.zone, child.zone)
                if board.to_move != tree.fight.prover and child.numbers.phi == 0:
                    if child.move == PASS:
                        find_area(board, tree.fight, tree.area)
                        expand(board, tree, table, zones, gammas, node)
                    else:
                        narrow(board, tree, node)

    numbers.work = min(numbers.work + tree.nodes - first_node, 2**30)
    store(table, zones, node)


@kernel
def _sum_up(node: Node) -> tuple[int, float]:
    """One winning move is enough, but all must be shown to lose. Returns the most-proving child.

    With it comes what `phi` would be without that child.
    """
    best, phi, second_phi, delta = 0, INFINITY, INFINITY, 0.0
    for index in range(node.count):
        child = node.children[index]
        if is_needed(node, child):
            delta += child.numbers.phi
            work = child.cost * child.numbers.delta
            if work < phi:
                best, phi, second_phi = index, work, phi
            else:
                second_phi = min(second_phi, work)
    node.numbers.phi, node.numbers.delta = min(phi, _LARGEST), min(delta, _LARGEST)
    if phi == 0 or delta == 0:
        decide(node.numbers, phi == 0)
    return best, second_phi
