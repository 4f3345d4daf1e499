"""What the search knows of one position, for a search of the user's own: priors and a value."""

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from haengma import shipped
from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, kernel
from haengma.kernels.direct import Direct
from haengma.policy import MoveEvaluator
from haengma.policy.model.bradley_terry import normalise, total_of
from haengma.policy.model.rater import Rater, rate_candidates
from haengma.policy.model_choice import ModelChoice
from haengma.rules import Board
from haengma.rules.board import require_board
from haengma.rules.grid import BLACK
from haengma.rules.memory import copy_state
from haengma.rules.moves import KO_RULES, forbid_repetitions, is_over
from haengma.rules.scoring import count_area
from haengma.rules.state import BoardState, index_of, sign_of
from haengma.search.guidance import uses_policy_head
from haengma.search.move_filter import MoveFilter, mark_sensible
from haengma.search.move_picker import apply_policy_head
from haengma.search.settings import HeadSetting, require_head_setting
from haengma.storage import PathLike
from haengma.value import StateEvaluator
from haengma.value.leaf import LeafEvaluator, evaluate_leaf
from haengma.value.output import logistic
from haengma.value.value_choice import GivenValue, ValueChoice


class Prediction(NamedTuple):
    """A position as the player to move sees it. `score` is that player's lead, after komi.

    `priors` has the probability of each point, row by row from A1, and then of the pass.
    """

    priors: Array
    win_probability: float
    score: float


class PolicyValue:
    """Gives the priors and the value of a position, from one pass through the network.

    `model` and `value` are as for a `Player`, and `policy_head` as in `Techniques`. With `filters`,
    a move that is not sensible has a prior of 0, as an illegal one has. Threads may share it.
    """

    def __init__(
        self,
        model: MoveEvaluator | PathLike | None = None,
        value: GivenValue = shipped.DEFAULT_VALUE,
        *,
        policy_head: HeadSetting = "auto",
        filters: bool = False,
    ) -> None:
        require_head_setting(policy_head)
        self._values = ValueChoice(value, None if model is None else ModelChoice(model))
        self._policy_head, self._filters = policy_head, filters
        self._this_thread = _ThisThread()

    def evaluate(self, board: Board) -> Prediction:
        """The value is from one look at the board, as in the search. A finished game is counted."""
        require_board(board)
        size, predictors = (board.width, board.height), self._this_thread.predictors
        # One that fails is not put back, as it keeps its fault.
        predictor = predictors.pop(size, None) or self._new_predictor(board)
        prediction = predictor.predict(board, np.zeros(size[0] * size[1] + 1))
        predictors[size] = predictor
        return prediction

    def uses_policy_head(self, board: Board) -> bool:
        """Whether the network corrects the gammas on a board of this size."""
        value, model = self._values.for_size(board.width, board.height)
        return uses_policy_head(self._policy_head, model, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_this_thread"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _this_thread=_ThisThread())

    def _new_predictor(self, board: Board) -> "_Predictor":
        memory = _PredictorMemory.blank()
        memory.policy_head, memory.filters = self.uses_policy_head(board), self._filters
        return _Predictor(*self._values.for_size(board.width, board.height), memory)


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.predictors: dict[tuple[int, int], _Predictor] = {}


class _PredictorMemory(Record):
    policy_head: bool = field(np.bool_)
    filters: bool = field(np.bool_)
    move_filter: MoveFilter = field(MoveFilter)
    strengths: Array = field(np.float64, MAX_CANDIDATES)


class _Predictor:
    """The two evaluators for one size of board, with one thread's memory."""

    def __init__(
        self, value: StateEvaluator, model: MoveEvaluator, memory: _PredictorMemory
    ) -> None:
        self._value, self._extractor = value, model.model.extractor
        self._leaf, self._rater = value.new_leaf(), model.model.new_rater()
        fixed = self._leaf, self._rater, memory, BoardState.blank()
        self._predict = Direct(_predict, BoardState, 0, 0.0, np.empty(0), fixed=fixed).call

    def predict(self, board: Board, priors: Array) -> Prediction:
        chance, score = self._predict(board.state_words, KO_RULES[board.ko], board.komi, priors)
        if math.isnan(score):
            self._value.require_sound(self._leaf)
            self._extractor.require_sound(self._rater.context)
        return Prediction(priors, chance, score)


@kernel
def _predict(
    leaf: LeafEvaluator,
    rater: Rater,
    memory: _PredictorMemory,
    scratch: BoardState,
    board: BoardState,
    ko_rule: int,
    komi: float,
    priors: Array,
) -> tuple[float, float]:
    """Fill in `priors`, which start at 0. The score is NaN if some code of the user's failed."""
    copy_state(board, scratch)  # evaluators try moves, and other threads may be reading the board
    output, sign = leaf.workspace.output, sign_of(scratch, BLACK)
    if memory.policy_head or not is_over(scratch):
        evaluate_leaf(scratch, leaf)

    count = rate_candidates(scratch, rater, memory.strengths)
    candidates, strengths = rater.context.candidates[:count], memory.strengths[:count]
    if memory.policy_head:
        apply_policy_head(scratch, output, candidates, strengths)
    if memory.filters:
        mark_sensible(scratch, memory.move_filter, komi)
    for index, point in enumerate(candidates):
        if not memory.filters or memory.move_filter.is_sensible[point]:
            priors[index_of(scratch, point)] = strengths[index]
    forbid_repetitions(scratch, scratch.to_move, ko_rule, priors)
    if total_of(priors) == 0:
        priors[len(priors) - 1] = 1
    normalise(priors)

    if leaf.workspace.has_failed or rater.context.fault.group:
        return np.nan, np.nan
    if is_over(scratch):
        counted = sign * (count_area(scratch, memory.move_filter.count) - komi)
        return 0.5 + np.sign(counted) / 2, counted
    score = output.lead - sign * komi
    return logistic(score / output.spread), score
