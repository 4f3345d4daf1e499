"""Depth-first proof-number search (Nagai, 2002), with relevance zones.

The search always works on the move that seems cheapest to decide, and stays below it until its
numbers pass those of the next best. The gammas scale the numbers, so likely moves come first.
"""

from haengma.kernels import Array, kernel
from haengma.rules.atari import is_capture
from haengma.rules.grid import EMPTY, NO_POINT, PASS
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, past_move
from haengma.solver.life.area import find_area, zone_of_area
from haengma.solver.life.children import list_children
from haengma.solver.life.fight import (
    FULL,
    is_allowed,
    make_move,
    most_by_ko,
    most_by_waiting,
)
from haengma.solver.life.proof_tree import (
    INFINITY,
    Child,
    Node,
    Tree,
    copy_numbers,
    decide,
    is_decided,
    is_waiting,
    key_after,
    look_up,
    position_key,
    store,
)
from haengma.solver.life.relevance_zones import (
    add_point,
    allow_for_own_move,
    allow_for_reply,
    clear_zone,
    copy_zone,
    has_point,
    intersect,
    keep_illegal,
    next_point,
    protect_blocks,
    unite,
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
                if _conclude(board, tree, table, zones, gammas, node, index):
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
                        _narrow(board, tree, node)

    numbers.work = min(numbers.work + tree.nodes - first_node, 2**30)
    store(table, zones, node)


@kernel
def expand(
    board: BoardState, tree: Tree, table: Array, zones: Array, gammas: Array, node: Node
) -> None:
    """The opponent's moves are bounded by the zone of the proof against its pass, once there is one.

    If the prover is waiting, that proof is to pass again, and its zone is what the prover has.
    """
    fight, area, node.is_bounded = tree.fight, tree.area, False
    if is_waiting(board, fight):
        node.is_bounded, node.numbers.claim = True, most_by_waiting(fight)
        if fight.prover == fight.defender:
            clear_zone(node.zone)
            add_point(node.zone, area.points[0])
        else:
            zone_of_area(board, area, node.zone)
        protect_blocks(board, node.zone, fight.prover, tree.scratch)
    elif board.to_move != fight.prover:
        passed = node.children[0]
        passed.numbers.key = key_after(board, tree, PASS)
        if look_up(board, tree, table, zones, passed) and passed.numbers.phi == 0:
            node.is_bounded, node.numbers.claim = True, passed.numbers.claim
            copy_zone(passed.zone, node.zone)
            tree.path[board.move_count - fight.root + 1].killer = passed.numbers.best
    if node.is_bounded:
        copy_zone(node.zone, node.must_play)
    list_children(board, tree, table, zones, gammas, node)
    _narrow(board, tree, node)


@kernel
def _narrow(board: BoardState, tree: Tree, node: Node) -> None:
    """A move that is refuted by a zone without it is as good as a pass, so it bounds the others."""
    if not node.is_bounded or is_waiting(board, tree.fight):
        return
    for child in node.children[: node.count]:
        is_null = child.numbers.phi == 0 and not has_point(child.zone, child.move)
        if is_null and not is_capture(board, child.move, board.to_move):
            if has_point(node.must_play, child.move):
                intersect(node.must_play, child.zone)
                _rely_on(node, child)


@kernel
def _rely_on(node: Node, child: Child) -> None:
    """Make a child's proof a part of the node's."""
    unite(node.zone, child.zone)
    node.numbers.claim = min(node.numbers.claim, child.numbers.claim)


@kernel
def _is_needed(node: Node, child: Child) -> bool:
    return not node.is_bounded or has_point(node.must_play, child.move)


@kernel
def _sum_up(node: Node) -> tuple[int, float]:
    """One winning move is enough, but all must be shown to lose. Returns the most-proving child.

    With it comes what `phi` would be without that child.
    """
    best, phi, second_phi, delta = 0, INFINITY, INFINITY, 0.0
    for index in range(node.count):
        child = node.children[index]
        if _is_needed(node, child):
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


@kernel
def _conclude(
    board: BoardState,
    tree: Tree,
    table: Array,
    zones: Array,
    gammas: Array,
    node: Node,
    index: int,
) -> bool:
    """Work out a decided position's zone. Returns False if that brings more moves to search."""
    fight, is_prover = tree.fight, board.to_move == tree.fight.prover
    numbers, winner = node.numbers, node.children[index]
    if numbers.phi == 0:
        numbers.best = node.killer = winner.move
        tree.good_replies[board.to_move, past_move(board, 1)] = winner.move
    if (numbers.phi == 0) != is_prover:
        numbers.claim = fight.claim
        return True
    if is_prover:
        copy_zone(winner.zone, node.zone)
        allow_for_own_move(board, fight, node.zone, winner.move, tree.scratch)
        most = most_by_ko(fight) if winner.move == board.ko_point else FULL
        numbers.claim = min(winner.numbers.claim, most)
        return True

    for child in node.children[: node.count]:
        if _is_needed(node, child):
            _rely_on(node, child)
            allow_for_reply(board, fight, node.zone, child.move)
    point = next_point(node.must_play, NO_POINT)
    while point != NO_POINT:
        if board.colour[point] == EMPTY and not is_allowed(board, fight, point):
            keep_illegal(board, fight, node.zone, point)
            if point == board.ko_point and fight.claim <= most_by_ko(fight):
                numbers.claim = min(numbers.claim, most_by_ko(fight))
        point = next_point(node.must_play, point)
    protect_blocks(board, node.zone, fight.prover, tree.scratch)

    # A prover that waits must have all its answers still, after any move outside their zones.
    if is_waiting(board, fight) and unite(node.must_play, node.zone):
        find_area(board, fight, tree.area)
        list_children(board, tree, table, zones, gammas, node)
        return False
    return True
