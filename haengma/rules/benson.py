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
    vital_regions: Array = field(np.int16, POINTS)  # by anchor
    is_region_dropped: Array = field(np.uint8, MAX_AREA)


@kernel
def find_safe_points(board: BoardState, safety: Safety) -> None:
    """Fill in `safety.owner` for both colours."""
    for point in points_of(board):
        safety.owner[point] = EMPTY
    for colour, other in ((BLACK, WHITE), (WHITE, BLACK)):
        find_regions(board, safety.regions, other)
        if safety.regions.count >= 2:
            drop_regions(board, safety, colour)
            _mark_safe_points(board, safety, colour)


@kernel
def drop_regions(board: BoardState, safety: Safety, colour: int) -> None:
    """Drop each region that touches a block with under two vital ones, until none is left to drop.

    The caller has listed the regions, and may leave out any that is vital to no block.
    """
    safety.vital_regions[:] = 0
    for region in range(safety.regions.count):
        safety.is_region_dropped[region] = False
        _credit(board, safety, region_points(safety.regions, region), colour, 1)
    has_changed = True
    while has_changed:
        has_changed = False
        for region in range(safety.regions.count):
            points = region_points(safety.regions, region)
            is_kept = not safety.is_region_dropped[region]
            if is_kept and _has_weak_wall(board, safety, points, colour):
                safety.is_region_dropped[region] = has_changed = True
                _credit(board, safety, points, colour, -1)


@kernel
def is_alive(board: BoardState, safety: Safety, stone: int) -> bool:
    """After `drop_regions`: whether a stone of that colour is unconditionally alive."""
    return safety.vital_regions[board.block[stone]] >= 2


@kernel
def is_vital(board: BoardState, points: Array, block: int) -> bool:
    """Whether all the empty points of a region are liberties of the block."""
    for point in points:
        if board.colour[point] == EMPTY and not touches(board, point, block):
            return False
    return True


@kernel
def _credit(board: BoardState, safety: Safety, points: Array, colour: int, amount: int) -> None:
    """Count a region for each block that it is vital to. Any empty point touches all of those."""
    for point in points:
        if board.colour[point] == EMPTY:
            for block in adjacent_blocks(board, point):
                if board.colour[block] == colour and is_vital(board, points, block):
                    safety.vital_regions[block] += amount
            return


@kernel
def _has_weak_wall(board: BoardState, safety: Safety, points: Array, colour: int) -> bool:
    for point in points:
        for step in NEIGHBOURS:
            if board.colour[point + step] == colour and not is_alive(board, safety, point + step):
                return True
    return False


@kernel
def _mark_safe_points(board: BoardState, safety: Safety, colour: int) -> None:
    """Mark the blocks that remain, and the remaining regions that are too small to live in."""
    for point in points_of(board):
        if board.colour[point] == colour and is_alive(board, safety, point):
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
