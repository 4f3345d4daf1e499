"""Fitting gammas by SciPy's L-BFGS, which needs only the log-posterior and its gradient.

The derivative by a gamma's logarithm is how often its feature was played, less how often the model
expects it. If the games do not fit in memory, every step goes through them all again.
"""

from collections.abc import Callable

import numpy as np

from haengma.features.group import NONE
from haengma.kernels import Array
from haengma.policy.fitting.expected_counts import ExpectedCounts, count_expected
from haengma.policy.fitting.problem import Problem, Saver, State, first_state
from haengma.policy.fitting.sample import Sample, fits_in_memory
from haengma.policy.model.bradley_terry import GAMMA_LIMIT

TOLERANCE = 1e-5  # a fit stops when a round gains less than this for a position
STEPS_PER_ROUND = 25
MAX_ROUNDS = 40

start = first_state


def fit(problem: Problem, state: State, save: Saver) -> tuple[State, ExpectedCounts]:
    """Each round starts the optimiser afresh, so that the gammas are all that has to be saved."""
    counts = count_expected("Counting features", problem, state["gammas"])
    measure, gain = _measurer(problem, counts), np.inf
    while gain > TOLERANCE * counts.positions and state["rounds"] < MAX_ROUNDS:
        problem.workers.progress("Fitting gammas, round", int(state["rounds"][0]), None)
        gammas, gain = _run_round(problem, state["gammas"], counts.played, measure)
        state = {"gammas": gammas, "rounds": state["rounds"] + 1}
        if gain > TOLERANCE * counts.positions:
            save(state)
    return state, count_expected("Counting features again", problem, state["gammas"])


def _measurer(problem: Problem, counts: ExpectedCounts) -> Callable[[Array], tuple[float, Array]]:
    """A function from gammas to the log-likelihood, and to how often each feature is expected."""

    def by_counting(gammas: Array) -> tuple[float, Array]:
        counted = count_expected("Taking a step", problem, gammas)
        return counted.log_likelihood, counted.expected

    def in_memory(gammas: Array) -> tuple[float, Array]:
        sample.reset(gammas)
        expected = [sample.expected(group) for group in range(len(problem.source.sizes))]
        return sample.log_likelihood(), np.concatenate(expected)

    if not fits_in_memory(problem, counts.candidates):
        return by_counting
    sample = Sample("Extracting features", problem, problem.prior.centre)
    return in_memory


def _run_round(
    problem: Problem, origin: Array, played: Array, measure: Callable[[Array], tuple[float, Array]]
) -> tuple[Array, float]:
    """Returns better gammas, and what they gain."""
    import scipy.optimize

    prior, losses = problem.prior, []
    # In these units the posterior is about as steep one way as another.
    units = (played + prior.wins) ** -0.5
    units[problem.source.offsets[:-1] + NONE] = 0

    def gammas_at(place: Array) -> Array:
        return np.clip(origin * np.exp(np.clip(units * place, -9, 9)), 1 / GAMMA_LIMIT, GAMMA_LIMIT)

    def loss(place: Array) -> tuple[float, Array]:
        gammas = gammas_at(place)
        log_likelihood, expected = measure(gammas)
        losses.append(-log_likelihood - prior.log_density(gammas))
        return losses[-1], units * (expected + prior.expected(gammas) - played - prior.wins)

    options = {"maxiter": STEPS_PER_ROUND}
    end = scipy.optimize.minimize(loss, 0 * units, jac=True, method="L-BFGS-B", options=options)
    return gammas_at(end.x), losses[0] - end.fun
