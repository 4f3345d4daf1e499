"""A teacher that is one of KataGo's networks, with no engine around it."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch

from haengma.kernels import Array
from haengma.learning.device import DEVICE, POINTS_AT_ONCE
from haengma.learning.samples.katago_inputs import FEATURES, GLOBALS, Scratch, fill_inputs
from haengma.learning.samples.katago_network import KataGoNetwork
from haengma.learning.samples.teacher import trusted_lead
from haengma.learning.training_samples import Label, TrainingSample
from haengma.parallel import batches
from haengma.records.game import steps_of
from haengma.rules import Board, Colour
from haengma.rules.board import scratch_state
from haengma.rules.grid import colour_sign
from haengma.storage import PathLike


class _Question(NamedTuple):
    size: tuple[int, int]
    steps: Array
    to_move: Colour
    komi: float
    planes: Array
    globals_: Array
    legal: Array


class NetworkTeacher:
    """A `Teacher` for one thread."""

    def __init__(self, path: PathLike) -> None:
        torch.set_num_threads(1)  # each job has a teacher of its own
        self._network, self._scratch = KataGoNetwork(path), Scratch.blank()
        self.credit = f"KataGo's network {self._network.name}"

    def label(self, boards: Iterable[Board]) -> list[TrainingSample]:
        """See `Teacher`. It is quickest on long runs of boards of one size."""
        samples: list[TrainingSample] = []
        for size, run in itertools.groupby(map(self._question, boards), lambda each: each.size):
            for questions in batches(run, POINTS_AT_ONCE // (size[0] * size[1])):
                samples += self._answers(questions)
        return samples

    def _question(self, board: Board) -> _Question:
        area = board.width * board.height
        planes, globals_ = np.zeros((area, FEATURES), np.uint8), np.zeros(GLOBALS, np.float32)
        legal = np.ones(area + 1, np.bool_)
        fill_inputs(scratch_state(board), board.komi, self._scratch, planes, globals_, legal)
        position = (board.width, board.height), steps_of(board), board.to_move, board.komi
        return _Question(*position, planes.reshape(board.height, board.width, -1), globals_, legal)

    def _answers(self, questions: list[_Question]) -> Iterable[TrainingSample]:
        planes, globals_, legal = (
            torch.from_numpy(np.stack([getattr(each, name) for each in questions])).to(DEVICE)
            for name in ("planes", "globals_", "legal")
        )
        *values, logits = self._network(planes, globals_)
        policies = logits.masked_fill(~legal, -torch.inf).softmax(1)
        columns = (each.cpu().numpy() for each in (*values, policies))
        for question, win, margin, ownership, policy in zip(questions, *columns, strict=True):
            (width, height), steps, mover, komi, *_ = question
            sign = colour_sign(mover)
            lead = trusted_lead(komi + sign * float(margin), sign * ownership, width, height)
            label = Label(0.5 + sign * (float(win) - 0.5), lead, sign * ownership, policy)
            yield TrainingSample(width, height, steps, mover, komi, label)
