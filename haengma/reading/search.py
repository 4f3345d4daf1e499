"""The local search for any goal: best first, by PUCT (Rosin, 2011), with wins and losses backed up.

A goal's gammas give each new position a chance and its moves their priors. Moves that together have
next to no chance are pruned, so a result is *read*, not proven. Positions that recur share a node.
"""

import math

import numpy as np

from haengma.kernels import Array, Record, call, field, kernel
from haengma.reading.answers import MOST_NODES
from haengma.reading.survey import (
    HOLDER,
    MOST_ROWS,
    PASSING,
    RESIGN,
    SLOTS,
    Survey,
    begin,
    rate,
)
from haengma.rules.grid import EMPTY, PASS, opponent
from haengma.rules.moves import play, retakes_ko, undo
from haengma.rules.state import MIXER, STONE_KEYS, BoardState

MOST_PLIES = 200  # enough for a ladder across the largest board; the holder wins a longer line
_KO_THREATS = 2  # of a ko master: enough for a ko in two stages
_MOST_EDGES = 8 * MOST_NODES
_NO_NODE, _DEAD_END, _FIRST_NODE = range(3)

_CURIOSITY = 1.5  # PUCT's constant, for each standard deviation of a position's result
_LEAST_DOUBT = 0.05  # added to that deviation
_UNTRIED = 0.85  # an untried move's chance, as a share of its position's
_CAREFUL_PLIES = 8  # less is pruned this near to the root, where a mistake matters most


class Edge(Record):
    """A move. Its `prior` is its share of the strength of all candidates, with resigning."""

    move: int = field(np.int32)
    prior: float = field(np.float32)
    visits: int = field(np.int32)
    child: int = field(np.int32)


class Node(Record):
    """A position."""

    key: int = field(np.int64)
    first_edge: int = field(np.int32)
    edge_count: int = field(np.int32)
    resigning: float = field(np.float32)  # the prior of that
    chance: float = field(np.float32)  # that the mover wins
    visits: int = field(np.int32)  # of the moves that are not refuted
    winner: int = field(np.uint8)  # EMPTY until it is known
    is_banned: bool = field(np.bool_)  # whether the mover has a ko that may not be retaken
    rests_on_ko: bool = field(np.bool_)  # whether a ko threat for the loser might change the winner
    is_on_path: bool = field(np.bool_)


class Tree(Record):
    """All that one search knows. Only the part that is used takes memory."""

    survey: Survey = field(Survey)
    surveyor: int = field(np.int64)  # the address of the goal's callback
    goal_memory: int = field(np.int64)  # and of the record that it works in
    gammas: Array = field(np.int8, SLOTS)
    negligible: float = field(np.float64)  # the chance that the pruned moves of a position may have

    root_ply: int = field(np.int64)
    line: Array = field(np.int16, MOST_PLIES + 1)

    node_count: int = field(np.int64)
    edge_count: int = field(np.int64)
    table_size: int = field(np.int64)  # a power of two
    table: Array = field(np.int32, 2 ** (2 * MOST_NODES).bit_length())
    nodes: Array = field(Node, MOST_NODES + _FIRST_NODE + 1)
    edges: Array = field(Edge, _MOST_EDGES)


@kernel
def plant(tree: Tree, nodes: int, ko_master: int, negligible: float) -> None:
    """Forget all positions, and make room for so many. A `ko_master` may retake kos at once."""
    tree.table_size, tree.negligible = 1, negligible
    while tree.table_size < 2 * nodes:
        tree.table_size *= 2
    for slot in range(tree.table_size):
        tree.table[slot] = _NO_NODE
    tree.node_count, tree.edge_count, tree.nodes[_DEAD_END].winner = _FIRST_NODE, 0, HOLDER
    tree.survey.ko_master, tree.survey.threats = ko_master, _KO_THREATS if ko_master else 0


@kernel
def grow(board: BoardState, tree: Tree, descents: int) -> int:
    """Search the position until it has a winner, or for so many descents. Returns how many."""
    tree.root_ply = board.move_count
    root = tree.nodes[_node_for(board, tree)]
    for done in range(descents):
        if root.winner:
            return done
        if tree.edge_count + MOST_ROWS <= _MOST_EDGES:
            _descend(board, tree, root)
    return descents


@kernel
def _descend(board: BoardState, tree: Tree, node: Node) -> None:
    """Follow the most urgent line to a new position, and update the nodes on the way back."""
    # 1. Selection. To retake a ko at once uses up a threat.
    edge, mover = tree.edges[_most_urgent(tree, node)], board.to_move
    threats = int(retakes_ko(board, edge.move, mover))
    tree.survey.threats -= threats
    play(board, edge.move, mover)
    node.is_on_path = True

    # 2. Expansion, or a step further down. The seeker gets nowhere by a repetition.
    is_new = edge.child == _NO_NODE
    if is_new:
        edge.child = _node_for(board, tree)
    child = tree.nodes[edge.child]
    if child.is_on_path or board.move_count - tree.root_ply >= MOST_PLIES:
        edge.child = _DEAD_END
    elif not is_new and not child.winner:
        _descend(board, tree, child)

    # 3. Back-up.
    node.is_on_path = False
    undo(board)
    tree.survey.threats += threats
    edge.visits += 1
    _update(tree, node, mover)


@kernel
def _most_urgent(tree: Tree, node: Node) -> int:
    """The edge with the best sum of its chance and a bonus for being likely and little tried."""
    open_priors = 1e-30
    for index in range(node.first_edge, node.first_edge + node.edge_count):
        if not tree.nodes[tree.edges[index].child].winner:
            open_priors += tree.edges[index].prior
    doubt = math.sqrt(node.chance * (1 - node.chance)) + _LEAST_DOUBT
    curiosity = _CURIOSITY * doubt * math.sqrt(node.visits + 1) / open_priors
    best, best_score = node.first_edge, -math.inf
    for index in range(node.first_edge, node.first_edge + node.edge_count):
        edge = tree.edges[index]
        child = tree.nodes[edge.child]
        if not child.winner:
            chance = 1 - child.chance if edge.visits else node.chance * _UNTRIED
            score = chance + curiosity * edge.prior / (1 + edge.visits)
            if score > best_score:
                best, best_score = index, score
    return best


@kernel
def _update(tree: Tree, node: Node, mover: int) -> None:
    """One winning move wins, and a position is lost once all are refuted. Until then, average."""
    open_priors = total = 0.0
    visits, is_open, rests_on_ko = 0, False, node.is_banned
    for index in range(node.first_edge, node.first_edge + node.edge_count):
        edge = tree.edges[index]
        child = tree.nodes[edge.child]
        if child.winner == mover:
            node.winner, node.chance, node.rests_on_ko = mover, 1, child.rests_on_ko
            return
        if child.winner:
            rests_on_ko |= child.rests_on_ko
        else:
            is_open, open_priors, visits = True, open_priors + edge.prior, visits + edge.visits
            total += edge.visits * (1 - child.chance)
    if is_open:
        by_gammas = open_priors / (open_priors + node.resigning + 1e-30)
        node.visits, node.chance = visits, (by_gammas + total) / (1 + visits)
    else:
        node.winner, node.chance, node.rests_on_ko = opponent(mover), 0, rests_on_ko


@kernel
def _node_for(board: BoardState, tree: Tree) -> int:
    """Find the position in the transposition table, or else add it."""
    state = tree.survey.threats * 4 + board.to_move
    key = board.hash ^ STONE_KEYS[EMPTY, board.ko_point] ^ state * MIXER
    slot = key & (tree.table_size - 1)
    while tree.table[slot] != _NO_NODE:
        if tree.nodes[tree.table[slot]].key == key:
            return tree.table[slot]
        slot = (slot + 1) & (tree.table_size - 1)
    index = tree.node_count
    tree.table[slot], tree.nodes[index].key, tree.node_count = index, key, index + 1
    _expand(board, tree, tree.nodes[index])
    return index


@kernel
def look(board: BoardState, tree: Tree) -> int:
    """Have the goal survey the position, and rate its candidates. Returns their number, or 0."""
    begin(tree.survey)
    call(tree.surveyor, (board, tree.survey, tree.goal_memory))
    if tree.survey.winner:
        return 0
    rate(board, tree.survey, tree.gammas)
    return tree.survey.count


@kernel
def _expand(board: BoardState, tree: Tree, node: Node) -> None:
    """Give a node its moves, the strongest first, until the rest have a negligible chance."""
    survey, strengths, mover = tree.survey, tree.survey.strengths, board.to_move
    look(board, tree)
    node.first_edge, node.edge_count, node.winner = tree.edge_count, 0, survey.winner
    node.is_banned, node.rests_on_ko, node.is_on_path = survey.is_banned, False, False
    if node.winner:
        node.chance = node.winner == mover
        return
    rest = 0.0
    for row in range(PASSING, survey.count):
        rest += strengths[row]
    total = rest + strengths[RESIGN]
    node.resigning = strengths[RESIGN] / total
    ply = board.move_count - tree.root_ply
    enough = strengths[RESIGN] * tree.negligible * min((ply + 1) / _CAREFUL_PLIES, 1) ** 2
    # The holder always resists, so that a line shows the goal achieved.
    while rest > enough or (node.edge_count == 0 and (mover == HOLDER or ply == 0)):
        best = PASSING
        for row in range(PASSING, survey.count):
            if strengths[row] > strengths[best]:
                best = row
        if strengths[best] == 0:
            break
        edge = tree.edges[tree.edge_count]
        edge.move, edge.prior = survey.moves[best], strengths[best] / total
        edge.visits, edge.child = 0, _NO_NODE
        rest, strengths[best] = rest - strengths[best], 0
        node.edge_count, tree.edge_count = node.edge_count + 1, tree.edge_count + 1
    _update(tree, node, mover)


@kernel
def trace(board: BoardState, tree: Tree) -> tuple[int, float, bool, bool]:
    """Put the best play in `tree.line`: a winning move, or else the one that was searched most.

    Returns its length, the first mover's chance, whether that is certain, and if it rests on a ko.
    """
    root = node = tree.nodes[_node_for(board, tree)]
    mover, length, chance = board.to_move, 0, root.chance
    while node.edge_count and length < MOST_PLIES:
        best, best_score = node.first_edge, -1
        for index in range(node.first_edge, node.first_edge + node.edge_count):
            edge = tree.edges[index]
            winner = tree.nodes[edge.child].winner
            rank = 3 if winner == mover else 2 if not winner else int(edge.move != PASS)
            if rank * MOST_NODES + edge.visits > best_score:
                best, best_score = index, rank * MOST_NODES + edge.visits
        edge = tree.edges[best]
        tree.line[length], length = edge.move, length + 1
        node, mover = tree.nodes[edge.child], opponent(mover)
        if length == 1 and not root.winner and edge.visits:
            chance = 1 - node.chance
    return length, chance, root.winner != EMPTY, root.rests_on_ko
