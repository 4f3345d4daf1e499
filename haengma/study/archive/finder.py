"""Finding a shape in games, and what was played in it next.

A shape counts once for each place in a game, however often a ko brings it back. Games that have no
index are put into blocks as they come, so that a scan and an index give the same answers.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.naming import name_move
from haengma.parallel import Workers, map_in_threads
from haengma.patterns.wildcards import Shape, TurnedShape
from haengma.records import Game
from haengma.records.index import HEIGHT, WIDTH, Block, GameIndex
from haengma.rules.grid import STRIDE, opponent, vertex_of
from haengma.study.archive.indexing import blocks_of
from haengma.study.archive.matching import match
from haengma.study.archive.tally import GAME, TIMES, UNSEEN, Tally, Template

Twins = Callable[[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Continuation:
    """The next stone inside the shape: its cell, and whether it is `X` or `O` in the diagram.

    `years` are the first and the last in which it was played, among the games that have a date.
    `mirrors` are the other cells and players that the shape's symmetry has counted as this one.
    In a tree, it has `continuations` of its own, and may count the times `by_player`.
    """

    cell: int
    player: str
    times: int
    at_once: int
    decided: int
    won: int
    years: tuple[int, int] | None = None
    name: str | None = None
    mirrors: tuple[tuple[int, str], ...] = ()
    continuations: tuple["Continuation", ...] | None = None
    by_player: int | None = None


class Occurrence(NamedTuple):
    """A game, and the file's number for the move after which the shape first stands in it."""

    game: Game
    move: int


@dataclass(frozen=True)
class Findings:
    """`examples` are the first few `games` with the shape. The commonest continuation is first.

    `places` has a row for each of the games: its number among all, from 0, and after how many of
    its `moves` the shape first stands.
    """

    games: int
    occurrences: int
    continuations: list[Continuation]
    examples: list[Occurrence]
    places: Array = field(compare=False, repr=False)


class _Example(NamedTuple):
    """Where a continuation was first played."""

    game: Game
    move: int
    corners: Sequence[int]


class ShapeSearch:
    """A shape's images, and the games to look for them in: all, or those that are `chosen`."""

    def __init__(self, shape: Shape, chosen: Array | None, swaps_colours: bool = True) -> None:
        self.images, self._chosen = shape.images(swaps_colours), chosen
        distinct = {(it.allowed.shape, it.allowed.tobytes()): it for it in reversed(self.images)}
        self._templates = functools.cache(
            lambda *size: [Template.of(each, *size) for each in distinct.values()]
        )

    def match_each(self, start: int, block: Block, tally: Tally) -> Iterator[Template]:
        """Add to the tally of a block whose first game is number `start`, template by template."""
        sizes = block.facts[:, WIDTH:]
        is_chosen = True if self._chosen is None else self._chosen[start : start + len(sizes)]
        for width, height in _sizes_in(block):
            is_wanted = is_chosen & (sizes[:, 0] == width) & (sizes[:, 1] == height)
            for template in self._templates(width, height) if is_wanted.any() else ():
                match(block, is_wanted, template, tally)
                yield template


def find_shape(
    shape: Shape,
    games: Iterable[Game] | GameIndex,
    most_examples: int = 10,
    workers: Workers | None = None,
    *,
    chosen: Array | None = None,
    swaps_colours: bool = True,
) -> Findings:
    """Under every symmetry and colour swap. Continuations that mirror each other count as one.

    `chosen` says of each game of an index whether to search it. Unless it `swaps_colours`, X is
    always Black.
    """
    workers, shape_search = workers or Workers(), ShapeSearch(shape, chosen, swaps_colours)
    images = shape_search.images

    def search(job: tuple[int, Block]) -> tuple[int, Block, Tally]:
        start, block = job
        tally = Tally.blank(images[0].cells.size, len(block.facts))
        list(shape_search.match_each(start, block, tally))
        return start, block, tally

    blocks = games.blocks() if isinstance(games, GameIndex) else blocks_of(games, workers)
    total, found, examples = Tally.blank(images[0].cells.size, 0), 0, list[Occurrence]()
    firsts, twins = dict[tuple[int, int], _Example](), _twins(images)
    places = [np.zeros((0, 2), np.int64)]
    for start, block, tally in map_in_threads(workers.jobs, search, _numbered(blocks)):
        _add(total, tally)
        if isinstance(games, GameIndex):
            workers.progress("Searching games", start + len(block.facts), len(games))
        matching = np.flatnonzero(tally.first_moves != UNSEEN)
        found += len(matching)
        places.append(np.column_stack([start + matching, tally.first_moves[matching]]))
        for at in matching[: most_examples - len(examples)].tolist():
            game = block.game(at)
            examples.append(Occurrence(game, len(game.handicap_moves) + int(tally.first_moves[at])))
        _note_firsts(firsts, twins, block, tally)
    occurrences = int(total.counts[..., TIMES].sum())
    continuations = _continuations(total, twins, firsts)
    return Findings(found, occurrences, continuations, examples, np.concatenate(places))


def _numbered(blocks: Iterable[Block]) -> Iterator[tuple[int, Block]]:
    """Each with the number of its first game."""
    start = 0
    for block in blocks:
        yield start, block
        start += len(block.facts)


def _sizes_in(block: Block) -> list[tuple[int, int]]:
    keys = np.unique(block.facts[:, WIDTH] * STRIDE + block.facts[:, HEIGHT])
    return [divmod(key, STRIDE) for key in keys.tolist()]


def _twins(images: Sequence[TurnedShape]) -> Twins:
    """By cell and player: the continuation that stands for all those which mirror it."""
    alike = [each for each in images if np.array_equal(each.allowed, images[0].allowed)]

    @functools.cache
    def first_twin(cell: int, player: int) -> tuple[int, int]:
        player, cell = min(
            (opponent(player) if each.is_swapped else player, int(each.cells.flat[cell]))
            for each in alike
        )
        return cell, player

    return first_twin


def _add(total: Tally, tally: Tally) -> None:
    total.counts[:] += tally.counts
    total.years[..., 0] = np.minimum(total.years[..., 0], tally.years[..., 0])
    total.years[..., 1] = np.maximum(total.years[..., 1], tally.years[..., 1])


def _note_firsts(
    firsts: dict[tuple[int, int], _Example], twins: Twins, block: Block, tally: Tally
) -> None:
    """Add the continuations that no earlier block has."""
    played = np.argwhere(tally.examples[..., GAME] != UNSEEN).tolist()
    new = [
        (tally.examples[*each].tolist(), twins(*each))
        for each in played
        if twins(*each) not in firsts
    ]
    for (game, move, *corners), key in sorted(new):
        if key not in firsts:
            firsts[key] = _Example(block.game(game), move, corners)


def _continuations(
    total: Tally, twins: Twins, firsts: dict[tuple[int, int], _Example]
) -> list[Continuation]:
    members = defaultdict[tuple[int, int], list[list[int]]](list)
    for each in np.argwhere(total.counts[:-1, :, TIMES]).tolist():
        members[twins(*each)].append(each)
    rows = []
    for (cell, player), some in sorted(members.items()):
        places = tuple(np.transpose(some))
        (times, at_once, decided, won), years = (
            total.counts[places].sum(axis=0).tolist(),
            total.years[places],
        )
        span = int(years[:, 0].min()), int(years[:, 1].max())
        name = name_in_shape(*firsts[cell, player])
        mirrors = tuple((at, ".XO"[who]) for at, who in some if (at, who) != (cell, player))
        counts = times, at_once, decided, won
        period = span if span[1] else None
        rows.append(Continuation(cell, ".XO"[player], *counts, period, name, mirrors))
    return sorted(rows, key=lambda row: -row.times)


def name_in_shape(game: Game, move: int, corners: Sequence[int]) -> str | None:
    """The name of a game's move, with nothing on the board but the shape."""
    board, (left, bottom, right, top) = game.board(move), corners
    rows, columns = np.divmod(np.flatnonzero(board.stone_array()), board.width)
    is_outside = (columns < left) | (columns > right) | (rows < bottom) | (rows > top)
    outside = (rows * board.width + columns)[is_outside].tolist()
    board = board.with_stones(map(board.vertex_at, outside), None)
    vertex = vertex_of(int(game.steps["point"][game.steps["is_move"]][move - 1]))
    return name_move(board, vertex) if board.is_legal(vertex) else None
