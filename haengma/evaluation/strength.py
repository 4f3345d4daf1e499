"""The Bradley-Terry model: a move's strength is the product of its features' gammas.

Its probability is that strength over the sum for all the candidates. The gammas of all groups lie
in one array, numbered as the extractor numbers features. The gamma of a group's NONE is 1.
"""

import numpy as np

from haengma.features.extractor import Plan, Teams, extract
from haengma.features.scene import Scene
from haengma.kernels import Array, kernel
from haengma.rules.state import BoardState

GAMMA_LIMIT = 1e15  # either way; a team of such gammas is still far from overflowing


@kernel
def multiply(strengths: Array, gammas: Array, levels: Array) -> None:
    """Bring one group's gammas into the candidates' strengths."""
    for candidate in range(len(strengths)):
        strengths[candidate] *= gammas[levels[candidate]]


@kernel
def weigh_candidates(
    board: BoardState, scene: Scene, plan: Plan, gammas: Array, levels: Array, strengths: Array
) -> int:
    """Fill in the `levels` and `strengths` of `scene.candidates`. Returns how many there are."""
    count = extract(board, scene, plan, levels, 0)
    for candidate in range(count):
        strengths[candidate] = 1
    for group in range(len(plan.markers)):
        multiply(strengths[:count], gammas[plan.offsets[group] :], levels[group])
    return count


def strengths_of(teams: Teams, gammas: Array, offsets: Array) -> Array:
    """The strength of every candidate."""
    strengths = np.ones(teams.starts[-1])
    for offset, levels in zip(offsets.tolist(), teams.levels, strict=False):
        multiply(strengths, gammas[offset:], levels)
    return strengths


def probabilities_of(teams: Teams, gammas: Array, offsets: Array) -> Array:
    """The probability of every candidate, in its own position."""
    strengths = strengths_of(teams, gammas, offsets)
    _normalise_each(strengths, teams.starts)
    return strengths


@kernel
def total_of(strengths: Array) -> float:
    """The sum, taken in four parts that the processor can work on at once."""
    first = second = third = fourth = 0.0
    whole = len(strengths) & ~3
    for index in range(whole // 4):
        first += strengths[4 * index]
        second += strengths[4 * index + 1]
        third += strengths[4 * index + 2]
        fourth += strengths[4 * index + 3]
    for index in range(whole, len(strengths)):
        first += strengths[index]
    return first + second + third + fourth


@kernel
def normalise(strengths: Array) -> None:
    """Turn the strengths of one position's candidates into probabilities."""
    share = 1 / total_of(strengths)
    for candidate in range(len(strengths)):
        strengths[candidate] *= share


@kernel
def _normalise_each(strengths: Array, starts: Array) -> None:
    for position in range(len(starts) - 1):
        normalise(strengths[starts[position] : starts[position + 1]])
