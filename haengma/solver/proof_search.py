"""The proof search: iterative deepening over questions about one position."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from haengma.rules.board import all_points
from haengma.rules.grid import BLACK, NO_POINT, PASS, SYMMETRIES, turn_point
from haengma.rules.moves import BASIC, POSITIONAL, SITUATIONAL, undo
from haengma.search import Limits
from haengma.search.evaluation_cache import expand
from haengma.search.scores import POINT
from haengma.search.settings import Techniques
from haengma.search.stack import MAX_PLY, PLY
from haengma.search.thread import SearchThread
from haengma.solver.graph_history import advance, note_stones
from haengma.solver.move_list import list_moves
from haengma.solver.point_sets import fit_edges
from haengma.solver.proof_settings import Budget, ProofTechniques
from haengma.solver.proof_state import LOST, UNKNOWN, WON, Proof
from haengma.solver.proof_table import Proofs, new_proof_table, probe_proof
from haengma.solver.prover import prove
from haengma.solver.region_table import fit_keys
from haengma.solver.static_analysis import final_value, is_finished, static_result
from haengma.value import StateEvaluator

RULES = {"positional": POSITIONAL, "situational": SITUATIONAL, "long-cycle": SITUATIONAL}
_SHARED = ("ordering", "policy_head", "killers", "history")  # with the player's search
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

    Of several `jobs`, all but one are helpers. Those share the tables of their `leader`, and search
    each of its questions beside it.
    """

    def __init__(
        self,
        model: MoveEvaluator,
        value: StateEvaluator,
        uses: ProofTechniques,
        entries: int,
        jobs: int = 1,
        leader: "ProofSearch | None" = None,
    ) -> None:
        # The move picker and its ordering are the player's, and must leave out no move.
        ordering = Techniques.textbook(pruning=False, filters=False, evaluation_cache=True)
        ordering = dataclasses.replace(ordering, **{name: vars(uses)[name] for name in _SHARED})
        tools = leader.thread.tools if leader else None
        self.thread: SearchThread = SearchThread(model, value, ordering, entries, jobs, tools)
        self.proofs: Proofs = leader.proofs if leader else new_proof_table(2 * entries)
        self.proof, self._uses = Proof.blank(), uses
        for name, setting in vars(uses).items():
            setattr(self.proof.uses, name, setting)
        self._helpers = [ProofSearch(model, value, uses, entries, 1, self) for _ in range(jobs - 1)]
        self._team = [self, *self._helpers]
        self._random = np.random.default_rng(5)
        self.open(Board(2), "positional")  # all this compiles the kernels
        self.work(self.find_value, Budget(None, 1))
        self.known(0)
        self.work_on(0)
        final_value(self.board.state, self.proof)

    def open(self, board: Board, rule: str) -> None:
        """Start on a position and its past."""
        self.board, proof, search = board.copy(), self.proof, self.thread.search
        self.board.komi = 0
        self.thread.prepare(self.board, Limits(depth=1), may_pass=True)
        search.ko_rule = BASIC
        proof.ko_rule, proof.cycles_end = RULES[rule], rule == "long-cycle"
        proof.steps["tries_left"] = 0
        points = all_points(board)
        proof.bits[:], proof.bits[points] = 0, np.int64(1) << np.arange(len(points)) % 64
        proof.salt = int(self._random.integers(2**63))
        self._replay()
        self._fit_local_search(np.array(points))
        for helper in self._helpers:
            helper.open(board, rule)
            helper.thread.search.cache_salt = search.cache_salt
        # What was found of another position's regions would change the count of nodes.
        self.proofs = self.proofs._replace(regions=np.zeros(len(self.proofs.regions), np.int64))

        area = board.width * board.height
        self.worst, self.best = -area, area
        self.low, self.high, self.guess = self.worst, self.best, self._first_guess()
        self._moves, self._likeliest = dict[int, int](), self.moves()[0]
        if self.is_finished():
            self.low = self.high = self.guess = final_value(self.board.state, proof)
            self._likeliest = PASS

    def work(self, task: Callable[[], object], budget: Budget) -> bool:
        """Do a task that asks questions. Returns whether it was finished within the budget."""
        for each in self._team:
            search = each.thread.search
            search.nodes, search.max_nodes = 0, budget.nodes // len(self._team)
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
        return sum(int(each.thread.search.nodes) for each in self._team)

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
        proof = self._pose(threshold)
        proof.top, proof.searches = self.board.state.move_count, proof.searches + 1
        with ThreadPoolExecutor(len(self._team)) as pool:
            for helper in self._helpers:
                helper.thread.search.must_stop = False
            helping = [pool.submit(self._prove, helper, depth) for helper in self._helpers]
            try:
                result = self._prove(self, depth)
            finally:
                for helper in self._helpers:
                    helper.thread.search.must_stop = True
        for each in helping:
            each.result()
        if result == UNKNOWN:
            raise Stopped
        is_reached = (result > UNKNOWN) == self.is_max_to_move
        return Answer(is_reached, result in (WON, LOST), int(proof.steps[proof.top].move))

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

    def work_on(self, threshold: int) -> int:
        """The `log_work` of this position's proof, if it is remembered; else 0."""
        state = self.board.state
        is_proven = probe_proof(state, self._pose(threshold), self.proofs) != UNKNOWN
        return int(self.proof.steps[state.move_count].work) if is_proven else 0

    def known(self, threshold: int) -> bool | None:
        """Whether Black reaches a threshold, if that is plain without a search."""
        if not self.worst < threshold <= self.best:
            return threshold <= self.worst
        result = static_result(self.board.state, self._pose(threshold))
        return None if result == UNKNOWN else (result == WON) == self.is_max_to_move

    def moves(self) -> list[int]:
        """The legal moves, the likeliest first, without mirror images."""
        state, search = self.board.state, self.thread.search
        if state.move_count - search.root >= MAX_PLY:
            raise Stopped
        node, legal = search.stack[state.move_count - search.root], []
        expand(state, search, self.thread.tools, node, True)
        list_moves(state, search, self.proof, node, NO_POINT)
        for move in node.moves["move"][: node.count].tolist():
            if advance(state, self.proof, move):
                legal.append(move)
            undo(state)
        return legal

    def images(self, move: int) -> list[int]:
        """A move, and those that `moves` leaves out for it."""
        kept = int(self.proof.steps[self.board.state.move_count].symmetries) | 1
        return sorted({int(self.proof.images[s, move]) for s in range(SYMMETRIES) if kept >> s & 1})

    @contextlib.contextmanager
    def after(self, move: int) -> Iterator[None]:
        """Play one of the `moves`, for a while."""
        for each in self._team:
            advance(each.board.state, each.proof, move)
        try:
            yield
        finally:
            for each in self._team:
                undo(each.board.state)

    def is_finished(self) -> bool:
        """Whether the game is over, by the rules of the proof."""
        return is_finished(self.board.state, self.proof)

    def _pose(self, threshold: int) -> Proof:
        self.proof.threshold = threshold
        return self.proof

    @property
    def _symmetries(self) -> int:
        return SYMMETRIES if self.board.width == self.board.height else SYMMETRIES // 2

    def _prove(self, member: "ProofSearch", depth: int) -> int:
        """Have one of the team search this one's question."""
        for name in ("threshold", "top", "searches", "salt"):
            setattr(member.proof, name, getattr(self.proof, name))
        search, tools = member.thread.search, member.thread.tools
        return prove(member.board.state, search, tools, member.proof, self.proofs, depth * PLY)

    def _fit_local_search(self, points: Array) -> None:
        local, width, height = self.proof.local, self.board.width, self.board.height
        fit_edges(local.edges, width, height)
        local.is_one_line = min(width, height) == 1
        if local.edges.whole:
            symmetries = np.arange(SYMMETRIES) % self._symmetries
            fit_keys(local.keys, np.searchsorted(points, self.proof.images[symmetries][:, points]))

    def _first_guess(self) -> int:
        state, root = self.board.state, self.thread.search.stack[0]
        expand(state, self.thread.search, self.thread.tools, root, True)
        max_score = root.score / POINT * (1 if self.is_max_to_move else -1)
        return min(max(round(max_score), self.worst), self.best)

    def _replay(self) -> None:
        """Fill in the steps of the game so far."""
        board, proof, state = self.board, self.proof, self.board.state
        past, to_move = state.history[: state.move_count].copy(), state.to_move
        for _ in past:
            undo(state)
        first, points = proof.steps[0], np.array(all_points(board))
        first.pass_ends, first.passes, first.cycle, first.symmetries = False, 0, -1, 0
        note_stones(state, proof)
        for symmetry in range(self._symmetries):
            images = turn_point(points, board.width, board.height, symmetry)  # type: ignore[arg-type]
            proof.images[symmetry, points] = images
            is_kept = np.array_equal(state.colour[points], state.colour[images])
            if symmetry and is_kept and self._uses.symmetry:
                first.symmetries |= 1 << symmetry
        for move in past:
            state.to_move = move["colour"]
            advance(state, proof, int(move["point"]))
        state.to_move = to_move
