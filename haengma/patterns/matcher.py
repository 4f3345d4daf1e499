"""Keeps up, stone by stone, which patterns stand around each point of a board.

The matcher has its own copy of the stones and catches up with the board when it is asked. So
moves that are played and undone in between, in a ladder or at a leaf, cost it nothing.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.patterns.hashtable import find, prefetch_slot
from haengma.patterns.rings import (
    CELL_KEYS,
    CELLS_IN,
    MAX_RINGS,
    OFFSETS,
    RING_KEYS,
    RING_OF_CELL,
    swap_colours,
)
from haengma.rules.grid import BLACK, EDGE, MAX_AREA, ORIGIN, POINTS, STRIDE, WHITE
from haengma.rules.state import BoardState

_NOTHING_CHANGED = MAX_RINGS + 1


class Matcher(Record):
    """It serves one pattern table. What it has matched is by the colour to move, and point."""

    rings: int = field(np.int64)
    rows: int = field(np.int64)  # of the tallest board that it has seen
    colour: Array = field(np.uint8, POINTS)
    ring_hash: Array = field(np.int64, MAX_RINGS, POINTS)
    first_changed_ring: Array = field(np.uint8, 3, POINTS)
    matched_rings: Array = field(np.uint8, 3, POINTS)
    matches: Array = field(np.int32, 3, MAX_RINGS + 1, POINTS)  # the pattern of n rings
    waiting_points: Array = field(np.uint16, MAX_AREA)
    waiting_hashes: Array = field(np.int64, MAX_AREA)


def prepare_matcher(matcher: Matcher, rings: int) -> None:
    """Make a blank matcher ready to match patterns of up to this many rings."""
    matcher.rings = rings
    matcher.colour[:] = EDGE


@kernel
def catch_up(matcher: Matcher, board: BoardState) -> None:
    """Update the hashes around every point that has changed since the last call."""
    matcher.rows = max(matcher.rows, board.height)
    for row in range(matcher.rows):
        start = ORIGIN + row * STRIDE
        seen, now = matcher.colour[start:], board.colour[start:]
        differences = 0
        for column in range(STRIDE):  # a row at a time, this compiles to vector instructions
            differences |= seen[column] ^ now[column]
        if differences:
            for column in range(STRIDE):
                if seen[column] != now[column]:
                    _change(matcher, start + column, now[column])


@kernel
def _change(matcher: Matcher, point: int, colour: int) -> None:
    old_colour, matcher.colour[point] = matcher.colour[point], colour
    for cell in range(CELLS_IN[matcher.rings]):
        centre, ring = point - OFFSETS[cell], RING_OF_CELL[cell]
        matcher.ring_hash[ring, centre] ^= CELL_KEYS[cell, old_colour] ^ CELL_KEYS[cell, colour]
        for mover in (BLACK, WHITE):
            changed = matcher.first_changed_ring[mover]
            changed[centre] = min(changed[centre], ring)


@kernel
def match(matcher: Matcher, table: Array, points: Array, mover: int) -> None:
    """Bring the matches around some empty points up to date.

    Rings are looked up from the first changed one outward, until one is unknown. A change beyond
    the first ring that failed to match can make no difference. A look-up waits for memory, so all
    the points go forward together, a ring at a time, and wait only once.
    """
    changed, matched = matcher.first_changed_ring[mover], matcher.matched_rings[mover]
    count = 0
    for point in points:
        matcher.waiting_points[count] = point
        count += changed[point] <= matched[point]
    for index, point in enumerate(matcher.waiting_points[:count]):
        matched[point], changed[point] = changed[point], _NOTHING_CHANGED
        value = 0
        for ring in range(matched[point] + 1):
            value ^= _hash_of_ring(matcher, point, ring, mover)
        matcher.waiting_hashes[index] = value
        prefetch_slot(table, value)
    while count:
        count = _match_next_ring(matcher, table, count, mover)


@kernel
def _match_next_ring(matcher: Matcher, table: Array, count: int, mover: int) -> int:
    """Look up the hashes that wait. Returns how many points go on to a further ring."""
    left = 0
    for index in range(count):
        point, value = matcher.waiting_points[index], matcher.waiting_hashes[index]
        pattern = find(table, value)
        if pattern:
            rings = matcher.matched_rings[mover, point] + 1
            matcher.matched_rings[mover, point] = rings
            matcher.matches[mover, rings, point] = pattern
            if rings < matcher.rings:
                value ^= _hash_of_ring(matcher, point, rings, mover)
                matcher.waiting_points[left], matcher.waiting_hashes[left] = point, value
                prefetch_slot(table, value)
                left += 1
    return left


@kernel
def _hash_of_ring(matcher: Matcher, point: int, ring: int, mover: int) -> int:
    value = matcher.ring_hash[ring, point] ^ RING_KEYS[ring]
    return value if mover == BLACK else swap_colours(value)


@kernel
def largest_match(matcher: Matcher, point: int, mover: int) -> int:
    """After `match`: the number of the largest known pattern around a point, or 0."""
    return matcher.matches[mover, matcher.matched_rings[mover, point], point]
