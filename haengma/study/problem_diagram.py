"""The region of a problem: its points from their corners, and the part of the board around it."""

from collections.abc import Sequence

from haengma.rules import Board
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import column_of, point_at, row_of, vertex_of

_NUMBERS = "123456789"


def rectangle(board: Board, corners: Sequence[str]) -> list[str]:
    """The vertices of the smallest rectangle that holds these."""
    points = [point_of(board, corner) for corner in corners]
    columns, rows = sorted(map(column_of, points)), sorted(map(row_of, points))
    return [
        vertex_of(point_at(column, row))
        for column in range(columns[0], columns[-1] + 1)
        for row in range(rows[0], rows[-1] + 1)
    ]


def line_diagram(board: Board, line: Sequence[str], region: Sequence[str] = ()) -> str:
    """The board with the line's first moves numbered. Only the part around a region is shown."""
    outside = set(board.vertices()) - set(region) if region else ()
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
