"""The pattern database: shapes, with how often each was available and played."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from haengma import storage
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns import opening_book
from haengma.patterns.harvest import check_harvest, harvested
from haengma.patterns.matcher import Matcher, catch_up, match, prepare_matcher
from haengma.patterns.rings import (
    CELLS,
    CELLS_IN,
    MAX_RADIUS,
    MIN_RADIUS,
    OFFSETS,
    cells_of,
    rings_in,
)
from haengma.patterns.shapes import Shapes
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import BLACK, POINTS
from haengma.rules.picture import draw_shape

_SYMBOLS = "".join(SYMBOLS).encode().ljust(256)

DEFAULT_RADIUS = 12
HOLD_PATTERNS = storage.Kind.PATTERNS, storage.Kind.MODEL, storage.Kind.FIT_CHECKPOINT


@dataclass(frozen=True)
class Pattern:
    """A shape around a move. Its counts include the times when a larger pattern matched too.

    Of the times that its centre was `available`, it was `played` at once, or the same player put
    the next stone there `later` in the game, or neither. A whole board has the radius 72.
    """

    index: int
    radius: int
    played: int
    available: int
    later: int
    _stones: bytes = field(repr=False)

    @property
    def is_whole_board(self) -> bool:
        """Whether the pattern is a whole position, and a move in it."""
        return self.radius == opening_book.RADIUS

    @property
    def cells(self) -> Array:
        """The colours of its rings, in the order of `rings.CELLS`. This is not part of the API."""
        return np.frombuffer(self._stones, np.uint8)

    def __str__(self) -> str:
        """`*` is the move, `X` the mover's stones, `O` the opponent's and `#` the edge."""
        if self.is_whole_board:
            return opening_book.draw(np.frombuffer(self._stones, np.uint16))
        return "\n".join(" ".join(row).rstrip() for row in _ring_rows(self))

    def _repr_svg_(self) -> str:
        """A notebook shows this. Black is the mover."""
        return draw_shape(pattern_rows(self))


class PatternDatabase(Sequence[Pattern]):
    """Nested patterns, the most played first, each standing for its rotations and reflections.

    Any whole boards come last. Get one from `harvest` or `load`. `metadata` says what it was
    harvested from. The attribute `shapes` is for kernels, and not part of the API.
    """

    def __init__(self, shapes: Shapes, metadata: dict[str, Any]) -> None:
        self.radius = shapes.max_rings + MIN_RADIUS - 1
        self.metadata = metadata
        self.shapes = shapes

    @classmethod
    def harvest(
        cls,
        games: Iterable[Game],
        *,
        radius: int = DEFAULT_RADIUS,
        whole_boards: bool = False,
        min_count: int | None = None,
        workers: Workers | None = None,
    ) -> "PatternDatabase":
        """Every pattern up to `radius` that was played at least `min_count` times.

        With `whole_boards`, also whole positions of up to 60 stones, each with a move.
        By default `min_count` grows with the number of moves, which bounds the database's size.
        """
        check_harvest(radius, min_count)
        return cls(*harvested(Corpus(games), radius, whole_boards, min_count, workers or Workers()))

    @classmethod
    def load(cls, path: storage.PathLike) -> "PatternDatabase":
        """The patterns in a database file, or in a model file."""
        return cls(*read_patterns(storage.load(path, *HOLD_PATTERNS)))

    def save(self, path: storage.PathLike) -> None:
        """Write the database. An existing file is replaced atomically."""
        storage.save(path, *pattern_contents(self))

    def match(self, board: Board, vertex: str) -> Pattern | None:
        """The largest pattern around an empty point, for the player to move."""
        if board[vertex] is not None:
            return None
        matcher = Matcher.blank()
        prepare_matcher(matcher, self.shapes.max_rings)
        point, mover, table = point_of(board, vertex), int(board.to_move), self.shapes.table
        catch_up(matcher, table, board.state)
        match(matcher, table, (np.arange(POINTS) == point).view(np.uint8), mover)
        known = opening_book.known_position(board.state, table)
        number = opening_book.match_board(table, known, point)
        number = number or int(matcher.largest[mover, point])
        return self[number - 1] if number else None

    def __len__(self) -> int:
        return len(self.shapes)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        shapes = self.shapes
        if index < len(shapes.rings):
            rings = int(shapes.rings[index])
            radius = rings + MIN_RADIUS - 1
            stones = cells_of(shapes.stones[index])[: CELLS_IN[rings]]
        else:
            radius, stones = opening_book.RADIUS, shapes.boards[index - len(shapes.rings)]
        played, available, later = shapes.counts[index].tolist()
        return Pattern(index, radius, played, available, later, stones.tobytes())

    def __repr__(self) -> str:
        return f"<PatternDatabase of {len(self):,} patterns up to radius {self.radius}>"


def pattern_rows(pattern: Pattern) -> list[str]:
    """The diagram without the gaps between its columns. A whole board has `#` around it."""
    if not pattern.is_whole_board:
        return [row.rstrip() for row in _ring_rows(pattern)]
    rows = [line[::2] for line in str(pattern).splitlines()]
    edge = ["#" * (len(rows[0]) + 2)]
    return edge + [f"#{row}#" for row in rows] + edge


def _ring_rows(pattern: Pattern) -> list[str]:
    """One line of edge is enough."""
    symbols = np.frombuffer(pattern.cells.tobytes().translate(_SYMBOLS) + b"* ", np.uint8)
    square, reach = symbols.take(_places_in_square(pattern.radius)).tobytes(), pattern.radius // 2
    text, side = square.decode(), 2 * reach + 1

    def shown(line: str) -> tuple[int, int]:
        return max(line.rfind("#", 0, reach), 0), line.find("#", reach) + 1 or side

    left, right = shown(text[reach * side :][:side])
    return [
        text[row * side + left : row * side + right] for row in range(*shown(text[reach::side]))
    ]


@functools.cache
def _places_in_square(radius: int) -> Array:
    """Row by row from the top: the number of each point's cell, or then the centre, or none."""
    cells, steps = (
        [*CELLS[: CELLS_IN[rings_in(radius)]], (0, 0)],
        range(-(radius // 2), radius // 2 + 1),
    )
    points = [(across, up) for up in reversed(steps) for across in steps]
    return np.array([cells.index(each) if each in cells else len(cells) for each in points])


def as_on_board(pattern: Pattern, board: Board, vertex: str) -> Pattern:
    """A pattern where it matches, in the board's own orientation and colours."""
    if pattern.is_whole_board:
        row = np.zeros(opening_book.ROW, np.uint16)
        opening_book.describe(board.state, point_of(board, vertex), BLACK, row)
        return replace(pattern, _stones=row.tobytes())
    cells = point_of(board, vertex) + OFFSETS[: CELLS_IN[rings_in(pattern.radius)]]
    return replace(pattern, _stones=board.state.colour[cells].tobytes())


def up_to_radius(patterns: PatternDatabase, radius: int) -> PatternDatabase:
    """The patterns that are no larger than this."""
    if radius >= patterns.radius:
        return patterns
    return PatternDatabase(patterns.shapes.up_to(rings_in(radius)), patterns.metadata)


def pattern_contents(patterns: PatternDatabase) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays and the metadata that a file holds."""
    return patterns.shapes.to_arrays(), {"radius": patterns.radius, "harvest": patterns.metadata}


def read_patterns(file: storage.Contents) -> tuple[Shapes, dict[str, Any]]:
    """The reverse, as the arguments of a `PatternDatabase`."""
    radius = file.value("radius", int)
    file.require(MIN_RADIUS <= radius <= MAX_RADIUS, f"its radius is {radius}")
    return Shapes.from_file(file, rings_in(radius)), file.value("harvest", dict)
