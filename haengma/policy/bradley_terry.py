"""The Bradley-Terry model: a move's strength is the product of its features' gammas.

Its probability is that strength over the sum for all the candidates. The gammas of all groups lie
in one array, numbered as the extractor numbers features. The gamma of a group's NONE is 1.
"""

import numpy as np

from haengma.features.extractor import Teams
from haengma.kernels import Array, kernel, loose_kernel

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
    for group in range(0, len(levels) - 1, 2):  # two at a time spares loads and stores
        first, second = gammas[offsets[group] :], gammas[offsets[group + 1] :]
        firsts, seconds = levels[group, start:], levels[group + 1, start:]
        for candidate in range(len(strengths)):
            strengths[candidate] *= first[firsts[candidate]] * second[seconds[candidate]]
    if len(levels) % 2:
        multiply(strengths, gammas[offsets[len(levels) - 1] :], levels[len(levels) - 1, start:])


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
