"""How wrong the value network is about some examples, and the gradient that makes it less so."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.learning.backpropagation import Gradients, backward
from haengma.learning.dataset import ILLEGAL, Examples, Position
from haengma.network.layers import WIDTH, clear_rows
from haengma.network.value_net import Activations, fit_to_board, forward
from haengma.rules.grid import MAX_AREA
from haengma.value.output import (
    CORRECTION,
    CORRECTION_SCALE,
    OWNERSHIP,
    PASS_POLICY,
    POLICY,
    PRIOR_WEIGHT,
    PRIOR_WEIGHT_SCALE,
    VARIANCE,
    VARIANCE_SCALE,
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
_WIN_WEIGHT, _LEAD_WEIGHT, _POINT_WEIGHT, _POLICY_WEIGHT = 1.5, 0.06, 0.06, 1.0
_SMALL_ERROR = 2.0  # in points: beyond this the lead's loss grows in a line, not as a square


class TrainingWorkspace(Record):
    """One thread's memory. `losses` add up, without their weights."""

    activations: Activations = field(Activations)
    deltas: Gradients = field(Gradients)
    output: ValueOutput = field(ValueOutput)
    strengths: Array = field(np.float64, MAX_AREA + 1)
    losses: Array = field(np.float64, len(LOSSES))


@kernel
def loss_and_gradient(
    weights: Array,
    transposed: Array,
    examples: Examples,
    chosen: Array,
    symmetries: Array,
    workspace: TrainingWorkspace,
    gradient: Array,
) -> None:
    """Add the chosen examples' losses to the workspace's, and to the gradient if there is one."""
    activations = workspace.activations
    for turn, number in enumerate(chosen):
        position = examples.positions[number]
        inputs = examples.inputs[position.start : position.start + position.width * position.height]
        fit_to_board(activations, position.width, position.height)
        forward(weights, inputs, symmetries[turn], activations)
        read_outputs(activations.outputs, inputs, workspace.output)
        clear_rows(workspace.deltas.outputs, len(inputs))
        _value_loss(position, inputs, examples.ownership[position.start :], workspace)
        _policy_loss(examples, position.start, len(inputs), workspace)
        if len(gradient):
            backward(transposed, inputs, symmetries[turn], activations, workspace.deltas, gradient)


@kernel
def _value_loss(
    position: Position, inputs: Array, ownership: Array, workspace: TrainingWorkspace
) -> None:
    """Cross-entropy for the winner, a smooth absolute error for the lead, squares for the rest."""
    output = workspace.output
    odds, error = (output.lead - position.komi) / output.spread, output.lead - position.lead
    workspace.losses[_WIN] += max(odds, 0) + np.log1p(np.exp(-abs(odds))) - position.win * odds
    workspace.losses[_LEAD] += np.hypot(error, _SMALL_ERROR) - _SMALL_ERROR
    by_odds = _WIN_WEIGHT * (logistic(odds) - position.win)
    by_lead = by_odds / output.spread + _LEAD_WEIGHT * error / np.hypot(error, _SMALL_ERROR)
    by_variance = -by_odds * odds / (2 * output.spread**2)
    for index, point_input in enumerate(inputs):
        if not point_input.safety:
            row = workspace.activations.outputs[index * WIDTH :]
            deltas = workspace.deltas.outputs[index * WIDTH :]
            miss = output.ownership[index] - ownership[index]
            workspace.losses[_OWNERSHIP] += miss * miss
            by_owned = by_lead + _POINT_WEIGHT * 2 * miss
            deltas[OWNERSHIP] = by_owned * squash_derivative(row[OWNERSHIP])
            deltas[CORRECTION] = by_lead * CORRECTION_SCALE
            deltas[VARIANCE] = by_variance * VARIANCE_SCALE * soften_derivative(row[VARIANCE])


@kernel
def _policy_loss(examples: Examples, start: int, area: int, workspace: TrainingWorkspace) -> None:
    """Cross-entropy over the legal moves."""
    output, strengths = workspace.output, workspace.strengths
    policy, log_priors = examples.policy[start:], examples.log_priors[start:]
    total = labelled = 0.0
    for index in range(area + 1):
        strengths[index] = 0
        if log_priors[index] != ILLEGAL:
            log_strength = policy_logit(output, index, log_priors[index])
            strengths[index] = np.exp(log_strength)
            workspace.losses[_POLICY] -= policy[index] * log_strength
            total += strengths[index]
            labelled += policy[index]
    workspace.losses[_POLICY] += labelled * np.log(total)
    by_pass = _POLICY_WEIGHT * (labelled * strengths[area] / total - policy[area]) / area
    for index in range(area):
        deltas = workspace.deltas.outputs[index * WIDTH :]
        deltas[PASS_POLICY] = by_pass
        if log_priors[index] != ILLEGAL:
            deltas[POLICY] = _POLICY_WEIGHT * (labelled * strengths[index] / total - policy[index])
            deltas[PRIOR_WEIGHT] = deltas[POLICY] * PRIOR_WEIGHT_SCALE * log_priors[index]
