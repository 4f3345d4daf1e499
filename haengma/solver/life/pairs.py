"""Pairs of points, or miai, by which the attacker is sure to strengthen its wall.

The *wall* is the attacker's immortal stones, and its liberties are paired as `solver/pairing.py`
tells. Besides connecting a block and covering a point, the attacker can seal a gap at a, in three
ways. It answers a stone on any other lettered point at a, and one at a as follows.

    X X        X a X        X c c c c ...
    a b        c b c        a b c c c ...
                            -------------
    A pair: b.    A block at b, which      A push from above, again and again if the defender
                  connects at either c.    crawls on. The strip must be empty to its end.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.grid import EDGE, EMPTY, MAX_AREA, NEIGHBOURS, NO_POINT, POINTS
from haengma.rules.state import BoardState
from haengma.solver.life.fight import is_immortal
from haengma.solver.life.relevance_zones import Zone, add_point
from haengma.solver.pairing import pair_neighbours

# The bits of a point's marks.
IN_WALL, PAIRED, REACHED, INNER, EYE, ON_SIDE, BEYOND, IN_STRIP = (1 << bit for bit in range(8))


class Wall(Record):
    """The wall with its pairs, and room to flood what it encloses."""

    colour: int = field(np.int64)
    marks: Array = field(np.uint8, POINTS)
    relied_count: int = field(np.int64)
    relied: Array = field(np.uint16, MAX_AREA)  # the pairs, and the stones that are marked

    count: int = field(np.int64)
    points: Array = field(np.uint16, MAX_AREA)
    eye_count: int = field(np.int64)
    eye: Array = field(np.uint16, MAX_AREA)
    side: Array = field(np.uint16, MAX_AREA)


@kernel
def start_wall(wall: Wall, colour: int) -> None:
    """Clear it."""
    wall.marks[:] = 0
    wall.colour = colour
    wall.relied_count = wall.count = wall.eye_count = 0


@kernel
def is_wall(board: BoardState, wall: Wall, point: int) -> bool:
    """Whether a point holds one of its stones."""
    is_in = is_immortal(board, point) | (wall.marks[point] & IN_WALL != 0)
    return (board.colour[point] == wall.colour) & is_in


@kernel
def is_beside(board: BoardState, wall: Wall, point: int) -> bool:
    """Whether a point touches the wall."""
    found = False
    for step in NEIGHBOURS:
        found |= is_wall(board, wall, point + step)
    return found


@kernel
def is_free(board: BoardState, wall: Wall, point: int) -> bool:
    """Whether a point is empty, beside the wall, and in no pair yet."""
    is_unused = board.colour[point] == EMPTY and not wall.marks[point] & PAIRED
    return is_unused and is_beside(board, wall, point)


@kernel
def pair(wall: Wall, one: int, other: int) -> None:
    """Make a pair of two free points."""
    _rely_on(wall, one, PAIRED)
    _rely_on(wall, other, PAIRED)


@kernel
def join(board: BoardState, wall: Wall, stone: int) -> None:
    """Add a block to the wall."""
    for _ in range(board.stones[board.block[stone]]):
        _rely_on(wall, stone, IN_WALL)
        stone = board.next_stone[stone]


@kernel
def connect_blocks(board: BoardState, wall: Wall, points: Array) -> None:
    """Join each block with two free liberties, among those that have their anchors in `points`."""
    has_grown = True
    while has_grown:
        has_grown = False
        for block in points:
            is_anchor = board.block[block] == block and board.colour[block] == wall.colour
            if is_anchor and not is_wall(board, wall, block):
                has_grown |= _connect(board, wall, block)


@kernel
def cover(board: BoardState, wall: Wall, point: int) -> bool:
    """Pair two free neighbours of an empty point. Returns whether it has such."""
    if board.colour[point] != EMPTY:
        return False
    return pair_neighbours(board, wall, point, is_free, pair)


@kernel
def seal(board: BoardState, wall: Wall, gap: int, step: int) -> bool:
    """Whether the attacker can keep the defender from going on from a free point by this step."""
    beyond = gap + step
    if is_free(board, wall, beyond):
        pair(wall, gap, beyond)
        return True
    if not _is_unused(board, wall, beyond):
        return False
    for up in NEIGHBOURS:
        if up in (step, -step) or not is_wall(board, wall, gap + up):
            continue
        if board.colour[gap - up] == EDGE:
            return _follow_edge(board, wall, gap, step, up)
        sides = beyond + up, beyond - up
        if is_free(board, wall, sides[1]) and _are_unused(board, wall, sides[0], sides[1]):
            _rely_on(wall, gap, PAIRED)
            for point in (beyond, sides[0], sides[1]):  # Python 3.15 would make a list of `*sides`
                _rely_on(wall, point, PAIRED | BEYOND)
            return True
    return False


@kernel
def _follow_edge(board: BoardState, wall: Wall, gap: int, step: int, up: int) -> bool:
    """Rely on the two lines from the gap, if they are clear up to the corner or to the wall."""
    end = gap + step
    while _are_unused(board, wall, end, end + up):
        end += step
    is_closed = board.colour[end] == EDGE or is_wall(board, wall, end)
    if not (is_closed or (_is_unused(board, wall, end) and is_wall(board, wall, end + up))):
        return False
    _rely_on(wall, gap, PAIRED)
    for point in range(gap + step, end, step):
        _rely_on(wall, point, PAIRED | BEYOND | IN_STRIP)
        _rely_on(wall, point + up, PAIRED | BEYOND | IN_STRIP)
    if not is_closed:
        _rely_on(wall, end, PAIRED | BEYOND | IN_STRIP)
    return True


@kernel
def _is_unused(board: BoardState, wall: Wall, point: int) -> bool:
    return board.colour[point] == EMPTY and wall.marks[point] == 0


@kernel
def _are_unused(board: BoardState, wall: Wall, one: int, other: int) -> bool:
    return _is_unused(board, wall, one) and _is_unused(board, wall, other)


@kernel
def add_wall_beside(board: BoardState, wall: Wall, zone: Zone, point: int) -> None:
    """Add to a zone the wall's stones that touch a point."""
    for step in NEIGHBOURS:
        if is_wall(board, wall, point + step):
            add_point(zone, point + step)


@kernel
def add_pairs(board: BoardState, wall: Wall, zone: Zone) -> None:
    """Add to a zone the pairs, the stones that make them free, and the blocks that they connect."""
    for point in wall.relied[: wall.relied_count]:
        add_point(zone, point)
        add_wall_beside(board, wall, zone, point)


@kernel
def _connect(board: BoardState, wall: Wall, stone: int) -> bool:
    first = NO_POINT
    for _ in range(board.stones[board.block[stone]]):
        for step in NEIGHBOURS:
            if stone + step != first and is_free(board, wall, stone + step):
                if first != NO_POINT:
                    pair(wall, first, stone + step)
                    join(board, wall, stone)
                    return True
                first = stone + step
        stone = board.next_stone[stone]
    return False


@kernel
def _rely_on(wall: Wall, point: int, mark: int) -> None:
    wall.marks[point] |= mark
    wall.relied[wall.relied_count] = point
    wall.relied_count += 1
