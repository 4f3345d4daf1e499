"""How wrong the network's outputs are, and the gradient by which they would be less so."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.learning.network.dataset import ILLEGAL, Examples, Position
from haengma.network.outputs import (
    CORRECTION,
    CORRECTION_SCALE,
    OWNERSHIP,
    PASS_POLICY,
    POLICY,
    PRIOR_WEIGHT,
    PRIOR_WEIGHT_SCALE,
    VARIANCE,
    VARIANCE_SCALE,
)
from haengma.rules.grid import MAX_AREA
from haengma.value.output import (
    ValueOutput,
    logistic,
    policy_logit,
    read_outputs,
    soften_derivative,
    squash_derivative,
)

# The parts of the loss, each with its weight.
LOSSES = ("win", "lead", "ownership", "policy")
_WIN, _LEAD, _OWNERSHIP, _POLICY = range(len(LOSSES))
WIN_WEIGHT, LEAD_WEIGHT, POINT_WEIGHT, POLICY_WEIGHT = 1.5, 0.06, 0.06, 1.0
SMALL_ERROR = 2.0  # in points: beyond this the lead's loss grows in a line, not as a square


class Loss(Record):
    """One thread's memory. The `totals` add up, without their weights."""

    output: ValueOutput = field(ValueOutput)
    strengths: Array = field(np.float64, MAX_AREA + 1)
    totals: Array = field(np.float64, len(LOSSES))


@kernel
def add_loss(examples: Examples, number: int, outputs: Array, loss: Loss, deltas: Array) -> None:
    """Add up one example's loss. Its gradient by the `outputs` goes to `deltas`, which start at 0.

    An example whose `win` is not a number has a label only for its policy.
    """
    position = examples.positions[number]
    inputs = examples.inputs[position.start : position.start + position.width * position.height]
    read_outputs(outputs, inputs, loss.output)
    if not np.isnan(position.win):
        _value_loss(position, inputs, examples.ownership[position.start :], outputs, loss, deltas)
    _policy_loss(examples, position.start, len(inputs), loss, deltas)


@kernel
def _value_loss(
    position: Position, inputs: Array, ownership: Array, outputs: Array, loss: Loss, deltas: Array
) -> None:
    """Cross-entropy for the winner, a smooth absolute error for the lead, squares for the rest."""
    output, stride = loss.output, len(outputs) // len(inputs)
    odds, error = (output.lead - position.komi) / output.spread, output.lead - position.lead
    loss.totals[_WIN] += max(odds, 0) + np.log1p(np.exp(-abs(odds))) - position.win * odds
    loss.totals[_LEAD] += np.hypot(error, SMALL_ERROR) - SMALL_ERROR
    by_odds = WIN_WEIGHT * (logistic(odds) - position.win)
    by_lead = by_odds / output.spread + LEAD_WEIGHT * error / np.hypot(error, SMALL_ERROR)
    by_variance = -by_odds * odds / (2 * output.spread**2)
    for index, point_input in enumerate(inputs):
        if not point_input.safety:
            row, delta = outputs[index * stride :], deltas[index * stride :]
            miss = output.ownership[index] - ownership[index]
            loss.totals[_OWNERSHIP] += miss * miss
            by_owned = by_lead + POINT_WEIGHT * 2 * miss
            delta[OWNERSHIP] = by_owned * squash_derivative(row[OWNERSHIP])
            delta[CORRECTION] = by_lead * CORRECTION_SCALE
            delta[VARIANCE] = by_variance * VARIANCE_SCALE * soften_derivative(row[VARIANCE])


@kernel
def _policy_loss(examples: Examples, start: int, area: int, loss: Loss, deltas: Array) -> None:
    """Cross-entropy over the legal moves."""
    output, strengths, stride = loss.output, loss.strengths, len(deltas) // area
    policy, log_priors = examples.policy[start:], examples.log_priors[start:]
    total = labelled = 0.0
    for index in range(area + 1):
        strengths[index] = 0
        if log_priors[index] != ILLEGAL:
            log_strength = policy_logit(output, index, log_priors[index])
            strengths[index] = np.exp(log_strength)
            loss.totals[_POLICY] -= policy[index] * log_strength
            total += strengths[index]
            labelled += policy[index]
    loss.totals[_POLICY] += labelled * np.log(total)
    by_pass = POLICY_WEIGHT * (labelled * strengths[area] / total - policy[area]) / area
    for index in range(area):
        delta = deltas[index * stride :]
        delta[PASS_POLICY] = by_pass
        if log_priors[index] != ILLEGAL:
            delta[POLICY] = POLICY_WEIGHT * (labelled * strengths[index] / total - policy[index])
            delta[PRIOR_WEIGHT] = delta[POLICY] * PRIOR_WEIGHT_SCALE * log_priors[index]
