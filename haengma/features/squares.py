"""Every 3x3 square, numbered without a harvest: with liberties, or seen from an earlier move.

A square's eight cells go clockwise from the one above its centre, so the even ones are the
centre's neighbours. A square's *code* holds their sides, two bits each.
"""

import numpy as np

from haengma.features.context import (
    EDGE_KIND,
    ENEMY,
    IS_CANDIDATE,
    KIND,
    OWN,
    SCRATCH,
    SIDE,
    FeatureContext,
)
from haengma.features.group import NONE, FeatureGroup, Levels, Marker, marked_group
from haengma.kernels import Array, kernel
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import EDGE, EMPTY, NO_POINT, STRIDE, SYMMETRIES, transform
from haengma.rules.planes import span
from haengma.rules.state import BoardState, past_move

_CELLS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
_STEPS = np.array([up * STRIDE + across for across, up in _CELLS])
# For each symmetry, the cell that it brings to each place.
_SOURCES = np.argsort(
    [
        [_CELLS.index(transform(*cell, symmetry)) for cell in _CELLS]
        for symmetry in range(SYMMETRIES)
    ]
)


def _digits(base: int, count: int) -> Array:
    """Every number of `count` digits, as a row with its lowest digit first."""
    return np.indices((base,) * count, np.uint8).reshape(count, -1)[::-1].T


def _picture(cells: list[str], centre: str) -> str:
    """A square on one line, row by row."""
    north, north_east, east, south_east, south, south_west, west, north_west = cells
    rows = [north_west + north + north_east, west + centre + east, south_west + south + south_east]
    return "/".join(rows)


# The neighbourhood: the kinds of the four neighbours, and the sides of the four diagonals.

_KINDS = EDGE_KIND + 1
_KIND_SYMBOLS = [".", "X1", "X2", "X", "O1", "O2", "O", "#"]
_CORNER_CODES = 3**4  # where the edge is, the neighbours show
SIDE_OF_KIND = np.array([EMPTY, OWN, OWN, OWN, ENEMY, ENEMY, ENEMY, EDGE], np.uint8)


def _number_neighbourhoods() -> tuple[Array, Array, Array, Array]:
    """Turn the neighbours to their lowest code. If several turns do that, the diagonals decide."""
    turned = _digits(_KINDS, 4)[:, _SOURCES[:, ::2] // 2] @ _KINDS ** np.arange(4)
    lowest, numbers = np.unique(turned.min(axis=1), return_inverse=True)
    turns = np.packbits(turned == turned.min(axis=1, keepdims=True), axis=1).ravel()
    turn_sets, turn_set = np.unique(turns, return_inverse=True)
    corners = (_digits(4, 4) % EDGE)[:, _SOURCES[:, 1::2] // 2] @ 3 ** np.arange(4)
    allows = np.unpackbits(turn_sets[:, np.newaxis, np.newaxis], axis=2)
    lowest_corners = np.where(allows, corners, _CORNER_CODES).min(axis=2).astype(np.uint8)
    first_levels = (1 + numbers * _CORNER_CODES).astype(np.uint16)
    return lowest, first_levels, turn_set.astype(np.uint8), lowest_corners


_NEIGHBOUR_CODES, _FIRST_LEVEL, _TURN_SET, _LOWEST_CORNERS = _number_neighbourhoods()
NEIGHBOURHOODS = len(_NEIGHBOUR_CODES) * _CORNER_CODES


@kernel
def neighbourhood_at(kinds: Array, sides: Array, point: int) -> int:
    """The level of a point's neighbourhood."""
    return _level_of(_code_of(kinds, point, 0, 3), _code_of(sides, point, 1, 2))


@kernel
def _code_of(plane: Array, point: int, first: int, bits: int) -> int:
    """Every other cell of a square, with so many bits for each."""
    code = 0
    for index in range(4):
        code |= plane[point + _STEPS[first + 2 * index]] << bits * index
    return code


@kernel
def _level_of(neighbours: int, corners: int) -> int:
    return _FIRST_LEVEL[neighbours] + _LOWEST_CORNERS[_TURN_SET[neighbours], corners]


def _describe_neighbourhood(index: int) -> tuple[str, str]:
    number, corners = divmod(index, _CORNER_CODES)
    kinds = [_NEIGHBOUR_CODES[number] // _KINDS**place % _KINDS for place in range(4)]
    cells = []
    for place, kind in enumerate(kinds):
        side = corners // 3**place % 3
        is_edge = side == EMPTY and EDGE_KIND in (kind, kinds[(place + 1) % 4])
        cells += [_KIND_SYMBOLS[kind], SYMBOLS[EDGE if is_edge else side]]
    return _picture(cells, "*"), f"makes {_picture(cells, '*')}"


@marked_group("neighbourhood", Levels(NEIGHBOURHOODS, _describe_neighbourhood, [NEIGHBOURHOODS]))
def neighbourhood(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The 3x3 square, row by row. A neighbour with 1 or 2 liberties has that number."""
    planes = context.planes
    for point in span(board):
        context.codes[point] = _code_of(planes[KIND], point, 0, 3)
        planes[SCRATCH, point] = _code_of(planes[SIDE], point, 1, 2)
    for index, point in enumerate(points):
        levels[index] = _level_of(context.codes[point], planes[SCRATCH, point])


# Squares seen from an earlier move. The board is turned so that the step from there goes to the
# right, and no further up than across.

_ALL_SQUARES = _digits(4, 8)
_IS_EDGE = _ALL_SQUARES.T == EDGE
_IS_POSSIBLE = np.all(_IS_EDGE[1::2] == _IS_EDGE[::2] | np.roll(_IS_EDGE[::2], -1, axis=0), axis=0)
_SQUARES = _ALL_SQUARES[_IS_POSSIBLE]
_SQUARE_COUNT = len(_SQUARES)
_SQUARE_NUMBER = (np.cumsum(_IS_POSSIBLE) - 1).astype(np.uint16)

REACH = 2
_TURNED = [(across, up) for across in range(1, REACH + 1) for up in range(across + 1)]
MIDDLE = REACH * STRIDE + REACH


def _number_steps() -> Array:
    """By step, from -MIDDLE: its place in _TURNED from 1, and the two symmetries that do that."""
    steps = np.zeros((2 * MIDDLE + 1, 3), np.uint8)
    for across in range(-REACH, REACH + 1):
        for up in range(-REACH, REACH + 1):
            turns = [each for each in range(SYMMETRIES) if transform(across, up, each) in _TURNED]
            if turns:
                place = _TURNED.index(transform(across, up, turns[0])) + 1
                steps[MIDDLE + up * STRIDE + across] = place, turns[0], turns[-1]
    return steps


_STEP_TURNS = _number_steps()
_NEAR_STEPS: Array = np.flatnonzero(_STEP_TURNS[:, 0]) - MIDDLE
# By symmetry, half of a code, and that half's value: its part of the turned square's code.
_TURNED_HALVES = (4 ** np.argsort(_SOURCES).reshape(-1, 2, 4) @ _digits(4, 4).T).astype(np.uint16)


@kernel
def square_after_step(sides: Array, centre: int, step: int) -> int:
    """The level for the square at `centre` and a step from an earlier move; NONE if it is long."""
    if abs(step) > MIDDLE or not _STEP_TURNS[MIDDLE + step, 0]:
        return NONE
    return _level_after_step(_square_code(sides, centre), step)


@kernel
def _square_code(sides: Array, centre: int) -> int:
    code = 0
    for cell in range(len(_STEPS)):
        code |= sides[centre + _STEPS[cell]] << 2 * cell
    return code


@kernel
def _level_after_step(square: int, step: int) -> int:
    place, turn, other_turn = _STEP_TURNS[MIDDLE + step]
    high, low = square >> 8, square & 255
    one, other = _TURNED_HALVES[turn], _TURNED_HALVES[other_turn]
    code = min(one[0, low] | one[1, high], other[0, low] | other[1, high])
    return 1 + (place - 1) * _SQUARE_COUNT + _SQUARE_NUMBER[code]


def _stepped_group(name: str, centre: str, sentence: str, marker: Marker) -> FeatureGroup:
    def describe(index: int) -> tuple[str, str]:
        place, number = divmod(index, _SQUARE_COUNT)
        picture = _picture([SYMBOLS[side] for side in _SQUARES[number]], centre)
        across, up = _TURNED[place]
        return f"{picture} {across},{up}", sentence.format(picture, f"{across} right and {up} up")

    count = len(_TURNED) * _SQUARE_COUNT
    return marked_group(name, Levels(count, describe, [count]))(marker)


@kernel
def _mark_steps(context: FeatureContext, origin: int, is_of_origin: bool, levels: Array) -> None:
    if origin > NO_POINT:
        count, sides = 0, context.planes[SIDE]
        for step in _NEAR_STEPS:
            context.listed[count] = origin + step
            count += context.planes[IS_CANDIDATE, origin + step]
        of_origin = _square_code(sides, origin)
        for point in context.listed[:count]:
            square = of_origin if is_of_origin else _square_code(sides, point)
            levels[context.index[point]] = _level_after_step(square, point - origin)


def _mark_reply(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The 3x3 square around the previous move, @, and the step from there."""
    _mark_steps(context, past_move(board, 1), True, levels)


def _mark_approach(
    board: BoardState, context: FeatureContext, points: Array, levels: Array
) -> None:
    """The 3x3 square around the move, and the step to it from the previous move."""
    _mark_steps(context, past_move(board, 1), False, levels)


def _mark_follow_up(
    board: BoardState, context: FeatureContext, points: Array, levels: Array
) -> None:
    """The 3x3 square around the mover's own last move, @, and the step from there."""
    _mark_steps(context, past_move(board, 2), True, levels)


reply = _stepped_group("reply", "@", "answers {} with a step {}", _mark_reply)
approach = _stepped_group("approach", "*", "makes {}, {} from the previous move", _mark_approach)
follow_up = _stepped_group("follow-up", "@", "follows up {} with a step {}", _mark_follow_up)
