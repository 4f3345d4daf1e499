"""The linear state evaluator: the mover's lead is a sum of weights, a few for each point.

A point that Benson proves safe counts as it is. Any other has features of each family below.
Shapes that are equal under the eight symmetries share a weight.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from haengma.features.context import FeatureContext, look_at_stones
from haengma.features.life import (
    HOLD,
    INFLUENCE,
    REACH_NAMES,
    ROOM_NAMES,
    WEAKEST,
    WEAKNESS,
    find_groups,
    grade_influence,
)
from haengma.kernels import Array, kernel, signed
from haengma.network.encoding import (
    DETAILS,
    KINDS,
    PLACES,
    TACTICS,
    VACANT,
    NetworkInput,
    PointInput,
    describe_detail,
    describe_kind,
    describe_place,
    describe_tactics,
    encode,
)
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import BLACK, EDGE, EMPTY, STRIDE, SYMMETRIES, transform
from haengma.rules.state import BoardState, points_of
from haengma.value.output import ValueOutput, spread_of

_SIDES = ("empty", "own stone", "enemy stone")
_REACHES = len(REACH_NAMES)
# In the family `group` a stone goes by its kind, and an empty point by one of these.
_OWN_POINT, _ENEMY_POINT, _CONTESTED = 0, VACANT, KINDS * WEAKEST


class Family(NamedTuple):
    """Features of one sort. `describe` puts a feature's number, from 0, into words or a drawing."""

    name: str
    summary: str
    size: int
    describe: Callable[[int], str]


def _drawing(side: int) -> Callable[[int], str]:
    def draw(number: int) -> str:
        cells = "".join(SYMBOLS[number >> 2 * cell & 3] for cell in range(side * side))
        return "/".join(cells[row : row + side] for row in range(0, len(cells), side))

    return draw


def _describe_influence(number: int) -> str:
    if number == _REACHES**2:
        return "a stone"
    own, enemy = divmod(number, _REACHES)
    return f"empty; own influence {REACH_NAMES[own]}, enemy influence {REACH_NAMES[enemy]}"


def _describe_group(number: int) -> str:
    if number == _CONTESTED:
        return "empty, and held by neither side"
    kind, room = divmod(number, WEAKEST)
    held = {
        _OWN_POINT: "empty, held by an own group",
        _ENEMY_POINT: "empty, held by an enemy group",
    }
    return f"{held.get(kind) or describe_kind(kind)}; points of room {ROOM_NAMES[room]}"


FAMILIES = (
    Family("1x1", "A point, with its block's liberties and any ladder.", KINDS, describe_kind),
    Family("2x2", "The four squares that hold a point.", 4**4, _drawing(2)),
    Family("3x3", "The square around a point.", 4**9, _drawing(3)),
    Family(
        "block", "A stone's block, or the block that a move would make.", DETAILS, describe_detail
    ),
    Family("tactics", "Eyes, ko and ladders at an empty point.", TACTICS, describe_tactics),
    Family(
        "place",
        "A point's lines from the two nearest edges.",
        len(_SIDES) * PLACES,
        lambda number: f"{_SIDES[number // PLACES]}, {describe_place(number % PLACES)}",
    ),
    Family(
        "influence",
        "How strongly each side's stones reach a point.",
        _REACHES**2 + 1,
        _describe_influence,
    ),
    Family(
        "group",
        "The room for eyes of the group that a point is part of.",
        _CONTESTED + 1,
        _describe_group,
    ),
)
STARTS = np.cumsum([0, *(family.size for family in FAMILIES)])
_POINT, _SMALL_SQUARE, _SQUARE, _BLOCK, _TACTIC, _PLACE, _INFLUENCE, _GROUP, FEATURES = (
    STARTS.tolist()
)
# After the features' weights come those of the spread: two for `spread_of`, and one for `doubt_of`.
WEIGHTS = FEATURES + 3
SHAPE_WEIGHTS = _INFLUENCE + 2  # of a file that is without the last two families, and that weight
PER_POINT = 11


def _turned_squares(side: int) -> Array:
    """By symmetry and cell: the step to it from the square's lower left corner."""
    ends = range(1 - side, side, 2)
    turned = [[transform(x, y, each) for y in ends for x in ends] for each in range(SYMMETRIES)]
    return (np.array(turned) + side - 1) // 2 @ np.array([1, STRIDE])


_SMALL_SQUARES, _SQUARES = _turned_squares(2), _turned_squares(3)
_CORNERS = (0, -1, -STRIDE, -STRIDE - 1)


@kernel
def sum_weights(
    board: BoardState,
    weights: Array,
    encoding: NetworkInput,
    context: FeatureContext,
    features: Array,
    output: ValueOutput,
) -> int:
    """Fill in `output`, and list the features of each open point. Returns how many are open."""
    encode(board, encoding)
    look_at_stones(board, context)
    grade_influence(board, context)
    find_groups(board, context)
    count, output.lead = 0, 0.0
    for index, point in enumerate(points_of(board)):
        share = float(encoding.inputs[index].safety)
        if not share:
            _list_features(board, point, encoding.inputs[index], features[index])
            _list_surroundings(context, point, encoding.inputs[index].kind, features[index])
            for feature in features[index]:
                share += weights[feature]
            count += 1
        output.ownership[index] = min(max(share, -1), 1)
        output.lead += share
    spread = spread_of(board, count, weights[FEATURES], weights[FEATURES + 1])
    output.spread = np.sqrt(spread**2 + weights[FEATURES + 2] * doubt_of(board, output))
    return count


@kernel
def doubt_of(board: BoardState, output: ValueOutput) -> float:
    """The variance of the lead, but for a factor. Points that are in doubt fall together."""
    area, total = board.width * board.height, 0.0
    for ownership in output.ownership[:area]:
        total += 1 - ownership * ownership
    return total * total / area


@kernel
def _list_features(board: BoardState, point: int, point_input: PointInput, features: Array) -> None:
    features[0] = _POINT + point_input.kind
    features[1] = _BLOCK + point_input.detail
    features[2] = _TACTIC + point_input.tactics
    features[3] = _PLACE + _side_at(board, point) * PLACES + point_input.place
    features[4] = _SQUARE + _shape(board, point - STRIDE - 1, _SQUARES)
    for index, corner in enumerate(_CORNERS):
        features[5 + index] = _SMALL_SQUARE + _shape(board, point + corner, _SMALL_SQUARES)


@kernel
def _list_surroundings(context: FeatureContext, point: int, kind: int, features: Array) -> None:
    own, enemy = (
        signed(context.planes[INFLUENCE, point]),
        signed(context.planes[INFLUENCE + 1, point]),
    )
    member = kind if kind != VACANT else _OWN_POINT if own > enemy else _ENEMY_POINT
    is_contested = kind == VACANT and max(own, enemy) < min(own, enemy) + HOLD
    group = _CONTESTED if is_contested else member * WEAKEST + context.planes[WEAKNESS, point] - 1
    features[9] = _INFLUENCE + (own * _REACHES + enemy if kind == VACANT else _REACHES**2)
    features[10] = _GROUP + group


@kernel
def _shape(board: BoardState, corner: int, squares: Array) -> int:
    """A square's cells as the digits of a number; the least, over all symmetries."""
    least = FEATURES
    for steps in squares:
        number = 0
        for step in steps:
            number = 4 * number + _side_at(board, corner + step)
        least = min(least, number)
    return least


@kernel
def _side_at(board: BoardState, point: int) -> int:
    """A point's colour, as if the mover were Black."""
    colour = board.colour[point]
    is_kept = (board.to_move == BLACK) | (colour == EMPTY) | (colour == EDGE)
    return signed(colour) if is_kept else EDGE - colour
