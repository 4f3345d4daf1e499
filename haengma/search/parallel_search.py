"""Several threads on one search, and searching in the background.

The first thread's answer is the search's. The helpers deepen beside it, and serve it through the
tables that they all share, as `work_sharing.py` tells.
"""

import contextlib
import dataclasses
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.search.clock import LONGEST_MOVE
from haengma.search.deepening import DeepeningThread, SearchResult
from haengma.search.settings import Avoided, Limits, Techniques
from haengma.value import StateEvaluator


class SearchThreads:
    """So many `jobs`, for one search at a time."""

    def __init__(
        self, evaluator: MoveEvaluator, value: StateEvaluator, techniques: Techniques, jobs: int
    ) -> None:
        self.first = DeepeningThread(evaluator, value, techniques, jobs=jobs)
        self._helpers = [
            DeepeningThread(evaluator, value, techniques, memory=self.first.memory)
            for _ in range(jobs - 1)
        ]

    def find_move(
        self,
        board: Board,
        limits: Limits,
        may_pass: bool = True,
        avoid: Avoided | None = None,
        in_game: bool = False,
    ) -> SearchResult:
        """Search within the limits. The threads share out any nodes and evaluations equally."""
        start, limits = time.monotonic(), _one_share(limits, 1 + len(self._helpers))
        self.first.prepare(board, limits, may_pass, avoid, in_game)
        with self._beside(self._helpers, board, limits, may_pass, avoid, start):
            result = self.first.run(board, limits, start)
        helpers = [each.search for each in self._helpers]
        return dataclasses.replace(
            result,
            nodes=result.nodes + sum(int(each.nodes) for each in helpers),
            evaluations=result.evaluations + sum(int(each.evaluations) for each in helpers),
        )

    @contextlib.contextmanager
    def pondering(self, board: Board) -> Iterator[None]:
        """Search until the block ends, only to fill the evaluation cache."""
        limits = Limits(seconds=LONGEST_MOVE)
        self.first.prepare(board, limits, may_pass=True)
        with self._beside(
            [self.first, *self._helpers], board, limits, True, None, time.monotonic()
        ):
            yield

    @contextlib.contextmanager
    def _beside(
        self,
        threads: list[DeepeningThread],
        board: Board,
        limits: Limits,
        may_pass: bool,
        avoid: Avoided | None,
        start: float,
    ) -> Iterator[None]:
        """Until the block ends, have some threads work on the search that the first has set up."""
        for helper in self._helpers:
            helper.prepare(board, limits, may_pass, avoid)
            helper.memory = helper.memory._replace(cache=self.first.memory.cache)
            helper.search.table_salt = self.first.search.table_salt
            helper.search.cache_salt = self.first.search.cache_salt
        with ThreadPoolExecutor(len(threads) or 1) as pool:
            try:
                running = [pool.submit(each.run, board.copy(), limits, start) for each in threads]
                yield
            finally:
                for thread in threads:
                    thread.search.must_stop = True
        for each in running:
            each.result()


def _one_share(limits: Limits, threads: int) -> Limits:
    nodes, evaluations = (
        each and -(-each // threads) for each in (limits.nodes, limits.evaluations)
    )
    return dataclasses.replace(limits, nodes=nodes, evaluations=evaluations)
