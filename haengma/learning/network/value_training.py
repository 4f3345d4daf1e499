"""From samples to a value network."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.learning.extra import needing_pytorch
from haengma.learning.network.backpropagation import Backpropagation
from haengma.learning.network.checkpoint import Checkpoint, checkpoint_beside, remove_checkpoint
from haengma.learning.network.dataset import Examples
from haengma.learning.network.descent import BATCH, Gradient, descend, losses_of, shuffled
from haengma.learning.network.initial_weights import grown, random_matrices
from haengma.learning.training_samples import TrainingSample, load_samples
from haengma.network.layers import CHANNELS
from haengma.network.quantisation import CALIBRATION_BOARDS, calibrate
from haengma.network.value_net import MAX_LAYERS, Shape, matrices_of, shape_of, weights_of
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.value.state_evaluator import StateEvaluator

STEPS_BETWEEN_SAVES = 250
_SHAPE = Shape(channels=32, layers=8)
_MODEL = "linear"
_MAX_BATCH = 16_384
# Neighbouring samples are from one game, so they are held out in runs: one in every so many.
_RUN, _RUNS = 100, 50


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """How a network is fitted: in `steps` of a `batch` of samples, at a `rate` that falls to 0.

    Its policy head corrects the `model` of moves, which is a shipped one's name or a file. By
    default, that is any shipped model of the network that the fit starts from, or else `linear`.
    The numbers of `layers` and `channels` are by default that network's too, or else 8 and 32.
    With `pytorch`, the gradients come from that library, and from a GPU if there is one.
    """

    steps: int = 2000
    rate: float = 0.008
    layers: int | None = None
    model: str | None = None
    seed: int = 0
    channels: int | None = None
    batch: int = BATCH
    pytorch: bool = False

    def __post_init__(self) -> None:
        require_range("the number of steps", self.steps, 1)
        require_range("the rate", self.rate, 0, 0.1)
        require_range("the number of samples in a batch", self.batch, 1, _MAX_BATCH)
        if self.layers not in (None, *range(2, MAX_LAYERS + 1, 2)):
            raise HaengmaError(f"the number of layers must be even, from 2 to {MAX_LAYERS}")
        if self.channels not in (None, *CHANNELS):
            raise HaengmaError(f"the number of channels is one of {', '.join(map(str, CHANNELS))}")
        if self.model not in (None, *shipped.NAMES) and not Path(self.model or "").is_file():
            names = ", ".join(shipped.NAMES)
            raise HaengmaError(f"a network corrects a file or one of {names}, not {self.model!r}")


def fit_network(
    samples: Iterable[TrainingSample],
    settings: TrainingSettings,
    *,
    start: StateEvaluator | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
) -> StateEvaluator:
    """Fit a new network, or go on from `start`. The network so far is kept at `checkpoint`.

    If `start` is the checkpoint of a fit with the same samples and settings, only the missing steps
    are taken. No other file at `checkpoint` is replaced.
    A network that has enough samples to be calibrated on is quantised when it is used.
    """
    workers, random = workers or Workers(), np.random.default_rng(abs(settings.seed))
    if start and start.kind != "network":
        raise HaengmaError(f"a network can only start from a network, not from {start.kind}")
    samples = iter(samples)
    if (first := next(samples, None)) is None:
        raise HaengmaError("there is no sample to fit on")
    samples = itertools.chain([first], samples)
    start = start and start.for_size(first.width, first.height)
    matrices = first_matrices(settings, start.weights if start else None, random)
    gradient_of = gradient_for(settings, workers)
    earlier = start.metadata if start else {}
    model = settings.model or (
        earlier["model"] if earlier.get("model") in shipped.NAMES else _MODEL
    )
    shape = Shape(matrices[0].shape[1], len(matrices) - 2)
    about: dict[str, Any] = asdict(settings) | shape._asdict() | {"model": Path(model).name}
    kept = Checkpoint(checkpoint, earlier)

    examples = Examples.of(kept.noting(samples), models := ModelChoice(model), workers)
    sizes = set(examples.positions[["width", "height"]].tolist())
    about["model_checksums"] = sorted({models.for_size(*size).checksum for size in sizes})
    done = kept.steps_done(about)
    numbers = np.arange(len(examples.positions))
    is_held_out = numbers // _RUN % _RUNS == _RUNS - 1
    fitted, held_out = numbers[~is_held_out], numbers[is_held_out]
    about |= {"lessons": len(numbers), "start": earlier.get("start") if done else earlier or None}

    steps = range(done, settings.steps)
    batches = shuffled(
        examples, fitted, settings.batch, np.random.default_rng([abs(settings.seed), done])
    )
    fitting = descend(matrices, gradient_of, batches, steps, settings.rate)
    for step in workers.track("Fitting the network", fitting, len(steps)):
        if kept.path and step % STEPS_BETWEEN_SAVES == 0:
            StateEvaluator("network", weights_of(matrices), kept.about(about, step)).save(kept.path)
    about["losses"] = (
        losses_of(matrices, gradient_of, examples, held_out) if len(held_out) else None
    )
    weights, calibration = weights_of(matrices), None
    if len(fitted) >= CALIBRATION_BOARDS:
        boards = examples.boards(np.sort(random.choice(fitted, CALIBRATION_BOARDS, replace=False)))
        calibration = calibrate(weights, boards)
    return StateEvaluator("network", weights, about, calibration=calibration)


def first_matrices(
    settings: TrainingSettings, start: Array | None, random: np.random.Generator
) -> list[Array]:
    """Random matrices; or a copy of those of the weights to `start` from, grown if need be."""
    usual = _SHAPE if start is None else shape_of(len(start))
    shape = Shape(settings.channels or usual.channels, settings.layers or usual.layers)
    if start is None:
        return random_matrices(shape, random)
    if shape.layers < usual.layers or shape.channels < usual.channels:
        has = f"{usual.layers} layers of {usual.channels} channels"
        raise HaengmaError(f"the network to start from has {has}, and can only grow")
    return grown(matrices_of(start), shape, random)


def gradient_for(settings: TrainingSettings, workers: Workers) -> Gradient:
    """PyTorch, or else the kernels' own backpropagation."""
    if not settings.pytorch:
        return Backpropagation(workers.jobs)
    with needing_pytorch("this fit"):
        from haengma.learning.network.pytorch_network import Autograd

    return Autograd(workers.jobs)


def fit_on_files(
    files: Sequence[storage.PathLike],
    settings: TrainingSettings,
    start: storage.PathLike | None,
    workers: Workers,
    output: storage.PathLike,
) -> StateEvaluator:
    """A network, which credits the teachers of its samples. `save_fitted` is to follow."""
    parts, abouts = zip(*map(load_samples, files), strict=True)
    value = fit_with_checkpoint(itertools.chain(*parts), settings, start, workers, output)
    credits = [about.get("teachers") for about in (*abouts, value.metadata["start"] or {})]
    teachers = {str(name) for each in credits if isinstance(each, list) for name in each}
    value.metadata["teachers"] = sorted(teachers)
    return value


def save_fitted(value: StateEvaluator, output: storage.PathLike) -> None:
    """Write the file, and remove its checkpoint."""
    value.save(output)
    remove_checkpoint(checkpoint_beside(output), value.metadata)


def fit_with_checkpoint(
    samples: Iterator[TrainingSample],
    settings: TrainingSettings,
    start: storage.PathLike | None,
    workers: Workers,
    output: storage.PathLike,
) -> StateEvaluator:
    """Fit a network that will be saved as `output`, and keep a checkpoint beside that.

    A shipped network to start from is the one that suits the first sample's board."""
    first, checkpoint = next(samples, None), checkpoint_beside(output)
    if first is None:
        raise HaengmaError("there is no position to learn from")
    earlier = None if start is None else StateEvaluator.load(start, (first.width, first.height))
    try:
        samples = itertools.chain([first], samples)
        return fit_network(samples, settings, start=earlier, workers=workers, checkpoint=checkpoint)
    except KeyboardInterrupt:
        if checkpoint.exists():
            hint = f"`train-value --start {checkpoint}` goes on from the network so far"
            logging.getLogger(__name__).warning("interrupted: %s", hint)
        raise
