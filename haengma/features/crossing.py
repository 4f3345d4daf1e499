"""The levels of crossed groups, worked out for many candidates at once.

The planes that the groups read are first *packed*: cut down to the candidates' values, side by
side. A value's grade is the number of floors that it reaches. Floors mostly come in *runs*, such as
2, 3, 4, and how many of a run a value reaches takes only a minimum and a maximum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma.features.context import IS_CANDIDATE, FeatureContext
from haengma.features.group import MAX_SCALES, NONE, FeatureGroup
from haengma.kernels import Array, Record, byte, field, kernel
from haengma.kernels.masks import SHUFFLED, WORD, shuffle
from haengma.rules.grid import ORIGIN, STRIDE
from haengma.rules.state import BoardState

_AT_ONCE = 4  # runs
_MAX_RUNS = 16


class _Grading(Record):
    """One scale of one group."""

    plane: int = field(np.int64)
    weight: int = field(np.uint16)  # what one grade adds to the level
    runs: int = field(np.int64)
    below: Array = field(np.uint8, _MAX_RUNS)  # the value just before each run
    length: Array = field(np.uint8, _MAX_RUNS)


class Crossings(NamedTuple):
    """Some groups as kernels see them."""

    planes: Array  # all that they read
    scales: Array  # by group and place

    @classmethod
    def of(cls, groups: Sequence[FeatureGroup]) -> "Crossings":
        """A group's last scale counts in ones, as a number's last digit does."""
        scales = np.zeros((len(groups), MAX_SCALES), _Grading.dtype)
        for group, row in zip(groups, scales, strict=True):
            for scale, entry in zip(group.scales, row, strict=False):
                row["weight"] *= len(scale.floors)
                floors = np.array(scale.floors[1:])
                runs = np.split(floors, np.flatnonzero(np.diff(floors) > 1) + 1)
                entry["plane"], entry["weight"], entry["runs"] = scale.plane, 1, len(runs)
                entry["below"][: len(runs)] = [run[0] - 1 for run in runs]
                entry["length"][: len(runs)] = list(map(len, runs))
        planes = {scale.plane for group in groups for scale in group.scales}
        return cls(np.array(sorted(planes), np.int64), scales)


@kernel
def pack_planes(board: BoardState, context: FeatureContext, planes: Array) -> None:
    """Fill in these rows of `context.packed`."""
    for index in range(context.candidate_count):
        context.picks[index] = context.candidates[index] % SHUFFLED
    done = 0
    for start in range(ORIGIN, ORIGIN + board.height * STRIDE, SHUFFLED):
        count = byte(0)
        for place in range(SHUFFLED):
            count = byte(count + context.planes[IS_CANDIDATE, start + place])
        if count:
            for plane in planes:
                shuffle(context.packed[plane], done, context.planes[plane], start, context.picks)
        done += count


@kernel
def cross(context: FeatureContext, scales: Array, levels: Array) -> None:
    """After `pack_planes`: a group's level for each candidate."""
    stones, grades = len(levels) - 1, context.packed_grades
    for place in range(MAX_SCALES):
        _grade(context.packed[scales[place].plane], scales[place], grades[place], stones)
    a, b, c = scales[0].weight, scales[1].weight, scales[2].weight
    first, second, third = grades[0], grades[1], grades[2]
    for at in range(stones):
        levels[at] = 1 + a * first[at] + b * second[at] + c * third[at]
    levels[stones] = NONE


@kernel
def _grade(values: Array, scale: _Grading, grades: Array, count: int) -> None:
    for run in range(0, scale.runs, _AT_ONCE):
        a, b = scale.below[run:], scale.length[run:]
        below, most = (a[0], a[1], a[2], a[3]), (b[0], b[1], b[2], b[3])
        for at in range(-(-count // WORD) * WORD):
            grade = grades[at] if run else byte(0)
            for each in range(_AT_ONCE):
                reached = byte(max(values[at], below[each]) - below[each])
                grade = byte(grade + min(reached, most[each]))
            grades[at] = grade
