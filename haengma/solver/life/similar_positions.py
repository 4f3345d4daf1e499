"""What the table knows of positions that differ from this one by a few stones.

Most of the opponent's moves matter in only a few lines. In the others, the position without that
stone is proven already, by a zone that leaves it out, and so the proof holds here too. Where it
does not, its first move is still worth trying first, which is Kawano's *simulation*.
"""

from haengma.kernels import Array, kernel, signed
from haengma.rules.grid import NO_POINT, PASS, opponent
from haengma.rules.state import STONE_KEYS, BoardState
from haengma.solver.life.fight import is_immortal, most_by_ko
from haengma.solver.life.life_features import distance_to_move
from haengma.solver.life.proof_tree import (
    NOT_FOUND,
    Node,
    Tree,
    find_entry,
    key_with_all_threats,
    position_key,
)
from haengma.solver.life.relevance_zones import copy_zone
from haengma.solver.life.strips import depends_on


@kernel
def borrow_proof(board: BoardState, tree: Tree, table: Array, zones: Array, node: Node) -> bool:
    """Whether another position's proof holds here. If not, the node may get a `hint`."""
    fight, key, node.hint = tree.fight, node.numbers.key, NO_POINT
    if fight.threats[board.move_count - fight.root] < fight.threats[0]:
        # What holds against a ko master with all its threats holds against fewer.
        index = _find_proof(board, tree, table, node, key_with_all_threats(board, tree))
        if index != NOT_FOUND and table[index].claim > most_by_ko(fight):
            return _borrow(table, zones, index, node)
    prover, other = fight.prover, opponent(fight.prover)
    for at in range(board.move_count - 1, -1, -1):
        stone = signed(board.history[at].point)
        if board.history[at].colour != other or board.colour[stone] != other:
            continue
        without = key ^ STONE_KEYS[other, stone]
        index = _find_proof(board, tree, table, node, without)
        if index != NOT_FOUND and not depends_on(tree.strips, zones[index], stone):
            return _borrow(table, zones, index, node)

        # The answer to that stone may go too, unless it could spoil a nakade.
        answer = signed(board.history[at + 1].point) if at + 1 < board.move_count else PASS
        is_harmless = prover == fight.defender or is_immortal(board, answer)
        if board.colour[answer] == prover and is_harmless:
            index = _find_proof(board, tree, table, node, without ^ STONE_KEYS[prover, answer])
            is_found = index != NOT_FOUND and not depends_on(tree.strips, zones[index], stone)
            if is_found and not depends_on(tree.strips, zones[index], answer):
                return _borrow(table, zones, index, node)
    return False


@kernel
def move_in_frame(board: BoardState, tree: Tree, table: Array) -> int:
    """The move that won this position in the frame, without the moves outside; or NO_POINT.

    If the frame has not seen it, the pushes against the wall are left out too, with their answers.
    """
    key, pushes = position_key(board, tree) ^ tree.salt ^ tree.framed_salt, 0
    for at in range(board.move_count):
        key ^= _key_of(board, at) if not tree.fight.is_in_frame[board.history[at].point] else 0
        if at > 0 and _answers_push(board, tree, at):
            for each in (at - 1, at):
                is_left = tree.fight.is_in_frame[board.history[each].point]
                pushes ^= _key_of(board, each) if is_left else 0
    for each in (key, key ^ pushes):
        index = find_entry(table, each)
        if index != NOT_FOUND and table[index].phi == 0:
            return table[index].best
    return NO_POINT


@kernel
def _key_of(board: BoardState, at: int) -> int:
    move = board.history[at]
    return 0 if move.point == PASS else STONE_KEYS[move.colour, move.point]


@kernel
def _answers_push(board: BoardState, tree: Tree, at: int) -> bool:
    """Whether a past move is the attacker's, beside the move before it, and joined to the wall."""
    move, before = signed(board.history[at].point), signed(board.history[at - 1].point)
    is_attackers = board.history[at].colour != tree.fight.defender
    return is_attackers and is_immortal(board, move) and 0 < distance_to_move(move, before) <= 3


@kernel
def _find_proof(board: BoardState, tree: Tree, table: Array, node: Node, key: int) -> int:
    index, is_prover = find_entry(table, key), board.to_move == tree.fight.prover
    if index == NOT_FOUND or (table[index].phi if is_prover else table[index].delta) != 0:
        return NOT_FOUND
    if is_prover and node.hint == NO_POINT:
        node.hint = table[index].best
    return index if table[index].claim >= tree.fight.claim else NOT_FOUND


@kernel
def _borrow(table: Array, zones: Array, index: int, node: Node) -> bool:
    numbers, found = node.numbers, table[index]
    numbers.phi, numbers.delta = found.phi, found.delta
    numbers.best, numbers.claim = found.best, found.claim
    copy_zone(zones[index], node.zone)
    return True
