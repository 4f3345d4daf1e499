"""Distances from some stones, along paths whose steps cost what a table says.

This is the one source of candidates. By the costs in TACTICAL, a block's liberties are near, and so
are those of the blocks around it, the more so the fewer they have:

    . . 5 . .
    . 5 2 5 .       The stone on the left has two liberties, and the one below it has three.
    3 X O 2 5
    O 3 X 4 .
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.reading.survey import MANY, liberties_after
from haengma.rules.blocks import touches
from haengma.rules.grid import BLACK, EMPTY, MAX_AREA, NEIGHBOURS, POINTS, WHITE, opponent
from haengma.rules.state import BoardState

FAR = 15  # further than any limit


def step_costs(to_empty: int, through_empty: int, black: list[int], white: list[int]) -> Array:
    """A table for `spread`. A step onto a block costs by its liberties, from one up to MANY."""
    costs = np.full((2, 4, MANY + 1), FAR, np.uint8)  # by: from an empty point, colour, liberties
    costs[:, EMPTY, 0] = to_empty, through_empty
    costs[:, BLACK, 1:], costs[:, WHITE, 1:] = black, white
    return costs


_BY_WEAKNESS = [0, 1, 2, 3, FAR]
TACTICAL = step_costs(2, 3, _BY_WEAKNESS, _BY_WEAKNESS)


class Spread(Record):
    """The places that have been reached. A *place* is an empty point, or a block's anchor."""

    nearness: Array = field(np.uint8, POINTS)  # FAR less the distance
    count: int = field(np.int64)
    places: Array = field(np.int16, MAX_AREA)
    queued: int = field(np.int64)
    queue: Array = field(np.int16, FAR * MAX_AREA)  # a place enters whenever it comes nearer


@kernel
def restart(reached: Spread) -> None:
    """Forget all places."""
    for index in range(reached.count):
        reached.nearness[reached.places[index]] = 0
    reached.count = reached.queued = 0


@kernel
def distance_to(reached: Spread, place: int) -> int:
    """FAR if it has not been reached."""
    return FAR - reached.nearness[place]


@kernel
def reach(reached: Spread, place: int, distance: int) -> None:
    """Note a way to a place, from which the next `spread` goes on."""
    if distance < distance_to(reached, place):
        if not reached.nearness[place]:
            reached.places[reached.count] = place
            reached.count += 1
        reached.nearness[place] = FAR - distance
        reached.queue[reached.queued] = place
        reached.queued += 1


@kernel
def spread(
    board: BoardState, reached: Spread, costs: Array, limit: int, end: int, detour: int
) -> None:
    """Reach every place up to `limit`, but none that is more than a `detour` further than `end`."""
    done = 0
    while done < reached.queued:
        point = reached.queue[done]
        done += 1
        here, is_empty = distance_to(reached, point), int(board.colour[point] == EMPTY)
        limit = min(limit, distance_to(reached, end) + detour)
        for _ in range(1 if is_empty else board.stones[point]):
            for step in NEIGHBOURS:
                block = board.block[point + step]
                liberties = min(board.liberties[block], MANY)
                there = here + costs[is_empty, board.colour[point + step], liberties]
                if there <= limit:
                    reach(reached, block if block else point + step, there)
            point = board.next_stone[point]


@kernel
def prospects_of(board: BoardState, reached: Spread, block: int) -> int:
    """A number below 256 for how a block would fare in a race, by its liberties that are reached.

    It tells the liberties after its two best extensions, and how many cannot be safely filled.
    """
    colour, best, next_best, approaches = board.colour[block], 0, 0, 0
    for index in range(reached.count if block else 0):
        point = reached.places[index]
        if board.colour[point] == EMPTY and touches(board, point, block):
            extension = min(liberties_after(board, point, colour, point), MANY)
            best, next_best = max(best, extension), max(next_best, min(best, extension))
            approaches += liberties_after(board, point, opponent(colour), point) <= 1
    return (best * (MANY + 1) + next_best) * 3 + min(approaches, 2)
