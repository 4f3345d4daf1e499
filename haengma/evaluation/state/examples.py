"""Lessons as a fit needs them: each position's view, its labels and its gammas, from the mover."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.evaluation.choice import ModelChoice
from haengma.evaluation.rater import Rater, rate_candidates
from haengma.evaluation.state.lessons import Lesson
from haengma.evaluation.state.outlook import log_prior
from haengma.evaluation.state.view import Spot, View, look_at
from haengma.evaluation.strength import total_of
from haengma.features.scene import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, kernel
from haengma.parallel import Workers, batches
from haengma.rules.grid import BLACK
from haengma.rules.moves import LEGAL
from haengma.rules.state import BoardState, index_of
from haengma.rules.steps import replay

ILLEGAL = 1.0  # in place of a log-probability
_BATCH = 2000


class Position(Record):
    """One example. Its points are at `start` in the other arrays, and are followed by the pass."""

    start: int = field(np.int64)
    width: int = field(np.int64)
    height: int = field(np.int64)
    komi: float = field(np.float32)  # what the mover must lead by
    win: float = field(np.float32)
    lead: float = field(np.float32)


class Examples(NamedTuple):
    """Many positions."""

    positions: Array
    spots: Array
    ownership: Array
    policy: Array
    log_priors: Array

    @classmethod
    def of(cls, lessons: Iterable[Lesson], models: ModelChoice, workers: Workers) -> "Examples":
        """The lessons in order, with the probabilities that `models` give their moves."""
        parts = list(workers._map_here(_examples, batches(lessons, _BATCH), models))
        if not parts:
            raise HaengmaError("there is no lesson to fit on")
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        lengths = whole.positions["width"] * whole.positions["height"] + 1
        whole.positions["start"] = lengths.cumsum() - lengths
        return whole


def _examples(lessons: list[Lesson], models: ModelChoice) -> Examples:
    length = sum(lesson.width * lesson.height + 1 for lesson in lessons)
    numbers = (np.zeros(length, np.float32) for _ in range(3))
    part = Examples(np.zeros(len(lessons), Position.dtype), np.zeros(length, Spot.dtype), *numbers)
    sizes = {(lesson.width, lesson.height) for lesson in lessons}
    raters = {size: models.for_size(*size)._model.new_rater() for size in sizes}
    board, view, strengths, start = BoardState.blank(), View.blank(), np.empty(MAX_CANDIDATES), 0
    for number, lesson in enumerate(lessons):
        size, label = (lesson.width, lesson.height), lesson.label
        if replay(board, *size, lesson.steps)[1] != LEGAL:
            raise HaengmaError("a lesson has an illegal move: its file is damaged")
        board.to_move, end = lesson.to_move, start + len(label.ownership)
        sign = 1 if lesson.to_move == BLACK else -1
        win = 0.5 + sign * (label.win - 0.5)
        part.positions[number] = (start, *size, sign * lesson.komi, win, sign * label.lead)
        look_at(board, view)
        part.spots[start:end] = view.spots[: end - start]
        part.ownership[start:end] = sign * label.ownership
        part.policy[start : end + 1] = label.policy
        _fill_log_priors(board, raters[size], strengths, part.log_priors[start : end + 1])
        start = end + 1
    return part


@kernel
def _fill_log_priors(board: BoardState, rater: Rater, strengths: Array, log_priors: Array) -> None:
    for index in range(len(log_priors)):
        log_priors[index] = ILLEGAL
    count = rate_candidates(board, rater, strengths)
    total = total_of(strengths[:count])
    for candidate, point in enumerate(rater.scene.candidates[:count]):
        log_priors[index_of(board, point)] = log_prior(strengths[candidate] / total)
