"""Regions: maximal connected sets of points. Scoring and Benson's algorithm both start here."""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel
from haengma.rules.grid import EMPTY, MAX_AREA, NEIGHBOURS, POINTS
from haengma.rules.state import BoardState, points_of


class Regions(Record):
    """A board's regions, numbered from 0, each with its points in one stretch of `points`."""

    count: int = field(np.int64)
    start: Array = field(np.uint16, MAX_AREA + 1)
    points: Array = field(np.uint16, MAX_AREA + 1)
    is_unvisited: Array = field(np.uint8, POINTS)


@kernel
def find_regions(board: BoardState, regions: Regions, through: int) -> None:
    """Find the regions made of empty points and stones of the colour `through` (EMPTY: none)."""
    for point in points_of(board):
        colour = board.colour[point]
        regions.is_unvisited[point] = (colour == EMPTY) | (colour == through)
    split_into_regions(board, regions)


@kernel
def split_into_regions(board: BoardState, regions: Regions) -> None:
    """Find the regions of the points that are marked in `regions.is_unvisited`."""
    regions.count = 0
    for point in points_of(board):
        if regions.is_unvisited[point]:
            end = _flood(regions, point, regions.start[regions.count])
            regions.count += 1
            regions.start[regions.count] = end


@kernel
def _flood(regions: Regions, seed: int, start: int) -> int:
    """List the region of `seed` in `regions.points` from `start` on. Returns where it ends."""
    regions.points[start] = seed
    regions.is_unvisited[seed] = False
    end = start + 1
    while start < end:
        point = regions.points[start]
        for step in NEIGHBOURS:
            regions.points[end] = point + step  # writing it in any case is quicker than a test
            end += regions.is_unvisited[point + step]
            regions.is_unvisited[point + step] = False
        start += 1
    return end


@inline
def region_points(regions: Regions, region: int) -> Array:
    """The points of one region."""
    return regions.points[regions.start[region] : regions.start[region + 1]]
