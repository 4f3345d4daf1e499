"""The correction of `deep`: a network that sees the whole board, and shifts the gammas' odds.

It is the value network's architecture, of which only the policy head is read. As *hints*, it is
also told the latest moves, and how likely the rest of the model finds each point. A further
`Head` may adjust what it says. It leaves the pass as it is, and the stones' total strength too, so
a move's factor is that of its probability.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.features.extractor import Extractor
from haengma.features.group import COMPILE_LOCK
from haengma.kernels import Array, Record, aligned_zeros, call, callback, field, kernel
from haengma.network.encoding import HINTS, NetworkInput, encode
from haengma.network.outputs import POLICY, log_prior, log_strength, prior_weight
from haengma.network.quantisation import QuantisedValueNet, quantise
from haengma.network.quantised_value_net import QuantisedActivations, quantised_forward
from haengma.network.value_net import Activations
from haengma.policy.model.bradley_terry import total_of
from haengma.policy.model.head import Head, HeadMemory, adjust, prepare_head
from haengma.rules.grid import EMPTY, NO_POINT, PASS
from haengma.rules.state import BoardState, index_of, past_move

# A hint is 0 for none. Then come the latest moves, the last one first, and then the priors.
_LATEST_MOVES = 8
FIRST_PRIOR = 1 + _LATEST_MOVES
HINTS_PER_NAT = 2


class Correction(NamedTuple):
    """The network, its matrix of hints, and the calibration with which it is quantised."""

    weights: Array
    hints: Array
    calibration: Array
    head: Head | None = None

    @property
    def arrays(self) -> dict[str, Array]:
        """By name."""
        own = {"weights": self.weights, "hints": self.hints, "calibration": self.calibration}
        return own | ({"head": self.head.weights} if self.head else {})


class Corrector(Record, aligned=True):
    """The same as kernels see it, with one thread's memory."""

    address: int = field(np.int64)  # of its kernel, which is compiled only if it is used
    network: QuantisedValueNet = field(QuantisedValueNet)
    quantised: QuantisedActivations = field(QuantisedActivations)
    activations: Activations = field(Activations)
    head: HeadMemory = field(HeadMemory)
    encoding: NetworkInput = field(NetworkInput)
    log_priors: Array = field(np.float64, MAX_CANDIDATES)  # by candidate
    factors: Array = field(np.float64, MAX_CANDIDATES)  # by candidate, in the last position


def correctors_of(correction: Correction | None, extractor: Extractor) -> Array:
    """An array of one `Corrector`, or an empty one."""
    if correction is None:
        return np.zeros(0, Corrector.dtype)
    correctors = aligned_zeros(1, np.dtype((np.record, Corrector.dtype)))
    quantise(correctors[0].network, correction.weights, correction.calibration, correction.hints)
    if correction.head:
        prepare_head(correctors[0].head, correction.head, extractor)
    with COMPILE_LOCK:
        correctors[0].address = _compiled().address
    return correctors.view(Corrector.dtype)


@kernel
def correct(
    board: BoardState, corrector: Corrector, candidates: Array, levels: Array, strengths: Array
) -> None:
    """Multiply the candidates' strengths by their factors. The last candidate is the pass."""
    call(corrector.address, (board, corrector, candidates, levels, strengths))


def _correct(
    board: BoardState, corrector: Corrector, candidates: Array, levels: Array, strengths: Array
) -> None:
    inputs, stones = corrector.encoding.inputs[: board.width * board.height], len(candidates) - 1
    log_priors, factors, total = corrector.log_priors, corrector.factors, total_of(strengths)
    for candidate in range(stones):
        log_priors[candidate] = log_prior(strengths[candidate] / total)
    encode(board, corrector.encoding)
    fill_hints(board, candidates[:stones], log_priors, inputs)
    memory = corrector.activations, corrector.quantised
    quantised_forward(corrector.network, inputs, board.width, 0, *memory)
    if corrector.head.group_count:
        adjust(board, corrector.head, candidates[:stones], levels, inputs, corrector.activations)

    for candidate, point in enumerate(candidates[:stones]):
        row = corrector.activations.outputs[index_of(board, point) * corrector.network.channels :]
        factors[candidate] = np.exp(
            log_strength(row[POLICY], prior_weight(row), log_priors[candidate])
        )
    scale = total_of(strengths[:stones]) / total_of(factors[:stones])
    for candidate in range(stones):
        corrected = scale * factors[candidate]
        factors[candidate], strengths[candidate] = corrected / strengths[candidate], corrected
    factors[stones] = 1


@kernel
def fill_hints(board: BoardState, stones: Array, log_priors: Array, inputs: Array) -> None:
    """Set each point's hint. `stones` are the moves but the pass, and `log_priors` are theirs."""
    for point_input in inputs:
        point_input.hint = 0
    for moves_ago in range(_LATEST_MOVES, 0, -1):
        point = past_move(board, moves_ago)
        if point != NO_POINT and point != PASS and board.colour[point] != EMPTY:
            inputs[index_of(board, point)].hint = moves_ago
    for candidate, point in enumerate(stones):
        hint = FIRST_PRIOR + int(-HINTS_PER_NAT * log_priors[candidate])
        inputs[index_of(board, point)].hint = min(hint, HINTS - 1)


@functools.cache
def _compiled() -> Any:
    arrays = np.zeros(0, np.uint16), np.zeros((0, 0), np.int32), np.zeros(0)
    return callback(_correct, BoardState.blank(), Corrector.blank(), *arrays)
