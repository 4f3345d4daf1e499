"""Relevance zones at one position: which replies must be searched, and the zone of its proof."""

from haengma.kernels import Array, kernel
from haengma.rules.atari import is_capture
from haengma.rules.grid import EMPTY, NO_POINT, PASS
from haengma.rules.state import BoardState, past_move
from haengma.solver.life.area import find_area, zone_of_area
from haengma.solver.life.children import list_children
from haengma.solver.life.fight import (
    FULL,
    is_allowed,
    is_waiting,
    most_by_ko,
    most_by_waiting,
)
from haengma.solver.life.proof_tree import (
    Child,
    Node,
    Tree,
    key_after,
    look_up,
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
from haengma.solver.life.strips import (
    add_beyond,
    add_strips,
    depends_on,
    has_crawled,
    head_of,
    is_safe_to_close,
    is_used,
    remove_beyond,
)


@kernel
def expand(
    board: BoardState, tree: Tree, table: Array, zones: Array, gammas: Array, node: Node
) -> None:
    """List the children. The zone that refutes the opponent's pass, once known, bounds its moves.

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
        add_strips(tree.strips, node.must_play)
    else:
        clear_zone(node.zone)
        clear_zone(node.must_play)
    _skip_strips(board, tree, node)
    list_children(board, tree, table, zones, gammas, node)
    narrow_must_play(board, tree, node)


@kernel
def _skip_strips(board: BoardState, tree: Tree, node: Node) -> None:
    """Find the moves in the strips for which the node's proof, so far, has no other use."""
    fight = tree.fight
    clear_zone(node.skipped)
    for index in range(tree.strips.count if board.to_move == fight.defender != fight.prover else 0):
        strip = tree.strips.each[index]
        head = head_of(board, fight, strip)
        if head == NO_POINT or is_used(strip, head, node.zone):
            continue
        if is_safe_to_close(board, fight, strip, head):
            node.skipped.strips |= 1 << index
            add_beyond(strip, head, node.skipped)
            if has_crawled(board, fight, strip, head):
                add_point(node.skipped, head)
            if has_point(node.skipped, head) and has_point(node.must_play, head):
                add_point(node.zone, head + strip.up)
                node.zone.strips |= 1 << index


@kernel
def narrow_must_play(board: BoardState, tree: Tree, node: Node) -> None:
    """A move that is refuted by a zone without it is as good as a pass, so it bounds the others."""
    if not node.is_bounded or is_waiting(board, tree.fight):
        return
    for child in node.children[: node.count]:
        if child.numbers.phi != 0:
            continue
        _lean_on_strip(board, tree, child)
        is_null = not depends_on(tree.strips, child.zone, child.move)
        if is_null and is_needed(node, child) and not is_capture(board, child.move, board.to_move):
            copy_zone(child.zone, tree.scratch)
            add_strips(tree.strips, tree.scratch)
            intersect(node.must_play, tree.scratch)
            _rely_on(node, child)


@kernel
def _lean_on_strip(board: BoardState, tree: Tree, child: Child) -> None:
    """The answer to a move at the head of a strip is not needed once the attacker has played there,
    so it may use the strip freely."""
    for index in range(0 if tree.fight.prover == tree.fight.defender else tree.strips.count):
        strip = tree.strips.each[index]
        is_head = child.move != PASS and head_of(board, tree.fight, strip) == child.move
        if is_head and is_used(strip, child.move, child.zone):
            remove_beyond(strip, child.move, child.zone)
            add_point(child.zone, child.move)
            child.zone.strips |= 1 << index


@kernel
def _rely_on(node: Node, child: Child) -> None:
    """Make a child's proof a part of the node's."""
    unite(node.zone, child.zone)
    node.numbers.claim = min(node.numbers.claim, child.numbers.claim)


@kernel
def is_needed(node: Node, child: Child) -> bool:
    """Whether a move is still among those that must be searched."""
    return not node.is_bounded or has_point(node.must_play, child.move)


@kernel
def complete_zone(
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
        if is_needed(node, child):
            allow_for_reply(board, fight, child.zone, child.move)
            _lean_on_strip(board, tree, child)
            _rely_on(node, child)
    point = next_point(node.must_play, NO_POINT)
    while point != NO_POINT:
        if board.colour[point] == EMPTY and not is_allowed(board, fight, point):
            keep_illegal(board, fight, node.zone, point)
            if point == board.ko_point and fight.claim <= most_by_ko(fight):
                numbers.claim = min(numbers.claim, most_by_ko(fight))
        point = next_point(node.must_play, point)
    protect_blocks(board, node.zone, fight.prover, tree.scratch)

    # A prover that waits must have all its answers still, after any move outside their zones. And
    # the moves in a strip need a search after all, if one of the answers has a use for it.
    has_grown, skipped = False, node.skipped.strips
    if is_waiting(board, fight):
        add_strips(tree.strips, node.zone)
        has_grown = unite(node.must_play, node.zone)
    _skip_strips(board, tree, node)
    if has_grown or node.skipped.strips != skipped:
        find_area(board, fight, tree.area)
        list_children(board, tree, table, zones, gammas, node)
        return False
    return True
