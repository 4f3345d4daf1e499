"""Unconditional life of the group: Benson's algorithm on its area, and the zone of that life."""

from haengma.kernels import kernel, signed
from haengma.rules.benson import Safety, drop_regions, is_alive, is_vital
from haengma.rules.blocks import count_neighbours
from haengma.rules.grid import EDGE, EMPTY, NEIGHBOURS, NO_POINT
from haengma.rules.regions import Regions, region_points
from haengma.rules.state import BoardState
from haengma.solver.life.area import Area, points_in
from haengma.solver.life.fight import Fight
from haengma.solver.life.relevance_zones import Zone, add_block, add_point, clear_zone, has_point

_UNSEEN, _SMALL, _OPEN = range(3)  # what is known of a point's region


@kernel
def living_target(board: BoardState, fight: Fight, area: Area, safety: Safety) -> int:
    """A stone of the group that is unconditionally alive, or NO_POINT."""
    if area.eye_count < 2 or _find_small_regions(board, fight.defender, area, safety.regions) < 2:
        return NO_POINT
    drop_regions(board, safety, fight.defender)
    for target in fight.targets[: fight.target_count]:
        if board.colour[target] == fight.defender and is_alive(board, safety, target):
            return target
    return NO_POINT


@kernel
def zone_of_life(board: BoardState, safety: Safety, stone: int, zone: Zone) -> None:
    """After `living_target`: that block with two of its eyes, and so for their other walls."""
    clear_zone(zone)
    _add_life(board, safety, signed(stone), zone)


@kernel
def _add_life(board: BoardState, safety: Safety, stone: int, zone: Zone) -> None:
    add_block(board, zone, stone)
    _add_two_eyes(board, safety, stone, zone)
    for point in safety.regions.points[: safety.regions.start[safety.regions.count]]:
        for step in NEIGHBOURS:
            is_wall = has_point(zone, point) and board.colour[point + step] == board.colour[stone]
            if is_wall and not has_point(zone, point + step):
                _add_life(board, safety, point + step, zone)


@kernel
def _add_two_eyes(board: BoardState, safety: Safety, stone: int, zone: Zone) -> None:
    eyes = 0
    for is_new in (False, True):  # eyes that are in the zone already cost nothing
        for region in range(safety.regions.count):
            points = region_points(safety.regions, region)
            is_wanted = eyes < 2 and has_point(zone, points[0]) != is_new
            is_kept = is_wanted and not safety.is_region_dropped[region]
            if is_kept and is_vital(board, points, board.block[stone]):
                eyes += 1
                for point in points:
                    add_point(zone, point)


@kernel
def _find_small_regions(board: BoardState, defender: int, area: Area, regions: Regions) -> int:
    """List the regions whose empty points all touch the defender, as only those can be vital."""
    marks, regions.count, end = regions.is_unvisited, 0, 0
    for seed in area.eye_points[: area.eye_count]:
        if board.colour[seed] == EMPTY and marks[seed] == _UNSEEN:
            start = regions.start[regions.count]
            end, mark = _flood(board, defender, area, regions, seed)
            for point in regions.points[start:end]:
                marks[point] = mark
            if mark == _SMALL:
                regions.count += 1
                regions.start[regions.count] = end
    for point in points_in(area):
        marks[point] = _UNSEEN
    return regions.count


@kernel
def _flood(
    board: BoardState, defender: int, area: Area, regions: Regions, seed: int
) -> tuple[int, int]:
    """Returns where the region's points end, and its mark. It stops once the region is open."""
    marks, done = regions.is_unvisited, signed(regions.start[regions.count])
    regions.points[done], marks[seed], end = seed, _SMALL, done + 1
    while done < end:
        point = regions.points[done]
        if board.colour[point] == EMPTY and not count_neighbours(board, point, defender):
            return end, _OPEN
        for step in NEIGHBOURS:
            neighbour, colour = point + step, board.colour[point + step]
            if colour != defender and colour != EDGE and marks[neighbour] != _SMALL:
                if marks[neighbour] == _OPEN or not area.steps[neighbour]:
                    return end, _OPEN
                regions.points[end], marks[neighbour] = neighbour, _SMALL
                end += 1
        done += 1
    return end, _SMALL
