"""The proof search: iterative deepening over questions about one position."""

import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.grid import BLACK, PASS, SYMMETRIES
from haengma.search.evaluation_cache import expand
from haengma.search.scores import POINT
from haengma.search.stack import MAX_PLY
from haengma.solver.proof_settings import Budget, ProofTechniques
from haengma.solver.score.proof_state import LOST, UNKNOWN, WON
from haengma.solver.score.proof_table import new_proof_table, probe_proof
from haengma.solver.score.proof_thread import ProofThread
from haengma.solver.score.static_analysis import final_value
from haengma.value import StateEvaluator

# Proofs are kept, so a search that goes too deep wastes less than one that is repeated.
_DEPTHS = range(1, MAX_PLY, 8)


class Stopped(Exception):  # noqa: N818
    """A limit is reached."""


class Answer(NamedTuple):
    """Whether Black reaches a threshold, whether that is proven, and the best move."""

    is_reached: bool
    is_proven: bool
    move: int


class ProofSearch:
    """The memory for one position at a time. Questions are about `board`, as `after` changes it.

    The value can be from `worst` to `best`, and is proven to be from `low` to `high`.

    So many `jobs` search each question together. They share tables, and the first answers.
    """

    def __init__(
        self,
        model: MoveEvaluator,
        value: StateEvaluator,
        techniques: ProofTechniques,
        entries: int,
        jobs: int = 1,
    ) -> None:
        self.thread = ProofThread(model, value, techniques, entries, jobs)
        shared = self.thread.memory
        self._helpers = [
            ProofThread(model, value, techniques, entries, jobs, shared) for _ in range(1, jobs)
        ]
        self._team = [self.thread, *self._helpers]
        self.proof, self.proofs = self.thread.proof, new_proof_table(2 * entries)
        self._random = np.random.default_rng(5)
        self._question: object = None
        self.open(Board(2), "positional")  # all this compiles the kernels
        self.work(self.find_value, Budget(None, 1))
        self.known(0)
        self.thread.key.call()
        self.work_of_proof(0)
        final_value(self.board.state, self.proof)

    def open(self, board: Board, rule: str, keeps_proofs: bool = False) -> None:
        """Start on a position and its past. If they are the last ones, it can keep their proofs."""
        past = board.state.history[: board.state.move_count][["hash", "colour"]].tolist()
        question = rule, board.width, board.height, past, board.state.hash, board.to_move
        if keeps_proofs and question == self._question:
            return
        self._question = question
        for each in self._team:
            each.open(board, rule)
            each.search.cache_salt = self.thread.search.cache_salt
        self.board, self.proof.salt = self.thread.board, int(self._random.integers(2**63))
        # What was found of another position's regions would change the count of nodes.
        self.proofs = self.proofs._replace(regions=np.zeros(len(self.proofs.regions), np.int64))
        for each in self._team:
            each.bind(self.proofs)

        area = board.width * board.height
        self.worst, self.best = -area, area
        self.low, self.high, self.guess = self.worst, self.best, self._first_guess()
        self._moves, self._likeliest = dict[int, int](), self.moves()[0]
        if self.is_finished():
            self.low = self.high = self.guess = final_value(self.board.state, self.proof)
            self._likeliest = PASS

    def work(self, task: Callable[[], object], budget: Budget) -> bool:
        """Do a task that asks questions. Returns whether it was finished within the budget."""
        for each in self._team:
            each.search.nodes, each.search.max_nodes = 0, budget.nodes // len(self._team)
        self.thread.search.must_stop = budget.seconds == 0
        try:
            self.thread.within(budget.seconds, time.monotonic(), task)
        except Stopped:
            return False
        finally:
            budget.spend(self.nodes)
        return True

    def find_value(self) -> None:
        """Close in on the value. Each depth asks about the thresholds on both sides of the guess.

        An answer that belies the guess moves it. This is MTD(f), with only the proven bounds
        carried from one depth to the next.
        """
        for depth in _DEPTHS:
            low, high, threshold = self.low, self.high, self.guess
            while low < high:
                threshold = min(max(threshold, low + 1), high)
                answer = self.ask(threshold, depth)
                if answer.is_reached:
                    low = threshold
                    self.low = low if answer.is_proven else self.low
                else:
                    high = threshold - 1
                    self.high = high if answer.is_proven else self.high
                if answer.is_reached == self.is_max_to_move:
                    self._moves[threshold] = answer.move
                self.guess = min(max(self.guess, low), high)
            if self.low == self.high:
                return
        raise Stopped

    @property
    def nodes(self) -> int:
        """Those of the present `work`, so far."""
        return sum(int(each.search.nodes) for each in self._team)

    @property
    def is_max_to_move(self) -> bool:
        """Whether the mover wants a high value."""
        return bool(self.board.state.to_move == BLACK)

    @property
    def move(self) -> int:
        """A move that gets the guessed value. If that is the mover's worst, the likeliest."""
        return self._moves.get(self.threshold_for(self.guess), self._likeliest)

    def threshold_for(self, value: int) -> int:
        """The question to win, for the mover to get a value."""
        return value if self.is_max_to_move else value + 1

    def ask(self, threshold: int, depth: int) -> Answer:
        """Search to one depth. The game must not be finished."""
        ask = self._ask_together if self._helpers else self.thread.ask.call
        result, move = ask(threshold, depth)
        if result == UNKNOWN:
            raise Stopped
        return Answer(result > UNKNOWN, result in (WON, LOST), move)

    def decide(self, threshold: int) -> Answer:
        """Search until the answer is proven."""
        if self.is_finished():
            return Answer(bool(self.known(threshold)), True, PASS)
        for depth in _DEPTHS:
            if (answer := self.ask(threshold, depth)).is_proven:
                return answer
        raise Stopped

    def reaches(self, threshold: int) -> bool:
        """The same, where no move is wanted."""
        known = self.known(threshold)
        return self.decide(threshold).is_reached if known is None else known

    def work_of_proof(self, threshold: int) -> int:
        """The `log_work` of this position's proof, if it is remembered; else 0."""
        state, self.proof.threshold = self.board.state, threshold
        is_proven = probe_proof(state, self.proof, self.proofs) != UNKNOWN
        return int(self.proof.steps[state.move_count].work) if is_proven else 0

    def known(self, threshold: int) -> bool | None:
        """Whether Black reaches a threshold, if that is plain without a search."""
        if not self.worst < threshold <= self.best:
            return threshold <= self.worst
        result = self.thread.static_result.call(threshold)
        return None if result == UNKNOWN else result == WON

    def moves(self) -> list[int]:
        """The legal moves, the likeliest first, without mirror images."""
        state, search = self.board.state, self.thread.search
        if state.move_count - search.root >= MAX_PLY:
            raise Stopped
        count, legal = self.thread.list_moves.call(), []
        for move in search.stack["moves"]["move"][state.move_count - search.root, :count].tolist():
            if self.thread.advance.call(move):
                legal.append(move)
            self.thread.undo.call()
        return legal

    def images(self, move: int) -> list[int]:
        """A move, and those that `moves` leaves out for it."""
        kept = int(self.proof.steps[self.board.state.move_count].symmetries) | 1
        return sorted({int(self.proof.images[s, move]) for s in range(SYMMETRIES) if kept >> s & 1})

    @contextlib.contextmanager
    def after(self, move: int) -> Iterator[None]:
        """Play one of the `moves`, for a while."""
        for each in self._team:
            each.advance.call(move)
        try:
            yield
        finally:
            for each in self._team:
                each.undo.call()

    def is_finished(self) -> bool:
        """Whether the game is over, by the rules of the proof."""
        return self.thread.is_finished.call()

    def _ask_together(self, threshold: int, depth: int) -> tuple[int, int]:
        """Have the whole team search the question."""
        for helper in self._helpers:
            helper.proof.searches, helper.proof.salt = self.proof.searches, self.proof.salt
            helper.search.must_stop = False
        with ThreadPoolExecutor(len(self._team)) as pool:
            helping = [pool.submit(each.ask.call, threshold, depth) for each in self._helpers]
            try:
                result = self.thread.ask.call(threshold, depth)
            finally:
                for helper in self._helpers:
                    helper.search.must_stop = True
        for each in helping:
            each.result()
        return result

    def _first_guess(self) -> int:
        state, root = self.board.state, self.thread.search.stack[0]
        expand(state, self.thread.search, self.thread.memory, root, True)
        max_score = root.score / POINT * (1 if self.is_max_to_move else -1)
        return min(max(round(max_score), self.worst), self.best)
