"""Keeps up, stone by stone, which patterns stand around each point of a board.

The matcher has its own copy of the stones and catches up with the board when it is asked. So
moves that are played and undone in between, in a ladder or at a leaf, cost it nothing.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.patterns.rings import (
    CELL_KEYS,
    CELLS_IN,
    MAX_RINGS,
    OFFSETS,
    RING_KEYS,
    RING_OF_CELL,
    swap_colours,
)
from haengma.patterns.table import find
from haengma.rules.grid import BLACK, EDGE, ORIGIN, POINTS, STRIDE, WHITE
from haengma.rules.state import BoardState

_NOTHING_CHANGED = MAX_RINGS + 1


class Matcher(Record):
    """It serves one pattern table. The last three fields are by the colour to move, and point."""

    rings: int = field(np.int64)
    rows: int = field(np.int64)  # of the tallest board that it has seen
    colour: Array = field(np.uint8, POINTS)
    ring_hash: Array = field(np.int64, MAX_RINGS, POINTS)
    first_changed_ring: Array = field(np.uint8, 3, POINTS)
    matched_rings: Array = field(np.uint8, 3, POINTS)
    matches: Array = field(np.int32, 3, MAX_RINGS + 1, POINTS)  # the pattern of n rings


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
def largest_match(matcher: Matcher, table: Array, point: int, mover: int) -> int:
    """The number of the largest known pattern around an empty point, or 0.

    A change beyond the first ring that failed to match can make no difference.
    """
    if matcher.first_changed_ring[mover, point] <= matcher.matched_rings[mover, point]:
        _match_again(matcher, table, point, mover)
    return matcher.matches[mover, matcher.matched_rings[mover, point], point]


@kernel
def _match_again(matcher: Matcher, table: Array, point: int, mover: int) -> None:
    """Look rings up from the first changed one outward, until one is unknown."""
    value = matched = 0
    for ring in range(matcher.rings):
        value ^= matcher.ring_hash[ring, point] ^ RING_KEYS[ring]
        if ring >= matcher.first_changed_ring[mover, point]:
            pattern = find(table, value if mover == BLACK else swap_colours(value))
            if not pattern:
                break
            matcher.matches[mover, ring + 1, point] = pattern
        matched += 1
    matcher.matched_rings[mover, point] = matched
    matcher.first_changed_ring[mover, point] = _NOTHING_CHANGED
