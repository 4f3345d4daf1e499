"""What every state evaluator gives, and how the value network's outputs are read as that.

An evaluator never sees the komi. It gives a `lead` in points, and a `spread` that says how unsure
that is. The mover then wins with probability `1 / (1 + exp(-(lead - komi) / spread))`. For the
network both are sums over the points, so they hold on any board and for any komi.
"""

import numpy as np

from haengma.kernels import Array, Record, field, formula, kernel
from haengma.network.outputs import (
    CORRECTION,
    CORRECTION_SCALE,
    OWNERSHIP,
    PASS_POLICY,
    POLICY,
    VARIANCE,
    VARIANCE_SCALE,
    log_strength,
    prior_weight,
)
from haengma.rules.grid import MAX_AREA
from haengma.rules.state import BoardState

LEAST_SPREAD = 0.1


class ValueOutput(Record):
    """A position as its mover sees it. The arrays are in board order, and the last two end in pass.

    A move's log-strength is its logit, plus its prior weight times its log-prior by the gammas.
    """

    lead: float = field(np.float64)  # by area, before komi
    spread: float = field(np.float64)
    ownership: Array = field(np.float32, MAX_AREA)  # from -1, the enemy's, to 1
    logits: Array = field(np.float32, MAX_AREA + 1)
    prior_weights: Array = field(np.float32, MAX_AREA + 1)


@formula
def logistic(odds: float) -> float:
    """The probability that some log-odds stand for."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


@kernel
def spread_of(board: BoardState, open_points: int, by_point: float, by_empty_point: float) -> float:
    """A spread for an evaluator that has none of its own: it grows with what is left to decide."""
    area = board.width * board.height
    variance = open_points * (by_point + by_empty_point * (1 - board.stone_count / area))
    return np.sqrt(LEAST_SPREAD**2 + variance)


@kernel
def policy_logit(output: ValueOutput, index: int, log_prior: float) -> float:
    """The log-strength of the move at `index` in board order."""
    return log_strength(output.logits[index], output.prior_weights[index], log_prior)


@kernel
def read_outputs(outputs: Array, inputs: Array, output: ValueOutput) -> None:
    """Fill in `output`. A point that Benson proves safe is exact, whatever the network says.

    `outputs` has a row for each point, of which only the first OUTPUTS numbers count.
    """
    stride = len(outputs) // len(inputs)
    lead, variance, pass_logit = 0.0, LEAST_SPREAD**2, 0.0
    for index, point_input in enumerate(inputs):
        row = outputs[index * stride :]
        output.ownership[index] = point_input.safety or squash(row[OWNERSHIP])
        lead += output.ownership[index]
        if not point_input.safety:
            lead += CORRECTION_SCALE * row[CORRECTION]
            variance += VARIANCE_SCALE * soften(row[VARIANCE])
        output.logits[index] = row[POLICY]
        output.prior_weights[index] = prior_weight(row)
        pass_logit += row[PASS_POLICY]
    output.lead, output.spread = lead, np.sqrt(variance)
    output.logits[len(inputs)], output.prior_weights[len(inputs)] = pass_logit / len(inputs), 0


@formula
def squash(value: float) -> float:
    """Into the range from -1 to 1, like tanh, at a fraction of its cost."""
    cubic = value * (1 + value * value / 3)
    return cubic / np.sqrt(1 + cubic * cubic)


@formula
def squash_derivative(value: float) -> float:
    """Its derivative."""
    cubic = value * (1 + value * value / 3)
    return (1 + value * value) / ((1 + cubic * cubic) * np.sqrt(1 + cubic * cubic))


@formula
def soften(value: float) -> float:
    """A positive number: near the square of a large `value`, and near 0 for one far below 0."""
    positive = (value + np.sqrt(1 + value * value)) / 2
    return positive * positive


@formula
def soften_derivative(value: float) -> float:
    """Its derivative."""
    return 2 * soften(value) / np.sqrt(1 + value * value)
