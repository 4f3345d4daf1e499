"""The stones around a move one by one, seen from the side that makes like shapes look alike."""

import numpy as np

from haengma.features.context import (
    ENEMY,
    LIBERTIES,
    SIDE,
    FeatureContext,
    PatternLookup,
    new_planes,
)
from haengma.features.fights import IS_LADDERED, ladder_planes
from haengma.features.life import WEAKNESS, group_planes
from haengma.features.scale import plane_builder
from haengma.kernels import Array, byte, kernel
from haengma.patterns.rings import CELLS, CELLS_IN, IMAGE, OFFSETS, rings_in
from haengma.rules.grid import (
    EDGE,
    EMPTY,
    NO_POINT,
    STRIDE,
    column_of,
    distance,
    row_of,
    transform,
    vertex_of,
)
from haengma.rules.planes import span
from haengma.rules.state import BoardState, past_move

(STATE,) = new_planes(1)

CELL_COUNT = int(CELLS_IN[rings_in(13)])
CONDITIONS = (
    "in atari, and caught",
    "in atari",
    "with two liberties, in a ladder",
    "with two liberties",
    "with three liberties, in a cramped group",
    "with three liberties",
    "in a cramped group",
    "in a group with some room",
    "in a roomy group",
)
CONDITION_COUNT = len(CONDITIONS)
# A point's STATE is 0 if it is empty, then an own stone's condition, an enemy's, and the edge.
OFF_BOARD = 1 + 2 * CONDITION_COUNT
CELL_INPUTS = CELL_COUNT * OFF_BOARD

RECENT_MOVES = 4
RECENT_REACH = 5
RECENT_SIDE = 2 * RECENT_REACH + 1
RECENT_INPUTS = RECENT_MOVES * RECENT_SIDE**2

_CRAMPED, _SOME_ROOM = 6, 3  # in WEAKNESS
# What decides the side: near things outweigh far ones, and an enemy stone an own one.
_OWN_MASS, _EDGE_MASS, _ENEMY_MASS = 200, 330, 470


@plane_builder(group_planes, ladder_planes)
def stone_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """Fill in the plane STATE."""
    planes = context.planes
    if not planes[STATE, 0]:  # the margin lasts until the board's size changes
        for point in range(planes.shape[1]):
            planes[STATE, point], context.masses[point] = OFF_BOARD, _EDGE_MASS
    for point in span(board):
        liberties, weakness = planes[LIBERTIES, point], planes[WEAKNESS, point]
        is_empty, is_edge = planes[SIDE, point] == EMPTY, planes[SIDE, point] == EDGE
        room = byte((weakness < _CRAMPED) + ((weakness < _SOME_ROOM) & (liberties > 3)))
        in_danger = byte(2 * liberties - 1 - planes[IS_LADDERED, point])
        condition = in_danger if liberties <= 2 else byte(room + (4 if liberties == 3 else 6))
        is_enemy = planes[SIDE, point] == ENEMY
        state = byte(1 + condition + CONDITION_COUNT * is_enemy)
        mass = np.int16(condition + (_ENEMY_MASS if is_enemy else _OWN_MASS))
        planes[STATE, point] = EMPTY if is_empty else OFF_BOARD if is_edge else state
        context.masses[point] = 0 if is_empty else _EDGE_MASS if is_edge else mass


# The cells lie in a *window*: a stretch of a plane that starts this far before the move.
_CORNER = int(OFFSETS[:CELL_COUNT].max())
_WINDOW = (2 * _CORNER // STRIDE + 1) * STRIDE
SLOTS = _WINDOW + RECENT_MOVES


def _in_window(by_cell: Array, kind: type) -> Array:
    """Rows of a value for each cell, as rows for the whole window, with 0 between the cells."""
    rows: Array = np.zeros((len(by_cell), _WINDOW), kind)
    rows[:, _CORNER + OFFSETS[:CELL_COUNT]] = by_cell[:, :CELL_COUNT]
    return rows


_FIRST_INPUT = _in_window(IMAGE.T * OFF_BOARD, np.uint16)  # by symmetry
# The edge shows only on the four straight lines from the move.
(_LAST_SHOWN,) = _in_window(np.array([[OFF_BOARD - all(cell) for cell in CELLS]]), np.uint8)
_LEVERS = _in_window(
    np.array([np.multiply(cell, 4000 * 0.62 ** distance(*cell)) for cell in CELLS]).T, np.int16
)


@kernel
def symmetry_for(context: FeatureContext, point: int) -> int:
    """The turn that brings the centre of mass of the surroundings to the right, and a little up."""
    masses, across, up = context.masses[point - _CORNER :], np.int32(0), np.int32(0)
    for place in range(_WINDOW):
        across = np.int32(across + masses[place] * _LEVERS[0, place])
        up = np.int32(up + masses[place] * _LEVERS[1, place])
    return int(across < 0) + 2 * int(up < 0) + 4 * int(abs(up) > abs(across))


@kernel
def fill_slots(board: BoardState, context: FeatureContext, point: int, slots: Array) -> None:
    """The first SLOTS of a move: one for each place in the window, and for each recent move."""
    symmetry, states = symmetry_for(context, point), context.planes[STATE, point - _CORNER :]
    for place in range(_WINDOW):
        is_shown = (states[place] != EMPTY) & (states[place] <= _LAST_SHOWN[place])
        slot = np.uint16(_FIRST_INPUT[symmetry, place] + states[place])
        slots[place] = slot if is_shown else np.uint16(0)
    for age in range(RECENT_MOVES):
        move = past_move(board, age + 1)
        step = column_of(move) - column_of(point), row_of(move) - row_of(point)
        across, up = transform(step[0], step[1], symmetry)
        place = _within_reach(up) * RECENT_SIDE + _within_reach(across)
        number = CELL_INPUTS + age * RECENT_SIDE**2 + place
        slots[_WINDOW + age] = 1 + number if move > NO_POINT else 0


@kernel
def _within_reach(step: int) -> int:
    return min(max(step, -RECENT_REACH), RECENT_REACH) + RECENT_REACH


def describe_surrounding(
    board: BoardState, context: FeatureContext, point: int, number: int
) -> str:
    """What one of the inputs of the surroundings stands for, on this board."""
    if number >= CELL_INPUTS:
        moves_ago = 1 + (number - CELL_INPUTS) // RECENT_SIDE**2
        when = "last" if moves_ago == 1 else f"{moves_ago} moves ago"
        return f"the way to {vertex_of(past_move(board, moves_ago))}, played {when}"
    turned_cell, state = divmod(number, OFF_BOARD)
    cell = IMAGE[:, symmetry_for(context, point)].tolist().index(turned_cell)
    if state + 1 == OFF_BOARD:
        return "the edge"
    is_enemy, condition = divmod(state, CONDITION_COUNT)
    vertex = vertex_of(point + int(OFFSETS[cell]))
    return f"the {'enemy' if is_enemy else 'own'} stone on {vertex}, {CONDITIONS[condition]}"
