"""The stones around a move one by one, seen from the side that makes like shapes look alike."""

import numpy as np

from haengma.features.context import ENEMY, LIBERTIES, SIDE, FeatureContext, Lookup, new_planes
from haengma.features.fights import IS_LADDERED, ladder_planes
from haengma.features.life import WEAKNESS, group_planes
from haengma.features.scale import plane_builder
from haengma.kernels import Array, kernel
from haengma.patterns.rings import CELLS, CELLS_IN, IMAGE, OFFSETS, rings_in
from haengma.rules.grid import (
    EMPTY,
    NO_POINT,
    column_of,
    distance,
    is_stone,
    row_of,
    transform,
    vertex_of,
)
from haengma.rules.state import BoardState, past_move, points_of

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


@plane_builder(group_planes, ladder_planes)
def stone_planes(board: BoardState, context: FeatureContext, lookup: Lookup) -> None:
    """Fill in the plane STATE."""
    planes = context.planes
    if not planes[STATE, 0]:  # the margin lasts until the board's size changes
        for point in range(planes.shape[1]):
            planes[STATE, point] = OFF_BOARD
    for point in points_of(board):
        liberties, weakness = planes[LIBERTIES, point], planes[WEAKNESS, point]
        if liberties <= 2:
            condition = 2 * liberties - 1 - planes[IS_LADDERED, board.block[point]]
        elif liberties == 3:
            condition = 4 + (weakness < _CRAMPED)
        else:
            condition = 6 + (weakness < _CRAMPED) + (weakness < _SOME_ROOM)
        state = 1 + condition + CONDITION_COUNT * (planes[SIDE, point] == ENEMY)
        planes[STATE, point] = state if is_stone(board.colour[point]) else EMPTY


_OFFSETS = OFFSETS[:CELL_COUNT].copy()
_FIRST_INPUT = np.ascontiguousarray(IMAGE[:CELL_COUNT].T * OFF_BOARD - 1)  # by symmetry and cell
# The edge shows only on the four straight lines from the move.
_LAST_SHOWN = np.array([OFF_BOARD - bool(across and up) for across, up in CELLS[:CELL_COUNT]])
# What decides the side: near things outweigh far ones, and an enemy stone an own one.
_LEVERS = np.array([np.multiply(cell, 4000 * 0.62 ** distance(*cell)) for cell in CELLS], np.int64)
_MASSES = np.array([0, *range(200, 200 + CONDITION_COUNT), *range(470, 470 + CONDITION_COUNT), 330])


@kernel
def symmetry_for(context: FeatureContext, point: int) -> int:
    """The turn that brings the centre of mass of the surroundings to the right, and a little up."""
    across = up = 0
    for cell in range(CELL_COUNT):
        mass = _MASSES[context.planes[STATE, point + _OFFSETS[cell]]]
        across += mass * _LEVERS[cell, 0]
        up += mass * _LEVERS[cell, 1]
    return (across < 0) + 2 * (up < 0) + 4 * (abs(up) > abs(across))


@kernel
def list_surroundings(board: BoardState, context: FeatureContext, point: int, inputs: Array) -> int:
    """An input for each stone nearby, and for each of the last moves. Returns how many."""
    symmetry, count = symmetry_for(context, point), 0
    for cell in range(CELL_COUNT):
        state = context.planes[STATE, point + _OFFSETS[cell]]
        inputs[count] = _FIRST_INPUT[symmetry, cell] + state
        count += (state != EMPTY) & (state <= _LAST_SHOWN[cell])
    for age in range(RECENT_MOVES):
        move = past_move(board, age + 1)
        if move > NO_POINT:
            step = column_of(move) - column_of(point), row_of(move) - row_of(point)
            across, up = transform(step[0], step[1], symmetry)
            place = _within_reach(up) * RECENT_SIDE + _within_reach(across)
            inputs[count] = CELL_INPUTS + age * RECENT_SIDE**2 + place
            count += 1
    return count


@kernel
def _within_reach(step: int) -> int:
    return min(max(step, -RECENT_REACH), RECENT_REACH) + RECENT_REACH


def describe_surrounding(
    board: BoardState, context: FeatureContext, point: int, number: int
) -> str:
    """What one of the inputs that `list_surroundings` gave stands for, on this board."""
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
