"""Static analysis in a fight: the positions that are decided without a search, and their zones."""

from haengma.kernels import kernel
from haengma.rules.grid import NO_POINT
from haengma.rules.state import BoardState
from haengma.solver.life.area import find_area
from haengma.solver.life.fight import FULL, MAX_DEPTH, is_immortal, is_waiting
from haengma.solver.life.one_eye import is_dead, zone_of_death
from haengma.solver.life.pairs import IN_STRIP
from haengma.solver.life.proof_tree import Node, Tree, decide
from haengma.solver.life.relevance_zones import (
    Zone,
    add_point,
    clear_zone,
    protect_blocks,
    remove_point,
)
from haengma.solver.life.strips import head_of
from haengma.solver.life.two_eyes import living_target, zone_of_life


@kernel
def is_statically_decided(board: BoardState, tree: Tree, node: Node) -> bool:
    """Whether a position is decided as it stands. If so, its node has the result.

    Either way, the tree's area is then that of this position.
    """
    fight = tree.fight
    find_area(board, fight, tree.area)
    if _is_lost(board, tree, node.zone):
        is_proven = fight.prover != fight.defender
    elif _is_safe(board, tree, node.zone):
        is_proven = fight.prover == fight.defender
    elif _must_give_up(board, tree):
        is_proven = False
    else:
        return False
    if is_proven:
        protect_blocks(board, node.zone, fight.prover, tree.scratch)
    decide(node.numbers, is_proven == (board.to_move == fight.prover))
    node.numbers.claim = FULL if is_proven else fight.claim
    return True


@kernel
def _is_lost(board: BoardState, tree: Tree, zone: Zone) -> bool:
    area = tree.area
    if area.count == 0:  # the moves that have captured the group make the zone
        clear_zone(zone)
    elif (
        tree.techniques.eye_spaces
        and area.friend == NO_POINT
        and is_dead(board, tree.fight, area, tree.wall)
    ):
        zone_of_death(board, tree.wall, zone)
        _lean_on_strips(board, tree, zone)
    else:
        return False
    return True


@kernel
def _lean_on_strips(board: BoardState, tree: Tree, zone: Zone) -> None:
    """Where the wall is sealed by a strip, its bit takes the place of its points in the zone."""
    marks = tree.wall.marks
    for index, strip in enumerate(tree.strips.each[: tree.strips.count]):
        head = head_of(board, tree.fight, strip)
        if head != NO_POINT and marks[head + strip.step] & ~marks[head] & IN_STRIP:
            zone.strips |= 1 << index
            for point in range(head + strip.step, strip.end, strip.step):
                for each in (point, point + strip.up):
                    if marks[each] & IN_STRIP or is_immortal(board, each):
                        remove_point(zone, each)


@kernel
def _is_safe(board: BoardState, tree: Tree, zone: Zone) -> bool:
    if tree.area.friend != NO_POINT:
        clear_zone(zone)
        add_point(zone, tree.area.friend)
        return True
    stone = living_target(board, tree.fight, tree.area, tree.safety)
    if stone != NO_POINT:
        zone_of_life(board, tree.safety, stone, zone)
    return stone != NO_POINT


@kernel
def _must_give_up(board: BoardState, tree: Tree) -> bool:
    """The attacker does not chase a group that has run away, nor wait beside one that can."""
    fight, area = tree.fight, tree.area
    is_loose = area.has_escaped or (is_waiting(board, fight) and not area.is_enclosed)
    is_too_deep = board.move_count - fight.root >= MAX_DEPTH
    return is_too_deep or (fight.prover != fight.defender and is_loose)
