"""The state evaluator as users see it: it takes a `Board`, and says who is ahead."""

import copy
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array, aligned_zeros, kernel
from haengma.kernels.direct import Direct
from haengma.parallel import Pool
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.playouts.playouts import playout_gammas
from haengma.policy.playouts.policy import Gammas
from haengma.rules import Board
from haengma.rules.board import SIGNS, all_points, boards_of_one_size, require_board
from haengma.rules.grid import BLACK, SYMMETRIES
from haengma.rules.memory import copy_state
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState, sign_of
from haengma.value import valuefile
from haengma.value.function import LeadOf, UsersFunction
from haengma.value.leaf import NO_GAMMAS, LeafEvaluator, evaluate_leaf
from haengma.value.output import ValueOutput, logistic

Number = TypeVar("Number", float, Array)
_Estimator = tuple[Callable[..., tuple[float, float]], LeafEvaluator]

_PLAYOUTS = 16  # for each position of a search; `assess` plays eight times as many


@dataclass(frozen=True)
class Assessment:
    """A position from Black's side, without looking ahead.

    `score` is the lead by area, after komi. `ownership` is by vertex, from -1 (White's) to 1.
    """

    score: float
    win_probability: float
    ownership: dict[str, float]


class Values(NamedTuple, Generic[Number]):
    """An `Assessment` whose `ownership` is an array, row by row from A1.

    For a batch, each field is an array whose first axis is the boards.
    """

    score: Number
    win_probability: Number
    ownership: Array


class StateEvaluator:
    """Says who is ahead. Get one from `StateEvaluator.load` or `from_function`.

    `kind` is `network`, `linear`, `playouts`, `influence` or `function`. `metadata` says what it
    was fitted on. Threads may share it. `weights`, `gammas`, `calibration`, `new_leaf`,
    `require_sound` and `output` are not part of the API.
    """

    calibration: Array | None = None  # with which a network is quantised

    def __init__(
        self,
        kind: str,
        weights: Array,
        metadata: dict[str, Any],
        gammas: Gammas = NO_GAMMAS,
        *,
        calibration: Array | None = None,
        function: UsersFunction | None = None,
    ) -> None:
        self.kind, self.metadata, self.calibration = kind, metadata, calibration
        self._function = function
        self._name: str | None = None  # of a shipped evaluator that serves every size
        self._start(weights, gammas)

    @classmethod
    def load(
        cls,
        value: storage.PathLike = shipped.DEFAULT_VALUE,
        size: int | tuple[int, int] | None = None,
    ) -> "StateEvaluator":
        """A file that `train-value` wrote; or, by its kind, the shipped one that suits a `size`.

        Without a size, a shipped evaluator judges each board with the file that suits it. What is
        not about a board, such as its metadata, is then that of the file for 19x19.
        """
        board = shipped.width_and_height(size)
        if value == "influence":
            return cls("influence", np.zeros(0), {})
        if value == "playouts":
            gammas = playout_gammas(MoveEvaluator.load("playout", board))
            evaluator = cls("playouts", np.array([_PLAYOUTS]), {}, gammas)
        else:
            file = storage.load(shipped.locate_value(value, *board))
            kind, weights, metadata, calibration = valuefile.from_contents(file)
            evaluator = cls(kind, weights, metadata, calibration=calibration)
        evaluator._name = str(value) if value in shipped.VALUES and size is None else None
        return evaluator

    @classmethod
    def from_function(cls, lead_of: LeadOf) -> "StateEvaluator":
        """Your own: `lead_of(board)` is the lead of the player to move, in points before komi.

        A plain function gets a `Board` of its own, with no komi and the basic ko rule. One that is
        marked `@numba.njit` looks at the board through `haengma.features.toolkit`, and is never
        interpreted. Neither is asked about a finished game, which is counted.
        """
        if not callable(lead_of):
            raise HaengmaError(f"a StateEvaluator or a function is needed, not {lead_of!r}")
        return cls("function", np.zeros(0), {}, function=UsersFunction(lead_of))

    def for_size(self, width: int, height: int) -> "StateEvaluator":
        """The evaluator that judges such a board: this, unless it is shipped and has no size."""
        size = shipped.size_for_values(width, height)
        if self._name is None or size == shipped.USUAL_SIZE:
            return self
        if size not in self._other_sizes:
            self._other_sizes[size] = StateEvaluator.load(self._name, size)
        return self._other_sizes[size]

    def was_fitted_with(self, model: MoveEvaluator) -> bool:
        """Whether it has a policy head that was fitted to correct this very model.

        An older file holds no checksum, and only names a shipped model.
        """
        checksums = self.metadata.get("model_checksums")
        if not isinstance(checksums, list):
            checksums = list(shipped.CHECKSUMS.get(str(self.metadata.get("model")), {}).values())
        return self.kind == "network" and model.checksum in checksums

    def save(self, path: storage.PathLike) -> None:
        """Write a network or a linear evaluator. An existing file is replaced atomically."""
        valuefile.save(path, self.kind, self.weights, self.metadata, self.calibration)

    def assess(self, board: Board, *, symmetries: int = SYMMETRIES) -> Assessment:
        """The board as it stands. After two passes it is counted, with every stone alive.

        The answer is a mean over so many `symmetries` of the board. Fewer are quicker.
        """
        score, win_probability, ownership = self.values(board, symmetries=symmetries)
        by_vertex = dict(zip(board.vertices(), ownership.tolist(), strict=True))
        return Assessment(score, win_probability, by_vertex)

    def values(self, board: Board, *, symmetries: int = SYMMETRIES) -> Values[float]:
        """What `assess` gives, with the ownership as an array. It too is a mean of eight looks."""
        require_board(board)
        if board.is_over():
            count = Count.blank()
            score = count_area(board.state, count) - board.komi
            owners = SIGNS[count.owner[all_points(board)]]
            return Values(score, float(0.5 + np.sign(score) / 2), owners.astype(np.float64))
        lead, spread, ownership = self.estimate(board, symmetries=symmetries)
        score = lead - board.komi
        return Values(score, float(logistic(score / spread)), ownership)

    def batch_values(
        self, boards: Iterable[Board], *, symmetries: int = SYMMETRIES
    ) -> Values[Array]:
        """The same for boards of one size. With no boards, the arrays are empty.

        Each board is assessed as it comes, so a generator may yield one board again and again.
        """
        rows = [self.values(board, symmetries=symmetries) for board in boards_of_one_size(boards)]
        if not rows:
            return Values(np.empty(0), np.empty(0), np.empty((0, 0)))
        return Values(*map(np.array, zip(*rows, strict=True)))

    def estimate(self, board: Board, *, symmetries: int = SYMMETRIES) -> tuple[float, float, Array]:
        """Black's lead before komi, its spread, and the ownership row by row from A1.

        Unlike `assess`, it estimates even a game that both players have passed in.
        """
        require_range("the number of symmetries", symmetries, 1, SYMMETRIES)
        require_board(board)
        looks = symmetries if self.kind in ("network", "playouts") else 1
        ownership = np.zeros(board.width * board.height)
        with self._estimators_for(board).borrow() as (estimate, leaf):
            lead, spread = estimate(board.state_words, 0, looks, ownership)
            self.require_sound(leaf)
        return lead, spread, ownership

    def output(self, board: Board, symmetry: int = 0) -> ValueOutput:
        """All that one evaluation, in one `symmetry`, says of a position, from the mover's side."""
        with self._estimators_for(board).borrow() as (estimate, leaf):
            estimate(board.state_words, symmetry, 1, np.empty(0))
            self.require_sound(leaf)
            return copy.copy(leaf.workspace.output)

    def require_sound(self, leaf: LeafEvaluator) -> None:
        """Report what a kernel could not: that a user's function has failed."""
        if self._function and leaf.workspace.has_failed:
            self._function.raise_error()

    def __repr__(self) -> str:
        return f"<StateEvaluator: {self.kind}>"

    def __getstate__(self) -> dict[str, Any]:
        made_anew = "new_leaf", "_estimators", "_other_sizes"
        return {name: value for name, value in vars(self).items() if name not in made_anew}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The arrays are copied, as joblib and Dask may deliver them read-only."""
        vars(self).update(state)
        self._start(self.weights, _writable(self.gammas))

    def _start(self, weights: Array, gammas: Gammas) -> None:
        self.weights, self.gammas = aligned_zeros(len(weights), np.float32), gammas
        self.weights[:] = weights
        address = self._function.address if self._function else 0
        self.new_leaf = functools.partial(
            LeafEvaluator.of, self.kind, self.weights, gammas, self.calibration, address
        )
        self._estimators = Pool(functools.partial(_new_estimator, self.new_leaf))
        self._other_sizes: dict[int, StateEvaluator] = {}

    def _estimators_for(self, board: Board) -> Pool[_Estimator]:
        suited = self if self._name is None else self.for_size(board.width, board.height)
        return suited._estimators  # noqa: SLF001


def _new_estimator(new_leaf: Callable[[], LeafEvaluator]) -> _Estimator:
    """A function that calls `_estimate`, and where it leaves its last evaluation."""
    leaf = new_leaf()
    direct = Direct(_estimate, BoardState, 0, 0, np.empty(0), fixed=(leaf, BoardState.blank()))
    return direct.call, leaf


@kernel
def _estimate(
    leaf: LeafEvaluator,
    scratch: BoardState,
    board: BoardState,
    first: int,
    symmetries: int,
    ownership: Array,
) -> tuple[float, float]:
    """Black's mean lead and its spread, in so many `symmetries` from the `first` on.

    It fills in `ownership`, which starts at 0.
    """
    copy_state(board, scratch)  # evaluators try moves, and other threads may be reading the board
    output, sign, lead, spread = leaf.workspace.output, sign_of(board, BLACK), 0.0, 0.0
    for symmetry in range(first, first + symmetries):
        leaf.workspace.symmetry = symmetry
        evaluate_leaf(scratch, leaf)
        lead, spread = lead + output.lead, spread + output.spread
        for index in range(len(ownership)):
            ownership[index] += output.ownership[index]
    for index in range(len(ownership)):
        ownership[index] = min(max(sign * ownership[index] / symmetries, -1), 1)
    return sign * lead / symmetries, spread / symmetries


def _writable(arrays: Any) -> Any:
    """A copy of an array, or of a named tuple of them."""
    if isinstance(arrays, tuple):
        return type(arrays)(*map(_writable, arrays))
    return np.array(arrays)
