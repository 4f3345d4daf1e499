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
from haengma.kernels import Array, aligned_zeros, inline, kernel
from haengma.kernels.masks import WORD, nonzero_bits, trailing_zeros
from haengma.kernels.vectors import add_numbers
from haengma.parallel import Workers, batches
from haengma.policy.model.bins import (
    MOVES,
    SUMS,
    VARIANCE,
    add_move,
    blank_bins,
    fill_bins,
    has_bins,
    move_sums,
)
from haengma.policy.model.bradley_terry import normalise
from haengma.policy.model.rater import Model, Rater, rate_candidates
from haengma.records.corpus import Corpus, Shard
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step

_SHARDS_PER_BATCH = 2


class EffectTotals(NamedTuple):
    """A row for each feature. A game counts as one observation, as its positions are much alike."""

    games: Array  # how many had the feature
    sums: Array
    products: Array  # of each game's first three sums with each other, which hold their spread

    @classmethod
    def blank(cls, features: int) -> "EffectTotals":
        """Nothing counted yet."""
        products = np.zeros((features, VARIANCE, VARIANCE))
        return cls(np.zeros(features), np.zeros((features, SUMS)), products)


def count_totals(
    task: str, corpus: Corpus, model: Model, share: float, workers: Workers
) -> tuple[EffectTotals, int]:
    """The totals over a random `share` of each game's positions, and the number of those."""
    totals, positions = EffectTotals.blank(len(model.gammas)), 0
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

    @classmethod
    def blank(cls, features: int) -> "_GameSums":
        sums = aligned_zeros(features * SUMS, np.float64).reshape(features, SUMS)
        return cls(sums, np.empty(features, np.int64), np.zeros(1, np.int64))


class _Nesting(NamedTuple):
    """What it takes to go from a move's largest pattern to the smaller ones inside it."""

    group: int  # the patterns' place among the groups, or -1
    offset: int  # what to add to a pattern's number, to get its feature's
    inner: Array


def _count_batch(
    shards: list[Shard], model: Model, share: float
) -> tuple[Array, EffectTotals, int]:
    """The features that were met, their totals, and the number of positions."""
    features, positions = len(model.gammas), 0
    board, rater, nesting = BoardState.blank(), model.new_rater(), _nesting(model.extractor)
    totals, probabilities = EffectTotals.blank(features), np.empty(MAX_CANDIDATES)
    game, largest = _GameSums.blank(features), _GameSums.blank(len(nesting.inner) + 1)
    bins = blank_bins(len(rater.levels))
    for shard in shards:
        is_drawn = np.random.default_rng(shard.number).random(len(shard.steps)) < share
        drawn = shard._replace(is_choice=shard.is_choice & is_drawn)
        positions += int(np.count_nonzero(drawn.is_choice))
        for width, height, steps, is_choice in drawn.games():
            clear(board, width, height)
            _count_game(board, rater, nesting, steps, is_choice, probabilities, bins, game, largest)
            _credit_inner_patterns(nesting, largest, game)
            _close_game(game, totals)
    model.extractor.require_sound(rater.context)
    met = np.flatnonzero(totals.games)
    return met, EffectTotals(*(column[met] for column in totals)), positions


def _nesting(extractor: Extractor) -> _Nesting:
    group = extractor.names.index("pattern") if "pattern" in extractor.names else -1
    offset = int(extractor.offsets[group]) + UNKNOWN_SHAPE
    return _Nesting(group, offset, extractor.patterns.shapes.inner)


@kernel
def _count_game(
    board: BoardState,
    rater: Rater,
    nesting: _Nesting,
    steps: Array,
    is_choice: Array,
    room: Array,
    bins: Array,
    game: _GameSums,
    largest: _GameSums,
) -> None:
    offsets = rater.plan.offsets
    for index in range(len(steps)):
        if is_turn(board, steps, is_choice, index):
            probabilities = room[: rate_candidates(board, rater, room)]
            normalise(probabilities)
            fill_bins(bins, offsets, rater.levels, 0, probabilities)
            for group, levels in enumerate(rater.levels):
                if group == nesting.group:
                    _count_patterns(board, rater, nesting, probabilities, game, largest)
                elif not has_bins(offsets, group):
                    _count_levels(offsets[group], levels, probabilities, game)
        take_step(board, steps, index)
    for group in range(len(rater.levels)):
        for level in range(NONE + 1, bins.shape[1] if group != nesting.group else 0):
            if bins[group, level, MOVES]:
                move_sums(bins[group, level], _sums_of(game, offsets[group] + level))


@kernel
def _count_levels(offset: int, levels: Array, probabilities: Array, game: _GameSums) -> None:
    chance = 1 / len(probabilities)
    for start in range(0, len(probabilities), WORD):
        bits = nonzero_bits(levels, start, len(probabilities))
        while bits:
            candidate = start + trailing_zeros(bits)
            _count_move(game, offset + levels[candidate], probabilities[candidate], chance)
            bits &= bits - 1


@kernel
def _count_patterns(
    board: BoardState,
    rater: Rater,
    nesting: _Nesting,
    probabilities: Array,
    game: _GameSums,
    largest: _GameSums,
) -> None:
    """A move makes its `largest` pattern of rings, whether or not that is its level."""
    numbers, chance = rater.context.matcher.largest[board.to_move], 1 / len(probabilities)
    for candidate, probability in enumerate(probabilities[: len(probabilities) - 1]):
        number = numbers[rater.context.candidates[candidate]]
        level = rater.levels[nesting.group, candidate] - UNKNOWN_SHAPE
        if number:
            _count_move(largest, number, probability, chance)
        if level != number or not number:
            _count_move(game, nesting.offset + level, probability, chance)


@kernel
def _count_move(game: _GameSums, feature: int, probability: float, chance: float) -> None:
    add_move(_sums_of(game, feature), probability, chance)


@inline
def _sums_of(game: _GameSums, feature: int) -> Array:
    """A feature's row, which is about to be added to."""
    if not game.sums[feature, MOVES]:
        game.met[game.length[0]] = feature
        game.length[0] += 1
    return game.sums[feature]


@kernel
def _credit_inner_patterns(nesting: _Nesting, largest: _GameSums, game: _GameSums) -> None:
    """A move that makes a pattern makes each of the smaller ones too. This empties `largest`."""
    for outer in largest.met[: largest.length[0]]:
        number, own = outer, largest.sums[outer]
        while number:
            add_numbers(_sums_of(game, nesting.offset + number), (own[0], own[1], own[2], own[3]))
            number = nesting.inner[number - 1]
        for column in range(SUMS):
            own[column] = 0
    largest.length[0] = 0


@kernel
def _close_game(game: _GameSums, totals: EffectTotals) -> None:
    """Move a game's sums into the totals, which leaves `game` ready for the next."""
    for feature in game.met[: game.length[0]]:
        sums = game.sums[feature]
        totals.games[feature] += 1
        for row in range(VARIANCE):
            for column in range(VARIANCE):
                totals.products[feature, row, column] += sums[row] * sums[column]
        move_sums(sums, totals.sums[feature])
    game.length[0] = 0
