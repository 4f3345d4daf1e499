"""A shape as kernels see it, and the counts of what was played in it."""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, inline, kernel
from haengma.patterns.wildcards import ANYTHING, TurnedShape
from haengma.records.index import (
    WINNER,
    YEAR,
    Block,
)
from haengma.rules.grid import EDGE, EMPTY, STRIDE, opponent

# What is counted for a continuation. A game is decided if its record names a winner.
TIMES, AT_ONCE, DECIDED, WON, COUNTS = range(5)
# What is kept of its first occurrence: the game, the move, and the corners of the shape there.
GAME, MOVE_NUMBER, LEFT, BOTTOM, RIGHT, TOP, EXAMPLE = range(7)
UNSEEN = 2**31


class Template(NamedTuple):
    """An image on a board of one size. Each of its `places` is its lower left column and row."""

    allowed: Array
    cells: Array
    is_swapped: bool
    places: Array
    width: int  # of the board
    height: int

    @classmethod
    def of(cls, image: TurnedShape, width: int, height: int) -> "Template":
        """With every place where its edges and its points on the board are right."""
        allowed, cells = (np.ascontiguousarray(each) for each in (image.allowed, image.cells))
        rows, columns = allowed.shape
        tests = np.argwhere(allowed != ANYTHING)
        tests = tests[np.argsort(allowed[tuple(tests.T)] != 1 << EDGE)]  # the edges fail soonest
        places = np.empty(((width + columns) * (height + rows), 2), np.int64)
        count = _list_places(allowed, tests, width, height, places)
        return cls(allowed, cells, image.is_swapped, places[:count], width, height)


class Tally(NamedTuple):
    """By cell of the shape, and by player as in its diagram. The last cell is for no move."""

    counts: Array
    years: Array  # the first and the last
    examples: Array
    first_moves: Array  # by game: after how many the shape first stands in it
    answers: Array  # while there is room: each one's game and move, and the `left` and `bottom`
    listed: Array  # how many of those there are

    @classmethod
    def blank(cls, cells: int, games: int, answers: int = 0) -> "Tally":
        """Nothing found yet."""
        years = np.tile([UNSEEN, 0], (cells + 1, EDGE, 1))
        examples = np.full((cells + 1, EDGE, EXAMPLE), UNSEEN)
        counts, first_moves = np.zeros((cells + 1, EDGE, COUNTS), np.int64), np.full(games, UNSEEN)
        room = np.empty((answers, 4), np.int64), np.zeros(1, np.int64)
        return cls(counts, years, examples, first_moves, *room)


class Place(NamedTuple):
    """A template whose lower left cell is at `left` and `bottom`, which may be off the board."""

    template: Template
    left: int
    bottom: int
    corners: tuple[int, int, int, int]  # of its part on the board: left, bottom, right and top
    stones: int  # how many of its points may not be empty


@kernel
def _list_places(allowed: Array, tests: Array, width: int, height: int, places: Array) -> int:
    count = 0
    for bottom in range(1 - allowed.shape[0], height):
        for left in range(1 - allowed.shape[1], width):
            fits = True
            for test in range(len(tests)):
                y, x = tests[test, 0], tests[test, 1]
                is_on_board = 0 <= left + x < width and 0 <= bottom + y < height
                if not allowed[y, x] & (~(1 << EDGE) if is_on_board else 1 << EDGE):
                    fits = False
                    break
            if fits:
                places[count, 0], places[count, 1] = left, bottom
                count += 1
    return count


@inline
def count_answer(
    block: Block,
    game: int,
    at: Place,
    place: int,
    colour: int,
    at_once: bool,
    move: int,
    tally: Tally,
) -> None:
    """Count the next stone inside the shape, which is the game's `move` of that number."""
    cell = at.template.cells[place // STRIDE - at.bottom, place % STRIDE - at.left]
    player = opponent(colour) if at.template.is_swapped else colour
    winner, year = block.facts[game, WINNER], block.facts[game, YEAR]
    counts, years = tally.counts[cell, player], tally.years[cell, player]
    counts[TIMES] += 1
    counts[AT_ONCE] += at_once
    counts[DECIDED] += winner != EMPTY
    counts[WON] += winner == colour
    if year:
        years[0], years[1] = min(years[0], year), max(years[1], year)
    if tally.listed[0] < len(tally.answers):
        answer, tally.listed[0] = tally.answers[tally.listed[0]], tally.listed[0] + 1
        answer[0], answer[1], answer[2], answer[3] = game, move, at.left, at.bottom
    example = tally.examples[cell, player]
    if game < example[GAME]:
        example[GAME], example[MOVE_NUMBER] = game, move
        example[LEFT], example[BOTTOM], example[RIGHT], example[TOP] = at.corners


@kernel
def count_unanswered(tally: Tally, times: int) -> None:
    """Count occurrences in which nobody played again."""
    tally.counts[len(tally.counts) - 1, EMPTY, TIMES] += times
