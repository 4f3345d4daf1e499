"""Keeps up, stone by stone, which patterns stand around each point of a board.

The matcher has its own copy of the stones and catches up with the board when it is asked. So
moves that are played and undone in between, in a ladder or at a leaf, cost it nothing.
"""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel, signed
from haengma.patterns.hashtable import Table, find, may_hold, prefetch_filter, prefetch_slot
from haengma.patterns.rings import (
    CELL_KEYS,
    CELLS_IN,
    MAX_RINGS,
    OFFSETS,
    RING_KEYS,
    RING_OF_CELL,
    swap_colours,
)
from haengma.rules.grid import BLACK, EDGE, EMPTY, MAX_AREA, ORIGIN, POINTS, WHITE
from haengma.rules.planes import list_marked, span, span_end
from haengma.rules.state import BoardState, points_of

_NOTHING_CHANGED = MAX_RINGS + 1
_ROW = 16  # room for a point's rings, in whole lines of the processor's cache
_CORNER = int(OFFSETS.max())  # no cell comes earlier than this before its centre
_WINDOW = 512  # from there on, this many points hold all the cells
_CHANGES_PER_CLEARING = 40  # taking all the stones off at once costs about as much as these

_PLACES = RING_OF_CELL - OFFSETS * _ROW  # of a cell's ring in `ring_hashes`, from the cell's row
_CHANGE_KEYS = (CELL_KEYS.T[:, np.newaxis] ^ CELL_KEYS.T).copy()  # by old colour, new colour, cell
_BLANK_ROW = np.resize(RING_KEYS, _ROW)
_FEW = 6
_IS_INSIDE = -np.tri(_ROW, _FEW, -1, np.int64)  # all bits are set for a ring among the first n


class Matcher(Record):
    """It serves one pattern table. What it has matched is by the colour to move, and point."""

    ring_hashes: Array = field(np.int64, POINTS * _ROW)  # by point and ring
    hashes_when_empty: Array = field(np.int64, POINTS * _ROW)
    largest: Array = field(np.int32, 3, POINTS)  # the number of the largest pattern, or 0
    matched_rings: Array = field(np.uint8, 3, POINTS)
    first_changed_ring: Array = field(np.uint8, 3, POINTS + _WINDOW)
    ring_in_window: Array = field(np.uint8, _WINDOW)
    colour: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)

    rings: int = field(np.int64)
    width: int = field(np.int64)
    height: int = field(np.int64)
    renewed: Array = field(np.uint16, MAX_AREA)  # the points that `match` has just looked at
    hashes: Array = field(np.int64, MAX_AREA)  # for each of those, of the rings that match
    changes: Array = field(np.uint16, MAX_AREA)


def prepare_matcher(matcher: Matcher, rings: int) -> None:
    """Make a blank matcher ready to match patterns of up to this many rings."""
    matcher.rings, cells = rings, CELLS_IN[rings]
    matcher.ring_in_window[:] = _NOTHING_CHANGED
    matcher.ring_in_window[_CORNER - OFFSETS[:cells]] = RING_OF_CELL[:cells]


@kernel
def catch_up(matcher: Matcher, board: BoardState) -> None:
    """Update the hashes around every point that has changed since the last call."""
    if (matcher.width, matcher.height) != (board.width, board.height):
        _lay_out(matcher, board)
    count = _list_changes(matcher, board)
    if count > board.stone_count + _CHANGES_PER_CLEARING:
        _clear(matcher, board)
        count = _list_changes(matcher, board)
    for point in matcher.changes[:count]:
        _change(matcher, point, board.colour[point])


@kernel
def _list_changes(matcher: Matcher, board: BoardState) -> int:
    for point in span(board):
        matcher.marks[point] = matcher.colour[point] ^ board.colour[point]
    return list_marked(board.height, matcher.marks, matcher.changes)


@kernel
def _lay_out(matcher: Matcher, board: BoardState) -> None:
    """Start on an empty board of this size."""
    matcher.width, matcher.height = board.width, board.height
    for point in range(POINTS):
        matcher.colour[point] = EDGE
    for place in range(ORIGIN * _ROW, span_end(board.height) * _ROW):
        matcher.ring_hashes[place] = _BLANK_ROW[place % _ROW]
    for point in points_of(board):
        _change(matcher, point, EMPTY)
    for place in range(ORIGIN * _ROW, span_end(board.height) * _ROW):
        matcher.hashes_when_empty[place] = matcher.ring_hashes[place]


@kernel
def _clear(matcher: Matcher, board: BoardState) -> None:
    for place in range(ORIGIN * _ROW, span_end(board.height) * _ROW):
        matcher.ring_hashes[place] = matcher.hashes_when_empty[place]
    for point in span(board):
        matcher.colour[point] = EDGE if board.colour[point] == EDGE else EMPTY
        matcher.first_changed_ring[BLACK, point] = matcher.first_changed_ring[WHITE, point] = 0


@kernel
def _change(matcher: Matcher, point: int, colour: int) -> None:
    keys, matcher.colour[point] = _CHANGE_KEYS[matcher.colour[point], colour], colour
    for cell in range(CELLS_IN[matcher.rings]):
        matcher.ring_hashes[point * _ROW + _PLACES[cell]] ^= keys[cell]
    for mover in (BLACK, WHITE):
        changed = matcher.first_changed_ring[mover, point - _CORNER :]
        for place in range(_WINDOW):
            changed[place] = min(changed[place], matcher.ring_in_window[place])


@kernel
def match(matcher: Matcher, table: Table, is_wanted: Array, mover: int) -> int:
    """Bring `largest` up to date at the marked empty points. Returns how many are `renewed`.

    Rings are tried from the first changed one outward, until one is unknown. A change beyond the
    first ring that failed to match can make no difference. The table's filter does for all but the
    last ring. Both wait for memory, so each step is taken for all the points before the next.
    """
    changed, matched = matcher.first_changed_ring[mover], matcher.matched_rings[mover]
    for point in range(ORIGIN, span_end(matcher.height)):
        matcher.marks[point] = (is_wanted[point] != 0) & (changed[point] <= matched[point])
    count = list_marked(matcher.height, matcher.marks, matcher.renewed)
    for index in range(count):
        _go_back(matcher, table, index, mover)
    for index in range(count):
        _go_outward(matcher, table, index, mover)
    for index, point in enumerate(matcher.renewed[:count]):
        value = matcher.hashes[index]
        number = find(table, value)
        while not number and matched[point]:  # the filter was wrong
            matched[point] -= 1
            value ^= _hash_of_ring(matcher, point, matched[point], mover)
            number = find(table, value)
        matcher.largest[mover, point] = number
    return count


@inline
def _go_back(matcher: Matcher, table: Table, index: int, mover: int) -> None:
    """To the rings inside the first changed one, which still match."""
    point, value = signed(matcher.renewed[index]), 0
    rings = signed(matcher.first_changed_ring[mover, point])
    for ring in range(_FEW):  # without a branch, as none could be predicted
        value ^= _hash_of_ring(matcher, point, ring, mover) & _IS_INSIDE[rings, ring]
    for ring in range(_FEW, rings):
        value ^= _hash_of_ring(matcher, point, ring, mover)
    matcher.hashes[index] = value
    for further in range(3):
        value ^= _hash_of_ring(matcher, point, rings + further, mover)
        prefetch_filter(table, value)


@inline
def _go_outward(matcher: Matcher, table: Table, index: int, mover: int) -> None:
    point, value = signed(matcher.renewed[index]), matcher.hashes[index]
    rings = signed(matcher.first_changed_ring[mover, point])
    while rings < matcher.rings:
        larger = value ^ _hash_of_ring(matcher, point, rings, mover)
        if not may_hold(table, larger):
            break
        value, rings = larger, rings + 1
    prefetch_slot(table, value)
    matcher.hashes[index], matcher.matched_rings[mover, point] = value, rings
    matcher.first_changed_ring[mover, point] = _NOTHING_CHANGED


@kernel
def _hash_of_ring(matcher: Matcher, point: int, ring: int, mover: int) -> int:
    value = matcher.ring_hashes[point * _ROW + ring]
    return value if mover == BLACK else swap_colours(value)
