"""The stones about a move: the blocks that it touches, the nearest stones, and their number."""

from haengma.features.context import (
    ENEMY,
    LIBERTIES,
    MORE_SCRATCH,
    OWN,
    SCRATCH,
    SIDE,
    STONES,
    FeatureContext,
    PatternLookup,
    new_planes,
)
from haengma.features.scale import NOTHING, Measure, plane_builder
from haengma.kernels import Array, byte, inline, kernel
from haengma.rules.grid import EMPTY, NEIGHBOURS, STRIDE
from haengma.rules.planes import span
from haengma.rules.state import BoardState

# Each of these is a pair of planes: for the mover's stones, and for the opponent's.
_FEWEST, _SIZE, _BLOCKS, _AFTER, _NEAREST, _CROWD = (new_planes(2)[0] for _ in range(6))
_WHOSE = ("own", "enemy")


@plane_builder()
def _weakest_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    _find_weakest(board, context, OWN)
    _find_weakest(board, context, ENEMY)


@inline
def _find_weakest(board: BoardState, context: FeatureContext, side: int) -> None:
    """The adjacent block with the fewest liberties; of several, the largest."""
    planes = context.planes
    for point in span(board):
        key = byte(planes[LIBERTIES, point] << 4 | (15 ^ planes[STONES, point]))
        planes[SCRATCH, point] = ~key if planes[SIDE, point] == side else byte(0)
    for point in span(board):
        key = ~most_around(planes[SCRATCH], point)
        planes[_FEWEST + side - OWN, point] = key if key == NOTHING else byte(key >> 4)
        planes[_SIZE + side - OWN, point] = 15 ^ (key & 15)


@inline
def most_around(plane: Array, point: int) -> int:
    """The largest value among a point's four neighbours."""
    return max(plane[point - STRIDE], plane[point - 1], plane[point + 1], plane[point + STRIDE])


@plane_builder()
def _join_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    _count_joins(board, context, OWN)
    _count_joins(board, context, ENEMY)


@inline
def _count_joins(board: BoardState, context: FeatureContext, side: int) -> None:
    """The blocks that a stone of this side would join, and at most how many liberties it has then.

    A liberty that two of them share is counted twice, and captures are left out.
    """
    planes, block = context.planes, board.block
    for point in span(board):
        planes[SCRATCH, point] = planes[LIBERTIES, point] * (planes[SIDE, point] == side)
    for point in span(board):
        south, west, east, north = point - STRIDE, point - 1, point + 1, point + STRIDE
        is_east_new = (block[east] != block[south]) & (block[east] != block[west])
        is_north_new = (block[north] != block[south]) & (block[north] != block[west])
        joined = (
            planes[SCRATCH, south],
            byte(planes[SCRATCH, west] * (block[west] != block[south])),
            byte(planes[SCRATCH, east] * is_east_new),
            byte(planes[SCRATCH, north] * (is_north_new & (block[north] != block[east]))),
        )
        blocks = liberties = byte(0)
        for index, step in enumerate(NEIGHBOURS):
            blocks = byte(blocks + (joined[index] > 0))
            liberties = byte(liberties + joined[index] + (planes[SIDE, point + step] == EMPTY))
        planes[_BLOCKS + side - OWN, point] = blocks
        planes[_AFTER + side - OWN, point] = liberties - blocks


_FAR = 7  # no more than the margin between two rows
_CROWD_REACH = 3


@plane_builder()
def _nearest_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """Each stone stands on a hill that falls by one with every step."""
    heights, next_heights = context.planes[SCRATCH], context.planes[MORE_SCRATCH]
    for side in (OWN, ENEMY):
        for point in span(board):
            heights[point] = _FAR * (context.planes[SIDE, point] == byte(side))
        for _ in range(_FAR // 2):
            _widen_hills(board, heights, next_heights)
            _widen_hills(board, next_heights, heights)
        nearest = context.planes[_NEAREST + side - OWN]
        for point in span(board):
            nearest[point] = _FAR - heights[point]


@kernel
def _widen_hills(board: BoardState, before: Array, after: Array) -> None:
    for point in span(board):
        slope = byte(max(most_around(before, point), byte(1)) - 1)
        after[point] = max(before[point], slope)


@plane_builder()
def _crowd_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    for side in (OWN, ENEMY):
        in_row, crowd = context.planes[SCRATCH], context.planes[_CROWD + side - OWN]
        for point in span(board):
            count = byte(0)
            for step in range(-_CROWD_REACH, _CROWD_REACH + 1):
                count = byte(count + (context.planes[SIDE, point + step] == byte(side)))
            in_row[point] = count
        for point in span(board):
            count = byte(0)
            for step in range(-_CROWD_REACH, _CROWD_REACH + 1):
                count = byte(count + in_row[point + step * STRIDE])
            crowd[point] = count


OWN_LIBERTIES, ENEMY_LIBERTIES = (
    Measure(
        f"{whose} liberties",
        _weakest_planes,
        _FEWEST + index,
        f"touches an {whose} block with {{}} [liberty|liberties]",
        f"touches no {whose} block",
    )
    for index, whose in enumerate(_WHOSE)
)
OWN_SIZE, ENEMY_SIZE = (
    Measure(
        f"{whose} size",
        _weakest_planes,
        _SIZE + index,
        f"touches an {whose} block of {{}} [stone|stones]",
        at_zero=f"touches no {whose} block",
    )
    for index, whose in enumerate(_WHOSE)
)
OWN_BLOCKS, ENEMY_BLOCKS = (
    Measure(
        f"{whose} blocks", _join_planes, _BLOCKS + index, f"touches {{}} {whose} [block|blocks]"
    )
    for index, whose in enumerate(_WHOSE)
)
LIBERTIES_AFTER = Measure(
    "liberties", _join_planes, _AFTER, "gives its block about {} [liberty|liberties]"
)
ENEMY_LIBERTIES_AFTER = Measure(
    "enemy's liberties here",
    _join_planes,
    _AFTER + 1,
    "would give an enemy stone about {} [liberty|liberties]",
)
OWN_NEAREST, ENEMY_NEAREST = (
    Measure(
        f"nearest {whose} stone",
        _nearest_planes,
        _NEAREST + index,
        f"is {{}} [step|steps] from an {whose} stone",
    )
    for index, whose in enumerate(_WHOSE)
)
OWN_CROWD, ENEMY_CROWD = (
    Measure(
        f"{whose} crowd",
        _crowd_planes,
        _CROWD + index,
        f"has {{}} {whose} [stone|stones] in its 7x7 square",
    )
    for index, whose in enumerate(_WHOSE)
)
