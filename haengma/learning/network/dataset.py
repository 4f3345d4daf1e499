"""Training samples as a fit needs them: inputs, labels and priors, from the mover's side."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, Record, field, kernel
from haengma.learning.training_samples import TrainingSample
from haengma.network.encoding import NetworkInput, PointInput, encode
from haengma.network.outputs import log_prior
from haengma.parallel import Workers, batches, map_in_threads
from haengma.policy.model.bradley_terry import total_of
from haengma.policy.model.correction import fill_hints
from haengma.policy.model.rater import Rater, rate_candidates
from haengma.policy.model_choice import ModelChoice
from haengma.rules.grid import colour_sign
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
    inputs: Array
    ownership: Array
    policy: Array
    log_priors: Array

    @classmethod
    def of(
        cls, samples: Iterable[TrainingSample], models: ModelChoice, workers: Workers
    ) -> "Examples":
        """The samples in order, with the probabilities that `models` give their moves."""
        parts = list(map_in_threads(workers.jobs, _examples, batches(samples, _BATCH), models))
        if not parts:
            raise HaengmaError("there is no sample to fit on")
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        lengths = whole.positions["width"] * whole.positions["height"] + 1
        whole.positions["start"] = lengths.cumsum() - lengths
        return whole

    def boards(self, chosen: Array) -> Iterator[Array]:
        """The inputs of some of them, each by row and column."""
        for start, width, height in self.positions[["start", "width", "height"]][chosen].tolist():
            yield self.inputs[start : start + width * height].reshape(height, width)

    def by_size(self, chosen: Array, random: np.random.Generator | None = None) -> list["Examples"]:
        """Some of them, in a part for each size of board. With `random`, each is turned by it."""
        positions, parts = self.positions[chosen], []
        for width, height in sorted(set(positions[["width", "height"]].tolist())):
            some = positions[(positions["width"] == width) & (positions["height"] == height)]
            turns = turned_places(width, height)
            if random and width != height and random.random() < 0.5:  # a part has one shape
                turns, some["width"], some["height"] = (
                    turned_places(width, height, True),
                    height,
                    width,
                )
            symmetries = random.integers(len(turns), size=len(some)) if random else [0] * len(some)
            places = (some["start"][:, None] + turns[symmetries]).ravel()
            some["start"] = np.arange(len(some)) * (width * height + 1)
            parts.append(Examples(some, *(array.take(places) for array in self[1:])))
        return parts


@functools.cache
def turned_places(width: int, height: int, is_transposed: bool = False) -> Array:
    """By each symmetry that keeps the board's shape: the points in a new order, and the pass."""
    grid = np.arange(width * height).reshape(height, width)
    grid = grid.T if is_transposed else grid
    grids = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    grids += [each.T for each in grids if width == height]
    return np.array([[*each.ravel(), grid.size] for each in grids])


def _examples(samples: list[TrainingSample], models: ModelChoice) -> Examples:
    length = sum(sample.width * sample.height + 1 for sample in samples)
    numbers = (np.zeros(length, np.float32) for _ in range(3))
    positions = np.zeros(len(samples), Position.dtype)
    part = Examples(positions, np.zeros(length, PointInput.dtype), *numbers)
    sizes = {(sample.width, sample.height) for sample in samples}
    raters = {size: models.for_size(*size).model.new_rater() for size in sizes}
    board, encoding = BoardState.blank(), NetworkInput.blank()
    strengths, start = np.empty(MAX_CANDIDATES), 0
    for number, sample in enumerate(samples):
        size, label = (sample.width, sample.height), sample.label
        if replay(board, *size, sample.steps)[1] != LEGAL:
            raise HaengmaError("a sample has an illegal move: its file is damaged")
        board.to_move, end = sample.to_move, start + len(label.ownership)
        sign = colour_sign(sample.to_move)
        win = 0.5 + sign * (label.win - 0.5)
        part.positions[number] = (start, *size, sign * sample.komi, win, sign * label.lead)
        encode(board, encoding)
        part.inputs[start:end] = encoding.inputs[: end - start]
        part.ownership[start:end] = sign * label.ownership
        part.policy[start : end + 1] = label.policy
        log_priors, inputs = part.log_priors[start : end + 1], part.inputs[start:end]
        fill_priors(board, raters[size], strengths, log_priors, inputs)
        start = end + 1
    return part


@kernel
def fill_priors(
    board: BoardState, rater: Rater, by_candidate: Array, log_priors: Array, inputs: Array
) -> None:
    """The log-priors in board order, and the hints among the inputs."""
    for index in range(len(log_priors)):
        log_priors[index] = ILLEGAL
    count = rate_candidates(board, rater, by_candidate)
    total, candidates = total_of(by_candidate[:count]), rater.context.candidates[:count]
    for candidate, point in enumerate(candidates):
        by_candidate[candidate] = log_prior(by_candidate[candidate] / total)
        log_priors[index_of(board, point)] = by_candidate[candidate]
    fill_hints(board, candidates[: count - 1], by_candidate, inputs)
