"""Adding up one position's candidates by their levels, in the groups that have few levels."""

import numpy as np

from haengma.features.group import NONE
from haengma.kernels import Array, aligned_zeros, kernel
from haengma.kernels.masks import WORD, nonzero_bits, trailing_zeros
from haengma.kernels.vectors import add_numbers

# What is added up over the moves that have a feature, if the model gives a move the probability p
# and its position has n candidates: 1, p, 1/n, and p(1 - p).
MOVES, BY_MODEL, BY_CHANCE, VARIANCE, SUMS = range(5)
_MOST_LEVELS = 64


def blank_bins(groups: int) -> Array:
    """By group, level and sum. The last group and the later half of the levels are spare."""
    bins = aligned_zeros((groups + 1) * 2 * _MOST_LEVELS * SUMS, np.float64)
    return bins.reshape(groups + 1, -1, SUMS)


@kernel
def has_bins(offsets: Array, group: int) -> bool:
    """Whether the group has few enough levels."""
    return offsets[group + 1] - offsets[group] <= _MOST_LEVELS


@kernel
def add_move(sums: Array, probability: float, chance: float) -> None:
    """Add one move to the SUMS."""
    add_numbers(sums, (1.0, probability, chance, probability * (1 - probability)))


@kernel
def move_sums(source: Array, target: Array) -> None:
    """Add some SUMS to others, and start them afresh."""
    add_numbers(target, (source[0], source[1], source[2], source[3]))
    for column in range(SUMS):
        source[column] = 0


@kernel
def fill_bins(bins: Array, offsets: Array, levels: Array, start: int, probabilities: Array) -> None:
    """Add the teams in `levels` from column `start` on. The bins of NONE mean nothing.

    Neighbours often have the same level, and each must wait for the sum before it. So of the
    groups in which most moves have a level, four take turns, and every other move goes to a spare
    bin at first.
    """
    a = b = c = d = -1
    for group in range(len(levels)):
        if has_bins(offsets, group) and levels[group, start] == NONE:
            _add_few(bins[group], levels[group, start:], probabilities)
        elif has_bins(offsets, group):
            a, b, c, d = group, a, b, c
        if d >= 0 or (a >= 0 and group == len(levels) - 1):
            _add_four(bins, offsets, (a, b, c, d), levels, start, probabilities)
            a = b = c = d = -1


@kernel
def _add_few(bins: Array, levels: Array, probabilities: Array) -> None:
    for first in range(0, len(probabilities), WORD):
        bits = nonzero_bits(levels, first, len(probabilities))
        while bits:
            move, bits = first + trailing_zeros(bits), bits & bits - 1
            add_move(bins[levels[move]], probabilities[move], 1 / len(probabilities))


@kernel
def _add_four(
    bins: Array,
    offsets: Array,
    groups: tuple[int, ...],
    levels: Array,
    start: int,
    probabilities: Array,
) -> None:
    """In place of a group that is -1, the first goes to the spare bins."""
    for move, probability in enumerate(probabilities):
        for group in groups:
            level = levels[groups[0] if group < 0 else group, start + move]
            sums = bins[len(levels) if group < 0 else group, move % 2 * _MOST_LEVELS + level]
            add_move(sums, probability, 1 / len(probabilities))
    for group in groups:
        for level in range(offsets[group + 1] - offsets[group] if group >= 0 else 0):
            move_sums(bins[group, _MOST_LEVELS + level], bins[group, level])
