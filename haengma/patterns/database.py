"""The pattern database: shapes, with how often each was available and played."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from haengma import storage
from haengma.errors import require_range
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns import boards
from haengma.patterns.harvest import default_min_count, frequent_shapes
from haengma.patterns.matcher import Matcher, catch_up, largest_match, match, prepare_matcher
from haengma.patterns.rings import CELLS, CELLS_IN, MAX_RADIUS, MIN_RADIUS, OFFSETS, rings_in
from haengma.patterns.shapes import Shapes
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import BLACK, EDGE
from haengma.rules.picture import draw_shape

DEFAULT_RADIUS = 12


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
        return self.radius == boards.RADIUS

    def __str__(self) -> str:
        """`*` is the move, `X` the mover's stones, `O` the opponent's and `#` the edge."""
        if self.is_whole_board:
            return boards.draw(np.frombuffer(self._stones, np.uint16))
        colours = dict(zip(CELLS, self._stones, strict=False))
        on_board = [(0, 0), *(cell for cell, colour in colours.items() if colour != EDGE)]
        columns, rows = zip(*on_board, strict=True)
        symbols = {cell: SYMBOLS[colour] for cell, colour in colours.items()} | {(0, 0): "*"}
        reach = self.radius // 2

        def span(values: Sequence[int]) -> range:  # one line of edge is enough
            return range(max(min(values) - 1, -reach), min(max(values) + 1, reach) + 1)

        return "\n".join(
            " ".join(symbols.get((column, row), " ") for column in span(columns)).rstrip()
            for row in reversed(span(rows))
        )

    def _repr_svg_(self) -> str:
        """A notebook shows this. Black is the mover."""
        return draw_shape(self._rows())

    def _rows(self) -> list[str]:
        """The diagram without the gaps between its columns. A whole board has `#` around it."""
        rows = [line[::2] for line in str(self).splitlines()]
        edge = ["#" * (len(rows[0]) + 2)]
        return edge + [f"#{row}#" for row in rows] + edge if self.is_whole_board else rows

    def _size(self) -> str:
        return "the whole board" if self.is_whole_board else f"radius {self.radius}"

    def _as_on(self, board: Board, vertex: str) -> "Pattern":
        """The pattern where it matches, in the board's own orientation and colours."""
        if self.is_whole_board:
            row = np.zeros(boards.ROW, np.uint16)
            boards.describe(board.state, board._point(vertex), BLACK, row)
            return replace(self, _stones=row.tobytes())
        cells = board._point(vertex) + OFFSETS[: len(self._stones)]
        return replace(self, _stones=board.state.colour[cells].tobytes())


class PatternDatabase(Sequence[Pattern]):
    """Nested patterns, the most played first, each standing for its rotations and reflections.

    Any whole boards come last. Get one from `harvest` or `load`. `metadata` says what it was
    harvested from.
    """

    def __init__(self, shapes: Shapes, metadata: dict[str, Any]) -> None:
        self.radius = shapes.max_rings + MIN_RADIUS - 1
        self.metadata = metadata
        self._shapes = shapes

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
        cls._check_settings(radius, min_count)
        return cls._harvest(Corpus(games), radius, whole_boards, min_count, workers or Workers())

    @classmethod
    def load(cls, path: storage.PathLike) -> "PatternDatabase":
        """The patterns in a database file, or in a model file."""
        return cls._from_contents(storage.load(path))

    def save(self, path: storage.PathLike) -> None:
        """Write the database. An existing file is replaced atomically."""
        storage.save(path, *self._to_contents())

    def match(self, board: Board, vertex: str) -> Pattern | None:
        """The largest pattern around an empty point, for the player to move."""
        if board[vertex] is not None:
            return None
        matcher = Matcher.blank()
        prepare_matcher(matcher, self._shapes.max_rings)
        catch_up(matcher, board.state)
        point, mover, table = board._point(vertex), int(board.to_move), self._shapes.table
        match(matcher, table, np.array([point], np.uint16), mover)
        known = boards.known_position(board.state, table)
        number = boards.match_board(table, known, point) or largest_match(matcher, point, mover)
        return self[number - 1] if number else None

    def __len__(self) -> int:
        return len(self._shapes)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        shapes = self._shapes
        if index < len(shapes.rings):
            rings = int(shapes.rings[index])
            radius, stones = rings + MIN_RADIUS - 1, shapes.stones[index, : CELLS_IN[rings]]
        else:
            radius, stones = boards.RADIUS, shapes.boards[index - len(shapes.rings)]
        played, available, later = shapes.counts[index].tolist()
        return Pattern(index, radius, played, available, later, stones.tobytes())

    def __repr__(self) -> str:
        return f"<PatternDatabase of {len(self):,} patterns up to radius {self.radius}>"

    @staticmethod
    def _check_settings(radius: int, min_count: int | None) -> None:
        require_range("the radius", radius, MIN_RADIUS, MAX_RADIUS)
        if min_count is not None:
            require_range("the minimum count", min_count, 1, 10**9)

    @classmethod
    def _harvest(
        cls, corpus: Corpus, radius: int, whole: bool, min_count: int | None, workers: Workers
    ) -> "PatternDatabase":
        corpus.require_stones("harvest")
        min_count = min_count or default_min_count(corpus.stones)
        shapes = frequent_shapes(corpus, rings_in(radius), whole, min_count, workers)
        return cls(shapes, {**corpus.describe(), "min_count": min_count})

    def _up_to(self, radius: int) -> "PatternDatabase":
        """The patterns that are no larger than this."""
        if radius >= self.radius:
            return self
        return PatternDatabase(self._shapes.up_to(rings_in(radius)), self.metadata)

    def _to_contents(self) -> tuple[dict[str, Array], dict[str, Any]]:
        return self._shapes.to_arrays(), {"radius": self.radius, "harvest": self.metadata}

    @classmethod
    def _from_contents(cls, file: storage.Contents) -> "PatternDatabase":
        radius = file.value("radius", int)
        file.require(MIN_RADIUS <= radius <= MAX_RADIUS, f"its radius is {radius}")
        return cls(Shapes.from_file(file, rings_in(radius)), file.value("harvest", dict))
