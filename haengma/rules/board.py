"""The public face of the rules: a board that checks its input and speaks in GTP vertices."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.rules import diagram, moves, picture
from haengma.rules.grid import (
    EMPTY,
    MAX_AREA,
    NEIGHBOURS,
    PASS,
    Colour,
    column_of,
    parse_vertex,
    point_at,
    require_size,
    row_of,
    vertex_of,
)
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import MAX_MOVES, BoardState, clear

DEFAULT_KOMI = 7.5


class IllegalMoveError(HaengmaError):
    """A move that the rules forbid."""


class Move(NamedTuple):
    """Who played where: a vertex such as `D4`, or `pass`."""

    colour: Colour
    vertex: str


class Board:
    """A Go board with its history. Suicide is illegal, and scoring is by area.

    `ko` is `basic` (only the immediate recapture is forbidden), `positional` (no stone may repeat
    a position) or `situational` (nor with the same player to move). Wherever a colour may be left
    out, it is the player to move. The attribute `state` is for kernels, and not part of the API.
    """

    def __init__(
        self,
        width: int = 19,
        height: int | None = None,
        *,
        komi: float = DEFAULT_KOMI,
        ko: str = "positional",
    ) -> None:
        height = width if height is None else height
        require_size(width, height)
        moves.require_ko_rule(ko)
        self.komi = komi
        self._ko = ko
        self.state = BoardState.blank()
        clear(self.state, int(width), int(height))

    @classmethod
    def from_diagram(
        cls,
        text: str,
        to_move: Colour = Colour.BLACK,
        *,
        komi: float = DEFAULT_KOMI,
        ko: str = "positional",
    ) -> "Board":
        """A board drawn with `X` for Black, `O` for White and `.`, as `str(board)` draws it."""
        rows = diagram.parse(text)
        board = cls(len(rows[0]), len(rows), komi=komi, ko=ko)
        for row, colours in enumerate(rows):
            for column, colour in enumerate(colours):
                if colour != EMPTY:
                    moves.set_up(board.state, point_at(column, row), colour)
        if moves.has_captured_stones(board.state):
            raise HaengmaError("the diagram has stones without liberties")
        board.to_move = to_move
        return board

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.state.width)

    @property
    def height(self) -> int:
        """The number of rows."""
        return int(self.state.height)

    @property
    def ko(self) -> str:
        """The rule on repetition."""
        return self._ko

    @property
    def komi(self) -> float:
        """The points that White is given."""
        return self._komi

    @komi.setter
    def komi(self, komi: float) -> None:
        if not math.isfinite(komi):
            raise HaengmaError(f"komi must be a number, not {komi}")
        self._komi = float(komi)

    @property
    def to_move(self) -> Colour:
        """Whose turn it is."""
        return Colour(self.state.to_move)

    @to_move.setter
    def to_move(self, colour: Colour) -> None:
        self.state.to_move = Colour(colour)

    @property
    def moves(self) -> list[Move]:
        """The moves so far, which `undo` can take back."""
        history = self.state.history[: self.state.move_count]
        return [Move(Colour(move["colour"]), vertex_of(int(move["point"]))) for move in history]

    def __getitem__(self, vertex: str) -> Colour | None:
        """The colour of the stone on a point, or None."""
        colour = self.state.colour[point_of(self, vertex)]
        return None if colour == EMPTY else Colour(colour)

    def vertices(self) -> list[str]:
        """Every point of the board, row by row from A1."""
        return list(map(vertex_of, all_points(self)))

    def stones(self, colour: Colour) -> set[str]:
        """Where one player's stones are."""
        stone, colours = Colour(colour), self.state.colour
        return {vertex_of(point) for point in all_points(self) if colours[point] == stone}

    def block(self, vertex: str) -> set[str]:
        """The stones that are joined to this one, itself included."""
        return set(map(vertex_of, self._block(vertex)))

    def liberties(self, vertex: str) -> set[str]:
        """The empty points next to this stone's block."""
        around = {stone + step for stone in self._block(vertex) for step in NEIGHBOURS}
        return {vertex_of(point) for point in around if self.state.colour[point] == EMPTY}

    def captures(self, colour: Colour) -> int:
        """How many stones this player has taken."""
        history = self.state.history[: self.state.move_count]
        return int(history["captured"][history["colour"] == Colour(colour)].sum())

    def is_legal(self, vertex: str, colour: Colour | None = None) -> bool:
        """Whether the move may be played. A pass always may."""
        point, ko_rule = parse_vertex(vertex, self.width, self.height), moves.KO_RULES[self.ko]
        return moves.judge(self.state, point, mover_of(self, colour), ko_rule) == moves.LEGAL

    def legal_moves(self, colour: Colour | None = None) -> list[str]:
        """The points where a stone may be played, row by row from A1. The pass is not listed."""
        points, mover = np.empty(MAX_AREA, np.uint16), mover_of(self, colour)
        count = moves.list_legal(self.state, mover, moves.KO_RULES[self.ko], points)
        return list(map(vertex_of, points[:count].tolist()))

    def play(self, vertex: str, colour: Colour | None = None, *, ko: str | None = None) -> None:
        """Play a stone or `pass`. One colour may move twice, and play may go on after passes.

        With `ko`, this one move is judged by that rule in place of the board's.
        """
        moves.require_ko_rule(rule := ko or self.ko)
        point, mover = parse_vertex(vertex, self.width, self.height), mover_of(self, colour)
        legality = moves.judge(self.state, point, mover, moves.KO_RULES[rule])
        if legality != moves.LEGAL:
            why = moves.WHY_ILLEGAL[legality]
            raise IllegalMoveError(f"{Colour(mover)} may not play {vertex_of(point)}: {why}")
        if self.state.move_count >= MAX_MOVES:
            raise HaengmaError(f"a game has at most {MAX_MOVES:,} moves")
        moves.play(self.state, point, mover)

    def undo(self) -> None:
        """Take back the last move."""
        if self.state.move_count == 0:
            raise HaengmaError("there is no move to take back")
        moves.undo(self.state)

    def is_over(self) -> bool:
        """Whether both players have just passed."""
        return moves.is_over(self.state)

    def score(self) -> float:
        """Black's lead by area, after komi. Every stone on the board counts as alive."""
        return count_area(self.state, Count.blank()) - self.komi

    def copy(self) -> "Board":
        """An independent board with the same position, history and rules."""
        twin = Board(self.width, self.height, komi=self.komi, ko=self.ko)
        used = {"history": self.state.move_count, "journal": self.state.journal_length}
        for name in BoardState.dtype.names or ():
            if name in used:
                getattr(twin.state, name)[: used[name]] = getattr(self.state, name)[: used[name]]
            else:
                setattr(twin.state, name, getattr(self.state, name))
        return twin

    __copy__ = copy

    def with_stones(self, vertices: Iterable[str], colour: Colour | None) -> "Board":
        """A copy in which these points hold this colour, or are empty. It has no past moves."""
        changed, corner = self.copy(), point_at(0, 0)
        points = [point_of(self, vertex) for vertex in vertices]
        changed.state.colour[points] = EMPTY if colour is None else Colour(colour)
        moves.set_up(changed.state, corner, changed.state.colour[corner])  # builds the blocks anew
        if moves.has_captured_stones(changed.state):
            raise HaengmaError("that would leave some stones without liberties")
        return changed

    def diagram(self, marks: Mapping[str, str] | None = None) -> str:
        """The board as text. `marks` gives a character to show on some points."""
        by_point = {point_of(self, vertex): mark for vertex, mark in (marks or {}).items()}
        return diagram.draw(self.state, by_point)

    def to_svg(self, labels: Mapping[str, str] | None = None) -> str:
        """The board as a picture. `labels` gives a short text to show on some points."""
        points = {point_of(self, vertex): label for vertex, label in (labels or {}).items()}
        cells = {(column_of(at), self.height - 1 - row_of(at)): text for at, text in points.items()}
        return picture.draw_board(diagram.rows_of(self.state), cells)

    _repr_svg_ = to_svg  # a notebook shows this

    def __str__(self) -> str:
        return self.diagram()

    def __repr__(self) -> str:
        return f"<Board {self.width}x{self.height}, {self.to_move} to move>"

    def _block(self, vertex: str) -> list[int]:
        anchor = self.state.block[stone_at(self, vertex)]
        return [point for point in all_points(self) if self.state.block[point] == anchor]


def point_of(board: Board, vertex: str) -> int:
    """The number by which kernels know a point of this board."""
    point = parse_vertex(vertex, board.width, board.height)
    if point == PASS:
        raise HaengmaError("a pass is not a point on the board")
    return point


def stone_at(board: Board, vertex: str) -> int:
    """The same for a point that must hold a stone."""
    if board[vertex] is None:
        raise HaengmaError(f"there is no stone on {vertex.upper()}")
    return point_of(board, vertex)


def all_points(board: Board) -> list[int]:
    """The numbers of all its points, row by row from A1."""
    return board.state.points[: board.width * board.height].tolist()


def in_board_order(board: Board, vertices: Iterable[str]) -> list[str]:
    """Some points, sorted row by row from A1."""
    return sorted(vertices, key=lambda vertex: point_of(board, vertex))


def mover_of(board: Board, colour: Colour | None) -> int:
    """The colour that is given, or else the player to move, as kernels take it."""
    return int(board.to_move if colour is None else Colour(colour))


def rectangle(board: Board, corners: str) -> list[str]:
    """The points from one corner to another, as in `A1:C3` or `A1-C3`; or the one point named."""
    points = [point_of(board, corner) for corner in re.split("[:-]", corners, maxsplit=1)]
    columns, rows = sorted(map(column_of, points)), sorted(map(row_of, points))
    across, up = range(columns[0], columns[-1] + 1), range(rows[0], rows[-1] + 1)
    return [vertex_of(point_at(column, row)) for column in across for row in up]
