"""The memory for one search at a time, and running a search within its limits."""

import dataclasses
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from haengma.evaluation import MoveEvaluator, StateEvaluator
from haengma.rules import Board
from haengma.rules.grid import NO_POINT
from haengma.rules.moves import KO_RULES
from haengma.search.memo import new_memo
from haengma.search.memory import Search, Tools
from haengma.search.root import stand_ins
from haengma.search.settings import MAX_NODES, Limits, Techniques
from haengma.search.table import new_table

Result = TypeVar("Result")

_NODES_PER_EVALUATION = 500  # at most, as a search can go round a few positions for ever
_SALT_STEP = 1 << 32  # which leaves every key in its slot


class Run:
    """The table has so many `entries`, and the memo half as many."""

    def __init__(
        self,
        moves: MoveEvaluator,
        value: StateEvaluator,
        techniques: Techniques,
        entries: int = 2**19,
    ) -> None:
        self.search = Search.blank()
        self.tools = Tools(
            moves._model.new_rater(),
            value._new_appraiser(),
            new_table(entries),
            new_memo(entries // 2),
        )
        self.techniques = techniques
        self._game: tuple[int, int, float] | None = None  # that the memo is about
        for name, setting in dataclasses.asdict(techniques).items():
            setattr(self.search.uses, name, setting)
        self.search.can_prove, self.search.target = techniques._can_prove, NO_POINT

    def prepare(self, board: Board, limits: Limits, may_pass: bool) -> None:
        """Forget the last search. The memo can change a result, so only a clock keeps it."""
        search, game = self.search, (board.width, board.height, board.komi)
        search.table_salt += _SALT_STEP
        if limits.seconds is None or game != self._game:
            search.memo_salt += _SALT_STEP
        self._game = game
        search.ko_rule, search.komi = KO_RULES[board.ko], board.komi
        search.root, search.must_stop = board.state.move_count, False
        search.stand_in = stand_ins(board, self.techniques.symmetry, may_pass)
        most_nodes = min(
            limits.nodes or MAX_NODES, _NODES_PER_EVALUATION * (limits.evaluations or MAX_NODES)
        )
        search.nodes, search.max_nodes = 0, most_nodes
        search.evaluations, search.max_evaluations = 0, limits.evaluations or MAX_NODES
        search.refutations[:], search.path["killer"] = 0, NO_POINT

    def within(self, seconds: float | None, start: float, work: Callable[[], Result]) -> Result:
        """Do some work, which must end soon after `search.must_stop` is set.

        That is some `seconds` after the monotonic time `start`, or on Ctrl-C. A kernel cannot be
        interrupted, so the work runs in another thread.
        """
        with ThreadPoolExecutor(1) as thread:
            try:
                working = thread.submit(work)
                wait([working], None if seconds is None else seconds - (time.monotonic() - start))
            finally:
                self.search.must_stop = True
        return working.result()
