"""Finding a shape in games, and what was played in it next.

A shape can only appear where a point has just changed, so no other place is looked at. It counts
once for each place in a game, however often a ko brings it back.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.parallel import Workers, batches
from haengma.records import Game
from haengma.rules.grid import EDGE, MAX_SIZE, PASS, column_of, opponent, point_at, row_of
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import take_step
from haengma.study.shape import ANYTHING, MAX_SIDE, Image, Shape

_SPAN = MAX_SIZE + MAX_SIDE  # of the places for a shape's corner, which may be off the board
_GAMES_AT_ONCE = 200
# What is counted for a continuation. A game is decided if its record names a winner.
_TIMES, _AT_ONCE, _DECIDED, _WON = range(4)
_UNSEEN = -1


class Stencil(Record):
    """An image as kernels see it. Each of its `tests` is a column, a row and some colours."""

    width: int = field(np.int64)
    height: int = field(np.int64)
    is_swapped: bool = field(np.bool_)
    test_count: int = field(np.int64)
    tests: Array = field(np.int64, MAX_SIDE * MAX_SIDE, 3)
    cells: Array = field(np.int64, MAX_SIDE, MAX_SIDE)
    found_in: Array = field(np.int64, _SPAN, _SPAN)  # by place: the last game that had it there


class _Hunt(NamedTuple):
    stencils: Array
    counts: Array  # by cell (and last, none), player as in the diagram, and what is counted
    steps: Array
    game: int  # from 1
    winner: int


@dataclass(frozen=True)
class Continuation:
    """The next stone inside the shape: its cell, and whether it is `X` or `O` in the diagram."""

    cell: int
    player: str
    times: int
    at_once: int
    decided: int
    won: int


class Sighting(NamedTuple):
    """A game, and the number of moves after which the shape first stands in it."""

    game: Game
    move: int


@dataclass(frozen=True)
class Findings:
    """`examples` are the first few `games` with the shape. The commonest continuation is first."""

    games: int
    occurrences: int
    continuations: list[Continuation]
    examples: list[Sighting]


def find_shape(
    shape: Shape, games: Iterable[Game], most_examples: int, workers: Workers
) -> Findings:
    """Under every symmetry and colour swap. Continuations that mirror each other count as one."""
    images = shape.images()
    distinct = {(each.allowed.shape, each.allowed.tobytes()): each for each in reversed(images)}
    stencils = np.array([_stencil(each) for each in distinct.values()], Stencil.dtype)
    counts, found, examples = (
        np.zeros((images[0].cells.size + 1, 3, 4), np.int64),
        0,
        list[Sighting](),
    )
    for more, sightings in workers._map_here(
        _search, batches(games, _GAMES_AT_ONCE), stencils, counts.shape
    ):
        counts, found = counts + more, found + len(sightings)
        examples += sightings[: most_examples - len(examples)]
    return Findings(found, int(counts[..., _TIMES].sum()), _continuations(counts, images), examples)


def _stencil(image: Image) -> Stencil:
    stencil = Stencil.blank()
    stencil.height, stencil.width = image.cells.shape
    stencil.is_swapped = image.is_swapped
    stencil.cells[: stencil.height, : stencil.width] = image.cells
    tests = [
        (x, y, allowed) for (y, x), allowed in np.ndenumerate(image.allowed) if allowed != ANYTHING
    ]
    stencil.test_count = len(tests)
    stencil.tests[: len(tests)] = sorted(tests, key=lambda test: test[2] & 1)  # stones fail soonest
    return stencil


def _continuations(counts: Array, images: list[Image]) -> list[Continuation]:
    itself = images[0]
    alike = [each for each in images if np.array_equal(each.allowed, itself.allowed)]
    merged = np.zeros_like(counts)
    for cell, player in np.argwhere(counts[:-1, :, _TIMES]).tolist():
        twins = (
            (opponent(player) if each.is_swapped else player, each.cells.flat[cell])
            for each in alike
        )
        merged[min(twins)[::-1]] += counts[cell, player]
    played = np.argwhere(merged[..., _TIMES]).tolist()
    rows = [
        Continuation(cell, ".XO"[player], *merged[cell, player].tolist()) for cell, player in played
    ]
    return sorted(rows, key=lambda row: -row.times)


def _search(
    games: list[Game], stencils: Array, shape: tuple[int, ...]
) -> tuple[Array, list[Sighting]]:
    board, stencils, counts, sightings = (
        BoardState.blank(),
        stencils.copy(),
        np.zeros(shape, np.int64),
        [],
    )
    for number, game in enumerate(games, 1):
        clear(board, game.width, game.height)
        steps = _search_game(
            board, _Hunt(stencils, counts, game.steps, number, int(game.winner or 0))
        )
        if steps != _UNSEEN:
            sightings.append(Sighting(game, int(np.count_nonzero(game.steps["is_move"][:steps]))))
    return counts, sightings


@kernel
def _search_game(board: BoardState, hunt: _Hunt) -> int:
    """Returns how many steps had been taken when the shape was first found, or _UNSEEN."""
    first, steps = _UNSEEN, hunt.steps
    for taken in range(len(steps) + 1):
        start, found = board.journal_length, False
        if taken:
            take_step(board, steps, taken - 1)
        if taken and steps[taken - 1].is_move:
            found = _search_changes(board, hunt, start, taken)
        elif taken == len(steps) or steps[taken].is_move:  # a setup is complete
            found = _search_everywhere(board, hunt, taken)
        first = taken if found and first == _UNSEEN else first
    return first


@kernel
def _search_changes(board: BoardState, hunt: _Hunt, start: int, taken: int) -> bool:
    found = False
    for change in board.journal[start : board.journal_length]:
        old, new = 1 << change.colour, 1 << board.colour[change.point]
        if old != new:
            column, row = column_of(change.point * 1), row_of(change.point * 1)
            for stencil in hunt.stencils:
                for test in stencil.tests[: stencil.test_count]:
                    if test[2] & new and not test[2] & old:
                        found |= _try_place(
                            board, hunt, stencil, column - test[0], row - test[1], taken
                        )
    return found


@kernel
def _search_everywhere(board: BoardState, hunt: _Hunt, taken: int) -> bool:
    found = False
    for stencil in hunt.stencils:
        for row in range(1 - stencil.height, board.height):
            for column in range(1 - stencil.width, board.width):
                found |= _try_place(board, hunt, stencil, column, row, taken)
    return found


@kernel
def _try_place(
    board: BoardState, hunt: _Hunt, stencil: Stencil, left: int, bottom: int, taken: int
) -> bool:
    for test in stencil.tests[: stencil.test_count]:
        column, row = left + test[0], bottom + test[1]
        is_on_board = 0 <= column < board.width and 0 <= row < board.height
        if not test[2] >> (board.colour[point_at(column, row)] * 1 if is_on_board else EDGE) & 1:
            return False
    if stencil.found_in[bottom + MAX_SIDE, left + MAX_SIDE] != hunt.game:
        stencil.found_in[bottom + MAX_SIDE, left + MAX_SIDE] = hunt.game
        _count_continuation(hunt, stencil, left, bottom, taken)
    return True


@kernel
def _count_continuation(hunt: _Hunt, stencil: Stencil, left: int, bottom: int, taken: int) -> None:
    for delay, step in enumerate(hunt.steps[taken:]):
        x, y = column_of(step.point * 1) - left, row_of(step.point * 1) - bottom
        if (
            step.is_move
            and step.point != PASS
            and 0 <= x < stencil.width
            and 0 <= y < stencil.height
        ):
            player = opponent(step.colour * 1) if stencil.is_swapped else step.colour * 1
            counts = hunt.counts[stencil.cells[y, x], player]
            counts[_TIMES] += 1
            counts[_AT_ONCE] += delay == 0
            counts[_DECIDED] += hunt.winner != 0
            counts[_WON] += hunt.winner == step.colour
            return
    hunt.counts[len(hunt.counts) - 1, 0, _TIMES] += 1
