"""Positions cut down to a few candidates each, which gradient descent can go through quickly.

Most candidates have next to no chance. Each is kept with a probability in proportion to its chance,
and the played move always. Dividing a kept move's strength by that probability makes up for the
others, so that a fit still finds the right gammas (McFadden, 1978).
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.features.extractor import Teams
from haengma.kernels import Array
from haengma.policy.fitting.expected_counts import add_teams, blank_totals
from haengma.policy.fitting.problem import Problem, TeamSource
from haengma.policy.model.bradley_terry import probabilities_of
from haengma.policy.model.slopes import Slopes

SHARDS_PER_ROUND = 12
BREADTH = 32  # a candidate is drawn with this many times its probability


class Examples(NamedTuple):
    """Position i has `lengths[i]` candidates, of which number `winners[i]` was played."""

    features: Array  # by candidate and group
    biases: Array  # by candidate: to be added to its log-strength
    lengths: Array
    winners: Array
    ranks: Array  # by position: the offset of the mover's, which multiplies the slopes


class Round(NamedTuple):
    """Some shards to learn from together, and where they lie on the way from 0 to 1."""

    shards: list[tuple[Any, int]]  # each with a seed
    start: float
    end: float
    epoch: int
    seed: int


def round_count(shards: Sequence[Any], epochs: int) -> int:
    """How many `rounds` there are."""
    return epochs * math.ceil(len(shards) / SHARDS_PER_ROUND)


def rounds(shards: Sequence[Any], epochs: int, seed: int, first: int) -> Iterator[Round]:
    """Every shard once in each epoch, in a random order; from round number `first` on."""
    random, done, total = np.random.default_rng(abs(seed)), 0, epochs * len(shards)
    number = 0
    for epoch in range(epochs):
        for chosen in np.array_split(random.permutation(len(shards)), round_count(shards, 1)):
            own_seed, *seeds = random.integers(2**62, size=1 + len(chosen)).tolist()
            if number >= first:
                seeded = [(shards[index], each) for index, each in zip(chosen, seeds, strict=True)]
                yield Round(seeded, done / total, (done + len(chosen)) / total, epoch, own_seed)
            number, done = number + 1, done + len(chosen)


def draw_examples(
    problem: Problem,
    shards: list[tuple[Any, int]],
    gammas: Array,
    slopes: Slopes | None = None,
    totals: Array | None = None,
) -> Examples:
    """Examples from seeded shards, with chances by these gammas. `totals` gets their counts."""
    # A small problem can afford more candidates, and needs them to end close to the optimum.
    breadth = max(BREADTH, 2**21 // problem.positions)
    parts = []
    for examples, counted in problem.workers.map(
        _draw_from_shard, shards, problem.source, gammas, slopes, breadth, totals is not None
    ):
        parts.append(examples)
        if totals is not None:
            totals += counted
    return _joined(parts)


def _draw_from_shard(
    seeded: tuple[Any, int],
    source: TeamSource,
    gammas: Array,
    slopes: Slopes | None,
    breadth: int,
    is_counted: bool,
) -> tuple[Examples, Array]:
    (shard, seed), parts = seeded, []
    random, offsets = np.random.default_rng(seed), source.offsets
    totals = blank_totals(source) if is_counted else np.zeros(0)
    gammas = slopes.gammas_at(gammas, shard.rating) if slopes else gammas
    rank = slopes.ranks.offset(shard.rating) if slopes else 0.0
    for teams in source.teams(shard):
        probabilities = probabilities_of(teams, gammas, offsets)
        if is_counted:
            add_teams(totals, teams, probabilities, offsets)
        kept, chances = _draw_candidates(teams, breadth * probabilities, random)
        features = np.add(kept.levels.T, offsets[:-1], dtype=np.int32, order="C")
        biases = -np.log(chances).astype(np.float32)
        winners = kept.winners - kept.starts[:-1]
        ranks = np.full(len(winners), rank, np.float32)
        parts.append(Examples(features, biases, np.diff(kept.starts), winners, ranks))
    return _joined(parts), totals


def _draw_candidates(
    teams: Teams, chances: Array, random: np.random.Generator
) -> tuple[Teams, Array]:
    """The winners and the candidates that are drawn by these chances; and the chance of each."""
    is_kept = random.random(len(chances)) < chances
    is_kept[teams.winners] = True
    kept = np.flatnonzero(is_kept)
    return teams_among(teams, kept), np.minimum(chances[kept], 1)


def teams_among(teams: Teams, kept: Array) -> Teams:
    """Only these candidates, which are in order."""
    starts, winners = np.searchsorted(kept, teams.starts), np.searchsorted(kept, teams.winners)
    return Teams(teams.levels.take(kept, axis=1), starts, winners)


def _joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))
