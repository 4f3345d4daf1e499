"""What `find` reports, as data: for a shape that is drawn, or that is a region of a position."""

from typing import Any, NamedTuple

import numpy as np

from haengma.arena.rating import interval
from haengma.patterns.wildcards import Shape
from haengma.rules import Board
from haengma.rules.board import point_of, rectangle
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import EDGE, column_of, point_at, row_of, vertex_of
from haengma.study.archive.finder import Continuation, Findings

_CITED = "source", "black", "white", "date"


class Query(NamedTuple):
    """A shape. If it is from a board, `vertices` has the point of each of its cells."""

    shape: Shape
    vertices: tuple[str | None, ...] = ()

    @classmethod
    def of(cls, board: Board, region: str | None = None) -> "Query":
        """A rectangle such as `A1:G7`, with the edges that it reaches; or else the whole board.

        Black is X and White is O.
        """
        corners = board.vertices() if region is None else rectangle(board, region)
        first, last = point_of(board, corners[0]), point_of(board, corners[-1])
        columns = _with_edges(column_of(first), column_of(last), board.width)
        rows = _with_edges(row_of(first), row_of(last), board.height)[::-1]
        points = np.array([[point_at(column, row) for column in columns] for row in rows])
        colours = board.state.colour[points]
        shape = Shape(tuple("".join(SYMBOLS[each] for each in row) for row in colours.tolist()))
        pairs = zip(points.ravel().tolist(), colours.flat, strict=True)
        return cls(shape, tuple(None if colour == EDGE else vertex_of(at) for at, colour in pairs))


def findings_data(query: Query, found: Findings) -> dict[str, Any]:
    """As `haengma find` has them."""
    return {
        "shape": list(query.shape.rows),
        "matching_games": found.games,
        "occurrences": found.occurrences,
        "unanswered": found.occurrences - sum(each.times for each in found.continuations),
        "continuations": [_row(each, query, found.occurrences) for each in found.continuations],
        "examples": [
            {name: getattr(each.game, name) for name in _CITED} | {"move": each.move}
            for each in found.examples
        ],
    }


def _with_edges(first: int, last: int, length: int) -> range:
    return range(first - (first == 0), last + 1 + (last == length - 1))


def _row(continuation: Continuation, query: Query, occurrences: int) -> dict[str, Any]:
    row, column = divmod(continuation.cell, len(query.shape.rows[0]))
    won, decided = continuation.won, continuation.decided
    return {
        "player": continuation.player,
        "row": row + 1,
        "column": column + 1,
        "vertex": query.vertices[continuation.cell] if query.vertices else None,
        "name": continuation.name,
        "times": continuation.times,
        "share": continuation.times / occurrences,
        "at_once": continuation.at_once,
        "decided": decided,
        "win_rate": won / decided if decided else None,
        "interval": list(interval(won, decided)) if decided else None,
        "years": continuation.years and list(continuation.years),
    }
