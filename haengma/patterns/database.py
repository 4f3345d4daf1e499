"""The pattern database: shapes, with how often each was available and played."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np

from haengma import storage
from haengma.errors import require_range
from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.patterns.harvest import default_min_count, frequent_shapes
from haengma.patterns.matcher import Matcher, catch_up, largest_match, prepare_matcher
from haengma.patterns.rings import CELLS, CELLS_IN, MAX_RADIUS, MIN_RADIUS, OFFSETS, rings_in
from haengma.patterns.shapes import Shapes
from haengma.patterns.table import MAX_PATTERNS
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import EDGE

DEFAULT_RADIUS = 12

_BIT_PAIRS = np.array([0, 2, 4, 6], np.uint8)  # a file holds four cells in a byte


@dataclass(frozen=True)
class Pattern:
    """A shape around a move. Its counts include the times when a larger pattern matched too."""

    index: int
    radius: int
    played: int
    available: int
    _stones: bytes = field(repr=False)

    def __str__(self) -> str:
        """`*` is the move, `X` the mover's stones, `O` the opponent's and `#` the edge."""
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

    def _as_on(self, board: Board, vertex: str) -> "Pattern":
        """The pattern where it matches, in the board's own orientation and colours."""
        cells = board._point(vertex) + OFFSETS[: len(self._stones)]
        return replace(self, _stones=board.state.colour[cells].tobytes())


class PatternDatabase(Sequence[Pattern]):
    """Nested patterns, the most played first, each standing for its rotations and reflections.

    Get one from `harvest` or `load`. `metadata` says what it was harvested from.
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
        min_count: int | None = None,
        workers: Workers | None = None,
    ) -> "PatternDatabase":
        """Every pattern up to `radius` that was played at least `min_count` times.

        By default `min_count` grows with the number of moves, which bounds the database's size.
        """
        cls._check_settings(radius, min_count)
        return cls._harvest(Corpus(games), radius, min_count, workers or Workers())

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
        point = board._point(vertex)
        number = largest_match(matcher, self._shapes.table, point, int(board.to_move))
        return self[number - 1] if number else None

    def __len__(self) -> int:
        return len(self._shapes.rings)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        stones, rings, played, available = (column[index] for column in self._shapes.columns)
        cells = stones[: CELLS_IN[rings]].tobytes()
        return Pattern(index, int(rings) + MIN_RADIUS - 1, int(played), int(available), cells)

    def __repr__(self) -> str:
        return f"<PatternDatabase of {len(self):,} patterns up to radius {self.radius}>"

    @staticmethod
    def _check_settings(radius: int, min_count: int | None) -> None:
        require_range("the radius", radius, MIN_RADIUS, MAX_RADIUS)
        if min_count is not None:
            require_range("the minimum count", min_count, 1, 10**9)

    @classmethod
    def _harvest(
        cls, corpus: Corpus, radius: int, min_count: int | None, workers: Workers
    ) -> "PatternDatabase":
        corpus.require_stones("harvest")
        min_count = min_count or default_min_count(corpus.stones)
        shapes = frequent_shapes(corpus, rings_in(radius), min_count, workers)
        return cls(shapes, {**corpus.describe(), "min_count": min_count})

    def _up_to(self, radius: int) -> "PatternDatabase":
        """The patterns that are no larger than this."""
        if radius >= self.radius:
            return self
        stones, *others = self._shapes.take(self._shapes.rings <= rings_in(radius)).columns
        stones = np.ascontiguousarray(stones[:, : CELLS_IN[rings_in(radius)]])
        return PatternDatabase(Shapes(stones, *others), self.metadata)

    def _to_contents(self) -> tuple[dict[str, Array], dict[str, Any]]:
        stones, rings, played, available = self._shapes.columns
        in_fours = stones.reshape(len(stones), stones.shape[1] // 4, 4)
        arrays = {
            "patterns.stones": (in_fours << _BIT_PAIRS).sum(axis=2, dtype=np.uint8),
            "patterns.rings": rings,
            "patterns.played": played,
            "patterns.available": available,
        }
        return arrays, {"radius": self.radius, "harvest": self.metadata}

    @classmethod
    def _from_contents(cls, file: storage.Contents) -> "PatternDatabase":
        radius = file.value("radius", int)
        file.require(MIN_RADIUS <= radius <= MAX_RADIUS, f"its radius is {radius}")
        cells = int(CELLS_IN[rings_in(radius)])
        packed = file.array("patterns.stones", np.uint8, None, cells // 4)
        file.require(len(packed) <= MAX_PATTERNS, f"it has over {MAX_PATTERNS:,} patterns")
        rings = file.array("patterns.rings", np.uint8, len(packed))
        file.require(np.all((rings >= 1) & (rings <= rings_in(radius))), "a pattern is too large")
        played = file.array("patterns.played", np.int64, len(packed))
        available = file.array("patterns.available", np.int64, len(packed))
        file.require(np.all((played >= 1) & (played <= available)), "a count is impossible")
        stones = ((packed[:, :, np.newaxis] >> _BIT_PAIRS) & 3).reshape(len(packed), cells)
        return cls(Shapes(stones, rings, played, available), file.value("harvest", dict))
