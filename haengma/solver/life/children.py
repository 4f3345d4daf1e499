"""The moves of a position: all of the prover's nearby, and those of the opponent's that matter."""

from haengma.kernels import Array, kernel, prefetch
from haengma.rules.grid import NO_POINT, PASS
from haengma.rules.state import BoardState, past_move
from haengma.solver.life.area import points_in
from haengma.solver.life.fight import is_allowed, may_wait
from haengma.solver.life.life_features import fill_planes, strength_of
from haengma.solver.life.proof_tree import (
    NOT_FOUND,
    Advice,
    Child,
    Node,
    Tree,
    advice_for,
    decide,
    key_after,
    look_up,
)
from haengma.solver.life.relevance_zones import has_point, next_point
from haengma.solver.life.similar_positions import move_in_frame
from haengma.solver.life.strips import mark_strips, push_after

# The chances of moves that the gammas do not rate. The opponent's pass is urgent, for its zone.
_OPPONENTS_PASS, _WAIT_FOR_KO, _WAIT_FOR_SEKI, _FAR_MOVE = 0.8, 0.05, 0.002, 0.01
_KILLER, _SIMILAR, _FRAMED = 0.2, 0.7, 1.0  # added to the chance of a move that has won elsewhere
_ADVISED = 0.7  # the part of a chance that advice takes over, where there is some
_LEAST_BEFORE_ZONE = 0.3  # the opponent's other moves wait, as most will fall outside the zone
_IDLE = 0.02  # a move of the opponent's with a lower chance is most likely as good as a pass
_PUSH, _IN_STRIP = 0.7, 0.02  # the push's share; a factor on a move that would spoil a strip
_UNBOUNDED = 2.5  # how much more work a position takes than the refutation of the pass in it
_LEAST_CHANCE = 1e-4
_PROVERS_POWER, _OPPONENTS_POWER = 0.75, 0.4  # of a move's chance, in its cost


@kernel
def list_children(
    board: BoardState, tree: Tree, table: Array, zones: Array, gammas: Array, node: Node
) -> None:
    """List the moves with their numbers. The tree's area must be that of this position."""
    is_prover, kept = board.to_move == tree.fight.prover, 0
    list_moves(board, tree, gammas, node)
    if is_prover and board.to_move != tree.fight.defender:
        _mind_strips(board, tree, node)
    node.spread = 1.0 if is_prover or node.is_bounded else _UNBOUNDED
    reply = tree.good_replies[board.to_move, past_move(board, 1)]
    framed, advice = move_in_frame(board, tree, table), advice_for(board, tree)
    for index in range(node.count):
        move = node.children[index].move
        chance = _with_hints(tree, node, node.children[index], reply, framed)
        chance = chance if advice == NOT_FOUND else _with_advice(tree.advice[advice], move, chance)
        if is_prover or node.is_bounded or move == PASS or chance >= _LEAST_BEFORE_ZONE:
            child, kept = node.children[kept], kept + 1
            power = _PROVERS_POWER if is_prover else _OPPONENTS_POWER
            child.move, child.cost = move, min(max(chance, _LEAST_CHANCE), 1) ** -power
            is_far = move != PASS and not tree.area.steps[move]
            child.is_idle = not is_prover and (is_far or chance < _IDLE)
            child.numbers.key = key_after(board, tree, move)
            prefetch(table, child.numbers.key & (len(table) - 1))
    node.count = kept

    for child in node.children[:kept]:
        if not look_up(board, tree, table, zones, child):
            # An unlikely move of the prover's should also be quick to refute.
            child.numbers.phi, child.numbers.delta = 1 / child.cost if is_prover else 1.0, 1
        if _repeats(board, tree, child.numbers.key):
            decide(child.numbers, is_prover)


@kernel
def list_moves(board: BoardState, tree: Tree, gammas: Array, node: Node) -> None:
    """List the moves with nothing but their chances."""
    fight, node.count, total = tree.fight, 0, 0.0
    fill_planes(board, fight, tree.area, tree.planes)
    for point in points_in(tree.area):
        if _must_try(node, point) and fight.is_in_play[point] and is_allowed(board, fight, point):
            strength = strength_of(board, fight, tree.area, tree.planes, gammas, point)
            _add(node, point, strength if tree.techniques.ordering else 1.0)
            total += node.children[node.count - 1].chance
    for child in node.children[: node.count]:
        child.chance /= total
    if node.is_bounded:
        _add_far_moves(board, tree, node)
    elif board.to_move != fight.prover:
        _add(node, PASS, _OPPONENTS_PASS)
    elif board.ko_point != NO_POINT:
        _add(node, PASS, _WAIT_FOR_KO)
    elif may_wait(fight):
        _add(node, PASS, _WAIT_FOR_SEKI)


@kernel
def _mind_strips(board: BoardState, tree: Tree, node: Node) -> None:
    """The attacker's proof is smallest if it pushes where the group crawls, and else keeps out."""
    fight, kept = tree.fight, 0
    push = push_after(board, fight, tree.strips, past_move(board, 1))
    mark_strips(board, fight, tree.strips, tree.scratch, node.skipped)
    for index in range(node.count):
        move, chance = node.children[index].move, node.children[index].chance
        if move != PASS and has_point(node.skipped, move):
            continue
        if push != NO_POINT:
            chance = (1 - _PUSH) * chance + (_PUSH if move == push else 0)
        if move != PASS and has_point(tree.scratch, move):
            chance *= _IN_STRIP
        node.children[kept].move, node.children[kept].chance = move, chance
        kept += 1
    node.count = kept


@kernel
def _with_hints(tree: Tree, node: Node, child: Child, reply: int, framed: int) -> float:
    """A move's chance, raised if it has won elsewhere.

    That is at this ply, as the `reply` to the last move, in a similar position, or in the frame.
    """
    move, chance = child.move, child.chance
    if tree.techniques.killers:
        as_killer = _KILLER if move == node.killer else 0.0
        as_reply = _KILLER if move == reply else 0.0
        chance += as_killer + as_reply
    if move == node.hint:
        chance += _SIMILAR
    if framed == NO_POINT:
        return chance
    return (chance + _FRAMED if move == framed else chance) / (1 + _FRAMED)


@kernel
def _with_advice(advice: Advice, move: int, chance: float) -> float:
    share = 0.0
    for index, advised in enumerate(advice.moves):
        share += advice.shares[index] if advised == move else 0.0
    return (1 - _ADVISED) * chance + _ADVISED * share


@kernel
def _add_far_moves(board: BoardState, tree: Tree, node: Node) -> None:
    point = next_point(node.must_play, NO_POINT)
    while point != NO_POINT:
        is_near = tree.area.steps[point] and tree.fight.is_in_play[point]
        if not is_near and _must_try(node, point) and is_allowed(board, tree.fight, point):
            _add(node, point, _FAR_MOVE)
        point = next_point(node.must_play, point)


@kernel
def _must_try(node: Node, point: int) -> bool:
    is_wanted = not node.is_bounded or has_point(node.must_play, point)
    return is_wanted and not has_point(node.skipped, point)


@kernel
def _add(node: Node, move: int, chance: float) -> None:
    child = node.children[node.count]
    child.move, child.chance = move, chance
    node.count += 1


@kernel
def _repeats(board: BoardState, tree: Tree, key: int) -> bool:
    """A cycle is no part of a proof, so a proof holds by whatever path its position is reached."""
    for ply in range(board.move_count - tree.fight.root - 1, -1, -2):
        if tree.path[ply].numbers.key == key:
            return True
    return False
