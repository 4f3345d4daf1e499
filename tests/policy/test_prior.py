"""The methods of fitting use the prior's density, slope and curvature, so these must agree."""

import numpy as np
import pytest

from haengma.policy.fitting.problem import Prior

PRIOR = Prior(centre=np.array([1, 0.2, 5]), strength=8, limits=np.array([np.inf, np.inf, 2]))
GAMMAS = np.array([3, 0.5, 0.7])
STEP = 1e-3  # of a gamma's logarithm


def densities_around(feature):
    way = np.eye(len(GAMMAS))[feature]
    return [PRIOR.log_density(GAMMAS * np.exp(step * way)) for step in (-STEP, 0, STEP)]


@pytest.mark.parametrize("feature", range(len(GAMMAS)))
def test_the_slope_is_the_wins_less_those_expected(feature):
    below, _, above = densities_around(feature)
    slope = (PRIOR.wins - PRIOR.expected(GAMMAS))[feature]
    assert slope == pytest.approx((above - below) / (2 * STEP), rel=1e-4)


@pytest.mark.parametrize("feature", range(len(GAMMAS)))
def test_the_curvature_is_that_of_the_density(feature):
    below, middle, above = densities_around(feature)
    curvature = PRIOR.curvature(GAMMAS)[feature]
    assert curvature == pytest.approx((2 * middle - above - below) / STEP**2, rel=1e-4)
