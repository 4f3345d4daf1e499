"""Depth-first proof-number search (Nagai, 2002), with relevance zones.

The search always works on the move that seems cheapest to decide, and stays below it until its
numbers pass those of the next best. The gammas scale the numbers, so likely moves come first.
"""

from haengma.kernels import Array, kernel
from haengma.rules.grid import NO_POINT, PASS
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.life.area import find_area
from haengma.solver.life.fight import make_move
from haengma.solver.life.must_play import complete_zone, expand, is_needed, narrow_must_play
from haengma.solver.life.proof_tree import (
    INFINITY,
    Child,
    Node,
    Tree,
    copy_numbers,
    decide,
    is_decided,
    position_key,
    store,
)
from haengma.solver.life.relevance_zones import copy_zone
from haengma.solver.life.similar_positions import borrow_proof
from haengma.solver.life.static_fate import is_statically_decided

_PATIENCE = 3  # how far a child may fall behind the next best: the 1 + epsilon trick
_SHARED = 0.5  # of the work on the easier moves, which transposes into that on the hardest
_IDLE_WORK = 0.2  # of an idle move that waits its turn, as another's zone may rule it out
_SLACK = 1.001  # keeps rounding from sending the search straight back
_LARGEST = 1e30  # of a position that is not decided
_MOST_WORK = 2**30  # so that the count fits in its field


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
    is_done = is_statically_decided(board, tree, node)
    is_done = is_done or borrow_proof(board, tree, table, zones, node)

    # 2. Move generation.
    if not is_done:
        numbers.best = PASS
        expand(board, tree, table, zones, gammas, node)

    while not is_done:
        # 3. The position's numbers, from its children's. A proof's zone may bring more moves.
        index, second_phi = _update_numbers(node)
        if is_decided(numbers):
            is_done = complete_zone(board, tree, table, zones, gammas, node, index)
            continue

        # 4. Limits: another line is now more promising, or the nodes have run out.
        child = node.children[index]
        numbers.best = child.move
        if numbers.phi >= most_phi or numbers.delta >= most_delta or tree.nodes >= tree.most_nodes:
            break

        # 5. The most-proving child is searched, until it is no longer that.
        phi, delta = _limits_of_child(node, child, most_phi, most_delta, second_phi)
        below.numbers.work = child.numbers.work
        make_move(board, tree.fight, child.move)
        search(board, tree, table, zones, gammas, phi, delta)
        undo(board)
        _take_result(below, child)

        # 6. Relevance zones: a reply that is refuted may show that others need no search.
        if board.to_move != tree.fight.prover and child.numbers.phi == 0:
            _bound_replies(board, tree, table, zones, gammas, node, child.move)

    # 7. Transposition table store.
    numbers.work = min(numbers.work + tree.nodes - first_node, _MOST_WORK)
    store(table, zones, node)


@kernel
def _update_numbers(node: Node) -> tuple[int, float]:
    """One winning move is enough, but all must be shown to lose. Returns the most-proving child.

    With it comes what `phi` would be without that child.
    """
    best, phi, second_phi, delta = 0, INFINITY, INFINITY, 0.0
    hardest, has_idle = 0.0, False
    for index in range(node.count):
        child = node.children[index]
        if not is_needed(node, child):
            continue
        if child.is_idle and not is_decided(child.numbers):
            if has_idle:
                delta += _IDLE_WORK
                continue
            has_idle = True
        delta, hardest = delta + child.numbers.phi, max(hardest, child.numbers.phi)
        work = child.cost * child.numbers.delta
        if work < phi:
            best, phi, second_phi = index, work, phi
        else:
            second_phi = min(second_phi, work)
    delta = node.spread * ((1 - _SHARED) * delta + _SHARED * hardest)
    node.numbers.phi, node.numbers.delta = min(phi, _LARGEST), min(delta, _LARGEST)
    if phi == 0 or delta == 0:
        decide(node.numbers, phi == 0)
    return best, second_phi


@kernel
def _limits_of_child(
    node: Node, child: Child, most_phi: float, most_delta: float, second_phi: float
) -> tuple[float, float]:
    """The child's `phi` and `delta` at which the node reaches a limit, or prefers another child."""
    phi = child.numbers.phi + (most_delta - node.numbers.delta) / node.spread
    delta = min(most_phi, _PATIENCE * second_phi) / child.cost
    return _SLACK * phi, _SLACK * delta


@kernel
def _take_result(searched: Node, child: Child) -> None:
    """The next search at that ply will overwrite the node, so its parent keeps a copy."""
    copy_numbers(searched.numbers, child.numbers)
    if is_decided(child.numbers):
        copy_zone(searched.zone, child.zone)


@kernel
def _bound_replies(
    board: BoardState,
    tree: Tree,
    table: Array,
    zones: Array,
    gammas: Array,
    node: Node,
    refuted: int,
) -> None:
    """A refuted pass gives the zone that must be played in. Any other move may narrow it."""
    if refuted == PASS:
        find_area(board, tree.fight, tree.area)
        expand(board, tree, table, zones, gammas, node)
    else:
        narrow_must_play(board, tree, node)
