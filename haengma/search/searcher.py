"""Iterative deepening: one search after another, each a move deeper, until a limit is reached."""

import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor, wait

from haengma.evaluation import MoveEvaluator
from haengma.kernels import Array
from haengma.rules import Board
from haengma.rules.grid import vertex_of
from haengma.rules.moves import KO_RULES
from haengma.search.alphabeta import Search, negamax, static_score
from haengma.search.picker import pick_moves
from haengma.search.scores import INFINITY, is_proven, lead_of
from haengma.search.settings import MAX_DEPTH, MAX_NODES, Limits, Techniques
from haengma.search.table import new_table


@dataclasses.dataclass(frozen=True)
class SearchResult:
    """What the deepest finished search found. At depth 0 none finished, and no move was compared.

    `score` is the mover's lead in points, after komi. It is an estimate, even of a finished game,
    unless `proven` is set: then its sign is certain, and a winner wins by at least that much.
    `line` is the expected play, from `move` on. `nodes` counts the positions entered at all depths.
    """

    move: str
    score: float
    proven: bool
    depth: int
    nodes: int
    line: tuple[str, ...]


class Searcher:
    """Alpha-beta, guided by a move evaluator. Making one compiles it, so no search has to."""

    def __init__(self, evaluator: MoveEvaluator, techniques: Techniques | None = None) -> None:
        self._evaluator = evaluator
        self._techniques = techniques or Techniques()
        self._deepen(Board(1), self._new_search(Board(1), Limits()), 1)

    def search(self, board: Board, limits: Limits | None = None) -> SearchResult:
        """The best move for the player to move. Without a clock, it is the same every time."""
        limits, start = limits or Limits(), time.monotonic()
        search = self._new_search(board, limits)
        # A kernel cannot be interrupted. So it runs in another thread, and watches a flag.
        with ThreadPoolExecutor(1) as thread:
            try:
                result = thread.submit(
                    self._deepen, board.copy(), search, limits.depth or MAX_DEPTH
                )
                spent = time.monotonic() - start
                wait([result], None if limits.seconds is None else limits.seconds - spent)
            finally:
                search.must_stop = True
        return result.result()

    def _deepen(self, board: Board, search: Search, max_depth: int) -> SearchResult:
        state, rater, table = board.state, self._evaluator._model.new_rater(), new_table()
        pick_moves(state, search.picker, rater, search.moves[0])
        result = _result(search.moves[0, :1], static_score(state, search), 0)
        for depth in range(1, max_depth + 1):
            search.has_met_horizon = False
            score = negamax(state, search, rater, table, 0, depth, -INFINITY, INFINITY)
            if search.must_stop:
                break
            result = _result(search.line[0, : search.line_length[0]], score, depth)
            if result.proven or not search.has_met_horizon:
                break
        self._evaluator._extractor.require_sound(rater.scene)
        return dataclasses.replace(result, nodes=int(search.nodes))

    def _new_search(self, board: Board, limits: Limits) -> Search:
        search = Search.blank()
        search.max_nodes, search.uses_table = limits.nodes or MAX_NODES, self._techniques.table
        search.picker.ko_rule, search.picker.komi = KO_RULES[board.ko], board.komi
        for name in ("ordering", "pruning", "filters", "max_moves", "mass"):
            setattr(search.picker, name, getattr(self._techniques, name))
        return search


def _result(points: Array, score: int, depth: int) -> SearchResult:
    line = tuple(map(vertex_of, points.tolist()))
    return SearchResult(line[0], lead_of(score), is_proven(score), depth, 0, line)
