"""Fitting gammas by minorization-maximization (Hunter, 2004; Coulom, 2007).

One step changes the gammas of one group, and cannot lower the posterior:

    gamma = (played + 1) / (expected / gamma + 2 / (gamma + 1))

The 1 and the 2 are the paper's prior: a win and a loss against an opponent of gamma 1. A *sweep*
makes that step for each group in turn, and a fit needs a few hundred steps.

That is too many passes over an archive. So a *round* takes the expected counts of the whole archive
once, and then sweeps over a sample, which only has to tell how those counts *change*. Once the
gammas stop changing, the counts are exact. So the rounds lead to the optimum for all the games,
whatever the sample, and from a good first guess two of them come very close.
"""

import itertools
import math

import numpy as np

from haengma.features.group import NONE
from haengma.kernels import Array
from haengma.policy.fitting.expected_counts import ExpectedCounts, count_expected
from haengma.policy.fitting.problem import Prior, Problem, Saver, State, TeamSource, first_state
from haengma.policy.fitting.sample import Sample
from haengma.policy.model.bradley_terry import GAMMA_LIMIT
from haengma.records.corpus import evenly

# The last round, or sweep, is one in which a position's log-posterior gains less than this.
ROUND_TOLERANCE = 1e-2
SWEEP_TOLERANCE = 5e-6
MAX_ROUNDS = 20
MAX_SWEEPS = 200
SWEEPS_PER_SAMPLED_ROUND = 12
WHOLE_POSITIONS = 40_000  # no more than these are kept with all their candidates
SAMPLED_POSITIONS = 1_000_000
_GROWTH = 8  # the games are this many times the part that gives their first guess

# The sample and the whole archive weigh the same for a feature that the sample expects this often.
_PSEUDO_COUNT = 5.0
# A feature that is nearly certain where it occurs hardly responds to its gamma. Taken at its word,
# that would send the gamma off without bound.
_LEAST_SLOPE = 0.25


def start(problem: Problem) -> State:
    """`origin` is the gammas that the last round started from, and `posterior` their height."""
    return first_state(problem) | {"origin": problem.prior.centre, "posterior": np.zeros(1)}


def fit(problem: Problem, state: State, save: Saver) -> tuple[State, ExpectedCounts]:
    """Fit until a round has little to gain. The counts are those from that round's start."""
    if not state["rounds"][0]:
        state = state | {"gammas": _first_guess(problem)}
    while True:
        gammas, rounds = state["gammas"], int(state["rounds"][0]) + 1
        task = f"Counting features, round {rounds}"
        if rounds > 1 and _is_small(problem):  # one round on all the candidates is exact
            return state, count_expected(task, problem, gammas)
        now = _Round(task, problem, gammas)
        counts, gain = now.counts, math.inf
        posterior = (counts.log_likelihood + problem.prior.log_density(gammas)) / counts.positions
        if rounds > 1 and posterior < state["posterior"][0] - SWEEP_TOLERANCE:
            # The sample misled the last round, so go only half as far.
            state = state | {"gammas": np.sqrt(gammas * state["origin"])}
        else:
            better = now.run(MAX_SWEEPS if _is_small(problem) else SWEEPS_PER_SAMPLED_ROUND)
            gain = now.gain_at(better)
            state = {"gammas": better, "origin": gammas, "posterior": np.array([posterior])}
        state["rounds"] = np.array([rounds])
        if gain < ROUND_TOLERANCE or rounds >= MAX_ROUNDS:
            return state, counts
        del now  # or two samples would be in memory at once
        save(state)


def _first_guess(problem: Problem) -> Array:
    """The gammas of one round on a part of the games, which starts from a smaller part again."""
    if _is_small(problem):
        return problem.prior.centre
    shards = evenly(problem.shards, math.ceil(len(problem.shards) / _GROWTH))
    positions = math.ceil(problem.positions * len(shards) / len(problem.shards))
    part = problem._replace(shards=shards, positions=positions)
    return _Round("Making a first guess", part, _first_guess(part)).run(SWEEPS_PER_SAMPLED_ROUND)


def _is_small(problem: Problem) -> bool:
    return problem.positions <= WHOLE_POSITIONS or len(problem.shards) == 1


def _free_scales(source: TeamSource, counts: ExpectedCounts) -> list[Array]:
    """Sets of features of which every candidate has one, such as the patterns and the passes.

    A factor common to such a set changes no probability. Only the prior cares about it, and so
    faintly that MM would take thousands of steps to find it.
    """
    features = {
        name: np.arange(offset + NONE + 1, offset + size)
        for name, offset, size in zip(source.names, source.offsets, source.sizes, strict=False)
    }
    passes = features.pop("pass", np.arange(0))
    sets = [np.concatenate([passes, each]) for each in features.values()]
    return [each for each in sets if counts.available[each].sum() == counts.candidates]


def _centred(gammas: Array, prior: Prior) -> Array:
    """These gammas times a common factor: one safe Newton step towards the prior's favourite."""
    step = np.sum(prior.wins - prior.expected(gammas)) / np.sum(prior.curvature(gammas))
    return gammas * np.exp(np.clip(step, -0.5, 0.5))


class _Round:
    """One count of the whole archive, and the sweeps that follow it."""

    def __init__(self, task: str, problem: Problem, gammas: Array) -> None:
        sample = Sample(task, problem, gammas, None if _is_small(problem) else SAMPLED_POSITIONS)
        self._start, self._prior, self._workers = gammas, problem.prior, problem.workers
        self._sample, self.counts = sample, sample.counts
        self._groups = [slice(*ends) for ends in itertools.pairwise(problem.source.offsets)]
        self._free_scales = _free_scales(problem.source, self.counts)
        sample.reset(gammas)
        self._sampled_at_start = [sample.expected(group) for group in range(len(self._groups))]

    def run(self, sweeps: int) -> Array:
        """Sweep until it no longer pays, and return the gammas.

        Groups that overlap, such as lines and patterns, hand strength to each other very slowly.
        So each sweep starts a little further along the way that the last one went (Nesterov's
        momentum), and starts afresh if it finds that it has to turn back.
        """
        gammas = ahead = self._start
        run_up, workers = 0, self._workers
        for sweep in range(sweeps):
            workers.progress("Fitting gammas, sweep", sweep, None)
            previous, (gammas, gain) = gammas, self._sweep(ahead)
            if gain < SWEEP_TOLERANCE * self.counts.positions:
                break
            way = np.log(gammas / previous)
            is_turning_back = np.sum((self.counts.played + 1) * way * np.log(gammas / ahead)) < 0
            run_up = 0 if is_turning_back or sweep == 0 else run_up + 1
            ahead = gammas * np.exp(way * run_up / (run_up + 3))
        workers.progress("Fitting gammas, sweep", sweep + 1, sweep + 1)
        return np.clip(gammas, 1 / GAMMA_LIMIT, GAMMA_LIMIT)

    def gain_at(self, gammas: Array) -> float:
        """For a position, if these are the top of a parabola. Its mean slope is half the first."""
        counts, prior = self.counts, self._prior
        slope = counts.played - counts.expected + prior.wins - prior.expected(self._start)
        return np.sum(slope * np.log(gammas / self._start)) / 2 / counts.positions

    def _sweep(self, start: Array) -> tuple[Array, float]:
        """One MM step for each group. Returns the gammas, and the gain that MM guarantees."""
        gammas, gain = start.copy(), 0.0
        self._sample.reset(gammas)
        for group, span in enumerate(self._groups):
            old = gammas[span]
            wins = self.counts.played[span] + self._prior.of(span).wins
            factors = wins / (self._expected(group, old) + self._prior.of(span).expected(old))
            factors[NONE] = 1
            gain += np.sum(wins * (np.log(factors) + 1 / factors - 1))
            gammas[span] *= factors
            self._sample.rescale(group, factors)
        for features in self._free_scales:
            gammas[features] = _centred(gammas[features], self._prior.of(features))
        return gammas, gain

    def _expected(self, group: int, gammas: Array) -> Array:
        """How often a group's levels would be played in all the games, under the new gammas."""
        sampled = self._sample.expected(group)
        if self._sample.is_whole:
            return sampled
        span, sampled_before = self._groups[group], self._sampled_at_start[group]
        expected, variance = self.counts.expected[span], self.counts.variance[span]

        # A feature that the sample hardly holds is taken to grow with its own gamma, against
        # rivals that change like the group's as a whole, and less so the likelier it already is.
        growth = gammas / self._start[span]
        met = np.flatnonzero(weights := np.minimum(sampled, sampled_before))
        rivalry = np.log(sampled[met] / (sampled_before[met] * growth[met])) * weights[met]
        growth *= np.exp(rivalry.sum() / (weights.sum() + _PSEUDO_COUNT))
        growth **= np.maximum(variance / np.maximum(expected, 1e-300), _LEAST_SLOPE)
        return expected * (sampled + _PSEUDO_COUNT * growth) / (sampled_before + _PSEUDO_COUNT)
