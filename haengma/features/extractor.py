"""The one extractor, which training, evaluation, explanation and search all call.

A candidate move is a *team*: one level from each group. A position's teams are the columns of a
matrix `levels[group, candidate]`.
"""

import bisect
import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.features import pattern_features
from haengma.features.catalogue import group_called
from haengma.features.code_digest import have_other_code
from haengma.features.context import RAISED, FeatureContext, PatternLookup, update_context
from haengma.features.crossing import Crossings, cross, pack_planes
from haengma.features.group import COMPILE_LOCK, NONE, FeatureGroup, kernel_address
from haengma.features.scale import PlaneBuilder, in_order
from haengma.features.stored import StoredGroup
from haengma.kernels import Array, call, kernel
from haengma.patterns import Pattern, PatternDatabase
from haengma.patterns.matcher import prepare_matcher
from haengma.records.corpus import Shard
from haengma.rules.grid import vertex_of
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import is_turn, take_step


class Plan(NamedTuple):
    """An extractor as kernels see it."""

    builders: Array  # their addresses
    markers: Array  # by group: its kernel's address, or 0 for a crossed group
    crossings: Crossings
    offsets: Array
    lookup: PatternLookup


class Teams(NamedTuple):
    """The candidates of some positions."""

    levels: Array  # by group and candidate; it may have columns to spare
    starts: Array  # position i has the candidates from starts[i] up to starts[i + 1]
    winners: Array  # by position: the candidate that was played


class Extractor:
    """Finds the features of some groups.

    `sizes` counts each group's levels, NONE among them. All features are numbered in one series,
    in which level l of group g has the number `offsets[g] + l`.
    """

    def __init__(self, groups: Sequence[FeatureGroup | str], patterns: PatternDatabase) -> None:
        self.groups = [group_called(each) if isinstance(each, str) else each for each in groups]
        self.names = [group.name for group in self.groups]
        self.patterns = patterns
        self.sizes = [
            1 + len(group.levels) + (len(patterns) if group is pattern_features.pattern else 0)
            for group in self.groups
        ]
        self.offsets = np.cumsum([0, *self.sizes])

    def plan(self, *more: PlaneBuilder) -> Plan:
        """Compile what is needed, if that has not been done. It also runs `more` builders."""
        needed = [scale.builder for group in self.groups for scale in group.scales]
        with COMPILE_LOCK:
            addresses = [each.compiled.address for each in in_order([*needed, *more])]
            return self._plan._replace(builders=np.array(addresses, np.int64))

    @functools.cached_property
    def _plan(self) -> Plan:
        markers = np.array([kernel_address(group) for group in self.groups], np.int64)
        known = self.patterns.shapes
        lookup = PatternLookup(
            known.table, pattern_features.grades_of(known), len(known.boards) > 0
        )
        return Plan(markers[:0], markers, Crossings.of(self.groups), self.offsets, lookup)

    def new_context(self) -> FeatureContext:
        """A context for this extractor, and for one thread."""
        context = FeatureContext.blank()
        prepare_matcher(context.matcher, self.patterns.shapes.max_rings)
        return context

    def require_sound(self, context: FeatureContext) -> None:
        """Report what a kernel could not: that a user's group has failed."""
        number, level, point, move = context.fault.item()  # type: ignore[attr-defined]
        if number:
            group = self.groups[number - 1]
            wrong = f"gave the level {level}, which is not from 0 to {len(group.levels)},"
            what = "raised an error" if level == RAISED else wrong
            raise HaengmaError(
                f"the feature group {group.name!r} {what} for {vertex_of(point)} at move {move}"
            )

    def teams(self, shard: Shard) -> Iterator[Teams]:
        """The teams of each game of a shard. The next game overwrites their `levels`."""
        board, context, plan = BoardState.blank(), self.new_context(), self.plan()
        room = max(len(steps) * (width * height + 1) for width, height, steps, _ in shard.games())
        levels = np.empty((len(self.groups), room), np.int32)
        for width, height, steps, is_choice in shard.games():
            winners = np.empty(np.count_nonzero(is_choice), np.int64)
            teams = Teams(levels, np.zeros(len(winners) + 1, np.int64), winners)
            clear(board, width, height)
            _extract_game(board, context, plan, steps, is_choice, teams)
            self.require_sound(context)
            yield teams

    def features_of(self, group: str) -> Array:
        """The numbers of a group's levels."""
        index = self.names.index(group)
        return np.arange(self.offsets[index] + NONE + 1, self.offsets[index + 1])

    def features_of_patterns(self) -> Array:
        """The feature number of each pattern of the database."""
        return self.features_of("pattern")[pattern_features.UNKNOWN_SHAPE :]

    def describe(self, feature: int) -> tuple[str, str, str, Pattern | None]:
        """A feature's group, the name of its level, a sentence about it, and any pattern."""
        index = bisect.bisect_right(self.offsets, feature) - 1
        group, level = self.groups[index], feature - int(self.offsets[index])
        if level <= len(group.levels):
            return group.name, *group.levels.describe(level - 1), None
        pattern = self.patterns[level - len(group.levels) - 1]
        size = "the whole board" if pattern.is_whole_board else f"radius {pattern.radius}"
        return group.name, f"#{pattern.index}", f"makes pattern {pattern.index}, of {size}", pattern

    def __reduce__(self) -> tuple[Any, ...]:
        """Groups travel by name, since a kernel's address holds in one process only."""
        groups = [each if isinstance(each, StoredGroup) else each.name for each in self.groups]
        return _arrived, (groups, [group.code() for group in self.groups], self.patterns)


def _arrived(
    groups: list[StoredGroup | str], digests: list[str | None], patterns: PatternDatabase
) -> Extractor:
    extractor = Extractor(groups, patterns)
    for group, digest in zip(extractor.groups, digests, strict=True):
        if have_other_code(digest, group.code()):
            raise HaengmaError(f"the feature group {group.name!r} has other code on a worker")
    return extractor


@kernel
def extract(
    board: BoardState, context: FeatureContext, plan: Plan, levels: Array, start: int
) -> int:
    """Write the candidates' teams to `levels`, from column `start`. Returns how many there are."""
    update_context(board, context, plan.lookup)
    for builder in plan.builders:
        call(builder, (board, context, plan.lookup))
    pack_planes(board, context, plan.crossings.planes)
    count = context.candidate_count
    points = context.candidates[: count - 1]
    for group, marker in enumerate(plan.markers):
        row = levels[group, start : start + count]
        if marker:
            for index in range(count):
                row[index] = NONE
            context.group = group + 1
            call(marker, (board, context, points, row))
        else:
            cross(context, plan.crossings.scales[group], row)
    return count


@kernel
def _extract_game(
    board: BoardState,
    context: FeatureContext,
    plan: Plan,
    steps: Array,
    is_choice: Array,
    teams: Teams,
) -> None:
    position = 0
    for index, step in enumerate(steps):
        if is_turn(board, steps, is_choice, index):
            start = teams.starts[position]
            count = extract(board, context, plan, teams.levels, start)
            teams.starts[position + 1] = start + count
            teams.winners[position] = start + context.index[step.point]
            position += 1
        take_step(board, steps, index)
