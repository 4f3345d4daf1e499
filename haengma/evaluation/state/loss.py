"""How wrong the value network is about some examples, and the gradient that makes it less so."""

import numpy as np

from haengma.evaluation.state.backward import Slopes, backward
from haengma.evaluation.state.examples import ILLEGAL, Examples, Position
from haengma.evaluation.state.network import Activity, fit_to_board, forward
from haengma.evaluation.state.outlook import (
    ADVICE,
    CORRECTION,
    CORRECTION_SCALE,
    DOUBT,
    DOUBT_SCALE,
    OWNERSHIP,
    PASS_ADVICE,
    TRUST,
    TRUST_SCALE,
    Outlook,
    advised,
    logistic,
    read_outputs,
    slope_of_soften,
    slope_of_squash,
)
from haengma.evaluation.state.planes import WIDTH, clear_rows
from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import MAX_AREA

# The parts of the loss, each with its weight.
LOSSES = ("win", "lead", "ownership", "policy")
_WIN, _LEAD, _OWNERSHIP, _POLICY = range(len(LOSSES))
_WIN_WEIGHT, _LEAD_WEIGHT, _POINT_WEIGHT, _POLICY_WEIGHT = 1.5, 0.06, 0.06, 1.0
_SMALL_ERROR = 2.0  # in points: beyond this the lead's loss grows in a line, not as a square


class Pupil(Record):
    """One thread's memory. `losses` add up, without their weights."""

    activity: Activity = field(Activity)
    slopes: Slopes = field(Slopes)
    outlook: Outlook = field(Outlook)
    strengths: Array = field(np.float64, MAX_AREA + 1)
    losses: Array = field(np.float64, len(LOSSES))


@kernel
def study(
    weights: Array,
    turned: Array,
    examples: Examples,
    chosen: Array,
    symmetries: Array,
    pupil: Pupil,
    gradient: Array,
) -> None:
    """Add the chosen examples' losses to the pupil's. Add to the gradient, if there is one."""
    activity = pupil.activity
    for turn, number in enumerate(chosen):
        position = examples.positions[number]
        spots = examples.spots[position.start : position.start + position.width * position.height]
        fit_to_board(activity, position.width, position.height)
        forward(weights, spots, symmetries[turn], activity)
        read_outputs(activity.outputs, spots, pupil.outlook)
        clear_rows(pupil.slopes.outputs, len(spots))
        _mark_value(position, spots, examples.ownership[position.start :], pupil)
        _mark_policy(examples, position.start, len(spots), pupil)
        if len(gradient):
            backward(turned, spots, symmetries[turn], activity, pupil.slopes, gradient)


@kernel
def _mark_value(position: Position, spots: Array, ownership: Array, pupil: Pupil) -> None:
    """Cross-entropy for the winner, a smooth absolute error for the lead, squares for the rest."""
    outlook = pupil.outlook
    odds, error = (outlook.lead - position.komi) / outlook.spread, outlook.lead - position.lead
    pupil.losses[_WIN] += max(odds, 0) + np.log1p(np.exp(-abs(odds))) - position.win * odds
    pupil.losses[_LEAD] += np.hypot(error, _SMALL_ERROR) - _SMALL_ERROR
    by_odds = _WIN_WEIGHT * (logistic(odds) - position.win)
    by_lead = by_odds / outlook.spread + _LEAD_WEIGHT * error / np.hypot(error, _SMALL_ERROR)
    by_variance = -by_odds * odds / (2 * outlook.spread**2)
    for index, spot in enumerate(spots):
        if not spot.safety:
            row, slopes = (
                pupil.activity.outputs[index * WIDTH :],
                pupil.slopes.outputs[index * WIDTH :],
            )
            miss = outlook.ownership[index] - ownership[index]
            pupil.losses[_OWNERSHIP] += miss * miss
            by_owned = by_lead + _POINT_WEIGHT * 2 * miss
            slopes[OWNERSHIP] = by_owned * slope_of_squash(row[OWNERSHIP])
            slopes[CORRECTION] = by_lead * CORRECTION_SCALE
            slopes[DOUBT] = by_variance * DOUBT_SCALE * slope_of_soften(row[DOUBT])


@kernel
def _mark_policy(examples: Examples, start: int, area: int, pupil: Pupil) -> None:
    """Cross-entropy over the legal moves."""
    outlook, policy, log_priors = (
        pupil.outlook,
        examples.policy[start:],
        examples.log_priors[start:],
    )
    total = labelled = 0.0
    for index in range(area + 1):
        pupil.strengths[index] = 0
        if log_priors[index] != ILLEGAL:
            log_strength = advised(outlook, index, log_priors[index])
            pupil.strengths[index] = np.exp(log_strength)
            pupil.losses[_POLICY] -= policy[index] * log_strength
            total += pupil.strengths[index]
            labelled += policy[index]
    pupil.losses[_POLICY] += labelled * np.log(total)
    by_pass = _POLICY_WEIGHT * (labelled * pupil.strengths[area] / total - policy[area]) / area
    for index in range(area):
        slopes = pupil.slopes.outputs[index * WIDTH :]
        slopes[PASS_ADVICE] = by_pass
        if log_priors[index] != ILLEGAL:
            slopes[ADVICE] = _POLICY_WEIGHT * (
                labelled * pupil.strengths[index] / total - policy[index]
            )
            slopes[TRUST] = slopes[ADVICE] * TRUST_SCALE * log_priors[index]
