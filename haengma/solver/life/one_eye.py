"""Static death: the group is walled in, with room for one eye at most.

The wall is the attacker's immortal stones, and the blocks that `pairs.py` connects to them. The
attacker fills the points beside it at no risk, and the eye last. That eye is dead if it has one or
two points, or is a nakade with the attacker's stones inside.

    O O O O O O      White's stones are immortal. Black's only inner points are a and b.
    X X X X . O      They touch, so they make one eye at most.
    a b X . . O
"""

from haengma.kernels import kernel, signed
from haengma.rules.blocks import touches
from haengma.rules.grid import EDGE, EMPTY, NEIGHBOURS, opponent
from haengma.rules.state import BoardState
from haengma.solver.life.area import GROUP, Area, points_in
from haengma.solver.life.fight import Fight
from haengma.solver.life.pairs import (
    BEYOND,
    EYE,
    INNER,
    ON_SIDE,
    REACHED,
    Wall,
    add_pairs,
    add_wall_beside,
    connect_blocks,
    cover,
    is_free,
    is_wall,
    seal,
    start_wall,
)
from haengma.solver.life.relevance_zones import Zone, add_point, clear_zone

_LARGEST_NAKADE = 5
_MOST_EYE_POINTS = 9  # with more, to look for pairs and false eyes is not worth the time


@kernel
def is_dead(board: BoardState, fight: Fight, area: Area, wall: Wall) -> bool:
    """Whether the attacker captures every stone of the group, whoever moves and has ko threats."""
    start_wall(wall, opponent(fight.defender))
    connect_blocks(board, wall, area.eye_points[: area.eye_count])
    if not _enclose(board, fight, area, wall):
        return False
    for point in wall.eye[: wall.eye_count]:
        if cover(board, wall, point):
            wall.marks[point] &= ~(INNER | EYE)
    count = 0
    for point in wall.eye[: wall.eye_count]:
        if wall.marks[point] & EYE and not _is_false_eye(wall, point):
            wall.eye[count], count = point, count + 1
        else:
            wall.marks[point] &= ~EYE
    wall.eye_count = count
    if count <= 2:
        return count < 2 or _neighbours_in_eye(wall, wall.eye[0]) == 1
    return count <= _LARGEST_NAKADE and _is_nakade(board, wall)


@kernel
def zone_of_death(board: BoardState, wall: Wall, zone: Zone) -> None:
    """After `is_dead`. It leaves out empty points, where the defender gains nothing by a stone."""
    clear_zone(zone)
    for point in wall.points[: wall.count]:
        if wall.marks[point] & INNER and board.colour[point] != EMPTY:
            add_point(zone, point)
        add_wall_beside(board, wall, zone, point)
    add_pairs(board, wall, zone)


@kernel
def _enclose(board: BoardState, fight: Fight, area: Area, wall: Wall) -> bool:
    """Flood from the group up to the wall. Returns whether that stays small, and in the area."""
    marks, done = wall.marks, 0
    for stone in points_in(area):
        if area.steps[stone] == GROUP:
            marks[stone], wall.points[wall.count] = REACHED, stone
            wall.count += 1
    while done < wall.count:
        point, is_inner = wall.points[done], True
        for step in NEIGHBOURS:
            neighbour = point + step
            if is_wall(board, wall, neighbour):
                is_inner = False
            elif board.colour[neighbour] != EDGE and not marks[neighbour] & REACHED:
                if _is_gap(board, fight, area, wall, point, neighbour) and seal(
                    board, wall, point, step
                ):
                    continue
                if not area.steps[neighbour] or marks[neighbour] & BEYOND:
                    return False
                marks[neighbour] |= REACHED
                wall.points[wall.count] = neighbour
                wall.count += 1
        if is_inner:
            marks[point] |= INNER
        if is_inner and board.colour[point] != fight.defender:
            marks[point] |= EYE
            wall.eye[wall.eye_count] = point
            wall.eye_count += 1
            if wall.eye_count > _MOST_EYE_POINTS:
                return False
        done += 1
    return True


@kernel
def _is_gap(
    board: BoardState, fight: Fight, area: Area, wall: Wall, point: int, beyond: int
) -> bool:
    """Whether to seal here. A point beside an eye is better kept to cover that, if it can be."""
    if not is_free(board, wall, point):
        return False
    if not fight.is_in_frame[beyond]:
        return True
    is_outward = area.steps[beyond] > area.steps[point]
    return is_outward and (area.is_inner[beyond] != 0 or _neighbours_in_eye(wall, point) == 0)


@kernel
def _is_false_eye(wall: Wall, eye: int) -> bool:
    """Whether one of its sides has no inner point, and is cut off from the rest but for the eye.

    The attacker can fill that side, and capture it by playing in the eye.
    """
    for step in NEIGHBOURS:
        is_open = wall.marks[eye + step] & (REACHED | INNER) == REACHED
        if is_open and _is_dead_end(wall, eye, eye + step):
            return True
    return False


@kernel
def _is_dead_end(wall: Wall, eye: int, start: int) -> bool:
    marks, side, count, done, has_inner = wall.marks, wall.side, 1, 0, False
    side[0] = start
    marks[start] |= ON_SIDE
    while done < count and not has_inner:
        for step in NEIGHBOURS:
            point = side[done] + step
            if marks[point] & (REACHED | ON_SIDE) == REACHED and point != eye:
                marks[point] |= ON_SIDE
                side[count], count = point, count + 1
                has_inner |= marks[point] & INNER != 0
        done += 1
    for point in side[:count]:
        marks[point] &= ~ON_SIDE
    return not has_inner


@kernel
def _neighbours_in_eye(wall: Wall, point: int) -> int:
    count = 0
    for step in NEIGHBOURS:
        count += wall.marks[point + step] & EYE != 0
    return count


@kernel
def _is_nakade(board: BoardState, wall: Wall) -> bool:
    """Whether the eye is one block of the attacker's and its liberties, and can be almost filled
    in a shape that makes one eye: any three stones, the square four, or the pyramid four."""
    eye, block, stones = wall.eye[: wall.eye_count], 0, 0
    for point in eye:
        block = block or signed(board.block[point])
    for point in eye:
        stones += board.block[point] == block
        if board.block[point] != block and (board.block[point] or not touches(board, point, block)):
            return False
    if not block or stones != board.stones[block] or stones == len(eye):
        return False
    if len(eye) < _LARGEST_NAKADE:
        return True
    for last in eye:
        if board.colour[last] == EMPTY and _leaves_dead_four(wall, last):
            return True
    return False


@kernel
def _leaves_dead_four(wall: Wall, last: int) -> bool:
    """Whether an eye of five points, without the `last`, is the pyramid four or the square four."""
    wall.marks[last] &= ~EYE
    most, fewest = 0, 4
    for point in wall.eye[: wall.eye_count]:
        if point != last:
            neighbours = _neighbours_in_eye(wall, point)
            most, fewest = max(most, neighbours), min(fewest, neighbours)
    wall.marks[last] |= EYE
    return most == 3 or fewest == 2
