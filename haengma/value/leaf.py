"""The leaf evaluator: every kind of state evaluator behind one call, each compiled only if used."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from haengma.features.context import FeatureContext
from haengma.features.group import COMPILE_LOCK
from haengma.kernels import Array, Record, call, callback, field, kernel
from haengma.network.encoding import NetworkInput, encode
from haengma.network.quantisation import QuantisedValueNet, quantise
from haengma.network.quantised_value_net import QuantisedActivations, quantised_forward
from haengma.network.value_net import Activations, fit_to_board, forward, shape_of
from haengma.patterns.hashtable import empty_table
from haengma.policy.playouts.playouts import LONGEST_PLAYOUT, most_moves, take_back
from haengma.policy.playouts.policy import Gammas, Policy, fill_randoms, play_out
from haengma.rules.grid import BLACK, MAX_AREA
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState, points_of, sign_of
from haengma.value.function import Answer
from haengma.value.linear import PER_POINT, sum_weights
from haengma.value.output import LEAST_SPREAD, ValueOutput, read_outputs, spread_of
from haengma.value.static import estimate_lead

_INFLUENCE_VARIANCE = 0.5  # for each point of the board
_LOGISTIC_VARIANCE = np.pi**2 / 3  # of a logistic distribution whose spread is 1

_NO_FLOATS = np.zeros(0, np.float32)
NO_GAMMAS = Gammas._make([_NO_FLOATS] * len(Gammas._fields))._replace(table=empty_table(0))


class Workspace(Record, aligned=True):
    """One thread's memory. The answer is left in `output`."""

    network: QuantisedValueNet = field(QuantisedValueNet)
    quantised: QuantisedActivations = field(QuantisedActivations)
    activations: Activations = field(Activations)
    output: ValueOutput = field(ValueOutput)
    symmetry: int = field(np.int64)  # that the network turns the board by
    encoding: NetworkInput = field(NetworkInput)
    features: Array = field(np.int32, MAX_AREA, PER_POINT)
    context: FeatureContext = field(FeatureContext)
    policy: Policy = field(Policy)
    count: Count = field(Count)
    randoms: Array = field(np.float64, LONGEST_PLAYOUT)
    chances: Array = field(np.float64, LONGEST_PLAYOUT)
    function: int = field(np.int64)  # the address of a user's, which leaves its `answer` here
    answer: Answer = field(Answer)
    has_failed: bool = field(np.bool_)  # whether that has ever been no number


class LeafEvaluator(NamedTuple):
    """A state evaluator, with one thread's workspace."""

    address: int  # of its kernel
    weights: Array  # for playouts: how many to play
    gammas: Gammas
    workspace: Workspace

    @classmethod
    def of(
        cls,
        kind: str,
        weights: Array,
        gammas: Gammas = NO_GAMMAS,
        calibration: Array | None = None,
        users_function: int = 0,
    ) -> "LeafEvaluator":
        """Compile the kernel of one of the KINDS, if that has not been done.

        A network with a `calibration` is quantised.
        """
        workspace = Workspace.blank()
        workspace.function = users_function
        workspace.output.prior_weights[:] = 1  # without a policy head, a search goes by the gammas
        if calibration is not None:
            quantise(workspace.network, weights, calibration)
        function = KINDS[kind] if calibration is None else _by_quantised_network
        with COMPILE_LOCK:
            return cls(_compiled(function).address, weights, gammas, workspace)


@kernel
def evaluate_leaf(board: BoardState, leaf: LeafEvaluator) -> None:
    """Fill in `leaf.workspace.output`. Whether the game is over is not looked at."""
    call(leaf.address, (board, leaf.weights, leaf.gammas, leaf.workspace))


def _by_network(board: BoardState, weights: Array, _: Gammas, workspace: Workspace) -> None:
    inputs = workspace.encoding.inputs[: board.width * board.height]
    encode(board, workspace.encoding)
    channels = shape_of(len(weights)).channels
    fit_to_board(workspace.activations, board.width, board.height, channels)
    forward(weights, inputs, workspace.symmetry, workspace.activations)
    read_outputs(workspace.activations.outputs[: len(inputs) * channels], inputs, workspace.output)


def _by_quantised_network(board: BoardState, _: Array, __: Gammas, workspace: Workspace) -> None:
    inputs, network = workspace.encoding.inputs[: board.width * board.height], workspace.network
    encode(board, workspace.encoding)
    memory = workspace.activations, workspace.quantised
    quantised_forward(network, inputs, board.width, workspace.symmetry, *memory)
    outputs = workspace.activations.outputs[: len(inputs) * network.channels]
    read_outputs(outputs, inputs, workspace.output)


def _by_linear_sum(board: BoardState, weights: Array, _: Gammas, workspace: Workspace) -> None:
    linear_sum(board, weights, workspace)


@kernel
def linear_sum(board: BoardState, weights: Array, workspace: Workspace) -> int:
    """`sum_weights`, in a workspace."""
    memory = workspace.encoding, workspace.context, workspace.features, workspace.output
    return sum_weights(board, weights, *memory)


def _by_influence(board: BoardState, _: Array, __: Gammas, workspace: Workspace) -> None:
    output, area, sign = workspace.output, board.width * board.height, sign_of(board, BLACK)
    output.lead = sign * estimate_lead(board, workspace.context.influence, output.ownership)
    output.spread = spread_of(board, area, _INFLUENCE_VARIANCE, 0.0)
    for index in range(area):
        output.ownership[index] *= sign


def _by_playouts(board: BoardState, weights: Array, gammas: Gammas, workspace: Workspace) -> None:
    """The random numbers are seeded by the position, so that it always gets the same value."""
    output, playouts, sign = workspace.output, int(weights[0]), sign_of(board, BLACK)
    seed, total, squares = board.hash + workspace.symmetry, 0.0, 0.0
    for index in range(board.width * board.height):
        output.ownership[index] = 0
    for _ in range(playouts):
        randoms = workspace.randoms[: most_moves(board)]
        seed = fill_randoms(randoms, seed)
        moves = play_out(board, workspace.policy, gammas, randoms, workspace.chances)
        lead = sign * count_area(board, workspace.count)
        take_back(board, moves)
        total, squares = total + lead, squares + lead * lead
        for index, point in enumerate(points_of(board)):
            output.ownership[index] += sign_of(board, workspace.count.owner[point]) / playouts
    output.lead = total / playouts
    variance = max(squares / playouts - output.lead**2, 0.0) / _LOGISTIC_VARIANCE
    output.spread = np.sqrt(LEAST_SPREAD**2 + variance)


def _by_function(board: BoardState, _: Array, __: Gammas, workspace: Workspace) -> None:
    """It says nothing of ownership, and its lead is taken to be as unsure as that by influence."""
    call(workspace.function, (board, workspace.answer))
    workspace.has_failed = workspace.has_failed or not np.isfinite(workspace.answer.lead)
    workspace.output.lead = workspace.answer.lead
    workspace.output.spread = spread_of(board, board.width * board.height, _INFLUENCE_VARIANCE, 0.0)


KINDS: dict[str, Callable[[BoardState, Array, Gammas, Workspace], None]] = {
    "network": _by_network,
    "linear": _by_linear_sum,
    "playouts": _by_playouts,
    "influence": _by_influence,
    "function": _by_function,
}


@functools.cache
def _compiled(function: Callable[..., None]) -> Any:
    return callback(function, BoardState.blank(), _NO_FLOATS, NO_GAMMAS, Workspace.blank())
