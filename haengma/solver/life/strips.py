"""Strips: the two lines along an edge beyond the end of a wall, where no move needs a search.

    X X X s s s s ...      Black is the attacker, and its stones are immortal.
    O O h s s s s ...      The *head* of the strip is at h, and its other points are s.
    -------------

If the defender plays at an s, the attacker closes the gap at h, and has lost nothing. If it crawls
on at h, the attacker pushes from above, and the position is the same but for a longer wall. So a
proof that has no other use for the strip holds after all those moves. Without this, each way to
play at each end of the wall would need its own proof of the whole fight inside.

A zone has a bit for each strip that its proof leans on in this way, apart from its points.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import liberty_count
from haengma.rules.grid import EDGE, EMPTY, NEIGHBOURS, NO_POINT, column_of, opponent, row_of
from haengma.rules.state import BoardState
from haengma.solver.life.fight import Fight, is_immortal, is_whole_group
from haengma.solver.life.relevance_zones import Zone, add_point, clear_zone, has_point, remove_point

_MOST_STRIPS = 32
_LEAST_LENGTH = 3  # a shorter one is quickly searched
_HARMLESS = 2  # stones whose capture gives the defender no room to play under them


class Strip(Record):
    """Its first line goes by `step` from `start` until before `end`. The second is `up` from it."""

    start: int = field(np.int64)
    end: int = field(np.int64)
    step: int = field(np.int64)
    up: int = field(np.int64)
    follows: bool = field(np.bool_)  # the one before it in the list starts a step earlier


class Strips(Record):
    """All that there may be in one fight. The wall above the start of one may be built later."""

    count: int = field(np.int64)
    each: Array = field(Strip, _MOST_STRIPS)


def find_strips(board: BoardState, stones: Sequence[int], near: set[int], strips: Strips) -> None:
    """Fill in those that start `near` a group, and lead away from its stones."""
    owners, strips.count = dict[int, tuple[int, int]](), 0
    for start, end, step, up in _rays(board, stones, near):
        points = [at + line for at in range(start, end, step) for line in (0, up)]
        is_apart = all(owners.get(point, (step, up)) == (step, up) for point in points)
        if is_apart and strips.count < _MOST_STRIPS:
            follows = strips.count > 0 and strips.each[strips.count - 1]["start"] == start - step
            strips.each[strips.count] = start, end, step, up, follows
            strips.count += 1
            owners |= dict.fromkeys(points, (step, up))


def _rays(
    board: BoardState, stones: Sequence[int], near: set[int]
) -> Iterator[tuple[int, int, int, int]]:
    """Each ends at the corner, or with the first stone of the attacker's."""
    colours = board.colour.tolist()
    defender = colours[stones[0]]

    def reach(point: int) -> int:
        column, row = column_of(point), row_of(point)
        return min(abs(column - column_of(each)) + abs(row - row_of(each)) for each in stones)

    for up in NEIGHBOURS:
        on_edge = [point for point in near if colours[point - up] == EDGE]
        for step in sorted({*NEIGHBOURS} - {up, -up}):
            for start in sorted(on_edge, reverse=step < 0):
                end = start + step
                while colours[end] == colours[end + up] == EMPTY:
                    end += step
                is_long = (end - start) // step >= _LEAST_LENGTH
                is_closed = defender not in (colours[end], colours[end + up])
                if is_long and is_closed and reach(end - step) > reach(start):
                    yield start, end if colours[end] == EDGE else end + step, step, up


@kernel
def head_of(board: BoardState, fight: Fight, strip: Strip) -> int:
    """The point under the end of the wall, or NO_POINT if the strip is not as drawn above."""
    head, step, up = strip.start, strip.step, strip.up
    if not _is_wall(board, fight, head + up):
        return NO_POINT
    if strip.follows and _is_wall(board, fight, head - step + up):
        return NO_POINT
    while head + step != strip.end and _is_wall(board, fight, head + step + up):
        head += step
    return (
        head if board.colour[head] == EMPTY and _is_clear(board, fight, strip, head) else NO_POINT
    )


@kernel
def _is_wall(board: BoardState, fight: Fight, point: int) -> bool:
    return board.colour[point] == opponent(fight.defender) and is_immortal(board, point)


@kernel
def _is_clear(board: BoardState, fight: Fight, strip: Strip, head: int) -> bool:
    """Whether there is room beyond a point, and no stone of the defender's."""
    for point in range(head + strip.step, strip.end, strip.step):
        if fight.defender in (board.colour[point], board.colour[point + strip.up]):
            return False
    return board.colour[head + strip.step] == EMPTY


@kernel
def has_crawled(board: BoardState, fight: Fight, strip: Strip, head: int) -> bool:
    """Whether the defender has a stone under the wall, just before the head."""
    return head != strip.start and board.colour[head - strip.step] == fight.defender


@kernel
def is_safe_to_close(board: BoardState, fight: Fight, strip: Strip, head: int) -> bool:
    """It is not if that captures a part of the group, which could then play under the stones."""
    stone = head - strip.step
    if board.colour[stone] != fight.defender or liberty_count(board, stone) > 1:
        return True
    return board.stones[board.block[stone]] <= _HARMLESS or is_whole_group(board, fight, stone)


@kernel
def is_used(strip: Strip, head: int, zone: Zone) -> bool:
    """Whether a zone has a point beyond the head."""
    for point in range(head + strip.step, strip.end, strip.step):
        if has_point(zone, point) or has_point(zone, point + strip.up):
            return True
    return False


@kernel
def add_beyond(strip: Strip, head: int, zone: Zone) -> None:
    """Add the points beyond the head."""
    for point in range(head + strip.step, strip.end, strip.step):
        add_point(zone, point)
        add_point(zone, point + strip.up)


@kernel
def remove_beyond(strip: Strip, head: int, zone: Zone) -> None:
    """Take them out."""
    for point in range(head + strip.step, strip.end, strip.step):
        remove_point(zone, point)
        remove_point(zone, point + strip.up)


@kernel
def add_strips(strips: Strips, zone: Zone) -> None:
    """Add the points of the strips that a zone leans on."""
    for index in range(strips.count):
        if zone.strips >> index & 1:
            add_beyond(strips.each[index], strips.each[index].start, zone)


@kernel
def depends_on(strips: Strips, zone: Zone, point: int) -> bool:
    """Whether a point is in a zone, or in one of its strips."""
    for index in range(strips.count if zone.strips else 0):
        strip = strips.each[index]
        if zone.strips >> index & 1:
            for each in range(strip.start + strip.step, strip.end, strip.step):
                if point in (each, each + strip.up):
                    return True
    return has_point(zone, point)


@kernel
def push_after(board: BoardState, fight: Fight, strips: Strips, move: int) -> int:
    """The attacker's answer to a move, if that was at the head of a strip; or else NO_POINT."""
    for strip in strips.each[: strips.count]:
        is_head = strip.start == move and _is_wall(board, fight, move + strip.up)
        push = move + strip.step + strip.up
        if is_head and board.colour[push] == EMPTY and _is_clear(board, fight, strip, move):
            return push
    return NO_POINT


@kernel
def mark_strips(
    board: BoardState, fight: Fight, strips: Strips, beyond: Zone, barred: Zone
) -> None:
    """Find the points beyond the heads, and the heads that the attacker must leave empty. If it
    captured a part of the group that has crawled there, it would matter how far that had come."""
    clear_zone(beyond)
    clear_zone(barred)
    for strip in strips.each[: strips.count]:
        head = head_of(board, fight, strip)
        if head != NO_POINT:
            add_beyond(strip, head, beyond)
            has_come = has_crawled(board, fight, strip, head)
            if has_come and not is_whole_group(board, fight, head - strip.step):
                add_point(barred, head)
