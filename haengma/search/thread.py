"""A search thread: the memory for one search at a time, and keeping that within its limits."""

import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.rules import Board, Colour, Move
from haengma.rules.grid import NO_POINT, parse_vertex
from haengma.rules.moves import KO_RULES
from haengma.search.evaluation_cache import new_cache
from haengma.search.guidance import uses_policy_head
from haengma.search.recorder import Recorder
from haengma.search.root import representatives
from haengma.search.settings import MAX_NODES, Avoided, Limits, Techniques
from haengma.search.stack import MAX_PLY, Search, SearchMemory
from haengma.search.technique_records import copy_techniques
from haengma.search.transposition_table import new_table
from haengma.search.work_sharing import new_busy_moves
from haengma.stopping import raise_if_stopped
from haengma.value import StateEvaluator

Result = TypeVar("Result")

_NODES_PER_EVALUATION = 500  # at most, as a search can go round a few positions for ever
_SECONDS_BETWEEN_CHECKS = 0.1  # of whether anybody still waits for the search
_SALT_STEP = 1 << 32  # which leaves every key in its slot


class SearchThread:
    """The two tables have so many `entries`, and the cache half as many.

    Of several `jobs` that search together, all but the first are given its `memory`, and share
    the tables in it.
    """

    def __init__(
        self,
        evaluator: MoveEvaluator,
        value: StateEvaluator,
        techniques: Techniques,
        entries: int = 2**19,
        jobs: int = 1,
        memory: SearchMemory | None = None,
    ) -> None:
        self.search = Search.blank()
        rater, leaf = evaluator.model.new_rater(), value.new_leaf()
        if memory:
            self.memory = memory._replace(rater=rater, leaf=leaf, recorder=Recorder.of())
        else:
            tables = new_table(entries), new_table(entries), new_cache(entries // 2)
            self.memory = SearchMemory(rater, leaf, *tables, new_busy_moves(jobs), Recorder.of())
        self.evaluator, self.value, self.techniques = evaluator, value, techniques
        self._cache = self.memory.cache
        self._cache_salts: dict[tuple[int, int, float, bool], int] = {}
        self._game: list[Move] = []  # as it stood at the last search in it
        self.uses_policy_head = uses_policy_head(techniques.policy_head, evaluator, value)
        uses_ownership = techniques.ownership and value.kind == "network"
        settled = {
            "policy_head": self.uses_policy_head,
            "ownership": uses_ownership and not self.uses_policy_head,
        }
        copy_techniques(techniques, self.search.techniques, **settled)
        leaves_out = techniques.pruning or techniques.filters or techniques.symmetry
        has_penalty = techniques.prior_penalty or techniques.ko_penalty
        is_swayed = has_penalty or techniques.feedback or techniques.mixing
        self.search.can_prove = not (leaves_out or techniques.fractional or is_swayed)

    def prepare(
        self,
        board: Board,
        limits: Limits,
        may_pass: bool,
        avoid: Avoided | None = None,
        in_game: bool = False,
    ) -> None:
        """Forget the last search, but for any evaluations that this one may use."""
        search = self.search
        search.table_salt += _SALT_STEP
        cache, search.cache_salt = self._choose_cache(board, limits.seconds is not None, in_game)
        self.memory = self.memory._replace(cache=cache)
        search.ko_rule, search.komi = KO_RULES[board.ko], board.komi
        search.root, search.must_stop = board.state.move_count, False
        search.avoided[:], search.avoided_plies = 0, 0
        for (colour, vertex), plies in (avoid or {}).items():
            point, plies = parse_vertex(vertex, board.width, board.height), min(plies, MAX_PLY)
            search.avoided[Colour(colour), point] = plies
            search.avoided_plies = max(search.avoided_plies, plies)
        uses_symmetry = self.techniques.symmetry and not search.avoided_plies
        search.representative = representatives(board, uses_symmetry, may_pass)
        search.evaluations, search.max_evaluations = 0, limits.evaluations or MAX_NODES
        most_nodes = _NODES_PER_EVALUATION * (limits.evaluations or MAX_NODES)
        search.nodes, search.max_nodes = 0, min(limits.nodes or MAX_NODES, most_nodes)
        search.history[:], search.stack["killer"] = 0, NO_POINT

    def _choose_cache(self, board: Board, is_timed: bool, in_game: bool) -> tuple[Array, int]:
        """A cache and a salt. Searches with the same ones share evaluations, which sways a result.

        Those against a clock never repeat anyway, so they all share. The others share only within
        a game, whose cache is its own, so that it repeats whatever is asked between its moves.
        """
        new, kind = int(self.search.table_salt), (board.width, board.height, board.komi, is_timed)
        if is_timed:
            return self._cache, self._cache_salts.setdefault(kind, new)
        if not (in_game and self.techniques.keep_evaluations):
            return self._cache, new
        before, self._game = self._game, board.moves
        if len(self._game) <= len(before) or self._game[: len(before)] != before:
            self._cache_salts[kind] = new
        return self._game_cache, self._cache_salts.setdefault(kind, new)

    @functools.cached_property
    def _game_cache(self) -> Array:
        return new_cache(len(self._cache))

    @contextlib.contextmanager
    def recording(self, plies: int) -> Iterator[Recorder]:
        """A recorder for one search. That starts with an empty cache, so that all of it is seen."""
        usual = self.memory
        self._cache_salts.clear()
        self.memory = usual._replace(recorder=Recorder.of(plies))
        try:
            yield self.memory.recorder
        finally:
            self.memory = usual

    def within(self, seconds: float | None, start: float, work: Callable[[], Result]) -> Result:
        """Do some work, which must end soon after `search.must_stop` is set.

        That is some `seconds` after the monotonic time `start`, on Ctrl-C, or when the caller's
        work is stopped. A kernel cannot be interrupted, so the work runs in another thread.
        """
        end = math.inf if seconds is None else start + seconds
        with ThreadPoolExecutor(1) as thread:
            try:
                working = thread.submit(work)
                while not working.done() and (left := end - time.monotonic()) > 0:
                    raise_if_stopped()
                    wait([working], min(left, _SECONDS_BETWEEN_CHECKS))
            finally:
                self.search.must_stop = True
        self.require_sound()
        return working.result()

    def require_sound(self) -> None:
        """Report what a kernel could not: that a user's group or state evaluator has failed."""
        self.evaluator.model.extractor.require_sound(self.memory.rater.context)
        self.value.require_sound(self.memory.leaf)
