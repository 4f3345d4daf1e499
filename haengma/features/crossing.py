"""The levels of crossed groups, worked out for many candidates at once.

The planes that the groups read are first *packed*: cut down to the candidates' values, side by
side. A value's grade is the number of floors that it reaches. A *ruler* is a table of those numbers
for CHUNK values in a row, which is as much as the processor looks up at once. A scale with floors
that lie further apart adds up several.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from haengma.features.context import IS_CANDIDATE, FeatureContext
from haengma.features.group import MAX_SCALES, NONE, FeatureGroup
from haengma.kernels import Array, Record, byte, field, kernel
from haengma.kernels.shuffles import CHUNK, LOOKED_UP, load_chunk, look_up, shuffled, store_chunk
from haengma.rules.grid import ORIGIN, STRIDE
from haengma.rules.state import BoardState

_MAX_RULERS = 8


class _Grading(Record):
    """One scale of one group."""

    plane: int = field(np.int64)
    weight: int = field(np.uint16)  # what one grade adds to the level
    count: int = field(np.int64)
    firsts: Array = field(np.uint8, _MAX_RULERS)  # the value at which each ruler starts
    rulers: Array = field(np.uint8, _MAX_RULERS, CHUNK)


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
                entry["plane"], entry["weight"] = scale.plane, 1
                for index, (first, ruler) in enumerate(_rulers(scale.floors[1:])):
                    entry["firsts"][index], entry["rulers"][index] = first, ruler
                    entry["count"] += 1
        planes = {scale.plane for group in groups for scale in group.scales}
        return cls(np.array(sorted(planes), np.int64), scales)


def _rulers(floors: Sequence[int]) -> Iterator[tuple[int, Array]]:
    while floors:
        first = floors[0] - 1
        ruler = np.searchsorted(floors, first + np.arange(CHUNK), side="right")
        yield first, ruler
        floors = floors[ruler[-1] :]


@kernel
def pack_planes(board: BoardState, context: FeatureContext, planes: Array) -> None:
    """Fill in these rows of `context.packed`."""
    for index in range(context.candidate_count):
        context.picks[index] = context.candidates[index] % CHUNK
    done = 0
    for start in range(ORIGIN, ORIGIN + board.height * STRIDE, CHUNK):
        count = byte(0)
        for place in range(CHUNK):
            count = byte(count + context.planes[IS_CANDIDATE, start + place])
        if count:
            picks = load_chunk(context.picks, done)
            for plane in planes:
                chunk = load_chunk(context.planes[plane], start)
                store_chunk(context.packed[plane], done, shuffled(chunk, picks))
        done += count


@kernel
def cross(context: FeatureContext, scales: Array, levels: Array) -> None:
    """After `pack_planes`: a group's level for each candidate."""
    stones, grades = len(levels) - 1, context.packed_grades
    for place in range(MAX_SCALES):
        scale = scales[place]
        for index in range(scale.count):
            ruler, first = load_chunk(scale.rulers[index], 0), scale.firsts[index]
            values, at = context.packed[scale.plane], 0
            while at < stones:  # LLVM would unroll a `for` further than these few steps repay
                look_up(grades[place], values, at, ruler, first, index > 0)
                look_up(grades[place], values, at + LOOKED_UP, ruler, first, index > 0)
                at += 2 * LOOKED_UP
    a, b, c = scales[0].weight, scales[1].weight, scales[2].weight
    for at in range((stones | LOOKED_UP - 1) + 1):  # in 16 bits, and with no slow remainder
        context.codes[at] = 1 + a * grades[0, at] + b * grades[1, at] + c * grades[2, at]
    for at in range(stones):
        levels[at] = context.codes[at]
    levels[stones] = NONE
