"""The search as users see it: it takes a `Board` and limits, and can be shared by threads."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from typing import Any

from haengma.errors import require_range
from haengma.parallel import MAX_JOBS, Pool
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.board import scratch_state
from haengma.rules.grid import vertex_of
from haengma.search.deepening import SearchResult
from haengma.search.evaluation_cache import expand
from haengma.search.guidance import GivenTechniques, techniques_for
from haengma.search.parallel_search import SearchThreads
from haengma.search.settings import TRACE_LIMITS, TRACED_PLIES, Avoided, Limits
from haengma.search.stack import MAX_PLY, PLY
from haengma.search.tree import SearchTrace
from haengma.search.tree_reader import trace_of
from haengma.storage import PathLike
from haengma.value import StateEvaluator
from haengma.value.value_choice import GivenValue


class Searcher:
    """Alpha-beta, guided by a move evaluator. Making one compiles it, so no search has to.

    With a state evaluator as its `value`, it uses `Techniques.player()` unless told otherwise.
    Without, it is the textbook's search, over an estimate by influence. With a flat model, either
    is full width. `techniques` takes the place of that choice, or if it is a dictionary changes it.

    Either evaluator may be given by its name or its file. The `value` may also be a function, as
    `StateEvaluator.from_function` describes. So many `jobs` work on each search together.
    """

    jobs = 1

    def __init__(
        self,
        evaluator: MoveEvaluator | PathLike,
        techniques: GivenTechniques = None,
        *,
        value: GivenValue | None = None,
        jobs: int = 1,
    ) -> None:
        require_range("the number of jobs", jobs, 1, MAX_JOBS)
        self.jobs = jobs
        if not isinstance(evaluator, MoveEvaluator):
            evaluator = MoveEvaluator.load(evaluator)
        if isinstance(value, str | os.PathLike):
            value = StateEvaluator.load(value)
        elif not (value is None or isinstance(value, StateEvaluator)):
            value = StateEvaluator.from_function(value)
        self.techniques = techniques_for(evaluator, value, techniques)
        self._evaluators = evaluator, value or StateEvaluator.load("influence")
        self._start()

    def search(
        self,
        board: Board,
        limits: Limits | None = None,
        *,
        may_pass: bool = True,
        avoid: Avoided | None = None,
        in_game: bool = False,
    ) -> SearchResult:
        """The best move for the player to move. With one job and no clock, it is always the same.

        Unless it `may_pass`, it passes only for want of any other move. `avoid` maps a `Move` to
        the number of plies in which it is not played: 1 keeps it only from being the answer.
        A search `in_game` keeps the evaluations of those for the game's earlier moves.
        """
        with self._borrow(board) as threads:
            return threads.find_move(board, limits or Limits(), may_pass, avoid, in_game)

    @contextlib.contextmanager
    def pondering(self, board: Board) -> Iterator[None]:
        """Search in the background while a `with` block runs, for a minute at most.

        The next search that has a limit in seconds starts with the evaluations that this one made.
        """
        with self._borrow(board) as threads, threads.pondering(board):
            yield

    def trace(
        self, board: Board, limits: Limits | None = None, *, plies: int = TRACED_PLIES
    ) -> SearchTrace:
        """The same search, with the tree of its first `plies` and with counts of what it did.

        Without `limits`, it is a small search of a fixed depth, and so the same every time.
        """
        require_range("the number of plies", plies, 1, MAX_PLY)
        with self._borrow(board) as threads, threads.first.recording(plies) as recorder:
            result = threads.first.find_move(board, limits or TRACE_LIMITS)
        return trace_of(result, recorder, board.to_move)

    def priors(self, board: Board, *, avoid: Avoided | None = None) -> dict[str, float]:
        """The moves that a search would try, the likeliest first, with their probabilities."""
        with self._borrow(board) as threads:
            thread = threads.first
            thread.prepare(board, Limits(), may_pass=True, avoid=avoid)
            root = thread.search.stack[0]
            expand(scratch_state(board), thread.search, thread.memory, root, True)
            thread.require_sound()
            moves = root.moves[: root.count].tolist()
        return {vertex_of(move): math.exp(-cost / PLY) for move, cost, _ in moves}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_threads"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start()

    def _start(self) -> None:
        self._threads: dict[tuple[MoveEvaluator, StateEvaluator], Pool[SearchThreads]] = {}
        model, value = self._evaluators
        if value.kind == "function":  # which need not know what to make of a board of one point
            value = StateEvaluator.from_function(lambda _: 0)
        with self._pool_of(model, value).borrow() as threads:
            threads.find_move(Board(1), Limits(depth=1))

    def _borrow(self, board: Board) -> contextlib.AbstractContextManager[SearchThreads]:
        (model, value), size = self._evaluators, (board.width, board.height)
        return self._pool_of(model.for_size(*size), value.for_size(*size)).borrow()

    def _pool_of(self, model: MoveEvaluator, value: StateEvaluator) -> Pool[SearchThreads]:
        make = functools.partial(SearchThreads, model, value, self.techniques, self.jobs)
        return self._threads.setdefault((model, value), Pool(make))
