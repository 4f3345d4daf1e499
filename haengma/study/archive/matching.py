"""Matching one image of a shape against a block of an index, and counting what was played next.

For each place where the image fits the board, the block's times rule out most of the games at once.
The others' changes are then gone through, with a count of the points that do not match.
"""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel, signed
from haengma.kernels.masks import list_nonzero
from haengma.patterns.wildcards import ANYTHING, TurnedShape, bits_of
from haengma.records.index import (
    CAPTURE,
    CHANGES_END,
    END_OF_SETUP,
    LAST_EMPTY,
    LATEST,
    MOVE,
    NEVER,
    NEW_SHIFT,
    OLD_SHIFT,
    PLACE_SHIFT,
    PLACES,
    TWO_BITS,
    WINNER,
    YEAR,
    Block,
)
from haengma.rules.grid import BLACK, EDGE, EMPTY, STRIDE, WHITE, opponent

# What is counted for a continuation. A game is decided if its record names a winner.
TIMES, AT_ONCE, DECIDED, WON, COUNTS = range(5)
# What is kept of its first occurrence: the game, the move, and the corners of the shape there.
GAME, MOVE_NUMBER, LEFT, BOTTOM, RIGHT, TOP, EXAMPLE = range(7)
UNSEEN = 2**31

_ONLY = bits_of("."), bits_of("X"), bits_of("O")  # by colour
_OUTSIDE = -1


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

    @classmethod
    def blank(cls, cells: int, games: int) -> "Tally":
        """Nothing found yet."""
        years = np.tile([UNSEEN, 0], (cells + 1, EDGE, 1))
        examples = np.full((cells + 1, EDGE, EXAMPLE), UNSEEN)
        return cls(
            np.zeros((cells + 1, EDGE, COUNTS), np.int64), years, examples, np.full(games, UNSEEN)
        )


class _Room(NamedTuple):
    """The template at one place, by the index's places, and room to sift the games."""

    allowed: Array
    cells: Array
    earliest: Array  # by game
    latest: Array
    candidates: Array


def match(block: Block, is_wanted: Array, template: Template, tally: Tally) -> None:
    """Count the occurrences in the wanted games, which must be of the template's size."""
    games = len(is_wanted)
    by_place = np.full(PLACES, ANYTHING, np.uint8), np.full(PLACES, _OUTSIDE, np.int16)
    earliest, latest = np.empty((2, games), np.uint8)
    room = _Room(*by_place, earliest, latest, np.empty(games, np.int32))
    _match(block, np.where(is_wanted, 0, NEVER).astype(np.uint8), template, room, tally)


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


@kernel
def _match(block: Block, start: Array, template: Template, room: _Room, tally: Tally) -> None:
    earliest, latest = room.earliest, room.latest
    for place in range(len(template.places)):
        left, bottom, stones = template.places[place, 0], template.places[place, 1], 0
        right = min(left + template.allowed.shape[1], template.width)
        top = min(bottom + template.allowed.shape[0], template.height)
        for game in range(len(start)):
            earliest[game], latest[game] = start[game], LATEST
        for row in range(max(bottom, 0), top):
            for column in range(max(left, 0), right):
                allowed = template.allowed[row - bottom, column - left]
                room.allowed[row * STRIDE + column] = allowed
                room.cells[row * STRIDE + column] = template.cells[row - bottom, column - left]
                stones += not allowed & _ONLY[EMPTY]
                _narrow(block.times, allowed, row, column, earliest, latest)
        for game in range(len(start)):
            latest[game] = np.uint8(earliest[game] <= latest[game])
        corners = max(left, 0), max(bottom, 0), right - 1, top - 1
        for game in room.candidates[: list_nonzero(latest, 0, len(start), room.candidates)]:
            _follow_game(block, signed(game), stones, template.is_swapped, corners, room, tally)
        for row in range(max(bottom, 0), top):
            for column in range(max(left, 0), right):
                room.allowed[row * STRIDE + column] = ANYTHING
                room.cells[row * STRIDE + column] = _OUTSIDE


@kernel
def _narrow(
    times: Array, allowed: int, row: int, column: int, earliest: Array, latest: Array
) -> None:
    """Narrow the time in which each game could have the shape, by one of its points."""
    if allowed == _ONLY[EMPTY]:
        until = times[LAST_EMPTY, row, column]
        for game in range(len(latest)):
            latest[game] = min(latest[game], until[game])
    elif allowed == _ONLY[BLACK] or allowed == _ONLY[WHITE]:
        since = times[BLACK if allowed == _ONLY[BLACK] else WHITE, row, column]
        for game in range(len(earliest)):
            earliest[game] = max(earliest[game], since[game])


@kernel
def _follow_game(
    block: Block,
    game: int,
    stones: int,
    is_swapped: bool,
    corners: tuple[int, int, int, int],
    room: _Room,
    tally: Tally,
) -> None:
    """Count the first time that the shape, which has so many `stones`, stands at its place."""
    first = block.facts[game - 1, CHANGES_END] if game else 0
    changes = block.changes[first : block.facts[game, CHANGES_END]]
    taken, moves = _first_match(changes, stones, room.allowed)
    if taken < 0:
        return
    tally.first_moves[game], at_once = min(tally.first_moves[game], moves), True
    for index in range(taken, len(changes)):
        change = np.int64(changes[index]).item()
        kind, cell = change & TWO_BITS, room.cells[change >> PLACE_SHIFT]
        moves += kind == MOVE
        if kind == MOVE and cell != _OUTSIDE:
            colour = change >> NEW_SHIFT & TWO_BITS
            player = opponent(colour) if is_swapped else colour
            winner, year = block.facts[game, WINNER], block.facts[game, YEAR]
            counts, years = tally.counts[cell, player], tally.years[cell, player]
            counts[TIMES] += 1
            counts[AT_ONCE] += at_once
            counts[DECIDED] += winner != EMPTY
            counts[WON] += winner == colour
            if year:
                years[0], years[1] = min(years[0], year), max(years[1], year)
            example = tally.examples[cell, player]
            if game < example[GAME]:
                example[GAME], example[MOVE_NUMBER] = game, moves
                example[LEFT], example[BOTTOM], example[RIGHT], example[TOP] = corners
            return
        at_once &= kind == CAPTURE
    tally.counts[len(tally.counts) - 1, EMPTY, TIMES] += 1


@kernel
def _first_match(changes: Array, stones: int, allowed: Array) -> tuple[int, int]:
    """After how many changes and moves the shape first stands, or -1 changes if it never does."""
    if not stones and (not len(changes) or changes[0] & TWO_BITS == MOVE):
        return 0, 0
    wrong, moves = stones, 0
    for index in range(len(changes)):
        change = np.int64(changes[index]).item()
        colours, kind = np.int64(allowed[change >> PLACE_SHIFT]).item(), change & TWO_BITS
        moves += kind == MOVE
        if colours == ANYTHING and wrong:  # as with nearly every change, for a small shape
            continue
        wrong += colours >> (change >> OLD_SHIFT & TWO_BITS) & 1
        wrong -= colours >> (change >> NEW_SHIFT & TWO_BITS) & 1
        if wrong == 0 and kind >= END_OF_SETUP:
            return index + 1, moves
    return -1, 0
