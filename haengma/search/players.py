"""The players: the search, and the baselines that it is measured against."""

import random
from collections.abc import Callable

from haengma.errors import HaengmaError
from haengma.evaluation import MoveEvaluator, shipped
from haengma.evaluation.choice import ModelChoice
from haengma.rules import Board, is_simple_eye
from haengma.rules.scoring import Count
from haengma.rules.state import MAX_MOVES
from haengma.search.searcher import Searcher
from haengma.search.sense import sensible_moves, wins_by_passing
from haengma.search.settings import Limits
from haengma.storage import PathLike

# Random play under basic ko need never end. From here on a player passes, while there is room to.
_LAST_MOVE = MAX_MOVES - 100


class Player:
    """Chooses moves, in the way that `name` says.

    - `search` looks ahead by alpha-beta, within `limits`.
    - `greedy` plays the likeliest sensible move, and `sample` draws one by its probability.
    - `go0` plays any legal move at random, and `go1` any that does not fill its own simple eye.

    `model` is an evaluator, a model file, or the name of a shipped model.
    """

    def __init__(
        self,
        name: str = "search",
        *,
        model: MoveEvaluator | PathLike = shipped.QUICK,
        limits: Limits | None = None,
        seed: int | None = None,
    ) -> None:
        ways: dict[str, Callable[[Board], str]] = {
            "search": self._search,
            "greedy": self._greedy,
            "sample": self._sample,
            "go1": self._go1,
            "go0": self._go0,
        }
        if name not in ways:
            raise HaengmaError(f"the player is one of {', '.join(ways)}, not {name!r}")
        self.name = name
        self._choose = ways[name]
        self._models = ModelChoice(model)
        self._limits = limits
        self._random = random.Random(seed)
        self._searchers: dict[MoveEvaluator, Searcher] = {}

    def prepare(self, board: Board) -> None:
        """Load and compile what a board of this size needs, which else delays the first move."""
        if self.name == "search":
            self._searcher(board)
        elif self.name in ("greedy", "sample"):
            self._candidates(board)

    def choose_move(self, board: Board) -> str:
        """A legal move for the player to move: a vertex, or `pass`. The board is left as it is."""
        if board.state.move_count >= _LAST_MOVE:
            return "pass"
        is_random = self.name in ("go0", "go1")
        if not is_random and wins_by_passing(board.state, Count.blank(), board.komi):
            return "pass"
        return self._choose(board)

    def _searcher(self, board: Board) -> Searcher:
        evaluator = self._models.for_size(board.width, board.height)
        if evaluator not in self._searchers:
            self._searchers[evaluator] = Searcher(evaluator)
        return self._searchers[evaluator]

    def _search(self, board: Board) -> str:
        return self._searcher(board).search(board, self._limits).move

    def _greedy(self, board: Board) -> str:
        strengths = self._candidates(board)
        return max(strengths, key=strengths.__getitem__)

    def _sample(self, board: Board) -> str:
        strengths = self._candidates(board)
        return self._random.choices(list(strengths), list(strengths.values()))[0]

    def _go1(self, board: Board) -> str:
        legal = board.legal_moves()
        return self._any([move for move in legal if not is_simple_eye(board, move, board.to_move)])

    def _go0(self, board: Board) -> str:
        return self._any(board.legal_moves())

    def _any(self, moves: list[str]) -> str:
        return self._random.choice(moves) if moves else "pass"

    def _candidates(self, board: Board) -> dict[str, float]:
        strengths = self._models.for_size(board.width, board.height)._strengths(board)
        sensible = sensible_moves(board)
        return {vertex: strength for vertex, strength in strengths.items() if vertex in sensible}
