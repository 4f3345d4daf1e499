"""Keeps up, stone by stone, which patterns stand around each point of a board.

The matcher has its own copy of the stones and catches up with the board when it is asked. So
moves that are played and undone in between, in a ladder or at a leaf, cost it nothing.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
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
from haengma.rules.grid import BLACK, EDGE, EMPTY, MAX_AREA, ORIGIN, PASS, POINTS, WHITE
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
_MAX_TRIES = MAX_AREA * _ROW


class Matcher(Record, aligned=True):
    """It serves one pattern table. What it has matched is by the colour to move, and point."""

    ring_hashes: Array = field(np.int64, POINTS * _ROW)  # by point and ring
    inner_hashes: Array = field(np.int64, POINTS * _ROW)  # of all the rings inside that one
    hashes_when_empty: Array = field(np.int64, 2, POINTS * _ROW)  # those two
    rings_when_empty: Array = field(np.uint8, POINTS)
    largest: Array = field(np.int32, 3, POINTS)  # the number of the largest pattern, or 0
    matched_rings: Array = field(np.uint8, 3, POINTS)
    first_changed_ring: Array = field(np.uint8, 3, POINTS + _WINDOW)
    ring_in_window: Array = field(np.uint8, _WINDOW)
    colour: Array = field(np.uint8, POINTS)
    marks: Array = field(np.uint8, POINTS)

    rings: int = field(np.int64)
    width: int = field(np.int64)
    height: int = field(np.int64)
    hash: int = field(np.int64)  # of its stones
    renewed: Array = field(np.uint16, MAX_AREA)  # the points at which `match` has changed `largest`
    tries: Array = field(np.uint16, _MAX_TRIES)  # rings that wait, by their places in `ring_hashes`
    hashes: Array = field(np.int64, _MAX_TRIES)  # for each of those, or each renewed point
    reached: Array = field(np.uint8, POINTS)  # how many rings the filter has let through
    changes: Array = field(np.uint16, MAX_AREA)


def prepare_matcher(matcher: Matcher, rings: int) -> None:
    """Make a blank matcher ready to match patterns of up to this many rings."""
    matcher.rings, cells = rings, CELLS_IN[rings]
    matcher.ring_in_window[:] = _NOTHING_CHANGED
    matcher.ring_in_window[_CORNER - OFFSETS[:cells]] = RING_OF_CELL[:cells]


@kernel
def catch_up(matcher: Matcher, table: Table, board: BoardState) -> None:
    """Update the hashes around every point that has changed since the last call."""
    if (matcher.width, matcher.height) != (board.width, board.height):
        _lay_out(matcher, table, board)
    last = board.history[max(board.move_count - 1, 0)]
    if board.move_count and last.hash == matcher.hash and last.point != PASS and not last.captured:
        matcher.changes[0], count = last.point, 1
    else:
        count = _list_changes(matcher, board)
    matcher.hash = board.hash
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
def _lay_out(matcher: Matcher, table: Table, board: BoardState) -> None:
    """Start on an empty board of this size, and keep what matches there for `_clear`."""
    matcher.width, matcher.height, matcher.hash = board.width, board.height, 0
    for point in range(POINTS):
        matcher.colour[point], matcher.marks[point] = EDGE, False
    for place in range(ORIGIN * _ROW, span_end(board.height) * _ROW):
        matcher.ring_hashes[place] = _BLANK_ROW[place % _ROW]
    for point in points_of(board):
        _change(matcher, point, EMPTY)
        matcher.marks[point], matcher.first_changed_ring[BLACK, point] = True, 0
    match(matcher, table, matcher.marks, BLACK)
    for point in points_of(board):
        matcher.rings_when_empty[point] = matcher.matched_rings[BLACK, point]
        for place in range(point * _ROW, (point + 1) * _ROW):
            matcher.hashes_when_empty[0, place] = matcher.ring_hashes[place]
            matcher.hashes_when_empty[1, place] = matcher.inner_hashes[place]
    _clear(matcher, board)


@kernel
def _clear(matcher: Matcher, board: BoardState) -> None:
    """Every point is to be renewed, from the last ring that matches on the empty board."""
    for point in points_of(board):
        matcher.colour[point], rings = EMPTY, matcher.rings_when_empty[point]
        for mover in (BLACK, WHITE):
            matcher.first_changed_ring[mover, point] = rings
            matcher.matched_rings[mover, point] = rings + 1
        for place in range(point * _ROW, (point + 1) * _ROW):
            matcher.ring_hashes[place] = matcher.hashes_when_empty[0, place]
            matcher.inner_hashes[place] = matcher.hashes_when_empty[1, place]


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
    last ring.
    """
    changed, matched = matcher.first_changed_ring[mover], matcher.matched_rings[mover]
    for point in range(ORIGIN, span_end(matcher.height)):
        matcher.marks[point] = (is_wanted[point] != 0) & (changed[point] <= matched[point])
    count = list_marked(matcher.height, matcher.marks, matcher.renewed)
    _go_outward(matcher, table, count, mover)
    renewed = 0
    for point in matcher.renewed[:count]:
        rings = matcher.reached[point]
        is_new = (rings != matched[point]) | (rings != changed[point]) | (rings == 0)
        value = _as_seen_by(matcher.inner_hashes[point * _ROW + rings], mover)
        prefetch_slot(table, value * is_new)
        matcher.renewed[renewed], matcher.hashes[renewed] = point, value
        matched[point], changed[point] = rings, _NOTHING_CHANGED
        renewed += is_new
    for index, point in enumerate(matcher.renewed[:renewed]):
        number = find(table, matcher.hashes[index])
        while not number and matched[point]:  # the filter was wrong
            matched[point] -= 1
            value = matcher.inner_hashes[point * _ROW + matched[point]]
            number = find(table, _as_seen_by(value, mover))
        matcher.largest[mover, point] = number
    return renewed


@kernel
def _go_outward(matcher: Matcher, table: Table, count: int, mover: int) -> None:
    """Fill in `reached` for the first `count` of the `renewed` points.

    Their rings take turns in one queue. Each then has time to fetch its part of the filter from
    memory, and there is no branch for the processor to guess.
    """
    for index, point in enumerate(matcher.renewed[:count]):
        place = point * _ROW + matcher.first_changed_ring[mover, point]
        _queue(matcher, table, index, place, mover, True)
    index, most = 0, matcher.rings
    while index < count:
        point, ring = matcher.tries[index] // _ROW, matcher.tries[index] % _ROW
        is_known = may_hold(table, matcher.hashes[index]) & (ring < most)
        matcher.reached[point] = ring
        _queue(matcher, table, count, matcher.tries[index] + 1, mover, is_known)
        index, count = index + 1, count + is_known


@kernel
def _queue(matcher: Matcher, table: Table, end: int, place: int, mover: int, is_due: bool) -> None:
    matcher.inner_hashes[place + 1] = value = (
        matcher.inner_hashes[place] ^ matcher.ring_hashes[place]
    )
    matcher.tries[end], matcher.hashes[end] = place, _as_seen_by(value, mover)
    prefetch_filter(table, _as_seen_by(value, mover) * is_due)


@kernel
def _as_seen_by(value: int, mover: int) -> int:
    return value if mover == BLACK else swap_colours(value)
