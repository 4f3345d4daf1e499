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
from haengma.learning.dataset import Examples
from haengma.learning.descent import descend, first_weights, losses_of
from haengma.learning.samples import TrainingSample, load_samples
from haengma.network.value_net import MAX_LAYERS, layer_count
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.value.state_evaluator import StateEvaluator

_LAYERS = 8
_MODEL = "linear"
# Neighbouring samples are from one game, so they are held out in runs: one in every so many.
_RUN, _RUNS = 100, 50
_STEPS_BETWEEN_SAVES = 250


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """How a network is fitted: in `steps` of 256 samples, at a `rate` that falls to 0.

    Its policy head corrects the shipped `model` of moves. That and the number of `layers` are by
    default those of the network that the fit starts from, or else `linear` and 8.
    """

    steps: int = 2000
    rate: float = 0.008
    layers: int | None = None
    model: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_range("the number of steps", self.steps, 1)
        require_range("the rate", self.rate, 0, 0.1)
        if self.layers not in (None, *range(2, MAX_LAYERS + 1, 2)):
            raise HaengmaError(f"the number of layers must be even, from 2 to {MAX_LAYERS}")
        if self.model not in (None, *shipped.NAMES):
            names = ", ".join(shipped.NAMES)
            raise HaengmaError(f"a network corrects one of {names}, not {self.model!r}")


def fit_network(
    samples: Iterable[TrainingSample],
    settings: TrainingSettings,
    *,
    start: StateEvaluator | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
) -> StateEvaluator:
    """Fit a new network, or go on from `start`. The network so far is kept at `checkpoint`."""
    workers, random = workers or Workers(), np.random.default_rng(abs(settings.seed))
    if start and start.kind != "network":
        raise HaengmaError(f"a network can only start from a network, not from {start.kind}")
    weights = start.weights if start else first_weights(settings.layers or _LAYERS, random)
    if settings.layers not in (None, layer_count(weights)):
        raise HaengmaError(f"the network to start from has {layer_count(weights)} layers")
    earlier = start and start.metadata.get("model")
    model = settings.model or (earlier if earlier in shipped.NAMES else _MODEL)

    examples = Examples.of(samples, ModelChoice(str(model)), workers)
    numbers = np.arange(len(examples.positions))
    is_held_out = numbers // _RUN % _RUNS == _RUNS - 1
    about: dict[str, Any] = asdict(settings) | {"layers": layer_count(weights), "model": model}
    about |= {"lessons": len(numbers), "start": start and start.metadata}

    fitted, held_out = numbers[~is_held_out], numbers[is_held_out]
    steps = descend(weights, examples, fitted, settings.steps, settings.rate, random, workers)
    for step, weights in enumerate(workers.track("Fitting the network", steps, settings.steps), 1):
        if checkpoint and step % _STEPS_BETWEEN_SAVES == 0:
            StateEvaluator("network", weights, about | {"steps": step}).save(checkpoint)
    about["losses"] = losses_of(weights, examples, held_out) if len(held_out) else None
    return StateEvaluator("network", weights, about)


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
    _checkpoint(output).unlink(missing_ok=True)


def fit_with_checkpoint(
    samples: Iterator[TrainingSample],
    settings: TrainingSettings,
    start: storage.PathLike | None,
    workers: Workers,
    output: storage.PathLike,
) -> StateEvaluator:
    """Fit a network that will be saved as `output`, and keep a checkpoint beside that.

    A shipped network to start from is the one that suits the first sample's board."""
    first, checkpoint = next(samples, None), _checkpoint(output)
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


def _checkpoint(output: storage.PathLike) -> Path:
    return Path(f"{output}.checkpoint")
