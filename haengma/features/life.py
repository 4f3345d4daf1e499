"""How well the groups near a move live: influence, room, eyes, eye spaces and Benson's safety."""

import numpy as np

from haengma.features.context import (
    ENEMY,
    LIBERTIES,
    MORE_SCRATCH,
    OWN,
    SCRATCH,
    SIDE,
    FeatureContext,
    PatternLookup,
    new_planes,
)
from haengma.features.influence import FLOORS, spread_from
from haengma.features.neighbours import most_around
from haengma.features.runs import add_up_parts
from haengma.features.scale import Measure, Scale, percent_ranges, plane_builder
from haengma.kernels import byte, inline, kernel, signed
from haengma.patterns.eyespaces import NO_SPACE, is_vital, space_at, wall_of
from haengma.rules.benson import find_safe_points
from haengma.rules.grid import DIAGONALS, EDGE, EMPTY, MAX_AREA, NEIGHBOURS, STRIDE, opponent
from haengma.rules.planes import fill, span
from haengma.rules.regions import find_regions, region_points
from haengma.rules.state import BoardState, points_of

# Each of these is a pair of planes: for the mover, and for the opponent.
INFLUENCE, _WEAKEST, _STAKE, _EYE = (new_planes(2)[0] for _ in range(4))
WEAKNESS, _SAFETY, _EYE_SPACE = new_planes(3)
_WHOSE = ("own", "enemy")

REACH_NAMES = percent_ranges((0, *FLOORS, 1))
_WORDS = {0: "no", 1: "faint", 3: "slight", 5: "some", 7: "much", 9: "great"}


@plane_builder()
def _influence_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    grade_influence(board, context)


@kernel
def grade_influence(board: BoardState, context: FeatureContext) -> None:
    """Fill in the planes INFLUENCE, with each side's steps of it."""
    spread_from(board, context.influence, context.planes[LIBERTIES])
    for index, colour in enumerate((board.to_move, opponent(board.to_move))):
        for point in span(board):
            context.planes[INFLUENCE + index, point] = context.influence.grades[colour, point]


def _influence(index: int) -> tuple[Scale, Scale]:
    """In words, and in all its steps."""
    name = f"{_WHOSE[index]} influence"
    measure = Measure(name, _influence_planes, INFLUENCE + index, f"meets {{}} {name}")
    return measure.worded(_WORDS), measure.worded(dict(enumerate(REACH_NAMES)))


(OWN_INFLUENCE, OWN_REACH), (ENEMY_INFLUENCE, ENEMY_REACH) = _influence(0), _influence(1)

HOLD = 2  # the lead in steps of influence that makes an empty point part of a group
_SECURE = 3  # a point is room for eyes while the other side's influence is under this
_ROOMS = (1, 3, 5, 8, 13, 21)
_SIZES = (2, 3, 5, 8, 13)
WEAKEST = len(_ROOMS) + 1
ROOM_NAMES = ("21+", "13-20", "8-12", "5-7", "3-4", "1-2", "0")  # by WEAKNESS, from 1
# A group's *key* is highest for a weak group, and then for a large one.
_WEAKNESSES = (WEAKEST - np.digitize(np.arange(MAX_AREA + 1), _ROOMS)).astype(np.uint8)
_STAKES = (1 + np.digitize(np.arange(MAX_AREA + 1), _SIZES)).astype(np.uint8)
_A_STONE = 1024  # counted beside the points of room


@plane_builder(_influence_planes)
def group_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """See `find_groups`."""
    find_groups(board, context)


@kernel
def find_groups(board: BoardState, context: FeatureContext) -> None:
    """A *group* is stones of one side, joined by the empty points that the side holds.

    Its WEAKNESS, from 1 to WEAKEST, falls with its room: the points that are securely its own.
    """
    planes, runs = context.planes, context.runs
    for point in span(board):
        side = planes[SIDE, point]
        own, enemy = planes[INFLUENCE, point], planes[INFLUENCE + 1, point]
        holder = byte(OWN * (own >= byte(enemy + HOLD)) + ENEMY * (enemy >= byte(own + HOLD)))
        runs.owners[point] = holder if side == EMPTY else byte(side * (side != EDGE))
        is_room = (side == EMPTY) & (holder != 0) & (min(own, enemy) < _SECURE)
        runs.values[point] = is_room + ((side == OWN) | (side == ENEMY)) * _A_STONE
    for run in range(add_up_parts(board, runs)):
        stones, room = divmod(signed(runs.totals[runs.firsts[run]]), _A_STONE)
        start, key = signed(runs.starts[run]), _WEAKNESSES[room] << 4 | _STAKES[stones]
        for point in range(start, start + STRIDE):  # later runs overwrite what is too much
            runs.labels[point] = key
    for point in span(board):
        planes[WEAKNESS, point] = runs.labels[point] >> 4
    for side in (OWN, ENEMY):
        for point in span(board):
            planes[SCRATCH, point] = runs.labels[point] * (planes[SIDE, point] == byte(side))
        _find_weakest_near(board, context, side)


@kernel
def _find_weakest_near(board: BoardState, context: FeatureContext, side: int) -> None:
    """Within two steps, of which the first is not through a stone."""
    keys, nearer = context.planes[SCRATCH], context.planes[MORE_SCRATCH]
    weakest, stake = context.planes[_WEAKEST + side - OWN], context.planes[_STAKE + side - OWN]
    for point in span(board):
        around = most_around(keys, point)
        nearer[point] = around if context.planes[SIDE, point] == EMPTY else byte(0)
    for point in span(board):
        key = max(nearer[point], most_around(nearer, point))
        weakest[point], stake[point] = key >> 4, key & 15


def _group_scales(index: int) -> tuple[Scale, Scale]:
    whose = _WHOSE[index]
    sizes = ["1", "2", "3-4", "5-7", "8-12", "13+"]
    return (
        Measure(f"{whose} group's room", group_planes, _WEAKEST + index).kinds(
            {"none": f"is near no {whose} group"}
            | {room: f"is near an {whose} group with {room} points of room" for room in ROOM_NAMES}
        ),
        Measure(f"{whose} group's size", group_planes, _STAKE + index).kinds(
            {"none": f"has no {whose} stones at stake"}
            | {size: f"has an {whose} group of {size} at stake" for size in sizes}
        ),
    )


(OWN_ROOM, OWN_STAKE), (ENEMY_ROOM, ENEMY_STAKE) = _group_scales(0), _group_scales(1)

_NO_EYE, _GUARDS, _COMPLETES, _FILLS_FALSE, _FILLS = range(5)
_SHAKY, _ONE_SHORT = 8, 16  # bits, above those values


@plane_builder()
def _eye_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    _find_eyes(board, context, OWN)
    _find_eyes(board, context, ENEMY)


@inline
def _find_eyes(board: BoardState, context: FeatureContext, side: int) -> None:
    """What a stone of this side would do for its simple eyes.

    X . *   completes      O X *   guards: one more diagonal
    . X .                  X . X   would make the eye false
    """
    planes, other = context.planes, OWN + ENEMY - side
    for point in span(board):
        gaps = foes = spoilt = is_at_edge = byte(0)
        for step in NEIGHBOURS:
            gaps = byte(gaps + (planes[SIDE, point + step] == EMPTY))
            foes = byte(foes | (planes[SIDE, point + step] == other))
            is_at_edge = byte(is_at_edge | (planes[SIDE, point + step] == EDGE))
        for step in DIAGONALS:
            spoilt = byte(spoilt + (planes[SIDE, point + step] == other))
        spoilt = byte(spoilt + is_at_edge)
        closed = _FILLS_FALSE if spoilt > 1 else _FILLS + _SHAKY * (spoilt == 1)
        state = closed if gaps == 0 else _ONE_SHORT * ((gaps == 1) & (spoilt <= 1))
        planes[SCRATCH, point] = state * ((planes[SIDE, point] == EMPTY) & (foes == 0))
    for point in span(board):
        beside = across = byte(0)
        for step in NEIGHBOURS:
            beside |= planes[SCRATCH, point + step]
        for step in DIAGONALS:
            across |= planes[SCRATCH, point + step]
        role = _COMPLETES if beside & _ONE_SHORT else _GUARDS if across & _SHAKY else _NO_EYE
        planes[_EYE + side - OWN, point] = max(byte(planes[SCRATCH, point] & 7), byte(role))


OWN_EYE = Measure("own eye", _eye_planes, _EYE).kinds(
    {
        "none": "makes no eye",
        "guards": "keeps an own eye from turning false",
        "makes": "completes an own eye",
        "connects": "fills an own false eye",
        "fills": "fills an own eye",
    }
)
ENEMY_EYE = Measure("enemy eye", _eye_planes, _EYE + 1).kinds(
    {
        "none": "spoils no eye",
        "falsifies": "makes an enemy eye false",
        "prevents": "takes the point that would complete an enemy eye",
        "false": "is inside an enemy false eye",
        "inside": "is inside an enemy eye",
    }
)


@plane_builder()
def _safety_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    find_safe_points(board, context.safety)
    owner = context.safety.owner
    for point in points_of(board):
        role = 0
        if owner[point] != EMPTY:
            role = 1 if owner[point] == board.to_move else 2
        else:
            for step in NEIGHBOURS:
                if board.colour[point + step] != EDGE and owner[point + step] != EMPTY:
                    role = max(role, 3 if owner[point + step] == board.to_move else 4)
        context.planes[_SAFETY, point] = role


SAFETY = Measure("safety", _safety_planes, _SAFETY).kinds(
    {
        "none": "is away from all that is unconditionally safe",
        "own": "is in own safe territory",
        "enemy": "is in the enemy's safe territory",
        "by own": "touches own stones that are unconditionally alive",
        "by enemy": "touches enemy stones that are unconditionally alive",
    }
)


@plane_builder()
def _eye_space_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    fill(board, context.planes[_EYE_SPACE], 0)
    find_regions(board, context.regions, EMPTY)
    for region in range(context.regions.count):
        points = region_points(context.regions, region)
        space = space_at(board, points)
        if space != NO_SPACE:
            is_own = board.colour[wall_of(board, points)] == board.to_move
            for point in points:
                role = 1 + is_vital(space, points, point, is_own)
                context.planes[_EYE_SPACE, point] = role if is_own else 2 + role


EYE_SPACE = Measure("eye space", _eye_space_planes, _EYE_SPACE).kinds(
    {
        "none": "is in no small eye space",
        "own": "is in an own eye space, but not on a vital point",
        "saves": "takes a vital point of an own eye space",
        "enemy": "is in an enemy eye space, but not on a vital point",
        "kills": "takes a vital point of an enemy eye space",
    }
)
