"""Fitting gammas by streaming gradient descent: a small step after every position.

The games pass by a few times, in rounds that are shuffled, and nothing of them is kept. A
feature's steps shrink with the square root of its summed curvature (as in Adagrad), and all
steps shrink to nothing by the end. The counts are taken on the way, in the last epoch.

In a fit by rank, the slopes are more rows of the same table, after those of the gammas.
"""

import numpy as np

from haengma.features.group import NONE
from haengma.kernels import Array, inline, kernel, loose_kernel
from haengma.policy.fitting.examples import Examples, draw_examples, round_count, rounds
from haengma.policy.fitting.expected_counts import ExpectedCounts, blank_totals, counts_of
from haengma.policy.fitting.problem import Prior, Problem, Saver, State, first_state
from haengma.policy.model.bradley_terry import GAMMA_LIMIT, normalise
from haengma.policy.model.slopes import Slopes

RATE = 0.2
ROUNDS_PER_SAVE = 16
USUAL_EPOCHS = 2, 20  # for a large archive, and for a small one

_WEIGHT, _CURVATURE = range(2)  # a gamma's logarithm, and the curvature that has been seen for it
_FROZEN = 1e30  # the curvature of a gamma that must stay 1
_PRIOR_OF_SLOPES = 32.0  # it expects each to be 0
_CHUNKS = 12  # the prior takes its step this often in a round


def epochs_for(problem: Problem) -> int:
    """The fewer the positions, the more often they must pass by."""
    return problem.epochs or int(np.clip(round(1e6 / problem.positions), *USUAL_EPOCHS))


def start(problem: Problem) -> State:
    """Nothing is known yet but the prior."""
    fixed = problem.source.offsets[:-1] + NONE
    if problem.ranks:
        fixed = np.append(fixed, fixed + problem.source.offsets[-1])
    table = blank_table(_prior_of_table(problem), fixed)
    return first_state(problem) | {"memory": table, "totals": blank_totals(problem.source)}


def fit(problem: Problem, state: State, save: Saver) -> tuple[State, ExpectedCounts]:
    """Go through the rounds that are left."""
    epochs, done = epochs_for(problem), int(state["rounds"][0])
    table, totals, prior = state["memory"], state["totals"], _prior_of_table(problem)
    # Without a discount on the curvature, a long fit would stall short of the optimum.
    discount, total = min(1.0, max(USUAL_EPOCHS) / epochs), round_count(problem.shards, epochs)
    for number, now in enumerate(rounds(problem.shards, epochs, problem.seed, done), done + 1):
        counted = totals if now.epoch == epochs - 1 else None
        slopes = slopes_in(problem, state)
        examples = draw_examples(problem, now.shards, state["gammas"], slopes, counted)
        share = len(now.shards) / len(problem.shards)
        progress, features = (now.start, now.end), len(state["gammas"])
        descend(table, features, examples, prior, share, progress, now.seed, discount)
        state = state | {"gammas": gammas_in(table[:features]), "rounds": np.array([number])}
        problem.workers.progress("Fitting gammas, round", number, total)
        if number % ROUNDS_PER_SAVE == 0:
            save(state)
    return state, counts_of(totals)


def slopes_in(problem: Problem, state: State) -> Slopes | None:
    """The slopes of the moment, if the fit is by rank."""
    if not problem.ranks:
        return None
    return Slopes(problem.ranks, np.log(gammas_in(state["memory"][len(state["gammas"]) :])))


def _prior_of_table(problem: Problem) -> Prior:
    prior, ones = problem.prior, np.ones_like(problem.prior.centre)
    if not problem.ranks:
        return prior
    wins = np.append(prior.wins * ones, _PRIOR_OF_SLOPES * ones)
    return Prior(np.append(prior.centre, ones), np.inf, wins)


def blank_table(prior: Prior, fixed: Array) -> Array:
    """A row for each feature. The gammas of the `fixed` ones will stay 1."""
    curvature = np.full(len(prior.centre), np.maximum(1, prior.wins))
    table = np.column_stack([np.log(prior.centre), curvature]).astype(np.float32)
    table[fixed] = 0, _FROZEN
    return table


def gammas_in(table: Array) -> Array:
    """The gammas of the moment."""
    weights = np.where(table[:, _CURVATURE] < _FROZEN / 2, table[:, _WEIGHT], 0)
    return np.clip(np.exp(weights, dtype=np.float64), 1 / GAMMA_LIMIT, GAMMA_LIMIT)


def descend(
    table: Array,
    features: int,
    examples: Examples,
    prior: Prior,
    share: float,
    progress: tuple[float, float],
    seed: int,
    discount: float = 1.0,
) -> None:
    """Learn from examples that are a `share` of all, and take the fit this part of its `progress`.

    Their curvature is multiplied by `discount` before it is added up. Any rows of the table past
    the number of `features` are slopes.
    """
    starts = np.cumsum(examples.lengths) - examples.lengths
    order = np.random.default_rng(seed).permutation(len(starts))
    centres = np.log(prior.centre).astype(np.float32)
    pulls = np.full(len(table), prior.wins * share / _CHUNKS, np.float32)
    scratch = np.empty(examples.lengths.max(initial=0))
    for index, chunk in enumerate(np.array_split(order, _CHUNKS)):
        rate = RATE * (1 - np.interp(index + 0.5, (0, _CHUNKS), progress))
        _learn(table, table[features:], examples, starts, chunk, rate, discount, scratch)
        _pull_back(table, centres, pulls, rate)


@kernel
def _pull_back(table: Array, centres: Array, pulls: Array, rate: float) -> None:
    """The prior's step, which is damped so that no strength makes it overshoot."""
    for feature in range(len(table)):
        away = table[feature, _WEIGHT] - centres[feature]
        if away != 0:
            slope = 1 - 2 / (1 + np.exp(away))  # tanh(away / 2), but quicker
            stiffness = np.sqrt(table[feature, _CURVATURE]) / rate + pulls[feature] / 2
            table[feature, _WEIGHT] -= pulls[feature] * slope / stiffness


@loose_kernel
def _learn(
    table: Array,
    slopes: Array,
    examples: Examples,
    starts: Array,
    order: Array,
    rate: float,
    discount: float,
    scratch: Array,
) -> None:
    for position in order:
        start, end = starts[position], starts[position] + examples.lengths[position]
        features, chances = examples.features[start:end], scratch[: end - start]
        rank = examples.ranks[position]
        for candidate in range(len(chances)):
            weight = examples.biases[start + candidate] + _sum_of(table, features[candidate])
            chances[candidate] = weight + (
                rank * _sum_of(slopes, features[candidate]) if rank else 0
            )
        to_probabilities(chances)
        for candidate, chance in enumerate(chances):
            step = np.float32(rate * ((candidate == examples.winners[position]) - chance))
            curvature = np.float32(discount * chance * (1 - chance))
            _take_step(table, features[candidate], step, curvature)
            if rank:
                _take_step(slopes, features[candidate], rank * step, rank * rank * curvature)


@inline
def _sum_of(table: Array, team: Array) -> np.float32:
    total = np.float32(0)
    for group in range(len(team)):
        total += table[team[group], _WEIGHT]
    return total


@inline
def _take_step(table: Array, team: Array, step: np.float32, curvature: np.float32) -> None:
    for group in range(len(team)):
        row = table[team[group]]
        row[_WEIGHT] += step / np.sqrt(row[_CURVATURE])
        row[_CURVATURE] += curvature


@kernel
def to_probabilities(weights: Array) -> None:
    """Turn the log-strengths of one position's candidates into probabilities."""
    highest = weights[0]
    for weight in weights:
        highest = max(highest, weight)
    for candidate in range(len(weights)):
        weights[candidate] = np.exp(weights[candidate] - highest)
    normalise(weights)
