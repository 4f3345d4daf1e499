"""A best-first search (PUCT) with the value network, for who gets some points. It only guesses.

It shows what is at stake and which stones around are safe, gives the prover moves to try first,
and has the last word where no proof is found. Its tree is a graph, as a fight has many
transpositions: a position's value is the mean of its moves' values, weighed by their visits.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.rules import Board, Colour
from haengma.rules.grid import NO_POINT, PASS, colour_sign, point_at, vertex_of
from haengma.solver.problems.cells import Cell, cell_of, cells_of, colour_at, name_of
from haengma.solver.proof_settings import Budget
from haengma.value import StateEvaluator

Shares = Mapping[Cell, float]  # how far Black owns each point, from -1 to 1

_NODES_PER_EVALUATION = 300  # the prover's, in the time of one
_MARGIN = 4  # empty lines beyond the stones; the rest of the board is cut off, to save time
_TEMPERATURE = 1.3  # of the priors, as a tesuji is often an unlikely move
_MOST_MOVES, _LEAST_PRIOR, _PASS_PRIOR = 24, 5e-4, 0.01
_STUDIED = 2  # visits of a move that is worth telling of
# In units of the search's `scale`:
_EXPLORATION = 2.5
_UNTRIED = 0.15  # what a move is taken to lose, until it is tried
_DOUBT = 2.0  # what a move's value may be off by, after one visit
_KO = 0.6  # what the first player pays for taking a ko, as a clean result is better


class Evaluators(NamedTuple):
    """A state evaluator, and the gammas that its policy head may correct."""

    value: StateEvaluator
    model: MoveEvaluator
    uses_head: bool


@dataclass(eq=False, slots=True)
class _Node:
    """A position as its mover sees it. Its `moves` are indices, and the first have `edges`."""

    ownership: Array  # for Black
    estimate: float
    value: float
    moves: list[int]
    priors: list[float]
    visits: int = 1
    edges: list["_Edge"] = field(default_factory=list)


@dataclass(slots=True)
class _Edge:
    move: int
    prior: float
    child: _Node
    cost: float
    visits: int = 0


class Lookahead:
    """A search for the ownership of some cells, each with its weight, by moves on others.

    A difference of `scale` in that sum is a clear one. Moves are points of the real board.
    """

    def __init__(
        self,
        board: Board,
        first: Colour,
        evaluators: Evaluators,
        weights: Mapping[Cell, float],
        in_play: set[Cell],
        scale: float,
    ) -> None:
        self._real, self._first, self._evaluators, self._scale = board, first, evaluators, scale
        self._board, self._cells = _cropped(board, first)
        self._points = [*(point_at(*cell) for cell in self._cells), PASS]
        self._weights = np.array([weights.get(cell, 0) for cell in self._cells], np.float32)
        self._is_in_play = np.array([*(cell in in_play for cell in self._cells), True])
        self._nodes: dict[tuple[int, int], _Node] = {}
        self._root = self._node(passes=0)

    def run(self, budget: Budget, evaluations: float = math.inf) -> "Lookahead":
        """Go on for so many evaluations, or while the budget lasts."""
        evaluations = min(evaluations, budget.nodes // _NODES_PER_EVALUATION)
        self._search(self._root, budget, evaluations)
        return self

    @property
    def value(self) -> float:
        """The weighted ownership for the first player, after its best move."""
        edge = self._ranked(self._root)[0]
        return -edge.child.value - edge.cost

    def moves(self) -> list[int]:
        """The first moves that it has tried, the best first."""
        return [self._points[edge.move] for edge in self._ranked(self._root)]

    def line(self) -> list[int]:
        """Best play, as far as it has been studied. It has at least one move."""
        first, *rest = self._main_line()
        studied = itertools.takewhile(lambda edge: edge.visits >= _STUDIED, rest)
        return [self._points[edge.move] for edge in (first, *studied)]

    def shares(self) -> Shares:
        """The ownership in the second half of that line."""
        line = self._main_line()
        mean = np.mean([edge.child.ownership for edge in line[len(line) // 2 :]], axis=0)
        return dict(zip(self._cells, mean.tolist(), strict=True))

    def value_after(self, line: list[int], budget: Budget, evaluations: int) -> float:
        """The same as `value` at the end of another line, or of as much of it as is in view."""
        board = self._board
        for move in line:
            if move not in self._points or not board.is_legal(self._points.index(move)):
                break
            board.play(self._points.index(move))
        self._search(node := self._node(passes=0), budget, evaluations)
        value = node.value if board.to_move == self._first else -node.value
        while board.state.move_count:
            board.undo()
        return value

    def advice(self) -> Iterator[tuple[Board, dict[int, float]]]:
        """Each position that it has studied, on the real board, with each move's share."""
        board, seen = self._real.copy(), {self._root}
        board.to_move = self._first

        def walk(node: _Node) -> Iterator[tuple[Board, dict[int, float]]]:
            yield board, {self._points[each.move]: each.visits / node.visits for each in node.edges}
            for edge in node.edges:
                vertex = vertex_of(self._points[edge.move])
                if edge.visits >= _STUDIED and edge.child not in seen and board.is_legal(vertex):
                    seen.add(edge.child)
                    board.play(vertex)
                    yield from walk(edge.child)
                    board.undo()

        return walk(self._root)

    def _search(self, node: _Node, budget: Budget, evaluations: float) -> None:
        """A visit may end in a position that is known, so those are limited too."""
        most_nodes, most_visits = len(self._nodes) + evaluations, node.visits + 3 * evaluations
        while True:
            known = len(self._nodes)
            self._visit(node, 0, {node})
            budget.spend(len(self._nodes) - known, _NODES_PER_EVALUATION)
            if len(self._nodes) >= most_nodes or node.visits >= most_visits or not budget.seconds:
                return

    def _visit(self, node: _Node, passes: int, path: set[_Node]) -> None:
        if not node.moves:
            return
        board, edges, is_first = self._board, node.edges, self._board.to_move == self._first
        index = self._select(node)
        board.play(move := node.moves[index])
        passes = passes + 1 if self._points[move] == PASS else 0
        if index == len(edges):
            cost = _KO * self._scale if is_first and board.state.ko_point != NO_POINT else 0.0
            edges.append(_Edge(move, node.priors[index], self._node(passes), cost))
        elif (child := edges[index].child).visits <= edges[index].visits and child not in path:
            self._visit(child, passes, path | {child})
        board.undo()
        edges[index].visits += 1
        node.visits += 1
        lost = sum(edge.visits * (edge.child.value + edge.cost) for edge in edges)
        node.value = (node.estimate - lost) / node.visits

    def _select(self, node: _Node) -> int:
        """The move to visit: one that has an edge, or else the likeliest of the others."""
        bonus = _EXPLORATION * self._scale * math.sqrt(node.visits)
        scores = [
            bonus * edge.prior / (1 + edge.visits) - edge.child.value - edge.cost
            for edge in node.edges
        ]
        if len(scores) < len(node.moves):
            scores.append(bonus * node.priors[len(scores)] + node.value - _UNTRIED * self._scale)
        return scores.index(max(scores))

    def _node(self, passes: int) -> _Node:
        """That of the board's position, which is evaluated if it is new."""
        board, key = self._board, (self._board.position_key(), passes)
        if key not in self._nodes:
            output = self._evaluators.value.output(board)
            ownership = output.ownership[: len(self._cells)]
            estimate = float(self._weights @ ownership)
            priors = self._priors(output.logits, output.prior_weights)
            moves = np.argsort(-priors, kind="stable")[: _MOST_MOVES if passes < 2 else 0]
            moves = moves[priors[moves] >= _LEAST_PRIOR]
            ownership = colour_sign(board.to_move) * ownership
            node = _Node(ownership, estimate, estimate, moves.tolist(), priors[moves].tolist())
            self._nodes[key] = node
        return self._nodes[key]

    def _priors(self, logits: Array, prior_weights: Array) -> Array:
        """The first move is a pass only for want of any other."""
        chances = self._evaluators.model.probabilities(self._board)
        logs, count = np.log(np.maximum(chances, 1e-5)), len(chances)
        if self._evaluators.uses_head:
            logs = logits[:count] + prior_weights[:count] * logs
        priors = np.exp((logs - logs.max()) / _TEMPERATURE) * (self._is_in_play & (chances > 0))
        if not self._nodes and priors[:-1].any():
            priors[-1] = 0
        else:
            priors[-1] = max(priors[-1], _PASS_PRIOR * priors.sum(), 1e-30)
        return priors / priors.sum()

    def _ranked(self, node: _Node) -> list[_Edge]:
        def at_worst(edge: _Edge) -> float:
            return edge.child.value + edge.cost + _DOUBT * self._scale / math.sqrt(edge.visits)

        return sorted(node.edges, key=at_worst)

    def _main_line(self) -> list[_Edge]:
        line, seen = self._ranked(self._root)[:1], {self._root}
        while (node := line[-1].child).edges and node not in seen:
            seen.add(node)
            line.append(self._ranked(node)[0])
        return line


def _cropped(board: Board, mover: Colour) -> tuple[Board, list[Cell]]:
    """The part of the board that has the stones, and its cells on the whole, in board order."""
    everything = cells_of(board)
    stones = {cell: colour for cell in everything if (colour := colour_at(board, cell))}
    spans = []
    for lines, length in zip(zip(*stones, strict=True), (board.width, board.height), strict=True):
        low, high = min(lines) - _MARGIN, max(lines) + _MARGIN + 1
        spans.append(range(low if low > 2 else 0, high if high < length - 2 else length))
    columns, rows = spans
    small = Board(len(columns), len(rows), ko="basic")
    for colour in Colour:
        own = (cell for cell in stones if stones[cell] == colour)
        moved = (name_of((column - columns[0], row - rows[0])) for column, row in own)
        small = small.with_stones(moved, colour)
    small.to_move = mover
    if board.state.ko_point != NO_POINT and mover == board.to_move:
        column, row = cell_of(board.state.ko_point)
        small.state.ko_point = point_at(column - columns[0], row - rows[0])
    return small, [(column, row) for row in rows for column in columns]
