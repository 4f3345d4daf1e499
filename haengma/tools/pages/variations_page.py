"""What the page of a shape's tree shows."""

import itertools
from collections.abc import Iterator
from typing import Any

from haengma.rules.board import point_of
from haengma.rules.diagram import rows_of
from haengma.rules.grid import column_of, row_of
from haengma.rules.picture import CELL, draw_board
from haengma.study.archive import variations
from haengma.study.archive.variations import Data, Layout, Line
from haengma.tools.pages import render


def render_variations(layout: Layout, data: Data, player: str | None, top: int) -> bytes:
    """A diagram for each of the `top` lines and departures, and then the whole tree."""
    departures = [
        _figure(layout, each["after"], each["played"], each["usual"])
        | {"text": variations.departure_in_words(each, str(player))}
        for each in data.get("departures", [])[:top]
    ]
    lines = [
        _figure(layout, line) | {"text": variations.line_in_words(line)}
        for line in itertools.islice(variations.usual_lines(data), top)
    ]
    return render(
        "variations.html",
        found=data,
        player=player,
        shape=_figure(layout, [])["board"],
        departures=departures,
        lines=lines,
        tree=list(_branches(layout, data["continuations"], player)),
        data=None,
    )


def _figure(layout: Layout, line: Line, *lettered: Data) -> dict[str, str]:
    """As in a book, stones that are captured stay. With a line, only the shape's part is shown."""
    board, (labels, overlaps) = layout.board, variations.labels_of(line, *lettered)
    points = {cell: point_of(board, vertex) for cell, vertex in layout.vertices.items()}
    cells = {cell: (column_of(at), board.height - 1 - row_of(at)) for cell, at in points.items()}
    rows = list(map(list, rows_of(board.state)))
    for move in reversed(line):
        if cell := cells.get((move["row"], move["column"])):
            rows[cell[1]][cell[0]] = move["player"]
    shown = {cells[cell]: label for cell, label in labels.items() if cell in cells}
    (left, top), (right, bottom) = min(cells.values()), max(cells.values())
    view = (CELL * each for each in (left, top, right - left + 3, bottom - top + 3))
    picture = draw_board(list(map("".join, rows)), shown)
    parts = picture.partition(">")[2].removesuffix("</svg>")
    return {
        "board": picture,
        "parts": parts,
        "view": " ".join(map(str, view)),
        "overlaps": overlaps,
    }


def _branches(layout: Layout, moves: Line, player: str | None) -> Iterator[dict[str, Any]]:
    for move in moves:
        if vertex := layout.vertices.get((move["row"], move["column"])):
            yield {
                "move": f"{'Black' if move['player'] == 'X' else 'White'} {vertex}",
                "name": move["name"],
                "counts": variations.counts_in_words(move, player),
                "branches": list(_branches(layout, move["continuations"], player)),
            }
