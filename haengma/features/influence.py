"""Influence: how strongly each player's stones reach each point.

Stones are sources, and a block that is short of liberties is a weak one. Influence then flows a
few steps through empty points. It does not pass through stones, so a wall shields what is behind.

Every step is kept from one call to the next, and only the rows that a change can reach flow again.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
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
    row_of,
)
from haengma.rules.planes import list_marked, span_end
from haengma.rules.state import BoardState

_STEPS = 6
_HERE_AND_BESIDE = (0, *NEIGHBOURS)
_SOURCE_BY_LIBERTIES = np.array([0, 0.2, 0.5, 0.8, 0.9, 1], np.float32)
_MOST_LIBERTIES = len(_SOURCE_BY_LIBERTIES) - 1


class Influence(Record):
    """`reach[colour, point]` is from 0 to 1: how likely a short random walk ends at that colour."""

    reach: Array = field(np.float32, 3, POINTS)
    earlier: Array = field(np.float32, 3, _STEPS, POINTS)  # the sources, then after each step
    share: Array = field(np.float32, POINTS)  # of its neighbours' influence, that a point takes

    seen: Array = field(np.uint8, POINTS)  # each point's liberties and colour; 0 is the edge
    now: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)
    points: Array = field(np.uint16, MAX_AREA)
    rows: int = field(np.int64)  # of the tallest board that it has seen


@kernel
def spread_influence(board: BoardState, influence: Influence) -> None:
    """Bring `influence.reach` up to date for both colours."""
    influence.rows = max(influence.rows, board.height)
    changed = influence.points[: _list_changes(board, influence)]
    for point in changed:
        _place_source(board, influence, point)
    for step in range(1, _STEPS + 1 if len(changed) else 0):
        start = ORIGIN + STRIDE * max(row_of(changed[0]) - step, 0)
        end = ORIGIN + STRIDE * min(row_of(changed[len(changed) - 1]) + step + 1, influence.rows)
        for colour in (BLACK, WHITE):
            earlier = influence.earlier[colour]
            after = earlier[step] if step < _STEPS else influence.reach[colour]
            _flow(earlier[step - 1], after, earlier[0], influence.share, start, end)


@kernel
def _list_changes(board: BoardState, influence: Influence) -> int:
    now, marks, points = influence.now, influence.marks, influence.points
    for point in range(ORIGIN, span_end(influence.rows)):
        now[point] = board.colour[point] ^ EDGE
        marks[point] = (board.colour[point] == BLACK) | (board.colour[point] == WHITE)
    for point in points[: list_marked(board.height, marks, points)]:
        now[point] |= min(liberty_count(board, point), _MOST_LIBERTIES) << 2
    for point in range(ORIGIN, span_end(influence.rows)):
        marks[point], influence.seen[point] = influence.seen[point] ^ now[point], now[point]
    return list_marked(influence.rows, marks, points)


@kernel
def _place_source(board: BoardState, influence: Influence, point: int) -> None:
    strength = _SOURCE_BY_LIBERTIES[influence.now[point] >> 2]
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
def _flow(before: Array, after: Array, source: Array, share: Array, start: int, end: int) -> None:
    for point in range(start, end):
        around = before[point - STRIDE] + before[point - 1] + before[point + 1]
        after[point] = source[point] + share[point] * (around + before[point + STRIDE])
