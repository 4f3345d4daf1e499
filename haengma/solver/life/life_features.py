"""The features of a move in a fight for life. Their gammas order a proof, and never decide one.

A game's features know nothing of a group at stake. Here stones are the defender's or the
attacker's, and each side has gammas of its own, so that a throw-in can be good for one alone.
"""

import functools

import numpy as np

from haengma import shipped, storage
from haengma.features.context import EDGE_KIND, ENEMY, ENEMY_KIND, OWN, OWN_KIND
from haengma.features.group import NONE
from haengma.features.squares import neighbourhood, neighbourhood_at, reply, square_after_step
from haengma.kernels import Array, Record, field, kernel
from haengma.rules.blocks import adjacent_blocks, liberty_count
from haengma.rules.grid import (
    DIAGONALS,
    EDGE,
    EMPTY,
    NEIGHBOURS,
    NO_POINT,
    POINTS,
    column_of,
    distance,
    row_of,
)
from haengma.rules.state import BoardState, past_move
from haengma.solver.life.area import FURTHEST, GROUP, Area, points_in
from haengma.solver.life.fight import Fight, is_immortal

_FAR = 9  # by Coulom's distance
_FEW = 5  # liberties are counted up to this
# The number of levels of each group.
GROUPS = {
    "neighbourhood": 1 + len(neighbourhood.levels),  # the 3x3 square, with liberties
    "reply": 1 + len(reply.levels),  # the square around the previous move, and the step from there
    "eye shape": 2 * 5 * 5 * 5 * 3,
    "wall": 2 * 3 * 4 * 3 * 3,
    "tactics": 4 * 4 * 4 * 3 * 3,
    "race": (FURTHEST + 1) * (_FEW + 1) ** 2 * 2,
    "place": (FURTHEST + 1) * 4 * 4 * 3,
    "distances": (_FAR + 1) ** 2,
}
GROUP_COUNT = len(GROUPS)
OFFSETS = np.cumsum([0, *GROUPS.values()])
ATTACKING, DEFENDING = range(2)


class Planes(Record):
    """What is on each point around the group. The defender's stones count as one's own."""

    kinds: Array = field(np.uint8, POINTS)
    sides: Array = field(np.uint8, POINTS)
    liberties: int = field(np.int64)  # of the group's block that has the most
    levels: Array = field(np.int32, GROUP_COUNT)  # of one move


@functools.cache
def shipped_gammas() -> Array:
    """A row for the attacker, and one for the defender."""
    return storage.load(shipped.LIFE_AND_DEATH).array("gammas", np.float32, 2, OFFSETS[-1])


@kernel
def fill_planes(board: BoardState, fight: Fight, area: Area, planes: Planes) -> None:
    """Do this before `strength_of`, whenever the position has changed."""
    for point in fight.around[: fight.around_count]:
        colour, is_own = board.colour[point], board.colour[point] == fight.defender
        kind = (OWN_KIND if is_own else ENEMY_KIND) + min(liberty_count(board, point), 3)
        planes.kinds[point] = EMPTY if colour == EMPTY else EDGE_KIND if colour == EDGE else kind
        planes.sides[point] = colour if colour in (EMPTY, EDGE) else OWN if is_own else ENEMY
    planes.liberties = 0
    for point in points_in(area):
        if area.steps[point] != GROUP:
            break
        planes.liberties = min(max(planes.liberties, liberty_count(board, point)), _FEW)


@kernel
def strength_of(
    board: BoardState, fight: Fight, area: Area, planes: Planes, gammas: Array, point: int
) -> float:
    """The product of a move's gammas. Its levels are left in the planes."""
    levels, last = planes.levels, past_move(board, 1)
    levels[0] = neighbourhood_at(planes.kinds, planes.sides, point)
    levels[1] = square_after_step(planes.sides, last, point - last) if last > NO_POINT else NONE
    levels[2] = _eye_shape(board, fight, area, point)
    levels[3] = _wall(board, fight, area, point)
    levels[4] = _tactics(board, point)
    levels[5] = _race(board, fight, area, planes.liberties, point)
    levels[6] = _place(board, area, point)
    levels[7] = distance_to_move(point, last) * (_FAR + 1) + distance_to_move(
        point, past_move(board, 2)
    )
    strength, side = 1.0, DEFENDING if board.to_move == fight.defender else ATTACKING
    for group in range(GROUP_COUNT):
        strength *= gammas[side, OFFSETS[group] + levels[group]]
    return strength


@kernel
def _could_be_eye(board: BoardState, fight: Fight, area: Area, point: int) -> bool:
    return area.is_inner[point] != 0 and board.colour[point] != fight.defender


@kernel
def _eye_shape(board: BoardState, fight: Fight, area: Area, point: int) -> int:
    """A vital point has many neighbours that could be eyes, and that are nearly eyes already."""
    beside = across = nearly = enclosed = 0
    for step in NEIGHBOURS:
        if _could_be_eye(board, fight, area, point + step):
            gaps = 0
            for other in NEIGHBOURS:
                colour = board.colour[point + step + other]
                gaps += colour != fight.defender and colour != EDGE
            beside, nearly, enclosed = beside + 1, nearly + (gaps <= 2), enclosed + (gaps == 1)
    for step in DIAGONALS:
        across += _could_be_eye(board, fight, area, point + step)
    return (((area.is_inner[point] * 5 + beside) * 5 + across) * 5 + nearly) * 3 + min(enclosed, 2)


@kernel
def _wall(board: BoardState, fight: Fight, area: Area, point: int) -> int:
    """The immortal stones around, and how much of the neighbourhood is nearer to the group."""
    beside = across = inward = outward = is_friend = 0
    for step in NEIGHBOURS:
        neighbour, colour = point + step, board.colour[point + step]
        if is_immortal(board, neighbour):
            beside, is_friend = beside + 1, is_friend | (colour == fight.defender)
        elif colour != EDGE:
            steps = area.steps[neighbour] or FURTHEST + 1
            inward += steps == GROUP
            outward += steps > area.steps[point]
    for step in DIAGONALS:
        across += is_immortal(board, point + step)
    level = (is_friend * 3 + min(beside, 2)) * 4 + min(across, 3)
    return (level * 3 + min(inward, 2)) * 3 + min(outward, 2)


@kernel
def _tactics(board: BoardState, point: int) -> int:
    """Roughly its liberties afterwards, its block's size, what it takes, and what it threatens."""
    liberties = stones = captured = friends = threatened = 0
    for step in NEIGHBOURS:
        liberties += board.colour[point + step] == EMPTY
    for block in adjacent_blocks(board, point):
        if board.colour[block] == board.to_move:
            liberties, stones = liberties + board.liberties[block] - 1, stones + board.stones[block]
            friends += 1
        elif block and board.liberties[block] == 1:
            captured += board.stones[block]
        elif block and board.liberties[block] == 2:
            threatened += board.stones[block]
    level = (min(max(liberties - 1, 0), 3) * 4 + min(stones, 3)) * 4 + min(captured, 3)
    return (level * 3 + min(threatened, 2)) * 3 + min(friends, 2)


@kernel
def _race(board: BoardState, fight: Fight, area: Area, liberties: int, point: int) -> int:
    """The group's liberties, against those of the attacker's weakest block beside the point."""
    fewest, is_large = _FEW, False
    for block in adjacent_blocks(board, point):
        if block and board.colour[block] != fight.defender and board.liberties[block] < fewest:
            fewest, is_large = board.liberties[block], board.stones[block] > 1
    return ((area.steps[point] * (_FEW + 1) + liberties) * (_FEW + 1) + fewest) * 2 + is_large


@kernel
def _place(board: BoardState, area: Area, point: int) -> int:
    """The steps from the group, the lines from the two nearest edges, and the room for eyes."""
    column, row = column_of(point), row_of(point)
    across, up = min(column, board.width - 1 - column, 3), min(row, board.height - 1 - row, 3)
    room = 0 if area.eye_count <= 6 else 1 if area.eye_count <= 14 else 2
    return ((area.steps[point] * 4 + min(across, up)) * 4 + max(across, up)) * 3 + room


@kernel
def distance_to_move(point: int, move: int) -> int:
    """0 from a pass, or where there was no move."""
    if move <= NO_POINT:
        return 0
    steps = distance(column_of(point) - column_of(move), row_of(point) - row_of(move))
    return min(max(steps, 1), _FAR)
