"""Fitting the network of `deep`: from one that a teacher has taught, toward what people play.

A small network learns next to nothing from people's moves alone, as each position then tells it of
one point. So it starts from a value network, which has had a teacher's word on every point.
"""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.learning.network.checkpoint import Checkpoint
from haengma.learning.network.dataset import ILLEGAL, Examples
from haengma.learning.network.descent import Batch, descend
from haengma.learning.network.value_training import (
    STEPS_BETWEEN_SAVES,
    TrainingSettings,
    first_matrices,
    gradient_for,
)
from haengma.learning.training_samples import Label, TrainingSample
from haengma.network.encoding import HINTS
from haengma.network.quantisation import CALIBRATION_BOARDS, calibrate
from haengma.network.value_net import INPUT_ROWS, weights_of
from haengma.parallel import Workers, batches
from haengma.policy import MoveEvaluator
from haengma.policy.model.correction import Correction
from haengma.policy.model_choice import ModelChoice
from haengma.records import Game
from haengma.rules import Colour
from haengma.rules.grid import PASS, column_of, row_of
from haengma.value import StateEvaluator

_FROM_A_GAME = 4  # positions at a time, which are quicker to rate than unrelated ones
_STEPS_AT_ONCE = 100  # whose positions are prepared and shuffled together


def fit_correction(
    model: MoveEvaluator,
    games: Sequence[Game],
    settings: TrainingSettings,
    *,
    start: StateEvaluator | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
) -> MoveEvaluator:
    """The `model`, corrected by a network that is fitted to the games' moves. It needs PyTorch.

    The network goes on from the model's own, without any head, or else from the value network
    `start`. The model so far is kept at `checkpoint`. Given that again, with the same games and
    settings, only the missing steps are taken.
    """
    workers, settings = workers or Workers(), dataclasses.replace(settings, pytorch=True)
    games = [game for game in games if len(_stones_of(game))]
    if not games:
        raise HaengmaError("there is no move to learn from")
    size = games[0].width, games[0].height
    model, start = model.for_size(*size), start and start.for_size(*size)
    about: dict[str, Any] = {
        name: getattr(settings, name) for name in ("steps", "batch", "rate", "seed")
    }
    earlier = (
        model.metadata.get("correction", {}) if model.has_correction else start and start.metadata
    )
    kept = Checkpoint(checkpoint, earlier or {})
    for game in games:
        kept.note(game)
    done = kept.steps_done(about)
    about |= {"games": len(games), "start": earlier.get("start") if earlier and done else earlier}

    random = np.random.default_rng([abs(settings.seed), done])
    matrices, gradient_of = (
        _first_matrices(model, start, settings, random),
        gradient_for(settings, workers),
    )
    uncorrected = _with(model, None, {})
    draw = _Positions(games, uncorrected, workers, random)
    boards = list(draw.examples(CALIBRATION_BOARDS).boards(np.arange(CALIBRATION_BOARDS)))

    steps = range(done, settings.steps)
    fitting = descend(matrices, gradient_of, draw.batches(settings.batch), steps, settings.rate)
    for step in workers.track("Fitting the network", fitting, len(steps)):
        if kept.path and step % (4 * STEPS_BETWEEN_SAVES) == 0:
            so_far = _with(model, _correction(matrices, boards[::10]), kept.about(about, step))
            so_far.save(kept.path)
    return _with(model, _correction(matrices, boards), about)


def _first_matrices(
    model: MoveEvaluator,
    start: StateEvaluator | None,
    settings: TrainingSettings,
    random: np.random.Generator,
) -> list[Array]:
    """The first of them has the rows for the hints at its end."""
    if correction := model.model.correction:
        same_size = dataclasses.replace(settings, layers=None, channels=None)
        (first, *rest), hints = (
            first_matrices(same_size, correction.weights, random),
            correction.hints,
        )
    elif start and start.kind == "network":
        first, *rest = first_matrices(settings, start.weights, random)
        hints = np.zeros(HINTS * first.shape[1], np.float32)
    else:
        raise HaengmaError("a model without a correction needs a value network to start from")
    return [np.vstack([first, hints.reshape(HINTS, -1)]), *rest]


def _correction(matrices: list[Array], boards: list[Array]) -> Correction:
    first, *rest = matrices
    weights, hints = weights_of([first[:INPUT_ROWS], *rest]), first[INPUT_ROWS:].flatten()
    return Correction(weights, hints, calibrate(weights, boards, hints))


def _with(
    model: MoveEvaluator, correction: Correction | None, about: dict[str, Any]
) -> MoveEvaluator:
    """The held-out scores are dropped, as they were those of the model before."""
    metadata = model.metadata | {"correction": about, "scores": None}
    return MoveEvaluator(
        model.model._replace(correction=correction), model.evidence, metadata, model.effects
    )


@dataclasses.dataclass(frozen=True)
class _Positions:
    """Draws positions from the games, each labelled with the stone that was played in it."""

    games: Sequence[Game]
    model: MoveEvaluator
    workers: Workers
    random: np.random.Generator

    def batches(self, length: int) -> Iterator[Batch]:
        while True:
            examples = self.examples(_STEPS_AT_ONCE * length)
            for numbers in batches(self.random.permutation(len(examples.positions)), length):
                yield examples.by_size(np.array(numbers), self.random)

    def examples(self, count: int) -> Examples:
        return examples_of(itertools.islice(self._samples(), count), self.model, self.workers)

    def _samples(self) -> Iterator[TrainingSample]:
        lengths = np.cumsum([len(game.steps) for game in self.games])
        while True:
            game = self.games[lengths.searchsorted(self.random.integers(lengths[-1]), "right")]
            for index in np.sort(self.random.choice(_stones_of(game), _FROM_A_GAME)):
                yield sample_of(game, index)


def sample_of(game: Game, index: int) -> TrainingSample:
    """The position before one of a game's steps. Its only label is the stone that was played."""
    (point, colour, _), area = game.steps[index].tolist(), game.width * game.height
    policy = np.arange(area + 1) == row_of(point) * game.width + column_of(point)
    label = Label(np.nan, np.nan, np.zeros(area), policy)
    return TrainingSample(game.width, game.height, game.steps[:index], Colour(colour), 0, label)


def examples_of(
    samples: Iterable[TrainingSample], model: MoveEvaluator, workers: Workers | None = None
) -> Examples:
    """The network has no say about the pass, so that is left out of the moves."""
    examples = Examples.of(samples, ModelChoice(model), workers or Workers(1))
    positions = examples.positions
    examples.log_priors[positions["start"] + positions["width"] * positions["height"]] = ILLEGAL
    return examples


def _stones_of(game: Game) -> Array:
    """Which of its steps are moves that put down a stone."""
    return np.flatnonzero(game.steps["is_move"] & (game.steps["point"] != PASS))
