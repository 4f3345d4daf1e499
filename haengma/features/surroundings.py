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
from haengma.kernels.shuffles import CHUNK, load_chunk, store_chunk
from haengma.patterns.rings import CELLS, CELLS_IN, IMAGE, OFFSETS, rings_in
from haengma.rules.grid import (
    EDGE,
    EMPTY,
    NO_POINT,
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
            planes[STATE, point] = OFF_BOARD
    for point in span(board):
        liberties, weakness = planes[LIBERTIES, point], planes[WEAKNESS, point]
        is_enemy, is_edge = planes[SIDE, point] == ENEMY, planes[SIDE, point] == EDGE
        room = byte((weakness < _CRAMPED) + ((weakness < _SOME_ROOM) & (liberties > 3)))
        in_danger = byte(2 * liberties - 1 - planes[IS_LADDERED, point])
        is_short = liberties <= 2
        condition = byte(is_short * in_danger + (not is_short) * (room + 6 - 2 * (liberties == 3)))
        state = byte(1 + condition + CONDITION_COUNT * is_enemy)
        planes[STATE, point] = state * (liberties > 0) + OFF_BOARD * is_edge


# The *window* has the states of a move's cells and of its centre side by side, in board order.
_STEPS = np.sort([0, *OFFSETS[:CELL_COUNT]])
_WINDOW = -(-len(_STEPS) // CHUNK) * CHUNK
_ROW_PLACES = np.flatnonzero(np.diff(_STEPS, prepend=_STEPS[0]) != 1)  # where each row starts
_ROW_STEPS = _STEPS[_ROW_PLACES]
SLOTS = _WINDOW + RECENT_MOVES


def _in_window(by_cell: Array, kind: type) -> Array:
    """Rows of a value for each cell, as rows for the whole window, with 0 where no cell is."""
    rows: Array = np.zeros((len(by_cell), _WINDOW), kind)
    rows[:, np.searchsorted(_STEPS, OFFSETS[:CELL_COUNT])] = by_cell[:, :CELL_COUNT]
    return rows


_FIRST_INPUT = _in_window(IMAGE.T * OFF_BOARD, np.uint16)  # by symmetry
# The edge shows only on the four straight lines from the move.
(_LAST_SHOWN,) = _in_window(np.array([[OFF_BOARD - all(cell) for cell in CELLS]]), np.uint8)
_LEVERS = _in_window(
    np.array([np.multiply(cell, 4000 * 0.62 ** distance(*cell)) for cell in CELLS]).T, np.int16
)


@kernel
def symmetry_for(context: FeatureContext, point: int) -> int:
    """The turn that brings the centre of mass of the surroundings to the right, and a little up.

    It leaves their states in `context.window`.
    """
    for row in range(len(_ROW_PLACES)):
        states = load_chunk(context.planes[STATE], point + _ROW_STEPS[row])
        store_chunk(context.window, _ROW_PLACES[row], states)
    for place in range(_WINDOW):
        state = context.window[place]
        base = _ENEMY_MASS - CONDITION_COUNT if state > CONDITION_COUNT else _OWN_MASS
        mass = np.uint16(_EDGE_MASS if state == OFF_BOARD else base + state - 1)
        context.codes[place] = mass * (state != EMPTY)
    across = up = np.int32(0)
    for place in range(_WINDOW):
        across = np.int32(across + np.int16(context.codes[place]) * _LEVERS[0, place])
        up = np.int32(up + np.int16(context.codes[place]) * _LEVERS[1, place])
    return int(across < 0) + 2 * int(up < 0) + 4 * int(abs(up) > abs(across))


@kernel
def fill_slots(board: BoardState, context: FeatureContext, point: int, slots: Array) -> None:
    """The first SLOTS of a move: one for each place in the window, and for each recent move."""
    symmetry, states = symmetry_for(context, point), context.window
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
