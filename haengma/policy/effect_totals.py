"""One pass over games that adds up, for each feature, the probabilities of the moves that have it.

It never looks at which move was played. The games only supply the positions.
"""

import math
from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.features.extractor import Extractor
from haengma.features.group import NONE
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.kernels import Array, kernel
from haengma.parallel import Workers, batches
from haengma.policy.bradley_terry import normalise
from haengma.policy.rater import Model, Rater, rate_candidates
from haengma.records.corpus import Corpus, Shard
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step

# What is added up over the moves that have a feature, if the model gives a move the probability p
# and its position has n candidates: 1, p, 1/n, and p(1 - p).
MOVES, BY_MODEL, BY_CHANCE, VARIANCE = range(4)
_SUMS = 4
_SHARDS_PER_BATCH = 2


class Totals(NamedTuple):
    """A row for each feature. A game counts as one observation, as its positions are much alike."""

    games: Array  # how many had the feature
    sums: Array
    products: Array  # of each game's first three sums with each other, which hold their spread

    @classmethod
    def blank(cls, features: int) -> "Totals":
        """Nothing counted yet."""
        products = np.zeros((features, VARIANCE, VARIANCE))
        return cls(np.zeros(features), np.zeros((features, _SUMS)), products)


def count_totals(
    task: str, corpus: Corpus, model: Model, share: float, workers: Workers
) -> tuple[Totals, int]:
    """The totals over a random `share` of each game's positions, and the number of those."""
    totals, positions = Totals.blank(len(model.gammas)), 0
    length = round(_SHARDS_PER_BATCH / share)
    results = workers.map(_count_batch, batches(corpus, length), model, share)
    for met, part, count in workers.track(task, results, math.ceil(len(corpus) / length)):
        positions += count
        for column, more in zip(totals, part, strict=True):
            column[met] += more
    return totals, positions


class _GameSums(NamedTuple):
    """The sums of one game, with a list of the features that it has met so far."""

    sums: Array
    met: Array
    length: Array  # of that list


class _Nesting(NamedTuple):
    """What it takes to go from a move's largest pattern to the smaller ones inside it."""

    group: int  # the patterns' place among the groups, or -1
    inner: Array


def _count_batch(shards: list[Shard], model: Model, share: float) -> tuple[Array, Totals, int]:
    """The features that were met, their totals, and the number of positions."""
    features, positions = len(model.gammas), 0
    board, rater, nesting = BoardState.blank(), model.new_rater(), _nesting(model.extractor)
    totals, probabilities = Totals.blank(features), np.empty(MAX_CANDIDATES)
    game = _GameSums(
        np.zeros_like(totals.sums), np.empty(features, np.int64), np.zeros(1, np.int64)
    )
    for shard in shards:
        is_drawn = np.random.default_rng(shard.number).random(len(shard.steps)) < share
        drawn = shard._replace(is_choice=shard.is_choice & is_drawn)
        positions += int(np.count_nonzero(drawn.is_choice))
        for width, height, steps, is_choice in drawn.games():
            clear(board, width, height)
            _count_game(board, rater, nesting, steps, is_choice, probabilities, game)
            _close_game(game, totals)
    model.extractor.require_sound(rater.context)
    met = np.flatnonzero(totals.games)
    return met, Totals(*(column[met] for column in totals)), positions


def _nesting(extractor: Extractor) -> _Nesting:
    group = extractor.names.index("pattern") if "pattern" in extractor.names else -1
    return _Nesting(group, extractor.patterns.shapes.inner)


@kernel
def _count_game(
    board: BoardState,
    rater: Rater,
    nesting: _Nesting,
    steps: Array,
    is_choice: Array,
    room: Array,
    game: _GameSums,
) -> None:
    for index in range(len(steps)):
        if is_turn(board, steps, is_choice, index):
            probabilities = room[: rate_candidates(board, rater, room)]
            normalise(probabilities)
            _count_levels(rater, probabilities, game)
            if nesting.group >= 0:
                _count_inner_patterns(rater, nesting, probabilities, game)
        take_step(board, steps, index)


@kernel
def _count_levels(rater: Rater, probabilities: Array, game: _GameSums) -> None:
    chance = 1 / len(probabilities)
    for group in range(len(rater.levels)):
        offset, levels = rater.plan.offsets[group], rater.levels[group]
        for candidate, probability in enumerate(probabilities):
            if levels[candidate] != NONE:
                _count_move(game, offset + levels[candidate], probability, chance)


@kernel
def _count_inner_patterns(
    rater: Rater, nesting: _Nesting, probabilities: Array, game: _GameSums
) -> None:
    """A move's level is its largest pattern, but it makes each of the smaller ones too."""
    context, chance = rater.context, 1 / len(probabilities)
    offset = rater.plan.offsets[nesting.group] + UNKNOWN_SHAPE
    for candidate in range(len(probabilities) - 1):
        point = context.candidates[candidate]
        number = context.rings_match[point]
        while number:
            if number != context.pattern[point]:
                _count_move(game, offset + number, probabilities[candidate], chance)
            number = nesting.inner[number - 1]


@kernel
def _count_move(game: _GameSums, feature: int, probability: float, chance: float) -> None:
    sums = game.sums[feature]
    if not sums[MOVES]:
        game.met[game.length[0]] = feature
        game.length[0] += 1
    sums[MOVES] += 1
    sums[BY_MODEL] += probability
    sums[BY_CHANCE] += chance
    sums[VARIANCE] += probability * (1 - probability)


@kernel
def _close_game(game: _GameSums, totals: Totals) -> None:
    """Move a game's sums into the totals, which leaves `game` ready for the next."""
    for feature in game.met[: game.length[0]]:
        sums = game.sums[feature]
        totals.games[feature] += 1
        for row in range(VARIANCE):
            for column in range(VARIANCE):
                totals.products[feature, row, column] += sums[row] * sums[column]
        for column in range(_SUMS):
            totals.sums[feature, column] += sums[column]
            sums[column] = 0
    game.length[0] = 0
