"""What `find` reports, as data: for a shape that is drawn, or that is a region of a position."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from haengma.arena.rating import interval
from haengma.kernels import Array
from haengma.patterns.wildcards import Shape
from haengma.records import Selection
from haengma.records.index import GameIndex
from haengma.records.names import is_lost, names_in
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


def mirrors_of(query: Query, continuation: Continuation) -> list[tuple[str, str | None]]:
    """On a board: the other moves that are counted as this one, each a player and a vertex."""
    return [(player, query.vertices[cell]) for cell, player in continuation.mirrors]


def cited_games(index: GameIndex, places: Array) -> list[dict[str, Any]]:
    """Some of the `places` of `Findings`. A `move` is the file's number for it."""
    games = ((number, index.game(number), moves) for number, moves in places.tolist())
    return [
        {name: getattr(game, name) for name in (*_CITED, "result")}
        | {"number": number, "move": len(game.handicap_moves) + moves}
        for number, game, moves in games
    ]


def players_in(index: GameIndex) -> list[str]:
    """Their names, from the one who has the most games."""
    games = (game for game, _ in index.judge(Selection(keep_duplicates=True)))
    names = Counter(name for game in games for name in names_in(game).values())
    return [name for name, _ in names.most_common() if not is_lost(name)]


def _with_edges(first: int, last: int, length: int) -> range:
    return range(first - (first == 0), last + 1 + (last == length - 1))


def _row(continuation: Continuation, query: Query, occurrences: int) -> dict[str, Any]:
    row, column = divmod(continuation.cell, len(query.shape.rows[0]))
    won, decided = continuation.won, continuation.decided
    tree: dict[str, Any] = {}
    if continuation.by_player is not None:
        tree["by_player"] = continuation.by_player
    if continuation.continuations is not None:
        tree["continuations"] = [
            _row(each, query, continuation.times) for each in continuation.continuations
        ]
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
        **tree,
    }
