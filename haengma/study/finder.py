"""Finding a shape in games, and what was played in it next.

A shape can only appear where a point has just changed, so no other place is looked at. It counts
once for each place in a game, however often a ko brings it back.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.parallel import Workers, batches, map_in_threads
from haengma.patterns.wildcards import ANYTHING, MAX_SIDE, Image, Shape
from haengma.records import Game
from haengma.rules.grid import EDGE, MAX_SIZE, PASS, column_of, opponent, point_at, row_of
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import take_step

_SPAN = MAX_SIZE + MAX_SIDE  # of the places for a shape's corner, which may be off the board
_GAMES_AT_ONCE = 200
# What is counted for a continuation. A game is decided if its record names a winner.
_TIMES, _AT_ONCE, _DECIDED, _WON = range(4)
_UNSEEN = -1


class Template(Record):
    """An image as kernels see it. Each of its `tests` is a column, a row and some colours."""

    width: int = field(np.int64)
    height: int = field(np.int64)
    is_swapped: bool = field(np.bool_)
    test_count: int = field(np.int64)
    tests: Array = field(np.int64, MAX_SIDE * MAX_SIDE, 3)
    cells: Array = field(np.int64, MAX_SIDE, MAX_SIDE)
    found_in: Array = field(np.int64, _SPAN, _SPAN)  # by place: the last game that had it there


class _Scan(NamedTuple):
    templates: Array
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


class Occurrence(NamedTuple):
    """A game, and the number of moves after which the shape first stands in it."""

    game: Game
    move: int


@dataclass(frozen=True)
class Findings:
    """`examples` are the first few `games` with the shape. The commonest continuation is first."""

    games: int
    occurrences: int
    continuations: list[Continuation]
    examples: list[Occurrence]


def find_shape(
    shape: Shape, games: Iterable[Game], most_examples: int, workers: Workers
) -> Findings:
    """Under every symmetry and colour swap. Continuations that mirror each other count as one."""
    images = shape.images()
    distinct = {(each.allowed.shape, each.allowed.tobytes()): each for each in reversed(images)}
    templates = np.array([_template(each) for each in distinct.values()], Template.dtype)
    counts = np.zeros((images[0].cells.size + 1, 3, 4), np.int64)
    found, examples, parts = 0, list[Occurrence](), batches(games, _GAMES_AT_ONCE)
    for more, occurrences in map_in_threads(workers.jobs, _search, parts, templates, counts.shape):
        counts, found = counts + more, found + len(occurrences)
        examples += occurrences[: most_examples - len(examples)]
    return Findings(found, int(counts[..., _TIMES].sum()), _continuations(counts, images), examples)


def _template(image: Image) -> Template:
    template = Template.blank()
    template.height, template.width = image.cells.shape
    template.is_swapped = image.is_swapped
    template.cells[: template.height, : template.width] = image.cells
    tests = [
        (x, y, allowed) for (y, x), allowed in np.ndenumerate(image.allowed) if allowed != ANYTHING
    ]
    template.test_count = len(tests)
    tests.sort(key=lambda test: test[2] & 1)  # stones fail soonest
    template.tests[: len(tests)] = tests
    return template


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
    games: list[Game], templates: Array, shape: tuple[int, ...]
) -> tuple[Array, list[Occurrence]]:
    board, templates = BoardState.blank(), templates.copy()
    counts, occurrences = np.zeros(shape, np.int64), []
    for number, game in enumerate(games, 1):
        clear(board, game.width, game.height)
        scan = _Scan(templates, counts, game.steps, number, int(game.winner or 0))
        if (steps := _search_game(board, scan)) != _UNSEEN:
            move = int(np.count_nonzero(game.steps["is_move"][:steps]))
            occurrences.append(Occurrence(game, move))
    return counts, occurrences


@kernel
def _search_game(board: BoardState, scan: _Scan) -> int:
    """Returns how many steps had been taken when the shape was first found, or _UNSEEN."""
    first, steps = _UNSEEN, scan.steps
    for taken in range(len(steps) + 1):
        start, found = board.journal_length, False
        if taken:
            take_step(board, steps, taken - 1)
        if taken and steps[taken - 1].is_move:
            found = _search_changes(board, scan, start, taken)
        elif taken == len(steps) or steps[taken].is_move:  # a setup is complete
            found = _search_everywhere(board, scan, taken)
        first = taken if found and first == _UNSEEN else first
    return first


@kernel
def _search_changes(board: BoardState, scan: _Scan, start: int, taken: int) -> bool:
    found = False
    for change in board.journal[start : board.journal_length]:
        old, new = 1 << change.colour, 1 << board.colour[change.point]
        if old != new:
            column, row = column_of(change.point * 1), row_of(change.point * 1)
            for template in scan.templates:
                for test in template.tests[: template.test_count]:
                    if test[2] & new and not test[2] & old:
                        left, bottom = column - test[0], row - test[1]
                        found |= _try_place(board, scan, template, left, bottom, taken)
    return found


@kernel
def _search_everywhere(board: BoardState, scan: _Scan, taken: int) -> bool:
    found = False
    for template in scan.templates:
        for row in range(1 - template.height, board.height):
            for column in range(1 - template.width, board.width):
                found |= _try_place(board, scan, template, column, row, taken)
    return found


@kernel
def _try_place(
    board: BoardState, scan: _Scan, template: Template, left: int, bottom: int, taken: int
) -> bool:
    for test in template.tests[: template.test_count]:
        column, row = left + test[0], bottom + test[1]
        is_on_board = 0 <= column < board.width and 0 <= row < board.height
        if not test[2] >> (board.colour[point_at(column, row)] * 1 if is_on_board else EDGE) & 1:
            return False
    if template.found_in[bottom + MAX_SIDE, left + MAX_SIDE] != scan.game:
        template.found_in[bottom + MAX_SIDE, left + MAX_SIDE] = scan.game
        _count_continuation(scan, template, left, bottom, taken)
    return True


@kernel
def _count_continuation(
    scan: _Scan, template: Template, left: int, bottom: int, taken: int
) -> None:
    for delay, step in enumerate(scan.steps[taken:]):
        x, y = column_of(step.point * 1) - left, row_of(step.point * 1) - bottom
        is_inside = 0 <= x < template.width and 0 <= y < template.height
        if step.is_move and step.point != PASS and is_inside:
            player = opponent(step.colour * 1) if template.is_swapped else step.colour * 1
            counts = scan.counts[template.cells[y, x], player]
            counts[_TIMES] += 1
            counts[_AT_ONCE] += delay == 0
            counts[_DECIDED] += scan.winner != 0
            counts[_WON] += scan.winner == step.colour
            return
    scan.counts[len(scan.counts) - 1, 0, _TIMES] += 1
