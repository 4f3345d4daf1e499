"""Fitting gammas by streaming gradient descent: a small step after every position.

The games pass by a few times, in rounds that are shuffled, and nothing of them is kept. A
feature's steps shrink with the square root of what is known about it (as in Adagrad), and all
steps shrink to nothing by the end. The counts are taken on the way, in the last epoch.
"""

import numpy as np

from haengma.evaluation.fitting.census import Census, blank_totals, census_of
from haengma.evaluation.fitting.examples import Examples, draw_examples, round_count, rounds
from haengma.evaluation.fitting.problem import Prior, Problem, Saver, State, first_state
from haengma.evaluation.strength import GAMMA_LIMIT, normalise
from haengma.features.group import NONE
from haengma.kernels import Array, kernel, loose_kernel

RATE = 0.2
ROUNDS_PER_SAVE = 16
USUAL_EPOCHS = 2, 20  # for a large archive, and for a small one

_WEIGHT, _KNOWLEDGE = range(2)  # a gamma's logarithm, and the curvature that has been seen for it
_CERTAIN = 1e30  # the knowledge of a gamma that must stay 1
_STRETCHES = 12  # the prior has its say this often in a round


def epochs_for(problem: Problem) -> int:
    """The fewer the positions, the more often they must pass by."""
    return problem.epochs or int(np.clip(round(1e6 / problem.positions), *USUAL_EPOCHS))


def start(problem: Problem) -> State:
    """Nothing is known yet but the prior."""
    memory = blank_memory(problem.prior, problem.source.offsets[:-1] + NONE)
    return first_state(problem) | {"memory": memory, "totals": blank_totals(problem.source)}


def fit(problem: Problem, state: State, save: Saver) -> tuple[State, Census]:
    """Go through the rounds that are left."""
    epochs, done = epochs_for(problem), int(state["rounds"][0])
    memory, totals = state["memory"], state["totals"]
    news = min(1.0, max(USUAL_EPOCHS) / epochs)  # else a long fit would stall short of the optimum
    for number, now in enumerate(rounds(problem.shards, epochs, problem.seed, done), done + 1):
        is_last = now.epoch == epochs - 1
        examples = draw_examples(problem, now.shards, state["gammas"], totals if is_last else None)
        share = len(now.shards) / len(problem.shards)
        descend(memory, examples, problem.prior, share, (now.start, now.end), now.seed, news)
        state = state | {"gammas": gammas_in(memory), "rounds": np.array([number])}
        problem.workers._report(
            "Fitting gammas, round", number, round_count(problem.shards, epochs)
        )
        if number % ROUNDS_PER_SAVE == 0:
            save(state)
    return state, census_of(totals)


def blank_memory(prior: Prior, fixed: Array) -> Array:
    """A row for each feature. The gammas of the `fixed` ones will stay 1."""
    knowledge = np.full(len(prior.centre), np.maximum(1, prior.wins))
    memory = np.column_stack([np.log(prior.centre), knowledge]).astype(np.float32)
    memory[fixed] = 0, _CERTAIN
    return memory


def gammas_in(memory: Array) -> Array:
    """The gammas of the moment."""
    weights = np.where(memory[:, _KNOWLEDGE] < _CERTAIN / 2, memory[:, _WEIGHT], 0)
    return np.clip(np.exp(weights, dtype=np.float64), 1 / GAMMA_LIMIT, GAMMA_LIMIT)


def descend(
    memory: Array,
    examples: Examples,
    prior: Prior,
    share: float,
    way: tuple[float, float],
    seed: int,
    news: float = 1.0,
) -> None:
    """Learn from examples that are a `share` of all, and take the fit this part of its `way`.

    Only the part `news` of what they show counts as knowledge.
    """
    starts = np.cumsum(examples.lengths) - examples.lengths
    order = np.random.default_rng(seed).permutation(len(starts))
    centres = np.log(prior.centre).astype(np.float32)
    room = np.empty(examples.lengths.max(initial=0))
    for index, stretch in enumerate(np.array_split(order, _STRETCHES)):
        rate = RATE * (1 - np.interp(index + 0.5, (0, _STRETCHES), way))
        _learn(memory, examples, starts, stretch, rate, news, room)
        # The prior's step, which is damped so that no strength makes it overshoot.
        pull, weights = prior.wins * share / _STRETCHES, memory[:, _WEIGHT]
        stiffness = np.sqrt(memory[:, _KNOWLEDGE]) / np.float32(rate) + np.float32(pull / 2)
        weights -= np.float32(pull) * np.tanh((weights - centres) / 2) / stiffness


@loose_kernel
def _learn(
    memory: Array,
    examples: Examples,
    starts: Array,
    order: Array,
    rate: float,
    news: float,
    room: Array,
) -> None:
    for position in order:
        start, end = starts[position], starts[position] + examples.lengths[position]
        features, chances = examples.features[start:end], room[: end - start]
        for candidate in range(len(chances)):
            weight = examples.biases[start + candidate]
            for group in range(features.shape[1]):
                weight += memory[features[candidate, group], _WEIGHT]
            chances[candidate] = weight
        to_probabilities(chances)
        for candidate, chance in enumerate(chances):
            step = np.float32(rate * ((candidate == examples.winners[position]) - chance))
            for group in range(features.shape[1]):
                row = memory[features[candidate, group]]
                row[_WEIGHT] += step / np.sqrt(row[_KNOWLEDGE])
                row[_KNOWLEDGE] += np.float32(news * chance * (1 - chance))


@kernel
def to_probabilities(weights: Array) -> None:
    """Turn the log-strengths of one position's candidates into probabilities."""
    highest = weights[0]
    for weight in weights:
        highest = max(highest, weight)
    for candidate in range(len(weights)):
        weights[candidate] = np.exp(weights[candidate] - highest)
    normalise(weights)
