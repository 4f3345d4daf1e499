"""A tree of continuations as people read it: its usual lines, a player's departures, and SGF.

These work on the data of `haengma find`. A *line* is some continuations, one after another.
"""

import heapq
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from haengma.records import Game
from haengma.records.trees.tree import GameTree, Node
from haengma.records.trees.writer import as_tree
from haengma.rules import Board, Colour, Move
from haengma.rules.board import point_of
from haengma.rules.grid import point_at, vertex_of
from haengma.study.archive.look_up import Query
from haengma.study.archive.tally import Template
from haengma.text import counted

Data = dict[str, Any]
Line = list[Data]

_COLOURS = {"X": Colour.BLACK, "O": Colour.WHITE}
_LEAST_USUAL, _TIMES_AS_USUAL = 3, 2


def usual_lines(data: Data) -> Iterator[Line]:
    """The main line, and then the others by how often their first own move is played."""
    order = itertools.count()
    waiting = [(-each["times"], next(order), [each]) for each in data["continuations"]]
    while waiting:
        line = heapq.heappop(waiting)[2]
        while following := [each for each in line[-1]["continuations"] if each["times"] > 1]:
            for other in following[1:]:
                heapq.heappush(waiting, (-other["times"], next(order), [*line, other]))
            line = [*line, following[0]]
        yield line


def departures(data: Data) -> list[Data]:
    """Where the player first leaves the usual line, the commonest first.

    The `usual` move is the same side's commonest among the other players, who chose it at least
    three times, and twice as often as the move that was `played`.
    """

    def after(line: Line, moves: Line) -> Iterator[Data]:
        for move in moves:
            usual = max((each for each in moves if each["player"] == move["player"]), key=by_others)
            least = max(_LEAST_USUAL, _TIMES_AS_USUAL * by_others(move))
            if move["by_player"] and by_others(usual) >= least:
                yield {
                    "after": list(map(_alone, line)),
                    "played": _alone(move),
                    "usual": _alone(usual),
                }
            else:
                yield from after([*line, move], move["continuations"])

    return sorted(after([], data["continuations"]), key=lambda each: -each["played"]["by_player"])


def by_others(move: Data) -> int:
    """How often anybody but the player chose it."""
    return move["times"] - move["by_player"]


def _alone(move: Data) -> Data:
    return {key: value for key, value in move.items() if key != "continuations"}


def counts_in_words(move: Data, player: str | None) -> str:
    """How often a move was played, and how its games ended."""
    words = f"{counted(move['times'], 'time')} ({move['share']:.0%})"
    words += f", {move['by_player']:,} by {player}" if move.get("by_player") else ""
    if move["decided"]:
        words += f"; its player won {move['win_rate']:.0%} of {counted(move['decided'], 'game')}"
    return words


def line_in_words(line: Line) -> str:
    """Who plays each numbered move, and how often the line went so far."""
    moves = (
        f"{move['player']} {number} {move['name'] or ''}".strip() + f" ({move['times']:,})"
        for number, move in enumerate(line, 1)
    )
    return f"{', '.join(moves)}."


def departure_in_words(departure: Data, player: str) -> str:
    """Its diagram has the move that was played at a, and the usual one at b."""
    played, usual = departure["played"], departure["usual"]
    a, b = (f" ({move['name']})" if move["name"] else "" for move in (played, usual))
    start = f"After {line_in_words(departure['after'])[:-1]}, " if departure["after"] else ""
    own, same, other = played["by_player"], by_others(played), by_others(usual)
    return (
        f"{start}{player} played {played['player']} at a{a} {counted(own, 'time')}."
        f" Others chose b{b} {counted(other, 'time')}, and a {counted(same, 'time')}."
    )


def labels_of(line: Line, *lettered: Data) -> tuple[dict[tuple[int, int], str], str]:
    """By row and column, a number for each move and a letter for others; and any that overlap."""
    labels, overlaps = dict[tuple[int, int], str](), []
    names = [*map(str, range(1, len(line) + 1)), *"ab"]
    for name, move in zip(names, [*line, *lettered], strict=False):
        if (first := labels.setdefault((move["row"], move["column"]), name)) != name:
            overlaps.append(f"{name} is at {first}.")
    return labels, " ".join(overlaps)


class Layout:
    """The shape on a board, with X as Black: where the record had it, or else where it fits."""

    def __init__(self, query: Query, width: int, height: int) -> None:
        rows, self.board = query.shape.rows, Board(width, height, ko="basic")
        cells = [(row + 1, column + 1) for row, column in np.ndindex(len(rows), len(rows[0]))]
        vertices = query.vertices or _vertices_for(query, width, height)
        self.vertices = {cell: at for cell, at in zip(cells, vertices, strict=True) if at}
        for symbol, colour in _COLOURS.items():
            stones = [at for (y, x), at in self.vertices.items() if rows[y - 1][x - 1] == symbol]
            self.board = self.board.with_stones(stones, colour)

    def to_sgf(self, data: Data, player: str | None) -> str:
        """Each move's comment has its counts. A pass stands for a move elsewhere."""
        times, games = counted(data["occurrences"], "time"), counted(data["matching_games"], "game")
        tree = as_tree(Game.from_board(self.board), f"This shape occurs {times}, in {games}.")
        for unknown in ("KM", "PL"):
            tree.root.set(unknown, [])
        self._grow(tree, tree.root, self.board, data["continuations"], player)
        return tree.to_sgf()

    def _grow(
        self, tree: GameTree, parent: Node, start: Board, moves: Line, player: str | None
    ) -> None:
        """Stones outside the shape are not shown, so what they have captured is taken off."""
        for move in moves:
            vertex, colour = (
                self.vertices.get((move["row"], move["column"])),
                _COLOURS[move["player"]],
            )
            if vertex is None:
                continue
            board, nodes = start.copy(), []
            if board[vertex] is not None:
                taken = sorted(board.block(vertex))
                nodes.append(Node({"AE": [tree.value_of(point_of(board, at)) for at in taken]}))
                board = board.with_stones(taken, None)
            if parent.mover == colour or not board.is_legal(vertex, colour):
                nodes.append(tree.node_for(Move(colour.opponent, "pass")))
                board.play("pass", colour.opponent)
            if board.is_legal(vertex, colour):
                board.play(vertex, colour)
                last = parent
                for node in (*nodes, tree.node_for(Move(colour, vertex))):
                    last = last.add(node)
                name = f"{move['name'].capitalize()}: " if move["name"] else "Played "
                last.comment = f"{name}{counts_in_words(move, player)}."
                self._grow(tree, last, board, move["continuations"], player)


def _vertices_for(query: Query, width: int, height: int) -> list[str | None]:
    """In the place nearest to the centre. The shape has been found on a board of this size."""
    rows, columns = len(query.shape.rows), len(query.shape.rows[0])
    places = Template.of(query.shape.images()[0], width, height).places
    left, top = min(
        places.tolist(),
        key=lambda at: abs(2 * at[0] + columns - width) + abs(2 * at[1] + rows - height),
    )
    return [
        vertex_of(point_at(left + x, height - 1 - top - y))
        if 0 <= left + x < width and 0 <= top + y < height
        else None
        for y, x in np.ndindex(rows, columns)
    ]
