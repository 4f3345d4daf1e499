"""The group's area: the points that it can reach in a few steps.

The attacker can play beside an immortal stone whenever it likes, so no eye can be there. An eye
needs an *inner* point, which touches no immortal stone of the attacker's.
"""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel
from haengma.rules.grid import EDGE, EMPTY, MAX_AREA, NEIGHBOURS, NO_POINT, POINTS, opponent
from haengma.rules.state import BoardState
from haengma.solver.life.fight import Fight, is_immortal
from haengma.solver.life.relevance_zones import Zone, add_neighbours, clear_zone

GROUP = 1  # the number of steps to the group's own stones
FURTHEST = GROUP + 3


class Area(Record):
    """A block is reached as a whole. `steps` is 0 for a point outside the area."""

    count: int = field(np.int64)
    points: Array = field(np.uint16, MAX_AREA)
    steps: Array = field(np.uint8, POINTS)
    is_inner: Array = field(np.uint8, POINTS)
    is_enclosed: bool = field(np.bool_)  # by the attacker's immortal stones
    has_escaped: bool = field(np.bool_)  # the group has a stone that is not in play
    friend: int = field(np.int64)  # an immortal stone of the group, or NO_POINT

    eye_count: int = field(np.int64)
    eye_points: Array = field(np.uint16, MAX_AREA)  # inner points without a stone of the defender's


@inline
def points_in(area: Area) -> Array:
    """The nearer ones come first, roughly."""
    return area.points[: area.count]


@kernel
def find_area(board: BoardState, fight: Fight, area: Area) -> None:
    """Fill in the area. It is empty if the group is captured."""
    for point in points_in(area):
        area.steps[point] = area.is_inner[point] = 0
    area.count = area.eye_count = 0
    area.is_enclosed, area.has_escaped, area.friend = True, False, NO_POINT
    for target in fight.targets[: fight.target_count]:
        if board.colour[target] == fight.defender and not area.steps[target]:
            _reach(board, area, target, GROUP)
            area.friend = target if is_immortal(board, target) else area.friend
    for stone in points_in(area):
        area.has_escaped |= not fight.is_in_play[stone]

    done, attacker = 0, opponent(fight.defender)
    while done < area.count:
        point, is_inner = area.points[done], True
        for step in NEIGHBOURS:
            neighbour, colour = point + step, board.colour[point + step]
            if is_immortal(board, neighbour):
                is_inner &= colour != attacker
                area.is_enclosed &= colour == attacker
            elif colour != EDGE and not area.steps[neighbour]:
                steps = area.steps[point] + (0 if colour == fight.defender else 1)
                if steps <= FURTHEST:
                    _reach(board, area, neighbour, steps)
                else:
                    area.is_enclosed = False
        area.is_inner[point] = is_inner
        if is_inner and board.colour[point] != fight.defender:
            area.eye_points[area.eye_count] = point
            area.eye_count += 1
        done += 1


@kernel
def _reach(board: BoardState, area: Area, point: int, steps: int) -> None:
    for _ in range(1 if board.colour[point] == EMPTY else board.stones[board.block[point]]):
        area.steps[point], area.points[area.count] = steps, point
        area.count += 1
        point = board.next_stone[point]


@kernel
def zone_of_area(board: BoardState, area: Area, zone: Zone) -> None:
    """An enclosed area with its wall."""
    clear_zone(zone)
    for point in points_in(area):
        add_neighbours(board, zone, point)
