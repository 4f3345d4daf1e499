"""How a move stands to the moves before it."""

import numpy as np

from haengma.features.context import (
    ENEMY,
    KIND,
    OWN,
    OWN_KIND,
    SCRATCH,
    SIDE,
    FeatureContext,
    PatternLookup,
    new_planes,
)
from haengma.features.group import marked_group
from haengma.features.scale import NOTHING, Measure, plane_builder
from haengma.kernels import Array, byte, kernel, signed
from haengma.patterns.rings import CELLS_IN, OFFSETS, rings_in
from haengma.rules.grid import (
    DIAGONALS,
    EDGE,
    EMPTY,
    MARGIN,
    MAX_SIZE,
    NEIGHBOURS,
    NO_POINT,
    ORIGIN,
    STRIDE,
    column_of,
    distance,
    row_of,
)
from haengma.rules.planes import fill, span
from haengma.rules.state import BoardState, past_move

NEAREST, FURTHEST = 2, 17

_DISTANCE_PLANES = tuple(new_planes(4))
_QUIET, _LAST_MOVE, _JUMP, _KO, _FATE, _FATE_BEFORE = new_planes(6)

_WHENCE = (
    "the previous move",
    "the move before the previous one",
    "the third last move",
    "the fourth last move",
)
_BY_STEP = np.array([[distance(across, up) for across in range(STRIDE)] for up in range(STRIDE)])
# By the origin's column: a plane of distances, twice as tall as any, with the origin half way up.
_ROWS, _COLUMNS = np.divmod(np.arange((2 * MAX_SIZE + MARGIN) * STRIDE), STRIDE)
_DISTANCES = np.array(
    [_BY_STEP[abs(_ROWS - MAX_SIZE), abs(_COLUMNS - column)] for column in range(MAX_SIZE)],
    np.uint8,
)
_NEARBY = OFFSETS[: CELLS_IN[rings_in(5)]].copy()
_MEMORY = 32  # moves


@kernel
def distance_between(point: int, origin: int) -> int:
    """Coulom's distance."""
    return distance(column_of(point) - column_of(origin), row_of(point) - row_of(origin))


def _distance_levels(whence: str) -> dict[str, str]:
    levels = {f"{far}": f"is at distance {far} from {whence}" for far in range(NEAREST, FURTHEST)}
    return levels | {f"{FURTHEST}+": f"is at distance {FURTHEST} or more from {whence}"}


@kernel
def _mark_distances(
    board: BoardState, context: FeatureContext, moves_ago: int, points: Array, levels: Array
) -> None:
    """A pass is at no distance from anything. A move on a captured origin counts as nearest."""
    if past_move(board, moves_ago) > NO_POINT:
        plane = context.planes[SCRATCH]
        _fill_distances(board, past_move(board, moves_ago), plane)
        for point in span(board):
            plane[point] = min(max(plane[point], byte(NEAREST)), byte(FURTHEST)) - NEAREST + 1
        for index, point in enumerate(points):
            levels[index] = plane[point]


@marked_group("distance", _distance_levels(_WHENCE[0]))
def last_distance(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The distance to the previous move."""
    _mark_distances(board, context, 1, points, levels)


@marked_group("distance-before", _distance_levels(_WHENCE[1]))
def distance_before(
    board: BoardState, context: FeatureContext, points: Array, levels: Array
) -> None:
    """The distance to the move before that."""
    _mark_distances(board, context, 2, points, levels)


@kernel
def _fill_distances(board: BoardState, origin: int, plane: Array) -> None:
    if origin <= NO_POINT:
        fill(board, plane, NOTHING)
        return
    distances = _DISTANCES[column_of(origin), (MAX_SIZE - row_of(origin)) * STRIDE :]
    for point in span(board):
        plane[point] = distances[point - ORIGIN]


@plane_builder()
def _history_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    planes = context.planes
    for index, plane in enumerate(_DISTANCE_PLANES):
        _fill_distances(board, past_move(board, index + 1), planes[plane])
    fill(board, planes[_QUIET], NOTHING)
    for moves_ago in range(_MEMORY, 0, -1):
        move = past_move(board, moves_ago)
        if move > NO_POINT:
            planes[_QUIET, move] = moves_ago
            for offset in _NEARBY:
                planes[_QUIET, move + offset] = moves_ago
    last = past_move(board, 1)
    fill(board, planes[_JUMP], planes[_DISTANCE_PLANES[1], last] if last > NO_POINT else NOTHING)
    fill(board, planes[_LAST_MOVE], _kind_of_last_move(board, context, last))
    _fill_ko_plane(board, planes[_KO])


DISTANCE, DISTANCE_BEFORE, THIRD_DISTANCE, FOURTH_DISTANCE = (
    Measure(
        f"distance to {whence}",
        _history_planes,
        plane,
        f"is at distance {{}} from {whence}",
        f"has no stone for {whence}",
    )
    for plane, whence in zip(_DISTANCE_PLANES, _WHENCE, strict=True)
)
QUIET = Measure(
    "quiet",
    _history_planes,
    _QUIET,
    "is near where somebody played {} [move|moves] ago",
    f"is near none of the last {_MEMORY} moves",
)
JUMP = Measure(
    "last jump",
    _history_planes,
    _JUMP,
    "follows two moves that were at distance {}",
    "does not follow two stones",
)

_LAST_MOVES = {
    "none": "follows no stone",
    "ko": "follows the taking of a ko",
    "capture": "follows a capture",
    "atari": "follows an atari",
    "squeeze": "follows a move that left an own block two liberties",
    "contact": "follows a contact play",
    "shoulder": "follows a move diagonal to an own stone",
    "solid": "follows a move that only touched its own stones",
    "apart": "follows a move apart from all stones",
}
_NO_STONE, _TOOK_KO, _CAPTURED, _ATARI, _SQUEEZE, _CONTACT, _SHOULDER, _SOLID, _APART = range(9)
LAST_MOVE = Measure("last move", _history_planes, _LAST_MOVE).kinds(_LAST_MOVES)


@kernel
def _kind_of_last_move(board: BoardState, context: FeatureContext, last: int) -> int:
    if last <= NO_POINT:
        return _NO_STONE
    if board.history[board.move_count - 1].captured:
        return _CAPTURED if board.ko_point == NO_POINT else _TOOK_KO
    kind = _APART
    for step in NEIGHBOURS:
        if context.planes[SIDE, last + step] == OWN:
            kind = min(kind, _ATARI + context.planes[KIND, last + step] - OWN_KIND - 1)
        elif context.planes[SIDE, last + step] == ENEMY:
            kind = min(kind, _SOLID)
    for step in DIAGONALS:
        if context.planes[SIDE, last + step] == OWN:
            kind = min(kind, _SHOULDER)
    return kind


_KO_ROLES = {
    "none": "has no ko to mind",
    "threat": "comes while the mover may not retake a ko",
    "answer": "comes after a threat against the mover's ko",
    "fill": "fills the mover's ko after a threat",
    "delay": "leaves a ko that could now be retaken",
    "retake": "retakes a ko after a threat and its answer",
}
_NO_KO, _THREAT, _ANSWER, _FILL, _DELAY, _RETAKE = range(6)
KO = Measure("ko", _history_planes, _KO).kinds(_KO_ROLES)


@kernel
def _fill_ko_plane(board: BoardState, plane: Array) -> None:
    fill(board, plane, _NO_KO if board.ko_point == NO_POINT else _THREAT)
    for moves_ago, elsewhere, there in ((1, _ANSWER, _FILL), (2, _DELAY, _RETAKE)):
        if board.ko_point == NO_POINT and moves_ago <= board.move_count:
            ko = board.history[board.move_count - moves_ago].ko_point
            if ko != NO_POINT and board.colour[ko] == EMPTY:
                fill(board, plane, elsewhere)
                plane[ko] = there
                return


_FATE_STEPS = 4


@plane_builder()
def _fate_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """Distances in the common-fate graph, in which a whole block is one step."""
    for moves_ago, plane in ((1, _FATE), (2, _FATE_BEFORE)):
        fill(board, context.planes[plane], _FATE_STEPS + 1)
        if past_move(board, moves_ago) > NO_POINT:
            _walk(board, past_move(board, moves_ago), context.planes[plane], context.regions.points)


@kernel
def _walk(board: BoardState, origin: int, plane: Array, queue: Array) -> None:
    start, end = 0, _reach(board, origin, 0, plane, queue, 0)
    while start < end and plane[queue[start]] < _FATE_STEPS:
        point = queue[start]
        for step in NEIGHBOURS:
            if (plane[point + step] > _FATE_STEPS) & (board.colour[point + step] != EDGE):
                end = _reach(board, point + step, plane[point] + 1, plane, queue, end)
        start += 1


@kernel
def _reach(board: BoardState, point: int, steps: int, plane: Array, queue: Array, end: int) -> int:
    """Add a point to the queue, with its whole block. Returns the queue's new end."""
    plane[point], queue[end] = steps, point
    if board.colour[point] == EMPTY or steps == _FATE_STEPS:
        return end + 1
    count = signed(board.stones[board.block[point]])
    for index in range(end + 1, end + count):
        point = board.next_stone[point]
        plane[point], queue[index] = steps, point
    return end + count


FATE, FATE_BEFORE = (
    Measure(
        f"steps to {whence}", _fate_planes, plane, f"is {{}} [step|steps] by blocks from {whence}"
    )
    for plane, whence in zip((_FATE, _FATE_BEFORE), _WHENCE, strict=False)
)
