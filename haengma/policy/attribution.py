"""How much each group, scale and interaction adds to a move's log-strength, beside other moves'.

A crossed group has one gamma for several scales, such as a shape's urgency and the distance to the
last move. It is divided among them by Shapley values: a scale's share is the mean of what it adds,
over every order in which a random other move can be changed into this one, scale by scale.
"""

import functools
import itertools
import math
from collections import defaultdict

import numpy as np

from haengma.features import FeatureGroup
from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array
from haengma.network.interaction_net import shares_of
from haengma.policy.model.board_rater import levels_of
from haengma.policy.model.bradley_terry import total_of
from haengma.policy.model.rater import SHORTLIST, Model, inputs_of, weigh_candidates
from haengma.policy.rated_move import Share
from haengma.rules import Board
from haengma.rules.board import scratch_state
from haengma.rules.grid import PASS


class Attribution:
    """One position, as one model sees it before any correction."""

    def __init__(self, model: Model, board: Board) -> None:
        self._model, self._board = model, scratch_state(board)
        self._rater = model._replace(correction=None).new_rater()
        strengths = np.empty(MAX_CANDIDATES)
        self._strengths = strengths[: weigh_candidates(self._board, self._rater, strengths)]
        self.context, self._levels = self._rater.context, levels_of(self._rater)
        # The average is over the stones, unless there is only the pass, which comes last.
        others = slice(max(len(self._strengths) - 1, 1))
        self.average = float(np.log(self._strengths[others]).mean())
        self._shares = defaultdict[str, Array](lambda: np.zeros(len(self._strengths)))
        by_group = np.split(model.gammas, model.extractor.offsets[1:-1])
        for group, own, levels in zip(model.extractor.groups, by_group, self._levels, strict=True):
            for name, shares in _shares_by_candidate(group, own, levels, others).items():
                self._shares[name] += shares

    def log_factors(self, point: int) -> dict[str, float]:
        """For a stone, by group or scale. They add up to its log-strength less the `average`."""
        candidate = int(self.context.index[point])
        found = defaultdict(
            float, {name: row.item(candidate) for name, row in self._shares.items()}
        )
        if interactions := self._model.interactions:
            for number, share in self._log_shares(point):
                found[interactions.inputs.kind_of(number)] += share
        return found

    def interactions(self, point: int) -> list[Share]:
        """Each input's share, the weightiest first, if the network sees this move."""
        if not self._model.interactions or point == PASS:
            return []
        describe = self._model.interactions.inputs.describe
        return [
            Share(*describe(self._board, self.context, point, number), math.exp(share))
            for number, share in sorted(self._log_shares(point), key=lambda each: -abs(each[1]))
        ]

    def _log_shares(self, point: int) -> list[tuple[int, float]]:
        """Each input's number, with what it adds to a stone's log-strength."""
        board, candidate = self._board, int(self.context.index[point])
        strength, total = self._strengths[candidate], total_of(self._strengths)
        if strength < SHORTLIST * total:
            return []
        inputs = self._rater.inputs[: inputs_of(board, self._rater, candidate, strength / total)]
        shares = shares_of(self._rater.network.part(inputs))
        return list(zip(inputs.tolist(), shares.tolist(), strict=True))


def _shares_by_candidate(
    group: FeatureGroup, gammas: Array, levels: Array, others: slice
) -> dict[str, Array]:
    """For the group, or for each of its scales: its share at these levels, beside the `others`."""
    if not group.scales:
        logs = np.log(gammas[levels])
        return {group.name: logs - logs[others].mean()}
    tables = _shares_by_level(group, np.log(gammas), levels[others])
    return {name: table[levels] for name, table in tables.items()}


def _shares_by_level(group: FeatureGroup, log_gammas: Array, others: Array) -> dict[str, Array]:
    """The Shapley values of a crossed group's scales."""
    shape = [len(scale.names) for scale in group.scales]
    table, axes = log_gammas[1:].reshape(shape), set(range(len(shape)))
    spread = np.bincount(others, minlength=len(log_gammas))[1:].reshape(shape) / len(others)

    @functools.cache
    def mean(own: frozenset[int]) -> Array:
        """The log-gamma with a move's own grades on these axes, and a random move's on the rest."""
        weighted = table * spread.sum(axis=tuple(own), keepdims=True)
        return weighted.sum(axis=tuple(axes - own), keepdims=True)

    shares = np.zeros((len(shape), *shape))
    for order in itertools.permutations(axes):
        for done, axis in enumerate(order):
            shares[axis] += mean(frozenset(order[: done + 1])) - mean(frozenset(order[:done]))
    shares /= math.factorial(len(shape))
    return {
        scale.name: np.append(0, each) for scale, each in zip(group.scales, shares, strict=True)
    }
