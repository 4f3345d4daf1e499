"""From lessons to a value network."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.evaluation import shipped
from haengma.evaluation.choice import ModelChoice
from haengma.evaluation.state.descent import descend, first_weights, losses_of
from haengma.evaluation.state.evaluator import StateEvaluator
from haengma.evaluation.state.examples import Examples
from haengma.evaluation.state.lessons import Lesson
from haengma.evaluation.state.network import MAX_LAYERS, layer_count
from haengma.parallel import Workers

_LAYERS = 8
_MODEL = "linear"
# Neighbouring lessons are from one game, so they are held out in runs: one in every so many.
_RUN, _RUNS = 100, 50
_STEPS_BETWEEN_SAVES = 250


@dataclass(frozen=True, kw_only=True)
class Course:
    """How a network is fitted: in `steps` of 256 lessons, at a `rate` that falls to 0.

    Its advice corrects the shipped `model` of moves. That and the number of `layers` are by default
    those of the network that the fit starts from, or else `linear` and 8.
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
    lessons: Iterable[Lesson],
    course: Course,
    *,
    start: StateEvaluator | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
) -> StateEvaluator:
    """Fit a new network, or go on from `start`. The network so far is kept at `checkpoint`."""
    workers, random = workers or Workers(), np.random.default_rng(abs(course.seed))
    if start and start.kind != "network":
        raise HaengmaError(f"a network can only start from a network, not from {start.kind}")
    weights = start._weights if start else first_weights(course.layers or _LAYERS, random)
    if course.layers not in (None, layer_count(weights)):
        raise HaengmaError(f"the network to start from has {layer_count(weights)} layers")
    earlier = start and start.metadata.get("model")
    model = course.model or (earlier if earlier in shipped.NAMES else _MODEL)

    examples = Examples.of(lessons, ModelChoice(str(model)), workers)
    numbers = np.arange(len(examples.positions))
    is_held_out = numbers // _RUN % _RUNS == _RUNS - 1
    about: dict[str, Any] = asdict(course) | {"layers": layer_count(weights), "model": model}
    about |= {"lessons": len(numbers), "start": start and start.metadata}

    steps = descend(
        weights, examples, numbers[~is_held_out], course.steps, course.rate, random, workers
    )
    for step, weights in enumerate(workers._tracked("Fitting the network", steps, course.steps), 1):
        if checkpoint and step % _STEPS_BETWEEN_SAVES == 0:
            StateEvaluator("network", weights, about | {"steps": step}).save(checkpoint)
    about["losses"] = (
        losses_of(weights, examples, numbers[is_held_out]) if any(is_held_out) else None
    )
    return StateEvaluator("network", weights, about)
