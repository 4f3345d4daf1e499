"""The players: the search, and the baselines that it is measured against."""

import contextlib
import functools
import random
from collections.abc import Callable
from typing import Any

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.parallel import MAX_JOBS
from haengma.player.human import human_move
from haengma.player.pass_and_resign import (
    cleanup_move,
    has_opponent_passed,
    judge_within,
    scored_by_area,
    search_or_pass,
    should_resign,
)
from haengma.player.status import final_status, require_scoring
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.policy.move_evaluator import legal_strengths
from haengma.records.ranks import as_rating
from haengma.rules import Board, is_simple_eye
from haengma.rules.scoring import Count
from haengma.rules.state import MAX_MOVES
from haengma.search.clock import Clock
from haengma.search.deepening import SearchResult
from haengma.search.guidance import GivenTechniques, note_unused_head
from haengma.search.move_filter import sensible_moves, wins_by_passing
from haengma.search.searcher import Searcher
from haengma.search.settings import Limits
from haengma.search.time_management import Budget
from haengma.storage import PathLike
from haengma.value import StateEvaluator
from haengma.value.value_choice import GivenValue, ValueChoice

# Random play under basic ko need never end. From here on a player passes, while there is room to.
_LAST_MOVE = MAX_MOVES - 100
_FIRST_ENDING = ".X.O.\nXX.OO\n.X.O.\nXX.OO\nO.X.O"  # judging it compiles the solver
_SEARCHING = "search", "human"
_USERS = "function"  # the name of a player that a user has made from one
_GLANCE = Limits(evaluations=8)  # by which `human` knows when to pass or resign
_LEAST_SECONDS_TO_SEARCH = 0.03  # judging the position and starting a search can take this long


class Player:
    """Chooses moves, in the way that `name` says.

    - `search` looks ahead by alpha-beta, within `limits`, and judges positions by `value`.
    - `human` plays like a person of some `rank`, such as `5k`, mistakes included.
    - `greedy` plays the likeliest sensible move, and `sample` draws one by its probability.
    - `go0` plays any legal move at random, and `go1` any that does not fill its own simple eye.

    `model` and `value` are each an evaluator, a file, or a shipped one's name. By default, the
    search takes the model that its state evaluator was fitted with. `techniques`, `jobs` and a
    `value` that is a function are as for a `Searcher`. `scoring` is `area` or `territory`.

    Threads may share a player. A pickled copy goes on with the same random numbers if there is a
    `seed`, and else draws its own.
    """

    _jobs = 1
    rank: str | None = None

    def __init__(
        self,
        name: str = "search",
        *,
        model: MoveEvaluator | PathLike | None = None,
        limits: Limits | None = None,
        seed: int | None = None,
        value: GivenValue = shipped.DEFAULT_VALUE,
        techniques: GivenTechniques = None,
        scoring: str = "area",
        resigns: bool = False,
        jobs: int = 1,
        rank: str | None = None,
    ) -> None:
        self._baselines: dict[str, Callable[[Board], str]] = {
            "greedy": self._greedy,
            "sample": self._sample,
            "go1": self._go1,
            "go0": self._go0,
        }
        if name not in (*_SEARCHING, *self._baselines):
            names = ", ".join([*_SEARCHING, *self._baselines])
            raise HaengmaError(f"the player is one of {names}, not {name!r}")
        if (name == "human") != (rank is not None):
            raise HaengmaError("the player human needs a rank, and no other player takes one")
        if rank is not None:
            model, limits = _at_rank(shipped.HUMAN if model is None else model, rank), _GLANCE
            self.rank = rank.lower()
        require_scoring(scoring)
        require_range("the number of jobs", jobs, 1, MAX_JOBS)
        self.name, self.scoring, self._jobs = name, scoring, jobs
        self._models = ModelChoice(shipped.QUICK if model is None else model)
        self._values = ValueChoice(value, None if model is None or rank else self._models)
        self.limits, self._techniques, self._resigns = limits, techniques, resigns
        self._seed, self._random = seed, random.Random(seed)
        self._searchers: dict[tuple[StateEvaluator, MoveEvaluator], Searcher] = {}

    @classmethod
    def from_function(cls, choose: Callable[[Board], str]) -> "Player":
        """A player whose move is `choose(board)`, such as your own search, to give to an `Engine`.

        The function gets a copy of the board. It is not asked if a pass would end a won game.
        """
        player = cls("greedy")
        player.name = _USERS
        player._baselines[_USERS] = functools.partial(_on_a_copy, choose)
        return player

    def prepare(self, board: Board) -> None:
        """Load and compile what a board of this size needs, which else delays the first move."""
        if self.name in _SEARCHING:
            self.searcher(board)
            final_status(Board(board.width, board.height))
            final_status(Board.from_diagram(_FIRST_ENDING))
        if self.name in ("go0", "go1"):
            self._go1_moves(board)
        else:
            self._candidates(board)
        scratch = Board(1)
        scratch.play("pass")
        wins_by_passing(scratch.state, Count.blank(), scratch.komi)
        scratch.undo()

    def choose_move(
        self,
        board: Board,
        clock: Clock | None = None,
        *,
        cleanup: bool = False,
        limits: Limits | None = None,
        may_resign: bool = True,
        in_game: bool = False,
    ) -> str:
        """A legal move for the player to move: a vertex, `pass`, or `resign` if it `resigns`.

        The board is left as it is, and so is the `clock`, which the search keeps within. In a
        `cleanup` it does not pass while the opponent has dead stones. `limits` take the place of
        the player's own for this move. With almost no time, it plays the likeliest sensible move.
        For a move `in_game`, its search keeps what it evaluated for the game's earlier moves.
        """
        if board.state.move_count >= _LAST_MOVE:
            return "pass"
        is_hurried = clock is not None and clock.allowance(board) < _LEAST_SECONDS_TO_SEARCH
        if self.name in _SEARCHING and not is_hurried:
            budget = Budget.of(self.limits, clock, board)
            if limits not in (None, budget.limits):  # GTP gives the usual ones, which may stretch
                budget = Budget.of(limits, clock, board)
            budget = budget._replace(in_game=in_game)
            result = search_or_pass(self.searcher(board), board, budget, self.scoring, cleanup)
            if result and self._resigns and may_resign and should_resign(board, result):
                return "resign"
            return self._instead_of(result, board, cleanup) if result else "pass"
        is_random = self.name in ("go0", "go1")
        if not (is_random or cleanup) and wins_by_passing(board.state, Count.blank(), board.komi):
            return "pass"
        move = self._baselines.get(self.name, self._greedy)(board)
        if cleanup and move == "pass" and not is_random:
            strengths = self._candidates(board) | {"pass": 0}
            status_of = judge_within(clock.allowance(board) if clock else None, self.scoring)
            likeliest = max(strengths, key=strengths.__getitem__)
            move = cleanup_move(board, status_of(board), likeliest, status_of) or move
        return move

    def pondering(self, board: Board) -> contextlib.AbstractContextManager[None]:
        """Think about the opponent's move while a `with` block runs.

        Only a search that is limited in seconds gains by it, so that others stay repeatable.
        """
        if self.name != "search" or board.is_over() or board.state.move_count >= _LAST_MOVE:
            return contextlib.nullcontext()
        return self.searcher(board).pondering(scored_by_area(board, self.scoring))

    def evaluators(self, board: Board) -> tuple[StateEvaluator, MoveEvaluator]:
        """The two evaluators that it searches with on a board of this size."""
        return self._values.for_size(board.width, board.height)

    def searcher(self, board: Board) -> Searcher:
        """The search that it uses on a board of this size."""
        pair = value, model = self.evaluators(board)
        if pair not in self._searchers:
            self._searchers[pair] = Searcher(model, self._techniques, value=value, jobs=self._jobs)
            note_unused_head(self._searchers[pair].techniques.policy_head, model, value)
        return self._searchers[pair]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_searchers": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._seed is None:
            self._random = random.Random()

    def _instead_of(self, result: SearchResult, board: Board, cleanup: bool) -> str:
        """The search's move, unless the player is like a person and the game is not at its end."""
        is_ending = cleanup or result.move == "pass" or has_opponent_passed(board)
        if self.rank is None or is_ending or not result.evaluations:
            return result.move
        model, value = self._models.for_size(board.width, board.height), self.evaluators(board)[0]
        return human_move(board, model, value, as_rating(self.rank), self._random, result.move)

    def _greedy(self, board: Board) -> str:
        strengths = self._candidates(board)
        return max(strengths, key=strengths.__getitem__)

    def _sample(self, board: Board) -> str:
        strengths = self._candidates(board)
        return self._random.choices(list(strengths), list(strengths.values()))[0]

    def _go1(self, board: Board) -> str:
        return self._any(self._go1_moves(board))

    def _go1_moves(self, board: Board) -> list[str]:
        legal = board.legal_moves()
        return [move for move in legal if not is_simple_eye(board, move, board.to_move)]

    def _go0(self, board: Board) -> str:
        return self._any(board.legal_moves())

    def _any(self, moves: list[str]) -> str:
        return self._random.choice(moves) if moves else "pass"

    def _candidates(self, board: Board) -> dict[str, float]:
        is_search, size = self.name == "search", (board.width, board.height)
        evaluator = self.evaluators(board)[1] if is_search else self._models.for_size(*size)
        strengths = legal_strengths(evaluator, board)
        sensible = sensible_moves(board)
        if not (board.stones(board.to_move) or board.captures(board.to_move.opponent)):
            sensible = sensible - {"pass"} or sensible  # a handicap does not own the whole board
        return {vertex: strength for vertex, strength in strengths.items() if vertex in sensible}


def _at_rank(model: MoveEvaluator | PathLike, rank: str) -> MoveEvaluator:
    return (model if isinstance(model, MoveEvaluator) else MoveEvaluator.load(model)).at_rank(rank)


def _on_a_copy(choose: Callable[[Board], str], board: Board) -> str:
    return choose(board.copy())
