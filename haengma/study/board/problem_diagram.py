"""A line of play, drawn on the part of the board around a problem."""

from collections.abc import Sequence

from haengma.rules import Board
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import column_of, row_of

_NUMBERS = "123456789"


def line_diagram(
    board: Board, line: Sequence[str], region: Sequence[str] = (), is_framed: bool = False
) -> str:
    """The board with the line's first moves numbered. Only the part around a region is shown.

    If it `is_framed`, the empty points outside the region are commas.
    """
    outside = set(board.vertices()) - set(region) if is_framed else ()
    marks = {each: "," for each in outside if not board[each]}
    for number, vertex in reversed(list(zip(_NUMBERS, line, strict=False))):
        if vertex != "pass" and not board[vertex]:
            marks[vertex] = number
    header, *rows = board.diagram(marks).splitlines()
    in_play = {*region, *line} - {"pass"}
    points = [point_of(board, each) for each in in_play] if region else all_points(board)
    left, right = max(min(map(column_of, points)) - 2, 0), max(map(column_of, points)) + 3
    low, high = max(min(map(row_of, points)) - 2, 0), max(map(row_of, points)) + 3
    shown = [header, *rows[::-1][low:high][::-1]]
    return "\n".join(row[:3] + row[3 + 2 * left : 2 + 2 * right] for row in shown)
