"""Iterative deepening: one search after another, each a little deeper, until a limit is reached."""

import dataclasses
import math
import time

from haengma.evaluation import MoveEvaluator, StateEvaluator
from haengma.kernels import Array
from haengma.parallel import Lender
from haengma.rules import Board, Colour
from haengma.rules.grid import parse_vertex, vertex_of
from haengma.rules.moves import play
from haengma.search.alphabeta import negamax
from haengma.search.memo import examine
from haengma.search.memory import PLY, TRACES
from haengma.search.run import Run
from haengma.search.scores import INFINITY, POINT, is_proven, lead_of
from haengma.search.settings import MAX_DEPTH, Limits, Techniques

_FRACTIONAL_STEP = PLY // 2
_ASPIRATION = POINT // 2  # either way


@dataclasses.dataclass(frozen=True)
class SearchResult:
    """What the deepest search found. At depth 0 none finished, and no move was compared.

    `score` is the mover's lead in points, after komi. It is an estimate, even of a finished game,
    unless `proven` is set: then its sign is certain, and a winner wins by at least that much.
    `line` is the expected play, from `move` on, and `win_probability` the mover's at its end.
    `nodes` counts the positions entered at all depths, and `evaluations` those that were evaluated.
    """

    move: str
    score: float
    proven: bool
    depth: int
    nodes: int
    line: tuple[str, ...]
    win_probability: float = 0.5
    evaluations: int = 0


class Searcher:
    """Alpha-beta, guided by a move evaluator. Making one compiles it, so no search has to.

    With a state evaluator as its `value`, it uses `Techniques.tuned()` unless told otherwise.
    Without, it is the textbook's search, over an estimate by influence.
    """

    def __init__(
        self,
        evaluator: MoveEvaluator,
        techniques: Techniques | None = None,
        *,
        value: StateEvaluator | None = None,
    ) -> None:
        self._evaluator, self._value = evaluator, value or StateEvaluator.load("influence")
        self._techniques = techniques or (Techniques.tuned() if value else Techniques())
        self._runs = Lender(lambda: _Run(evaluator, self._value, self._techniques))
        self.search(Board(1), Limits(depth=1))

    def search(
        self, board: Board, limits: Limits | None = None, *, may_pass: bool = True
    ) -> SearchResult:
        """The best move for the player to move. Without a clock, it is the same every time.

        Unless it `may_pass`, it passes only for want of any other move.
        """
        return self._search(board, limits or Limits(), may_pass)[0]

    def _search(
        self, board: Board, limits: Limits, may_pass: bool = True
    ) -> tuple[SearchResult, list[tuple[str, ...]]]:
        """The result, and the moves that lead to some of the positions that were evaluated."""
        start, board = time.monotonic(), board.copy()
        with self._runs.lend() as run:
            run.prepare(board, limits, may_pass)
            depth = limits.depth or MAX_DEPTH
            result = run.within(limits.seconds, start, lambda: run.deepen(board, depth))
            self._evaluator._extractor.require_sound(run.tools.rater.scene)
            return self._assessed(board, result), run.traces()

    def _priors(self, board: Board) -> dict[str, float]:
        """The moves that a search would try, the likeliest first, with their probabilities."""
        with self._runs.lend() as run:
            run.prepare(board, Limits(), may_pass=True)
            root = run.search.path[0]
            examine(board.state, run.search, run.tools, root, True)
            choices = root.choices[: root.count].tolist()
        return {vertex_of(move): math.exp(-cost / PLY) for move, cost, _ in choices}

    def _assessed(self, board: Board, result: SearchResult) -> SearchResult:
        """Tolls and caution blur a score, so then the end of the line is asked what it is worth."""
        if result.proven:
            return dataclasses.replace(result, win_probability=float(result.score > 0))
        is_black = board.to_move == Colour.BLACK
        follow(board, result.line if result.depth else ())
        end = self._value._assess(board, looks=1)
        is_blurred = self._techniques.toll or self._techniques.caution
        return dataclasses.replace(
            result,
            score=round(end.score if is_black else -end.score, 2) if is_blurred else result.score,
            win_probability=end.win_probability if is_black else 1 - end.win_probability,
        )


class _Run(Run):
    """A run that deepens."""

    def deepen(self, board: Board, max_depth: int) -> SearchResult:
        """Search until a limit is reached, or nothing is left to find."""
        search, root = self.search, self.search.path[0]
        examine(board.state, search, self.tools, root, True)
        line, score, done = _vertices(root.choices["move"][:1]), int(root.score), 0
        step = _FRACTIONAL_STEP if self.techniques.fractional else PLY
        for depth in range(PLY, max_depth * PLY + 1, step):
            search.has_met_horizon = False
            found = self._search_root(board, depth, score)
            if search.must_stop:
                # The best move so far was tried first. Another one has beaten it, at this depth.
                is_better = done and root.line_length and vertex_of(int(root.line[0])) != line[0]
                if is_better and self.techniques.table:
                    line = _vertices(root.line[: root.line_length])
                break
            line, score, done = _vertices(root.line[: root.line_length]), found, depth
            if is_proven(score) or not search.has_met_horizon:
                break
        counts = {"nodes": int(search.nodes), "evaluations": int(search.evaluations)}
        return SearchResult(
            line[0], lead_of(score), is_proven(score), done // PLY, line=line, **counts
        )

    def traces(self) -> list[tuple[str, ...]]:
        """The moves from the root to a fair sample of the evaluated positions."""
        traces = self.search.traces[: min(self.search.evaluations, TRACES)]
        return [_vertices(trace[1 : 1 + trace[0]]) for trace in traces]

    def _search_root(self, board: Board, depth: int, guess: int) -> int:
        """If the score falls outside a narrow window, that side of the window is opened."""
        alpha, beta = -INFINITY, INFINITY
        if self.techniques.aspiration:
            alpha, beta = guess - _ASPIRATION, guess + _ASPIRATION
        while True:
            score = negamax(board.state, self.search, self.tools, depth, alpha, beta)
            if alpha < score < beta or self.search.must_stop:
                return score
            alpha, beta = (-INFINITY, beta) if score <= alpha else (alpha, INFINITY)


def follow(board: Board, line: tuple[str, ...]) -> None:
    """Play a line that a search has found from this position. It may go past the longest game."""
    for vertex in line:
        play(board.state, parse_vertex(vertex, board.width, board.height), board.state.to_move)


def _vertices(points: Array) -> tuple[str, ...]:
    return tuple(map(vertex_of, points.tolist()))
