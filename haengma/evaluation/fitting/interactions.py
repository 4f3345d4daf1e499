"""Fitting the network, by Adam, to what the gammas leave unexplained. The gammas stay as they are.

A batch is always worked on in the same two halves, so the result does not depend on the cores.
"""

from typing import NamedTuple

import numpy as np

from haengma.evaluation.fitting.examples import round_count, rounds
from haengma.evaluation.fitting.problem import Problem, Saver, State
from haengma.evaluation.fitting.sgd import ROUNDS_PER_SAVE, to_probabilities
from haengma.evaluation.fitting.shortlists import MAX_KEPT, Shortlists, draw_shortlists
from haengma.evaluation.network import (
    HIDDEN,
    WIDTH,
    Activity,
    Network,
    add_scaled,
    backward,
    forward,
    parameter_count,
)
from haengma.evaluation.rater import Model
from haengma.features.inputs import Inputs
from haengma.features.surroundings import CELL_COUNT, CONDITION_COUNT, OFF_BOARD
from haengma.kernels import Array, kernel, loose_kernel
from haengma.parallel import Workers

EPOCHS = 3
RATE = 2.5e-3
BATCH = 512
DECAY = 2.5  # over a whole fit, a parameter that nothing supports shrinks by e to this power
KINSHIP = 0.5
ADAPTING_PACE = 0.05  # of the rate, for a network that has learnt before; it does not decay

_HALVES = 2
_WARM_UP = 0.02  # of the way
_MOMENTUM, _SMOOTHING = 0.9, 0.995
_NEGLIGIBLE = 0.004  # a candidate whose probability is this close to the truth teaches too little


def random_parameters(inputs: Inputs, seed: int) -> Array:
    """A network to start from, whose output is 0."""
    random = np.random.default_rng(abs(seed))
    parameters = random.standard_normal(parameter_count(inputs.count), np.float32)
    vectors, weights, _ = Network.of(parameters)
    by_cell = vectors[: CELL_COUNT * OFF_BOARD].reshape(CELL_COUNT, OFF_BOARD, WIDTH)
    for first in (0, CONDITION_COUNT):
        by_cell[:, first : first + CONDITION_COUNT] = by_cell[:, first, np.newaxis]
    by_cell *= np.linspace(1.5, 0.2, CELL_COUNT, dtype=np.float32)[:, np.newaxis, np.newaxis] ** 2
    vectors *= 0.06
    weights *= (2 / WIDTH) ** 0.5
    return silenced(parameters)


def silenced(parameters: Array) -> Array:
    """The same network, but for an output that is always 0."""
    parameters = parameters.copy()
    Network.of(parameters).output[:] = 0
    return parameters


def has_learnt(parameters: Array) -> bool:
    """Whether the network has anything to say."""
    return bool(Network.of(parameters).output.any())


def start(parameters: Array) -> State:
    """`moments` are Adam's running means of the slope and its square."""
    counters = {"rounds": np.zeros(1, np.int64), "steps": np.zeros(1, np.int64)}
    moments = np.zeros((2, len(parameters)), np.float32)
    return counters | {"parameters": parameters.copy(), "moments": moments}


def fit(problem: Problem, model: Model, state: State, save: Saver, is_new: bool = True) -> Array:
    """The parameters at the end of the rounds that are left."""
    epochs, done, workers = problem.epochs or EPOCHS, int(state["rounds"][0]), problem.workers
    learner = _Learner(state, workers)
    batch = min(BATCH, max(_HALVES, problem.positions // 200))
    rate = RATE if is_new else RATE * ADAPTING_PACE
    decay = 2 * DECAY * batch / max(epochs * problem.positions, 200 * batch) if is_new else 0
    for number, now in enumerate(rounds(problem.shards, epochs, problem.seed + 1, done), done + 1):
        shortlists = draw_shortlists(now.shards, model, workers)
        order = np.random.default_rng(now.seed).permutation(len(shortlists.winners))
        batches = np.array_split(order, max(1, len(order) // batch))
        for index, positions in enumerate(batches):
            way = np.interp(index + 0.5, (0, len(batches)), (now.start, now.end))
            pace = min(way / _WARM_UP, 1 - way)
            learner.step(shortlists, positions, pace * rate, pace * decay)
        state["rounds"] += 1
        workers._report("Fitting interactions, round", number, round_count(problem.shards, epochs))
        if number % ROUNDS_PER_SAVE == 0:
            save(state)
    return state["parameters"]


class _Desk(NamedTuple):
    """What one half of a batch is worked out on."""

    gradient: Network
    activities: Array  # by candidate, and one more for slopes
    chances: Array


class _Learner:
    """Changes a state's arrays in place."""

    def __init__(self, state: State, workers: Workers) -> None:
        self._state, self._workers = state, workers
        self._network = Network.of(state["parameters"])
        self._gradients = np.zeros((_HALVES, len(state["parameters"])), np.float32)
        self._desks = [
            _Desk(Network.of(each), np.zeros(MAX_KEPT + 1, Activity.dtype), np.zeros(MAX_KEPT))
            for each in self._gradients
        ]

    def step(self, shortlists: Shortlists, positions: Array, rate: float, decay: float) -> None:
        """Learn from one batch."""
        parameters, moments = self._state["parameters"], self._state["moments"]
        self._state["steps"] += 1
        maturity = (1 - _SMOOTHING ** int(self._state["steps"][0])) ** 0.5
        halves = np.array_split(positions, _HALVES)

        def find_gradient(half: int) -> None:
            _add_gradient(self._network, shortlists, halves[half], self._desks[half])

        def move(half: int) -> None:
            start, end = (len(parameters) * each // _HALVES for each in (half, half + 1))
            arrays = (each[start:end] for each in (parameters, *moments, *self._gradients))
            _adam(np.float32(rate * maturity), np.float32(1 - decay), *arrays)

        for job in (find_gradient, move):
            list(self._workers._map_here(job, range(_HALVES)))


@kernel
def _add_gradient(network: Network, lists: Shortlists, positions: Array, desk: _Desk) -> None:
    """Add the slope of the log-likelihood of these positions to the desk's gradient."""
    for position in positions:
        first = lists.starts[position]
        chances = desk.chances[: lists.starts[position + 1] - first]
        ends = lists.input_starts[first:]
        for index in range(len(chances)):
            inputs = lists.inputs[ends[index] : ends[index + 1]]
            output = forward(network, inputs, desk.activities[index])
            chances[index] = lists.biases[first + index] + output
        to_probabilities(chances)
        for index, chance in enumerate(chances):
            surprise = (index == lists.winners[position]) - chance
            if abs(surprise) > _NEGLIGIBLE:
                inputs = lists.inputs[ends[index] : ends[index + 1]]
                _add_slopes(network, inputs, desk.activities[index], np.float32(surprise), desk)
    _share_among_kin(desk.gradient.vectors, desk.activities[MAX_KEPT].sums)


@loose_kernel
def _add_slopes(
    network: Network, inputs: Array, activity: Activity, surprise: np.float32, desk: _Desk
) -> None:
    gradient, slopes = desk.gradient, desk.activities[MAX_KEPT]
    backward(network, activity, slopes)
    for unit in range(HIDDEN):
        gradient.output[unit] += surprise * max(activity.hidden[unit], np.float32(0))
    for index, place in enumerate(activity.active_places[: activity.active_count]):
        add_scaled(gradient.weights[place], slopes.hidden, surprise * activity.active_values[index])
    for number in inputs:
        add_scaled(gradient.vectors[number], slopes.sums, surprise)


@kernel
def _share_among_kin(vectors: Array, total: Array) -> None:
    """What is learnt of a stone on a cell also holds in part for that stone in any condition."""
    for cell in range(CELL_COUNT):
        for first in (cell * OFF_BOARD, cell * OFF_BOARD + CONDITION_COUNT):
            for place in range(WIDTH):
                total[place] = 0
            for number in range(first, first + CONDITION_COUNT):
                add_scaled(total, vectors[number], np.float32(1))
            for number in range(first, first + CONDITION_COUNT):
                add_scaled(vectors[number], total, np.float32(KINSHIP))


@loose_kernel
def _adam(
    rate: np.float32,
    shrinkage: np.float32,
    parameters: Array,
    means: Array,
    squares: Array,
    one_half: Array,
    other_half: Array,
) -> None:
    """Take a step, and clear the gradient's two halves."""
    for index in range(len(parameters)):
        slope = one_half[index] + other_half[index]
        one_half[index] = other_half[index] = 0
        mean = means[index] + np.float32(1 - _MOMENTUM) * (slope - means[index])
        square = squares[index] + np.float32(1 - _SMOOTHING) * (slope * slope - squares[index])
        means[index], squares[index] = mean, square
        step = rate * mean / np.sqrt(square + np.float32(1e-7))
        parameters[index] = shrinkage * parameters[index] + step
