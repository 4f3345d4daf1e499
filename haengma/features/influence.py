"""Influence: how strongly each player's stones reach each point.

Stones are sources, and a block that is short of liberties is a weak one. Influence then flows a
few steps through empty points. It does not pass through stones, so a wall shields what is behind.

Every step is kept from one call to the next, and only what a change can reach flows again.
"""

import numpy as np

from haengma.kernels import Array, Record, byte, field, kernel
from haengma.kernels.vectors import LANES, add, load, store, store_grades, times
from haengma.rules.blocks import count_neighbours, liberty_count
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MAX_AREA,
    NEIGHBOURS,
    ORIGIN,
    POINTS,
    STRIDE,
    WHITE,
    column_of,
    point_at,
    row_of,
)
from haengma.rules.planes import list_marked, span, span_end
from haengma.rules.state import BoardState

_STEPS = 6
_HERE_AND_BESIDE = (0, *NEIGHBOURS)
_SOURCE_BY_LIBERTIES = np.array([0, 0.2, 0.5, 0.8, 0.9, 1], np.float32)
_MOST_LIBERTIES = len(_SOURCE_BY_LIBERTIES) - 1
# The reach at which each further grade of influence begins.
FLOORS = (0.002, 0.01, 0.03, 0.06, 0.1, 0.17, 0.25, 0.36, 0.5, 0.65, 0.8)


class Influence(Record, aligned=True):
    """`reach[colour, point]` is from 0 to 1: how likely a short random walk ends at that colour."""

    reach: Array = field(np.float32, 3, POINTS)
    grades: Array = field(np.uint8, 3, POINTS)  # how many of the FLOORS that reaches
    earlier: Array = field(np.float32, 3, _STEPS, POINTS)  # the sources, then after each step
    share: Array = field(np.float32, POINTS)  # of its neighbours' influence, that a point takes

    seen: Array = field(np.uint8, POINTS)  # each point's liberties and colour; 0 is the edge
    liberties: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)
    points: Array = field(np.uint16, MAX_AREA)
    rows: int = field(np.int64)  # the most that a board has had
    columns: int = field(np.int64)


@kernel
def spread_influence(board: BoardState, influence: Influence) -> None:
    """Bring `influence.reach` and its grades up to date for both colours."""
    for point in span(board):
        influence.liberties[point] = min(liberty_count(board, point), _MOST_LIBERTIES)
    spread_from(board, influence, influence.liberties)


@kernel
def spread_from(board: BoardState, influence: Influence, liberties: Array) -> None:
    """The same, given a plane of each stone's `liberties`."""
    influence.rows = max(influence.rows, board.height)
    influence.columns = max(influence.columns, board.width)
    changed = influence.points[: _list_changes(board, influence, liberties)]
    left, right = STRIDE, 0
    for point in changed:
        _place_source(board, influence, point)
        left, right = min(left, column_of(point)), max(right, column_of(point))
    for step in range(1, _STEPS + 1 if len(changed) else 0):
        bottom = max(row_of(changed[0]) - step, 0)
        top = min(row_of(changed[len(changed) - 1]) + step + 1, influence.rows)
        for column in range(max(left - step, 0), min(right + step + 1, influence.columns), LANES):
            start, end = point_at(column, bottom), point_at(column, top)
            for colour in (BLACK, WHITE):
                _flow(influence, colour, step, start, end)
                if step == _STEPS:
                    _grade(influence, colour, start, end)


@kernel
def _list_changes(board: BoardState, influence: Influence, liberties: Array) -> int:
    marks, seen, points = influence.marks, influence.seen, influence.points
    for point in range(ORIGIN, span_end(influence.rows)):
        colour, strength = board.colour[point], min(liberties[point], byte(_MOST_LIBERTIES))
        now = byte(colour ^ EDGE | strength * (colour != EDGE) << 2)
        marks[point], seen[point] = seen[point] ^ now, now
    return list_marked(influence.rows, marks, points)


@kernel
def _place_source(board: BoardState, influence: Influence, point: int) -> None:
    strength = _SOURCE_BY_LIBERTIES[influence.seen[point] >> 2]
    for colour in (BLACK, WHITE):
        influence.earlier[colour, 0, point] = strength if board.colour[point] == colour else 0
    for step in _HERE_AND_BESIDE:  # the edge moves when the size of the board changes
        influence.share[point + step] = _share(board, point + step)


@kernel
def _share(board: BoardState, point: int) -> float:
    if board.colour[point] != EMPTY:
        return 0
    return 1 / max(4 - count_neighbours(board, point, EDGE), 1)


@kernel
def _flow(influence: Influence, colour: int, step: int, start: int, end: int) -> None:
    """One step, in a strip that is LANES columns wide."""
    source, before = influence.earlier[colour, 0], influence.earlier[colour, step - 1]
    after = influence.earlier[colour, step] if step < _STEPS else influence.reach[colour]
    for point in range(start, end, STRIDE):
        around = add(load(before, point - STRIDE), load(before, point - 1))
        around = add(add(around, load(before, point + 1)), load(before, point + STRIDE))
        store(after, point, add(load(source, point), times(around, load(influence.share, point))))


@kernel
def _grade(influence: Influence, colour: int, start: int, end: int) -> None:
    for point in range(start, end, STRIDE):
        store_grades(influence.grades[colour], point, load(influence.reach[colour], point), FLOORS)
