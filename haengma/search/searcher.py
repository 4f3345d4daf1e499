"""The search as users see it: it takes a `Board` and limits, and can be shared by threads."""

import functools
import math
from typing import Any

from haengma.errors import require_range
from haengma.parallel import Pool
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.board import scratch_state
from haengma.rules.grid import vertex_of
from haengma.search.deepening import DeepeningThread, SearchResult
from haengma.search.evaluation_cache import expand
from haengma.search.settings import TRACE_LIMITS, TRACED_PLIES, Avoided, Limits, Techniques
from haengma.search.stack import MAX_PLY, PLY
from haengma.search.tree import SearchTrace
from haengma.search.tree_reader import trace_of
from haengma.value import StateEvaluator


class Searcher:
    """Alpha-beta, guided by a move evaluator. Making one compiles it, so no search has to.

    With a state evaluator as its `value`, it uses `Techniques.player()` unless told otherwise.
    Without, it is the textbook's search, over an estimate by influence.
    """

    def __init__(
        self,
        evaluator: MoveEvaluator,
        techniques: Techniques | None = None,
        *,
        value: StateEvaluator | None = None,
    ) -> None:
        self.techniques = techniques or (Techniques.player() if value else Techniques.textbook())
        self._evaluators = evaluator, value or StateEvaluator.load("influence")
        self._start()

    def search(
        self,
        board: Board,
        limits: Limits | None = None,
        *,
        may_pass: bool = True,
        avoid: Avoided | None = None,
    ) -> SearchResult:
        """The best move for the player to move. Without a clock, it is the same every time.

        Unless it `may_pass`, it passes only for want of any other move. `avoid` maps a `Move` to
        the number of plies in which it is not played: 1 keeps it only from being the answer.
        """
        with self._threads.borrow() as thread:
            return thread.find_move(board, limits or Limits(), may_pass, avoid)

    def trace(
        self, board: Board, limits: Limits | None = None, *, plies: int = TRACED_PLIES
    ) -> SearchTrace:
        """The same search, with the tree of its first `plies` and with counts of what it did.

        Without `limits`, it is a small search of a fixed depth, and so the same every time.
        """
        require_range("the number of plies", plies, 1, MAX_PLY)
        with self._threads.borrow() as thread, thread.recording(plies) as recorder:
            result = thread.find_move(board, limits or TRACE_LIMITS)
        return trace_of(result, recorder, board.to_move)

    def priors(self, board: Board, *, avoid: Avoided | None = None) -> dict[str, float]:
        """The moves that a search would try, the likeliest first, with their probabilities."""
        with self._threads.borrow() as thread:
            thread.prepare(board, Limits(), may_pass=True, avoid=avoid)
            root = thread.search.stack[0]
            expand(scratch_state(board), thread.search, thread.tools, root, True)
            moves = root.moves[: root.count].tolist()
        return {vertex_of(move): math.exp(-cost / PLY) for move, cost, _ in moves}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_threads"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start()

    def _start(self) -> None:
        self._threads = Pool(functools.partial(DeepeningThread, *self._evaluators, self.techniques))
        self.search(Board(1), Limits(depth=1))
