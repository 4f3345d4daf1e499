"""Fitting the network, by Adam, to what the gammas leave unexplained. The gammas stay as they are.

A batch is always worked on in the same two halves, so the result does not depend on the cores.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.inputs import Inputs
from haengma.features.surroundings import CELL_COUNT, CONDITION_COUNT, OFF_BOARD
from haengma.kernels import Array, inline, kernel, loose_kernel
from haengma.network import interaction_net
from haengma.network.interaction_net import HIDDEN, WIDTH, Activations, Network, add_scaled
from haengma.parallel import Workers, map_in_threads
from haengma.policy.fitting.examples import round_count, rounds
from haengma.policy.fitting.problem import Problem, Saver, State
from haengma.policy.fitting.sgd import ROUNDS_PER_SAVE, to_probabilities
from haengma.policy.fitting.shortlists import MAX_KEPT, Shortlists, draw_shortlists
from haengma.policy.model.rater import Model

EPOCHS = 3
RATE = 2.5e-3
BATCH = 512
DECAY = 2.5  # over a whole fit, a parameter that nothing supports shrinks by e to this power
WEIGHT_SHARING = 0.5
# A network that has learnt before does not decay. It gets this share of the rate, or more if there
# are enough positions to learn it all anew.
ADAPTING_RATE, POSITIONS_FOR_FULL_RATE = 0.05, 8_000_000

_HALVES = 2
_WARM_UP = 0.02  # of the way
_MOMENTUM, _SMOOTHING = 0.9, 0.995
_NEGLIGIBLE = 0.004  # a candidate whose probability is this close to the truth teaches too little


def random_parameters(inputs: Inputs, seed: int) -> Array:
    """A network to start from, whose output is 0."""
    random = np.random.default_rng(abs(seed))
    parameters = random.standard_normal(interaction_net.parameter_count(inputs.count), np.float32)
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
    """`moments` are Adam's running means of the gradient and its square."""
    counters = {"rounds": np.zeros(1, np.int64), "steps": np.zeros(1, np.int64)}
    moments = np.zeros((2, len(parameters)), np.float32)
    return counters | {"parameters": parameters.copy(), "moments": moments}


def fit(problem: Problem, model: Model, state: State, save: Saver, is_new: bool = True) -> Array:
    """The parameters at the end of the rounds that are left."""
    epochs, done, workers = problem.epochs or EPOCHS, int(state["rounds"][0]), problem.workers
    optimiser = _Optimiser(state, workers)
    batch = min(BATCH, max(_HALVES, problem.positions // 200))
    share = min(max(problem.positions / POSITIONS_FOR_FULL_RATE, ADAPTING_RATE), 1)
    rate = RATE if is_new else RATE * share
    decay = 2 * DECAY * batch / max(epochs * problem.positions, 200 * batch) if is_new else 0
    for number, now in enumerate(rounds(problem.shards, epochs, problem.seed + 1, done), done + 1):
        shortlists = draw_shortlists(now.shards, model, workers)
        order = np.random.default_rng(now.seed).permutation(len(shortlists.winners))
        batches = np.array_split(order, max(1, len(order) // batch))
        for index, positions in enumerate(batches):
            progress = np.interp(index + 0.5, (0, len(batches)), (now.start, now.end))
            schedule = min(progress / _WARM_UP, 1 - progress)
            optimiser.step(shortlists, positions, schedule * rate, schedule * decay)
        state["rounds"] += 1
        workers.progress("Fitting interactions, round", number, round_count(problem.shards, epochs))
        if number % ROUNDS_PER_SAVE == 0:
            save(state)
    return state["parameters"]


class _Workspace(NamedTuple):
    """The memory for one half of a batch."""

    gradient: Network
    activations: Array  # by candidate, and one more for the deltas
    chances: Array


def _new_workspace(gradient: Array) -> _Workspace:
    activations = np.zeros(MAX_KEPT + 1, Activations.dtype)
    return _Workspace(Network.of(gradient), activations, np.zeros(MAX_KEPT))


class _Optimiser:
    """Changes a state's arrays in place."""

    def __init__(self, state: State, workers: Workers) -> None:
        self._state, self._workers = state, workers
        self._network = Network.of(state["parameters"])
        self._gradients = np.zeros((_HALVES, len(state["parameters"])), np.float32)
        self._workspaces = list(map(_new_workspace, self._gradients))

    def step(self, shortlists: Shortlists, positions: Array, rate: float, decay: float) -> None:
        """Learn from one batch."""
        parameters, moments = self._state["parameters"], self._state["moments"]
        self._state["steps"] += 1
        bias_correction = (1 - _SMOOTHING ** int(self._state["steps"][0])) ** 0.5
        halves = np.array_split(positions, _HALVES)

        def find_gradient(half: int) -> None:
            _add_gradient(self._network, shortlists, halves[half], self._workspaces[half])

        def move(half: int) -> None:
            start, end = (len(parameters) * each // _HALVES for each in (half, half + 1))
            arrays = (each[start:end] for each in (parameters, *moments, *self._gradients))
            _adam(np.float32(rate * bias_correction), np.float32(1 - decay), *arrays)

        for job in (find_gradient, move):
            list(map_in_threads(self._workers.jobs, job, range(_HALVES)))


@kernel
def _add_gradient(
    network: Network, lists: Shortlists, positions: Array, workspace: _Workspace
) -> None:
    """Add the gradient of the log-likelihood of these positions to the workspace's."""
    for position in positions:
        first = lists.starts[position]
        chances = workspace.chances[: lists.starts[position + 1] - first]
        ends, rank = lists.input_starts[first:], lists.ranks[position]
        for index in range(len(chances)):
            inputs = lists.inputs[ends[index] : ends[index + 1]]
            output = _forward(network, inputs, rank, workspace.activations[index])
            chances[index] = lists.biases[first + index] + output
        to_probabilities(chances)
        for index, chance in enumerate(chances):
            residual = (index == lists.winners[position]) - chance
            if abs(residual) > _NEGLIGIBLE:
                inputs = lists.inputs[ends[index] : ends[index + 1]]
                activations = workspace.activations[index]
                _backpropagate(network, inputs, activations, np.float32(residual), workspace)
                if rank and len(inputs):
                    slope, deltas = _slope_in(workspace.gradient), workspace.activations[MAX_KEPT]
                    add_scaled(slope, deltas.sums, np.float32(rank * residual))
    room = workspace.activations[MAX_KEPT].sums
    _share_gradients(workspace.gradient.vectors, room, CONDITION_COUNT)


@loose_kernel
def _forward(network: Network, inputs: Array, rank: np.float32, activations: Activations) -> float:
    """`interaction_net.forward`, with the slope added to the sums of a move that has any."""
    for column in range(WIDTH):
        activations.sums[column] = rank * _slope_in(network)[column] if len(inputs) else 0
    interaction_net.add_rows(activations.sums, network.vectors, inputs, False)
    return interaction_net.output_from_sums(network.weights, network.output, activations)


@inline
def _slope_in(network: Network) -> Array:
    return network.vectors[len(network.vectors) - 1]


@loose_kernel
def _backpropagate(
    network: Network,
    inputs: Array,
    activations: Activations,
    residual: np.float32,
    workspace: _Workspace,
) -> None:
    gradient, deltas = workspace.gradient, workspace.activations[MAX_KEPT]
    interaction_net.backward(network, activations, deltas)
    for unit in range(HIDDEN):
        gradient.output[unit] += residual * max(activations.hidden[unit], np.float32(0))
    for place in interaction_net.open_places(activations):
        add_scaled(gradient.weights[place], deltas.hidden, residual * activations.products[place])
    for number in inputs:
        add_scaled(gradient.vectors[number], deltas.sums, residual)


@kernel
def _share_gradients(vectors: Array, total: Array, conditions: int) -> None:
    """What is learnt of a stone on a cell also holds in part for that stone in any condition.

    If `conditions` were a constant here, LLVM would spend over a second on unrolling the loops.
    """
    for cell in range(CELL_COUNT):
        for first in (cell * OFF_BOARD, cell * OFF_BOARD + conditions):
            for place in range(WIDTH):
                total[place] = 0
            for number in range(first, first + conditions):
                add_scaled(total, vectors[number], np.float32(1))
            for number in range(first, first + conditions):
                add_scaled(vectors[number], total, np.float32(WEIGHT_SHARING))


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
        gradient = one_half[index] + other_half[index]
        one_half[index] = other_half[index] = 0
        mean = means[index] + np.float32(1 - _MOMENTUM) * (gradient - means[index])
        square = squares[index] + np.float32(1 - _SMOOTHING) * (
            gradient * gradient - squares[index]
        )
        means[index], squares[index] = mean, square
        step = rate * mean / np.sqrt(square + np.float32(1e-7))
        parameters[index] = shrinkage * parameters[index] + step
