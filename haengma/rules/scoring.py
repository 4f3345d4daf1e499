"""Area scoring: a player has their stones, and the empty regions that touch only those."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import count_neighbours
from haengma.rules.grid import BLACK, EMPTY, POINTS, WHITE
from haengma.rules.regions import Regions, find_regions, region_points
from haengma.rules.state import BoardState, points_of


class Count(Record):
    """Whose area each point is: BLACK's, WHITE's, or EMPTY for nobody's."""

    owner: Array = field(np.uint8, POINTS)
    regions: Regions = field(Regions)


@kernel
def count_area(board: BoardState, count: Count) -> int:
    """Fill in `count` and return Black's lead before komi. Every stone counts as alive."""
    for point in points_of(board):
        count.owner[point] = board.colour[point]
    find_regions(board, count.regions, EMPTY)
    for region in range(count.regions.count):
        points = region_points(count.regions, region)
        owner = _surrounder(board, points)
        for point in points:
            count.owner[point] = owner

    lead = 0
    for point in points_of(board):
        lead += int(count.owner[point] == BLACK) - int(count.owner[point] == WHITE)
    return lead


@kernel
def _surrounder(board: BoardState, points: Array) -> int:
    """The one colour that these points touch; EMPTY if they touch both or neither."""
    black = white = 0
    for point in points:
        black += count_neighbours(board, point, BLACK)
        white += count_neighbours(board, point, WHITE)
    if (black > 0) == (white > 0):
        return EMPTY
    return BLACK if black > 0 else WHITE
