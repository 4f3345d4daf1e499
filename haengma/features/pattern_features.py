"""What the pattern database says of a move: its largest pattern, and how such moves have fared.

A rare pattern's own gamma stays near 1. Its move then *backs off* to the counts of the largest
pattern inside it that has been played often enough to trust.
"""

import numpy as np

from haengma.features.context import GRADES, FeatureContext, PatternLookup, new_planes
from haengma.features.group import marked_group
from haengma.features.scale import NOTHING, Measure, Scale, percent_ranges, plane_builder
from haengma.kernels import Array
from haengma.patterns.rings import MIN_RADIUS
from haengma.patterns.shapes import Shapes
from haengma.rules.planes import span
from haengma.rules.state import BoardState

UNKNOWN_SHAPE = 1
TRUSTED_PLAYS = 12

_URGENCY, _LATER, _RADIUS, _OPENING = new_planes(4)
_RARITY_COLUMN, _LATER_COLUMN, _RADIUS_COLUMN = range(GRADES)
_RAREST = 30


@marked_group("pattern", {"unknown": "makes a shape that is not in the database"})
def pattern(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The largest known shape around the move. Each pattern of the database is one more level."""
    largest = context.matcher.largest[board.to_move]
    for index in range(len(points)):
        levels[index] = UNKNOWN_SHAPE + largest[points[index]]
    if context.is_known_position:
        for index, point in enumerate(points):
            levels[index] = UNKNOWN_SHAPE + (context.whole_board[point] or largest[point])


def grades_of(shapes: Shapes) -> Array:
    """By pattern number, a byte each: its rarity, its percentage of later plays, and its radius.

    A pattern of rarity r is played at once in about one of 2^(r/2) chances.
    """
    played, available, later = shapes.counts.T
    grades = np.zeros((len(shapes) + 1, 4), np.uint8)
    grades[0, _RARITY_COLUMN] = _RAREST
    grades[1:, _RARITY_COLUMN] = np.minimum(2 * np.log2((available + 1) / played), _RAREST)
    grades[1:, _LATER_COLUMN] = 100 * (later + 1.0) / (available - played + 3)
    grades[1 : len(shapes.rings) + 1, _RADIUS_COLUMN] = shapes.rings + MIN_RADIUS - 1
    rare = np.flatnonzero((played[: len(shapes.rings)] < TRUSTED_PLAYS) & (shapes.inner > 0))
    for rings in range(2, shapes.max_rings + 1):
        rows = rare[shapes.rings[rare] == rings]
        grades[rows + 1] = grades[shapes.inner[rows]]
    return grades.view("<u4").ravel().astype(np.uint32)


@plane_builder()
def _count_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    planes, grades = context.planes, context.grades[board.to_move]
    for point in span(board):
        planes[_URGENCY, point] = grades[_RARITY_COLUMN, point]
        planes[_LATER, point] = grades[_LATER_COLUMN, point]
        planes[_RADIUS, point] = grades[_RADIUS_COLUMN, point]
        planes[_OPENING, point] = NOTHING
    if context.is_known_position:
        for point in context.candidates[: context.candidate_count - 1]:
            of_board = lookup.grades[context.whole_board[point]]
            planes[_OPENING, point] = of_board >> 8 * _RARITY_COLUMN


def _rates(*rarities: int) -> dict[int, str]:
    """Words for grades of rarity: the share of its chances that a move takes."""
    words = percent_ranges([0, *(2 ** (-rarity / 2) for rarity in reversed(rarities))])
    return dict(zip(rarities, reversed(words), strict=True))


def urgency(step: int) -> Scale:
    """How often the move's shape is played at once, in grades that are `step` rarities wide."""
    phrase = "has a shape that is played at once {} of the time"
    measure = Measure("urgency", _count_planes, _URGENCY, phrase)
    return measure.worded(_rates(*range(0, _RAREST - 5, step)))


LATER = Measure("later", _count_planes, _LATER, "has a shape played later in {}% of other cases")
RADIUS = Measure("radius", _count_planes, _RADIUS, "has a well-known shape of radius {}")
OPENING = Measure(
    "opening",
    _count_planes,
    _OPENING,
    "is played {} of the time in this very position",
    "is not in a well-known position",
).worded(_rates(0, 1, 2, 3, 4, 6, 8, 11, 14) | {_RAREST: "next to none"})
