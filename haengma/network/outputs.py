"""What the numbers in a point's row of the network's last layer stand for."""

import numpy as np

from haengma.kernels import Array, formula, kernel

# To a point's OWNERSHIP a small CORRECTION is added, as the lead is no plain sum of ownerships. The
# policy head is POLICY and PRIOR_WEIGHT for a move there, and the mean of PASS_POLICY for the pass.
OWNERSHIP, CORRECTION, VARIANCE, POLICY, PRIOR_WEIGHT, PASS_POLICY, OUTPUTS = range(7)
CORRECTION_SCALE = 0.1
VARIANCE_SCALE = 0.5
USUAL_PRIOR_WEIGHT, PRIOR_WEIGHT_SCALE = 0.5, 0.2

_LEAST_PRIOR = 1e-5
_MAX_LOGIT = 200.0  # either way, so that no strength overflows


@formula
def log_prior(probability: float) -> float:
    """What a prior weight multiplies, for a move to which the gammas give this probability."""
    return np.log(max(probability, _LEAST_PRIOR))


@kernel
def prior_weight(row: Array) -> float:
    """How far the policy head trusts the gammas about a move on this point."""
    return USUAL_PRIOR_WEIGHT + PRIOR_WEIGHT_SCALE * row[PRIOR_WEIGHT]


@formula
def log_strength(logit: float, prior_weight: float, log_prior: float) -> float:
    """What the policy head makes of a move."""
    return min(max(logit + prior_weight * log_prior, -_MAX_LOGIT), _MAX_LOGIT)
