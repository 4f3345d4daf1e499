"""The one extractor, which training, evaluation, explanation and search all call.

A candidate move is a *team*: one level from each group. A position's teams are the columns of a
matrix `levels[group, candidate]`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.features import place
from haengma.features.catalogue import GROUPS
from haengma.features.group import NONE
from haengma.features.scene import Scene, survey
from haengma.kernels import Array, call, kernel
from haengma.patterns import PatternDatabase
from haengma.patterns.matcher import prepare_matcher
from haengma.records.corpus import Shard
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step


class Plan(NamedTuple):
    """An extractor as kernels see it."""

    markers: Array  # the address of each group's kernel
    offsets: Array
    pattern_table: Array


class Teams(NamedTuple):
    """The candidates of the positions of one game."""

    levels: Sequence[Array]  # by group and candidate
    starts: Array  # position i has the candidates from starts[i] up to starts[i + 1]
    winners: Array  # by position: the candidate that was played


class Extractor:
    """Finds the features of some groups.

    `sizes` counts each group's levels, NONE among them. All features are numbered in one series,
    in which level l of group g has the number `offsets[g] + l`.
    """

    def __init__(self, group_names: Sequence[str], patterns: PatternDatabase) -> None:
        self.groups = [GROUPS[name] for name in group_names]
        self.patterns = patterns
        self.sizes = [
            1 + len(group.levels) + (len(patterns) if group is place.pattern else 0)
            for group in self.groups
        ]
        self.offsets = np.cumsum([0, *self.sizes])

    def plan(self) -> Plan:
        """Compile what is needed, if that has not been done."""
        markers = np.array([group._address() for group in self.groups], np.int64)
        return Plan(markers, self.offsets, self.patterns._shapes.table)

    def new_scene(self) -> Scene:
        """A scene for this extractor, and for one thread."""
        scene = Scene.blank()
        prepare_matcher(scene.matcher, self.patterns._shapes.max_rings)
        return scene

    def teams(self, shard: Shard) -> Iterator[Teams]:
        """The teams of each game of a shard. The next game overwrites their `levels`."""
        board, scene, plan = BoardState.blank(), self.new_scene(), self.plan()
        room = max(len(steps) * (width * height + 1) for width, height, steps, _ in shard.games())
        levels = np.empty((len(self.groups), room), np.int32)
        for width, height, steps, is_choice in shard.games():
            winners = np.empty(np.count_nonzero(is_choice), np.int64)
            starts = np.zeros(len(winners) + 1, np.int64)
            clear(board, width, height)
            _extract_game(board, scene, plan, steps, is_choice, Teams(levels, starts, winners))  # type: ignore[arg-type]
            yield Teams([row[: starts[-1]] for row in levels], starts, winners)

    def __reduce__(self) -> tuple[Any, ...]:
        """Groups travel by name, since a kernel's address holds in one process only."""
        return Extractor, ([group.name for group in self.groups], self.patterns)


@kernel
def extract(board: BoardState, scene: Scene, plan: Plan, levels: Array, start: int) -> int:
    """Write the teams of `scene.candidates` to `levels`, from column `start`. Returns how many."""
    survey(board, scene, plan.pattern_table)
    count = scene.candidate_count
    for group, marker in enumerate(plan.markers):
        row = levels[group, start : start + count]
        for index in range(count):
            row[index] = NONE
        call(marker, (board, scene, scene.candidates[: count - 1], row))
    return count


@kernel
def _extract_game(
    board: BoardState, scene: Scene, plan: Plan, steps: Array, is_choice: Array, teams: Any
) -> None:
    position = 0
    for index, step in enumerate(steps):
        if is_turn(board, steps, is_choice, index):
            start = teams.starts[position]
            count = extract(board, scene, plan, teams.levels, start)
            winner = 0
            while scene.candidates[winner] != step.point:
                winner += 1
            teams.winners[position], teams.starts[position + 1] = start + winner, start + count
            position += 1
        take_step(board, steps, index)
