"""The Bradley-Terry model: a move's strength is the product of its features' gammas.

Its probability is that strength over the sum for all the candidates. The gammas of all groups lie
in one array, numbered as the extractor numbers features. The gamma of a group's NONE is 1.
"""

import numpy as np

from haengma.features.extractor import Teams
from haengma.features.group import NONE
from haengma.kernels import Array, kernel, loose_kernel
from haengma.kernels.masks import WORD, nonzero_bits, trailing_zeros

GAMMA_LIMIT = 1e15  # either way


@kernel
def multiply(strengths: Array, gammas: Array, levels: Array) -> None:
    """Bring one group's gammas into the candidates' strengths."""
    for candidate in range(len(strengths)):
        strengths[candidate] *= gammas[levels[candidate]]


@kernel
def weigh(strengths: Array, gammas: Array, offsets: Array, levels: Array, start: int) -> None:
    """Work out the strengths of the teams in `levels`, from column `start` on."""
    for candidate in range(len(strengths)):
        strengths[candidate] = 1
    first = second = third = -1  # four groups at a time spare loads and stores
    for group in range(len(levels)):
        if levels[group, start] == NONE:  # then most of the others are too
            _multiply_few(strengths, gammas[offsets[group] :], levels[group, start:])
        elif third < 0:
            first, second, third = group, first, second
        else:
            a, b = gammas[offsets[first] :], gammas[offsets[second] :]
            c, d = gammas[offsets[third] :], gammas[offsets[group] :]
            for candidate in range(len(strengths)):
                at = start + candidate
                product = a[levels[first, at]] * b[levels[second, at]]
                strengths[candidate] *= product * (c[levels[third, at]] * d[levels[group, at]])
            first = second = third = -1
    for group in (first, second, third):
        if group >= 0:
            multiply(strengths, gammas[offsets[group] :], levels[group, start:])


@kernel
def _multiply_few(strengths: Array, gammas: Array, levels: Array) -> None:
    for start in range(0, len(strengths), WORD):
        bits = nonzero_bits(levels, start, len(strengths))
        while bits:
            candidate = start + trailing_zeros(bits)
            strengths[candidate] *= gammas[levels[candidate]]
            bits &= bits - 1


@loose_kernel
def total_of(strengths: Array) -> float:
    """The sum."""
    total = 0.0
    for index in range(len(strengths)):
        total += strengths[index]
    return total


@kernel
def normalise(strengths: Array) -> None:
    """Turn the strengths of one position's candidates into probabilities."""
    share = 1 / total_of(strengths)
    for candidate in range(len(strengths)):
        strengths[candidate] *= share


def probabilities_of(teams: Teams, gammas: Array, offsets: Array) -> Array:
    """The probability of every candidate, in its own position."""
    probabilities = np.empty(teams.starts[-1])
    _weigh_positions(probabilities, gammas, offsets, teams)
    return probabilities


@kernel
def _weigh_positions(probabilities: Array, gammas: Array, offsets: Array, teams: Teams) -> None:
    for position in range(len(teams.starts) - 1):
        here = probabilities[teams.starts[position] : teams.starts[position + 1]]
        weigh(here, gammas, offsets, teams.levels, teams.starts[position])
        normalise(here)
