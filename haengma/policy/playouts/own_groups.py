"""Playouts by a model that also has groups of the user's own.

Such a group may look anywhere, so its levels cannot be kept from move to move, and to ask it about
every point would take most of the time. A move is therefore drawn by *rejection sampling*: the
other groups propose one, and it is accepted with the chance of its gamma over its group's largest.
Only if proposal after proposal is rejected is every point asked about. Either way, each move has
exactly the probability that the whole model gives it.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES, FeatureContext
from haengma.features.custom import UsersGroup
from haengma.features.group import NONE, kernel_address, marker_examples
from haengma.kernels import Array, call, kernel
from haengma.policy.model.rater import Model
from haengma.policy.playouts.policy import (
    GAMMA_RANGE,
    Gammas,
    Policy,
    draw,
    fill_randoms,
    play_and_follow,
    start_playout,
    weigh_points,
)
from haengma.rules.grid import PASS
from haengma.rules.state import BoardState, points_of

_PROPOSALS = 32  # for one move


class UsersGroups(NamedTuple):
    """A model's groups of the user's, as kernels see them, with one thread's memory."""

    markers: Array  # by group: its kernel's address
    numbers: Array  # by group: its place in the model, from 1
    starts: Array  # by group: where its levels are among the `shares`
    shares: Array  # each gamma over the largest of its group
    context: FeatureContext  # where a group's fault is noted
    points: Array
    levels: Array
    factors: Array
    randoms: Array

    @classmethod
    def of(cls, model: Model) -> "UsersGroups":
        """Compile the groups, if that has not been done. There may be none."""
        groups, offsets = model.extractor.groups, model.extractor.offsets
        own = [index for index, group in enumerate(groups) if isinstance(group, UsersGroup)]
        limited = [
            model.gammas[offsets[index] : offsets[index + 1]].clip(1 / GAMMA_RANGE, GAMMA_RANGE)
            for index in own
        ]
        *_, points, levels = marker_examples()
        return cls(
            np.array([kernel_address(groups[index]) for index in own], np.int64),
            np.array(own, np.int64) + 1,
            np.cumsum([0, *map(len, limited)]),
            np.concatenate([np.empty(0), *(gammas / gammas.max() for gammas in limited)]),
            FeatureContext.blank(),
            np.empty(MAX_CANDIDATES, points.dtype),
            np.empty(MAX_CANDIDATES, levels.dtype),
            np.empty(MAX_CANDIDATES),
            np.empty(2 * _PROPOSALS),
        )


@kernel
def play_out_with(
    board: BoardState,
    policy: Policy,
    gammas: Gammas,
    groups: UsersGroups,
    randoms: Array,
    chances: Array,
    needs_chances: bool,
) -> int:
    """Like `play_out`. The moves are the same whether or not the slow `chances` are needed."""
    start_playout(board, policy)
    for index, uniform in enumerate(randoms):
        weigh_points(board, policy, gammas)
        move, is_accepted = _propose(board, policy, groups, uniform)
        if needs_chances or not is_accepted:
            total = _weigh_every_point(board, policy, groups)
            move = move if is_accepted else draw(board, policy, uniform)[0]
            chances[index] = 1.0 if move == PASS else policy.strengths[move] / total
        if not play_and_follow(board, policy, move):
            return index + 1
    return len(randoms)


@kernel
def _propose(
    board: BoardState, policy: Policy, groups: UsersGroups, uniform: float
) -> tuple[int, bool]:
    """A move, and whether it was accepted. `uniform` only seeds the numbers that are used."""
    fill_randoms(groups.randoms, int(uniform * 2**53))
    for attempt in range(_PROPOSALS):
        move, _ = draw(board, policy, groups.randoms[2 * attempt])
        if move == PASS:
            return PASS, True
        groups.points[0] = move
        _find_factors(board, groups, 1)
        if groups.randoms[2 * attempt + 1] < groups.factors[0]:
            return move, True
    return PASS, False


@kernel
def _weigh_every_point(board: BoardState, policy: Policy, groups: UsersGroups) -> float:
    """Bring the groups into `policy.strengths`, and return their sum."""
    count = 0
    for point in points_of(board):
        groups.points[count] = point
        count += policy.strengths[point] > 0
    _find_factors(board, groups, count)
    largest, total = 0.0, 0.0
    for index in range(count):
        largest = max(largest, groups.factors[index])
    for index in range(count):
        point = groups.points[index]
        policy.strengths[point] *= groups.factors[index] / largest  # so that not all round to 0
        total += policy.strengths[point]
    return total


@kernel
def _find_factors(board: BoardState, groups: UsersGroups, count: int) -> None:
    """For the first `count` of the `points`, the product of their shares."""
    for index in range(count):
        groups.factors[index] = 1
    for group, marker in enumerate(groups.markers):
        for index in range(count):
            groups.levels[index] = NONE
        groups.context.group = groups.numbers[group]
        call(marker, (board, groups.context, groups.points[:count], groups.levels[: count + 1]))
        for index in range(count):
            groups.factors[index] *= groups.shares[groups.starts[group] + groups.levels[index]]
