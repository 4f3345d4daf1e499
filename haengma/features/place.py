"""Where a move is: its lines, the phase of the game, and the stones along its side."""

from haengma.features.context import OWN, SIDE, FeatureContext, PatternLookup, new_planes
from haengma.features.group import NONE, marked_group
from haengma.features.scale import Measure, plane_builder
from haengma.kernels import Array, kernel
from haengma.rules.grid import EMPTY, ORIGIN, STRIDE, column_of, is_stone, point_at, row_of
from haengma.rules.planes import fill
from haengma.rules.state import BoardState, points_of

LINES = 4
_LINE, _OTHER_LINE, _PHASE, _ONE_WAY, _OTHER_WAY = new_planes(5)


@kernel
def line_of(board: BoardState, point: int) -> int:
    """How far a point is from the nearest edge; the edge itself is line 1."""
    return min(_lines_of(board, point))


@kernel
def _lines_of(board: BoardState, point: int) -> tuple[int, int]:
    column, row = column_of(point), row_of(point)
    return min(column + 1, board.width - column), min(row + 1, board.height - row)


@marked_group("line", {f"{line}": f"is on line {line}" for line in range(1, LINES + 1)})
def line(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
    """The distance from the edge."""
    _mark_lines(board, context)
    for index in range(len(points)):
        number = context.planes[_LINE, points[index]]
        levels[index] = number if number <= LINES else NONE


@kernel
def phase_of(board: BoardState) -> int:
    """How many in a hundred points hold a stone."""
    return 100 * board.stone_count // (board.width * board.height)


@plane_builder()
def _place_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    _mark_lines(board, context)
    fill(board, context.planes[_PHASE], phase_of(board))


@kernel
def _mark_lines(board: BoardState, context: FeatureContext) -> None:
    if not context.planes[_LINE, ORIGIN]:  # the lines last until the board's size changes
        for point in points_of(board):
            context.planes[_LINE, point] = line_of(board, point)
            context.planes[_OTHER_LINE, point] = max(_lines_of(board, point))


LINE = Measure("line", _place_planes, _LINE, "is on line {}")
OTHER_LINE = Measure("other line", _place_planes, _OTHER_LINE, "is on line {} the other way")
PHASE = Measure("phase", _place_planes, _PHASE, "comes when {}% of the board is covered")

_SIDE_LINES = range(1, 5)  # counted from 0: the second to the fifth
_FIRST_SIDE_LINE, _END_SIDE_LINE = _SIDE_LINES.start, _SIDE_LINES.stop
_WIDEST = 7
_OPEN = 1 + 2 * _WIDEST


@plane_builder(_place_planes)
def _side_planes(board: BoardState, context: FeatureContext, lookup: PatternLookup) -> None:
    """What a move on the second to fifth line extends from, each way along its side."""
    fill(board, context.planes[_ONE_WAY], 0)
    fill(board, context.planes[_OTHER_WAY], 0)
    last = point_at(board.width - 1, board.height - 1)
    for corner, sign in ((ORIGIN, 1), (last, -1)):
        _walk_side(context, corner, sign, sign * STRIDE, board.width, board.height)
        _walk_side(context, corner, sign * STRIDE, sign, board.height, board.width)


@kernel
def _walk_side(
    context: FeatureContext, corner: int, along: int, inward: int, length: int, depth: int
) -> None:
    planes, lines = context.planes, range(_FIRST_SIDE_LINE, min(_END_SIDE_LINE, depth // 2))
    behind = _OPEN
    for step in range(length):
        foot = corner + step * along
        planes[_ONE_WAY, foot] = behind  # kept on the edge until the way back
        behind = _past(behind, _lowest_stone(context, foot, inward))
    ahead = _OPEN
    for step in range(length - 1, -1, -1):
        foot = corner + step * along
        behind, planes[_ONE_WAY, foot] = planes[_ONE_WAY, foot], 0
        side = _lowest_stone(context, foot, inward)
        for height in lines:
            if side == EMPTY and height < min(step, length - 1 - step):
                planes[_ONE_WAY, foot + height * inward] = min(behind, ahead)
                planes[_OTHER_WAY, foot + height * inward] = max(behind, ahead)
        ahead = _past(ahead, side)


@kernel
def _lowest_stone(context: FeatureContext, foot: int, inward: int) -> int:
    lowest = EMPTY
    for height in range(_END_SIDE_LINE - 1, _FIRST_SIDE_LINE - 1, -1):
        side = context.planes[SIDE, foot + height * inward]
        lowest = side if is_stone(side) else lowest
    return lowest


@kernel
def _past(grade: int, side: int) -> int:
    """The grade one step further on, having passed a stone of this side, or none."""
    if side != EMPTY:
        return 1 if side == OWN else 1 + _WIDEST
    return grade + (grade != _OPEN and grade % _WIDEST != 0)


def _extensions(way: str) -> dict[str, str]:
    gaps = [*map(str, range(1, _WIDEST)), f"{_WIDEST}+"]
    return {
        "none": f"is no extension {way}",
        **{f"own {gap}": f"is {gap} along the side from an own stone {way}" for gap in gaps},
        **{f"enemy {gap}": f"is {gap} along the side from an enemy stone {way}" for gap in gaps},
        "open": f"has an open side {way}",
    }


ONE_WAY = Measure("side", _side_planes, _ONE_WAY).kinds(_extensions("one way"))
OTHER_WAY = Measure("other side", _side_planes, _OTHER_WAY).kinds(_extensions("the other way"))
