"""Following a shape for several moves: a tree of what was played inside it, as in a joseki book."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel
from haengma.patterns.wildcards import Shape
from haengma.records.index import (
    CAPTURE,
    MOVE,
    NEW_SHIFT,
    PLACE_SHIFT,
    TWO_BITS,
    WINNER,
    YEAR,
    Block,
    GameIndex,
)
from haengma.records.names import colours_of
from haengma.rules.grid import BLACK, EMPTY, STRIDE, WHITE, opponent
from haengma.study.archive.finder import Continuation, Findings, ShapeSearch, name_in_shape
from haengma.study.archive.following import changes_of
from haengma.study.archive.tally import Tally, Template

MAX_DEPTH = 40
MAX_ANSWERS = 1_000_000
_RAREST = 1000  # a move is left out if it comes in fewer than one of so many occurrences
_ENDED = -1
_SWAPPED = np.array([EMPTY, WHITE, BLACK])


class _Lines(NamedTuple):
    """A row for each occurrence that was answered. A *side* is BLACK for X and WHITE for O."""

    stones: Array  # by depth: the side times the shape's cells, plus the cell; or _ENDED
    moves: Array  # by depth: its number among the game's moves
    games: Array
    corners: Array
    is_swapped: Array  # whether X is White
    winners: Array  # a colour
    years: Array


def with_sequences(
    found: Findings,
    shape: Shape,
    index: GameIndex,
    depth: int,
    chosen: Array | None = None,
    player: str | None = None,
) -> Findings:
    """What `find_shape` has `found` in an index, with continuations that go on for `depth` moves.

    A move that was played only once is not followed further. With a `player`, each continuation
    counts how often that player chose it, and none of those is too rare to be listed.
    """
    answers = sum(each.times for each in found.continuations)
    if answers > MAX_ANSWERS:
        raise HaengmaError(
            f"a tree follows at most {MAX_ANSWERS:,} occurrences, and this shape was answered"
            f" {answers:,} times: draw more of it, or use fewer games"
        )
    if not answers:
        return found
    parts = _lines_in(ShapeSearch(shape, chosen), index, depth, answers)
    lines = _in_one_orientation(_Lines(*map(np.concatenate, zip(*parts, strict=True))), shape)
    tree = _Tree(lines, index, player, shape, found.occurrences // _RAREST)
    grown = {(each.cell, each.player): each for each in tree.branches(np.arange(answers), 0)}

    def grafted(first: Continuation) -> Continuation:
        same = grown[first.cell, first.player]
        return dataclasses.replace(
            first, continuations=same.continuations, by_player=same.by_player
        )

    return dataclasses.replace(found, continuations=list(map(grafted, found.continuations)))


def _lines_in(search: ShapeSearch, index: GameIndex, depth: int, most: int) -> Iterator[_Lines]:
    start = 0
    for block in index.blocks():
        tally = Tally.blank(search.images[0].cells.size, len(block.facts), most)
        for template in search.match_each(start, block, tally):
            answers, tally.listed[0] = tally.answers[: tally.listed[0]], 0
            stones, moves = np.full((2, len(answers), depth), _ENDED, np.int16)
            _list_stones(block, template, answers, stones, moves)
            games, corner = answers[:, 0], answers[:, 2:]
            corners = np.hstack([corner, corner + template.cells.shape[::-1] - 1])
            is_swapped, facts = np.full(len(games), template.is_swapped), block.facts[games]
            yield _Lines(
                stones, moves, start + games, corners, is_swapped, facts[:, WINNER], facts[:, YEAR]
            )
        start += len(block.facts)


@kernel
def _list_stones(
    block: Block, template: Template, answers: Array, stones: Array, moves: Array
) -> None:
    """From each answer on. A line ends where stones are set up inside the shape."""
    height, width = template.cells.shape
    for line in range(len(answers)):
        move = length = 0
        for change in changes_of(block, answers[line, 0]):
            kind, place = change & TWO_BITS, change >> PLACE_SHIFT
            row, column = place // STRIDE - answers[line, 3], place % STRIDE - answers[line, 2]
            move += kind == MOVE
            is_inside = (
                0 <= row < height and 0 <= column < width and place < template.height * STRIDE
            )
            if is_inside and kind != CAPTURE and move >= answers[line, 1]:
                if kind != MOVE or length == stones.shape[1]:
                    break
                colour = change >> NEW_SHIFT & TWO_BITS
                side = opponent(colour) if template.is_swapped else colour
                stones[line, length] = side * height * width + template.cells[row, column]
                moves[line, length], length = move, length + 1


def _in_one_orientation(lines: _Lines, shape: Shape) -> _Lines:
    """Of the lines that the shape's own symmetry makes alike, take the first in numerical order."""
    images, best, is_swapped = shape.images(), lines.stones.copy(), lines.is_swapped.copy()
    cells, rows = images[0].cells.size, np.arange(len(best))
    for image in (each for each in images[1:] if np.array_equal(each.allowed, images[0].allowed)):
        sides = _SWAPPED if image.is_swapped else np.arange(len(_SWAPPED))
        turn = np.append(np.add.outer(sides * cells, image.cells.ravel()), _ENDED)
        turned = turn.astype(np.int16)[lines.stones]
        first = (turned != best).argmax(axis=1)
        is_earlier = turned[rows, first] < best[rows, first]
        best[is_earlier] = turned[is_earlier]
        is_swapped[is_earlier] = lines.is_swapped[is_earlier] ^ image.is_swapped
    return lines._replace(stones=best, is_swapped=is_swapped)


class _Tree:
    """Sorts lines into continuations."""

    def __init__(
        self, lines: _Lines, index: GameIndex, player: str | None, shape: Shape, least: int
    ) -> None:
        self._lines, self._least, self._cells = lines, least, len("".join(shape.rows))
        self._game = functools.lru_cache(4096)(index.game)
        self._is_players = None if player is None else _colours_played(index, player)

    def branches(self, rows: Array, depth: int) -> Iterator[Continuation]:
        """The next stones in some lines, which agree up to this depth."""
        if depth == self._lines.stones.shape[1] or (depth and len(rows) == 1):
            return
        stones = self._lines.stones[rows, depth]
        for stone in np.unique(stones[stones != _ENDED]).tolist():
            if branch := self._branch(rows[stones == stone], depth, *divmod(stone, self._cells)):
                yield branch

    def _branch(self, rows: Array, depth: int, side: int, cell: int) -> Continuation | None:
        lines, by_player = self._lines, None
        colours = np.where(lines.is_swapped[rows], opponent(side), side)
        if self._is_players is not None:
            by_player = int(self._is_players[lines.games[rows], colours].sum())
        if depth and len(rows) < self._least and not by_player:
            return None
        first, years = rows[0], lines.years[rows][lines.years[rows] > 0]
        game, move = self._game(int(lines.games[first])), int(lines.moves[first, depth])
        return Continuation(
            cell,
            ".XO"[side],
            len(rows),
            int(np.sum(lines.moves[rows, depth] == lines.moves[rows, depth - 1] + 1)),
            int(np.count_nonzero(lines.winners[rows])),
            int(np.sum(lines.winners[rows] == colours)),
            (int(years.min()), int(years.max())) if len(years) else None,
            name_in_shape(game, move, lines.corners[first].tolist()),
            continuations=tuple(sorted(self.branches(rows, depth + 1), key=lambda it: -it.times)),
            by_player=by_player,
        )


def _colours_played(index: GameIndex, player: str) -> Array:
    """By game and colour."""
    has_colour = np.zeros((len(index), len(_SWAPPED)), np.bool_)
    games = (game for block in index.blocks() for game in block.games(False))
    for row, game in zip(has_colour, games, strict=True):
        row[colours_of(player, game)] = True
    if not has_colour.any():
        raise HaengmaError(f"{player} plays in none of these games")
    return has_colour
