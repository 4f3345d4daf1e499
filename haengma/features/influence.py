"""Influence: how strongly each player's stones reach each point.

Stones are sources, and a block that is short of liberties is a weak one. Influence then flows a
few steps through empty points. It does not pass through stones, so a wall shields what is behind.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import liberty_count
from haengma.rules.grid import BLACK, EDGE, EMPTY, NEIGHBOURS, ORIGIN, POINTS, STRIDE, WHITE
from haengma.rules.state import BoardState, points_of

_STEPS = 6  # even, so that the last step lands in `reach`
_SOURCE_BY_LIBERTIES = np.array([0, 0.2, 0.5, 0.8, 0.9, 1], np.float32)


class Influence(Record):
    """`reach[colour, point]` is from 0 to 1: how likely a short random walk ends at that colour."""

    reach: Array = field(np.float32, 3, POINTS)
    source: Array = field(np.float32, 3, POINTS)
    share: Array = field(np.float32, POINTS)
    halfway: Array = field(np.float32, POINTS)


@kernel
def spread_influence(board: BoardState, influence: Influence) -> None:
    """Fill in `influence.reach` for both colours."""
    _place_sources(board, influence)
    cells = board.height * STRIDE
    for colour in (BLACK, WHITE):
        reach, source = influence.reach[colour], influence.source[colour]
        halfway = influence.halfway
        for point in range(ORIGIN + cells, ORIGIN + cells + STRIDE):
            source[point] = reach[point] = halfway[point] = 0  # a taller board may have used these
        for step in range(0, _STEPS, 2):
            _flow(reach if step else source, halfway, source, influence.share, cells)
            _flow(halfway, reach, source, influence.share, cells)


@kernel
def _place_sources(board: BoardState, influence: Influence) -> None:
    for point in range(ORIGIN, ORIGIN + board.height * STRIDE):
        colour, edges = board.colour[point], np.float32(0)
        for step in NEIGHBOURS:
            edges += np.float32(board.colour[point + step] == EDGE)
        share = np.float32(1) / max(np.float32(4) - edges, np.float32(1))
        influence.share[point] = share if colour == EMPTY else np.float32(0)
        influence.source[BLACK, point] = influence.source[WHITE, point] = 0
    for point in points_of(board):
        strength = _SOURCE_BY_LIBERTIES[min(liberty_count(board, point), 5)]
        influence.source[board.colour[point], point] = strength


@kernel
def _flow(before: Array, after: Array, source: Array, share: Array, cells: int) -> None:
    for point in range(ORIGIN, ORIGIN + cells):
        around = before[point - STRIDE] + before[point - 1] + before[point + 1]
        after[point] = source[point] + share[point] * (around + before[point + STRIDE])
