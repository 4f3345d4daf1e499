"""The public face of the rules: a board that checks its input and speaks in GTP vertices."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self, cast

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.kernels.direct import Direct
from haengma.rules import diagram, identity, moves, packing, picture
from haengma.rules.grid import (
    EMPTY,
    NEIGHBOURS,
    ORIGIN,
    PASS,
    STRIDE,
    Colour,
    column_of,
    parse_vertex,
    point_at,
    require_size,
    row_of,
    vertex_names,
    vertex_of,
)
from haengma.rules.memory import MOVE_COUNT, TO_MOVE, colours_of, copied_state, empty_state
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import MAX_MOVES, BoardState

DEFAULT_KOMI = 7.5
SIGNS = np.array([0, 1, -1, 0], np.int8)  # by colour: Black's stones count for, White's against

_COLOURS = {colour.value: colour for colour in Colour}
_INDICES = int, np.integer

_JUDGE = Direct(moves.judge, BoardState, 0, 0, 0)
_PLAY = Direct(moves.play_if_legal, BoardState, 0, 0, 0)
_UNDO = Direct(moves.undo, BoardState)
_IS_OVER = Direct(moves.is_over, BoardState)
_MARK_LEGAL = Direct(moves.mark_legal, BoardState, 0, 0, np.empty(0, np.bool_))
_POSITION_KEY = Direct(identity.position_key, BoardState)
_IS_SAME_GAME = Direct(identity.is_same_game, BoardState, BoardState)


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
    out, it is the player to move.

    Boards are equal if they have the same size, komi, ko rule, first stones, moves and player to
    move. A move therefore changes a board's hash. Threads may share a board while none changes it.

    The attributes `state` and `state_words` are for kernels, and not part of the API.
    """

    # This leaves `__dict__` to the attributes that users add, which a pickle takes as they are.
    __slots__ = ("__dict__", "__weakref__", "_extent", "_ko", "_komi", "state", "state_words")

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
        self._extent = int(width), int(height)  # not `_size`, which a subclass may well have
        self.state, self.state_words = empty_state(*self._extent)

    @classmethod
    def from_diagram(
        cls,
        text: str,
        to_move: Colour = Colour.BLACK,
        *,
        komi: float = DEFAULT_KOMI,
        ko: str = "positional",
    ) -> Self:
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
        return self._extent[0]

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._extent[1]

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
        return _COLOURS[self.state_words.item(TO_MOVE)]

    @to_move.setter
    def to_move(self, colour: Colour) -> None:
        self.state_words[TO_MOVE] = Colour(colour)

    @property
    def moves(self) -> list[Move]:
        """The moves so far, which `undo` can take back."""
        history = self.state.history[: self.state.move_count]
        return [Move(Colour(move["colour"]), vertex_of(int(move["point"]))) for move in history]

    def __getitem__(self, vertex: str) -> Colour | None:
        """The colour of the stone on a point, or None."""
        return _COLOURS.get(colours_of(self.state_words).item(point_of(self, vertex)))

    def vertices(self) -> list[str]:
        """Every point of the board, row by row from A1."""
        return list(vertex_names(*self._extent)[:-1])

    def vertex_at(self, index: int) -> str:
        """The move at this index of an array: a point, row by row from A1, or after them `pass`."""
        names = vertex_names(*self._extent)
        require_range("a move's index", index, 0, len(names) - 1)
        return names[index]

    def index_of(self, vertex: str) -> int:
        """The index of a point, or of `pass`, in such an array."""
        point, (width, height) = parse_vertex(vertex, *self._extent), self._extent
        return width * height if point == PASS else row_of(point) * width + column_of(point)

    def stones(self, colour: Colour) -> set[str]:
        """Where one player's stones are."""
        is_theirs = self.stone_array() == SIGNS[Colour(colour)]
        return set(itertools.compress(vertex_names(*self._extent), is_theirs.tolist()))

    def stone_array(self) -> Array:
        """For each point, row by row from A1: 1 for a black stone, -1 for a white one, or 0."""
        rows = colours_of(self.state_words)[ORIGIN:].reshape(-1, STRIDE)
        return SIGNS.take(rows[: self.height, : self.width]).ravel()

    def block(self, vertex: str) -> set[str]:
        """The stones that are joined to this one, itself included."""
        return set(map(vertex_of, self._block(vertex)))

    def liberties(self, vertex: str) -> set[str]:
        """The empty points next to this stone's block."""
        around = {stone + step for stone in self._block(vertex) for step in NEIGHBOURS}
        return {vertex_of(point) for point in around if self.state.colour[point] == EMPTY}

    def captures(self, colour: Colour) -> int:
        """How many stones this player has taken, or been given by a suicide."""
        history = self.state.history[: self.state.move_count]
        taken, is_own = history["captured"], history["colour"] == Colour(colour)
        return int(taken[is_own & (taken > 0)].sum() - taken[~is_own & (taken < 0)].sum())

    def is_legal(self, vertex: str | int, colour: Colour | None = None) -> bool:
        """Whether the move, or the one at this index, may be played. A pass always may."""
        name = self.vertex_at(vertex) if isinstance(vertex, _INDICES) else vertex
        point, mover = parse_vertex(name, *self._extent), mover_of(self, colour)
        return _JUDGE.call(self.state_words, point, mover, moves.KO_RULES[self._ko]) == moves.LEGAL

    def legal_moves(self, colour: Colour | None = None) -> list[str]:
        """The points where a stone may be played, row by row from A1. The pass is not listed."""
        is_legal = self.legal_mask(colour)[:-1].tolist()
        return list(itertools.compress(vertex_names(*self._extent), is_legal))

    def legal_mask(self, colour: Colour | None = None) -> Array:
        """Whether each point may be played, row by row from A1, and then True for the pass."""
        mask, mover = np.empty(self.width * self.height + 1, np.bool_), mover_of(self, colour)
        _MARK_LEGAL.call(self.state_words, mover, moves.KO_RULES[self._ko], mask)
        return mask

    def play(
        self,
        vertex: str | int,
        colour: Colour | None = None,
        *,
        ko: str | None = None,
        suicide: bool = False,
    ) -> None:
        """Play a stone or `pass`, which may be given by its index in an array of moves.

        One colour may move twice, and play may go on after passes. With `ko`, this one move is
        judged by that rule in place of the board's. With `suicide`, it may take its own stones off.
        """
        if ko:
            moves.require_ko_rule(ko)
        name = self.vertex_at(vertex) if isinstance(vertex, _INDICES) else vertex
        point, mover = parse_vertex(name, *self._extent), mover_of(self, colour)
        if self.state_words.item(MOVE_COUNT) >= MAX_MOVES:
            raise HaengmaError(f"a game has at most {MAX_MOVES:,} moves")
        legality = _PLAY.call(self.state_words, point, mover, moves.KO_RULES[ko or self._ko])
        if legality == moves.SUICIDE and suicide:
            moves.play(self.state, point, mover)
        elif legality != moves.LEGAL:
            why = moves.WHY_ILLEGAL[legality]
            raise IllegalMoveError(f"{Colour(mover)} may not play {vertex_of(point)}: {why}")

    def undo(self) -> None:
        """Take back the last move."""
        if self.state_words.item(MOVE_COUNT) == 0:
            raise HaengmaError("there is no move to take back")
        _UNDO.call(self.state_words)

    def is_over(self) -> bool:
        """Whether both players have just passed."""
        return _IS_OVER.call(self.state_words)

    def score(self) -> float:
        """Black's lead by area, after komi. Every stone on the board counts as alive."""
        return count_area(self.state, Count.blank()) - self.komi

    def position_key(self) -> int:
        """A number below 2**63 for the position, however it arose. It is the same in every process.

        It is a Zobrist hash of the size, the stones, the player to move, and any ko that this
        player may not retake at once. It leaves out the komi and the past, and so superko too.
        """
        return _POSITION_KEY.call(self.state_words)

    def copy(self) -> "Board":
        """An independent board with the same position, history and rules.

        It is a plain `Board`. `copy.deepcopy` also keeps a subclass, and any added attributes.
        """
        twin = object.__new__(Board)
        twin._extent, twin._ko, twin._komi = self._extent, self.ko, self.komi
        twin.state, twin.state_words = copied_state(self.state_words)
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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        if (self._extent, self.ko, self.komi) != (other._extent, other.ko, other.komi):
            return False
        return _IS_SAME_GAME.call(self.state_words, other.state_words)

    def __hash__(self) -> int:
        return hash((_POSITION_KEY.call(self.state_words), self.state_words.item(MOVE_COUNT)))

    def __reduce__(self) -> tuple[Any, ...]:
        game = *self._extent, self.komi, self.ko, packing.packed(self.state_words)
        return _unpickled, (type(self), *game), self.__getstate__() or None

    def __getstate__(self) -> dict[str, Any]:
        """The attributes that a user has added, whether in `__dict__` or in a subclass's slots."""
        _, slots = cast(tuple[object, dict[str, Any]], object.__getstate__(self))
        return vars(self) | {name: slots[name] for name in slots.keys() - Board.__slots__}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        return self.diagram()

    def __repr__(self) -> str:
        return f"<Board {self.width}x{self.height}, {self.to_move} to move>"

    def _block(self, vertex: str) -> list[int]:
        anchor = self.state.block[stone_at(self, vertex)]
        return np.flatnonzero(self.state.block == anchor).tolist()


def _unpickled(
    kind: type[Board], width: int, height: int, komi: float, ko: str, game: bytes
) -> Board:
    board = object.__new__(kind)
    Board.__init__(board, width, height, komi=komi, ko=ko)
    packing.unpack(game, board.state)
    return board


def scratch_state(board: Board) -> BoardState:
    """A copy to try moves on. A question never writes to the board, which threads may share."""
    return copied_state(board.state_words)[0]


def require_board(board: object) -> None:
    """Refuse anything else, which a direct call to a kernel would not survive."""
    if not isinstance(board, Board):
        raise HaengmaError(f"a Board is needed, not a {type(board).__name__}")


def boards_of_one_size(boards: Iterable[Board]) -> Iterator[Board]:
    """Pass on the boards of a batch, each as soon as it comes, and refuse any that does not fit."""
    if isinstance(boards, Board) or not isinstance(boards, Iterable):
        raise HaengmaError(f"a batch is a list of boards, not a {type(boards).__name__}")
    size = None
    for index, board in enumerate(boards):
        require_board(board)
        size = size or (board.width, board.height)
        if (board.width, board.height) != size:
            raise HaengmaError(
                f"the boards of a batch must have one size: the first is {size[0]}x{size[1]},"
                f" and the one at index {index} is {board.width}x{board.height}"
            )
        yield board


def require_legal(board: Board, vertex: str) -> None:
    """Refuse a move that the player to move may not play, and say why."""
    if not board.is_legal(vertex):
        board.copy().play(vertex)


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
    if colour is None:
        return board.state_words.item(TO_MOVE)
    return int(colour if isinstance(colour, Colour) else Colour(colour))  # the call is slow


def rectangle(board: Board, corners: str) -> list[str]:
    """The points from one corner to another, as in `A1:C3` or `A1-C3`; or the one point named."""
    points = [point_of(board, corner) for corner in re.split("[:-]", corners, maxsplit=1)]
    columns, rows = sorted(map(column_of, points)), sorted(map(row_of, points))
    across, up = range(columns[0], columns[-1] + 1), range(rows[0], rows[-1] + 1)
    return [vertex_of(point_at(column, row)) for column in across for row in up]
