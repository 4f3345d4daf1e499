"""Benson's algorithm: the blocks that live even if their owner always passes, and their territory.

For Black, a *region* is a maximal connected set of points that are not black. It is *vital* to a
block if all its empty points are liberties of that block. This form needs suicide to be illegal.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import adjacent_blocks, count_neighbours, touches
from haengma.rules.grid import BLACK, EMPTY, MAX_AREA, NEIGHBOURS, POINTS, WHITE
from haengma.rules.regions import Regions, find_regions, region_points
from haengma.rules.state import BoardState, points_of


class Safety(Record):
    """`owner` is the colour whose alive stone or safe territory a point is, or else EMPTY."""

    owner: Array = field(np.uint8, POINTS)
    regions: Regions = field(Regions)
    is_dropped: Array = field(np.uint8, POINTS)  # by anchor
    vital_regions: Array = field(np.uint16, POINTS)  # by anchor
    is_region_dropped: Array = field(np.uint8, MAX_AREA)


@kernel
def find_safe_points(board: BoardState, safety: Safety) -> None:
    """Fill in `safety.owner` for both colours."""
    for point in points_of(board):
        safety.owner[point] = EMPTY
    for colour, other in ((BLACK, WHITE), (WHITE, BLACK)):
        find_regions(board, safety.regions, other)
        if safety.regions.count >= 2:
            _keep_alive_blocks(board, safety, colour)
            _mark_safe_points(board, safety, colour)


@kernel
def _keep_alive_blocks(board: BoardState, safety: Safety, colour: int) -> None:
    """Drop blocks with under two vital regions, and the regions they touch, until none is left."""
    for point in points_of(board):
        safety.is_dropped[point] = False
    for region in range(safety.regions.count):
        safety.is_region_dropped[region] = False
    while _drop_blocks(board, safety, colour):
        for region in range(safety.regions.count):
            if not safety.is_region_dropped[region]:
                points = region_points(safety.regions, region)
                safety.is_region_dropped[region] = _touches_dropped_block(board, safety, points)


@kernel
def _drop_blocks(board: BoardState, safety: Safety, colour: int) -> bool:
    """Drop each block with fewer than two vital regions left. Returns whether there was one."""
    for point in points_of(board):
        safety.vital_regions[point] = 0
    for region in range(safety.regions.count):
        if not safety.is_region_dropped[region]:
            _credit_vital_region(board, safety, region_points(safety.regions, region), colour)

    changed = False
    for block in points_of(board):
        is_own_anchor = board.block[block] == block and board.colour[block] == colour
        if is_own_anchor and not safety.is_dropped[block] and safety.vital_regions[block] < 2:
            safety.is_dropped[block] = changed = True
    return changed


@kernel
def _credit_vital_region(board: BoardState, safety: Safety, points: Array, colour: int) -> None:
    """Count a region for each block that it is vital to. Any empty point touches all of those."""
    for point in points:
        if board.colour[point] == EMPTY:
            for block in adjacent_blocks(board, point):
                if board.colour[block] == colour and _is_vital(board, points, block):
                    safety.vital_regions[block] += 1
            return


@kernel
def _is_vital(board: BoardState, points: Array, block: int) -> bool:
    for point in points:
        if board.colour[point] == EMPTY and not touches(board, point, block):
            return False
    return True


@kernel
def _touches_dropped_block(board: BoardState, safety: Safety, points: Array) -> bool:
    for point in points:
        for step in NEIGHBOURS:
            if safety.is_dropped[board.block[point + step]]:
                return True
    return False


@kernel
def _mark_safe_points(board: BoardState, safety: Safety, colour: int) -> None:
    """Mark the blocks that remain, and the remaining regions that are too small to live in."""
    for point in points_of(board):
        if board.colour[point] == colour and not safety.is_dropped[board.block[point]]:
            safety.owner[point] = colour
    for region in range(safety.regions.count):
        points = region_points(safety.regions, region)
        if not safety.is_region_dropped[region] and _inner_points(board, points, colour) <= 1:
            for point in points:
                safety.owner[point] = colour


@kernel
def _inner_points(board: BoardState, points: Array, colour: int) -> int:
    """How many of the points touch no stone of `colour`. An invader needs two, for two eyes."""
    count = 0
    for point in points:
        count += count_neighbours(board, point, colour) == 0
    return count
