"""Matching one image of a shape against a block of an index, and counting what was played next.

For each place where the image fits the board, the block's times rule out most of the games at once.
Where many are left, the times also *settle* most of those: they tell all about a point that has
held only one stone, and kept it. The other games are followed change by change.
"""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, byte, kernel, signed
from haengma.kernels.masks import list_nonzero
from haengma.patterns.wildcards import bits_of
from haengma.records.index import (
    END_OF_SETUP,
    LAST_EMPTY,
    LATEST,
    NEVER,
    Block,
)
from haengma.rules.grid import BLACK, EMPTY, STRIDE, WHITE
from haengma.study.archive.following import (
    Scratch,
    changes_of,
    count_kind,
    end_of_position,
    follow_games,
)
from haengma.study.archive.tally import (
    Place,
    Tally,
    Template,
    count_answer,
    count_unanswered,
)

_ONLY = bits_of("."), bits_of("X"), bits_of("O")  # by colour
_MANY, _SAMPLE = 4, 256  # it pays to settle games if so many of the first ones are left


class _Sieve(NamedTuple):
    """Room to sift the games at one place. The first eight have a byte for each game."""

    earliest: Array  # the shape can stand only between these two times
    latest: Array
    is_open: Array  # whether the game is still to be counted
    has_no_setup: Array  # but for that at its start; NEVER until it is needed
    is_settled: Array
    next_time: Array  # if so: that of the next stone inside the shape, or NEVER
    first_time: Array  # the earliest at any place where the game was settled
    first_stone: Array  # the shape's points are all empty before this time
    next_place: Array
    listed: Array


def match(block: Block, is_wanted: Array, template: Template, tally: Tally) -> None:
    """Count the occurrences in the wanted games, which must be of the template's size."""
    games, start = len(is_wanted), np.where(is_wanted, 0, NEVER).astype(np.uint8)
    kinds = (*[np.uint8] * 8, np.uint16, np.int32)
    sieve = _Sieve(*(np.full(games, NEVER, kind) for kind in kinds))
    _match(block, start, template, sieve, Scratch.of(block), tally)
    settled = np.flatnonzero(sieve.first_time < NEVER)
    tally.first_moves[settled] = np.minimum(tally.first_moves[settled], sieve.first_time[settled])


@kernel
def _match(
    block: Block, start: Array, template: Template, sieve: _Sieve, scratch: Scratch, tally: Tally
) -> None:
    earliest, latest, games = sieve.earliest, sieve.latest, len(start)
    for place in range(len(template.places)):
        left, bottom, stones = template.places[place, 0], template.places[place, 1], 0
        right = min(left + template.allowed.shape[1], template.width) - 1
        top = min(bottom + template.allowed.shape[0], template.height) - 1
        for game in range(games):
            earliest[game], latest[game], sieve.first_stone[game] = start[game], LATEST, 0
        for row in range(max(bottom, 0), top + 1):
            for column in range(max(left, 0), right + 1):
                allowed = template.allowed[row - bottom, column - left]
                stones += not allowed & _ONLY[EMPTY]
                _narrow(block.times, allowed, row, column, earliest, latest)
        for game in range(games):
            sieve.is_open[game] = earliest[game] <= latest[game]
        at = Place(template, left, bottom, (max(left, 0), max(bottom, 0), right, top), stones)
        if list_nonzero(sieve.is_open, 0, min(games, _SAMPLE), sieve.listed) > _MANY:
            _settle(block, at, sieve)
            _count_settled(block, at, sieve, tally)
        count = list_nonzero(sieve.is_open, 0, games, sieve.listed)
        if count:
            follow_games(
                block, sieve.listed[:count], earliest, sieve.first_stone, at, scratch, tally
            )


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
def _settle(block: Block, at: Place, sieve: _Sieve) -> None:
    games = len(sieve.is_open)
    for game in range(games if sieve.has_no_setup[0] == NEVER else 0):
        changes = changes_of(block, game)
        first = end_of_position(changes, 0)
        sieve.has_no_setup[game] = not count_kind(changes[first:], END_OF_SETUP)
    for game in range(games):
        sieve.is_settled[game] = sieve.is_open[game] & sieve.has_no_setup[game]
        sieve.next_time[game], sieve.next_place[game], sieve.first_stone[game] = NEVER, 0, NEVER
    for row in range(at.corners[1], at.corners[3] + 1):
        for column in range(at.corners[0], at.corners[2] + 1):
            allowed = at.template.allowed[row - at.bottom, column - at.left]
            _settle_point(block.times, allowed, row, column, sieve)


@kernel
def _settle_point(times: Array, allowed: int, row: int, column: int, sieve: _Sieve) -> None:
    """The points must come in board order."""
    blacks, whites = times[BLACK, row, column], times[WHITE, row, column]
    bars_black, bars_white = not allowed & _ONLY[BLACK], not allowed & _ONLY[WHITE]
    for game, now in enumerate(sieve.earliest):
        black, white, last_empty = blacks[game], whites[game], times[LAST_EMPTY, row, column, game]
        time = min(black, white)
        is_once = (max(black, white) == NEVER) & (byte(time - 1) == last_empty)
        is_once &= (time > 0) & (time < LATEST)
        is_barred = (bars_black & (black <= now)) | (bars_white & (white <= now))
        sieve.is_settled[game] &= (is_once | (time == NEVER)) & (not is_barred)
    for game, first in enumerate(sieve.first_stone):
        sieve.first_stone[game] = min(first, blacks[game], whites[game])
    for game, now in enumerate(sieve.earliest):
        time = min(blacks[game], whites[game])
        time = byte(time | NEVER * (time <= now))
        place = np.uint16((row * STRIDE + column) * (time < sieve.next_time[game]))
        sieve.next_place[game] = max(sieve.next_place[game], place)
        sieve.next_time[game] = min(sieve.next_time[game], time)


@kernel
def _count_settled(block: Block, at: Place, sieve: _Sieve, tally: Tally) -> None:
    is_settled, games, unanswered = sieve.is_settled, len(sieve.is_open), np.int32(0)
    for game in range(games):
        time = byte(sieve.earliest[game] | NEVER * (not is_settled[game]))
        sieve.first_time[game] = min(sieve.first_time[game], time)
        sieve.is_open[game] &= not is_settled[game]
    for game in range(games):
        unanswered = np.int32(unanswered + (is_settled[game] & (sieve.next_time[game] == NEVER)))
        is_settled[game] &= sieve.next_time[game] != NEVER
    count_unanswered(tally, signed(unanswered))
    for game in sieve.listed[: list_nonzero(is_settled, 0, games, sieve.listed)]:
        place, time = sieve.next_place[game], sieve.next_time[game]
        is_black = block.times[BLACK, place // STRIDE, place % STRIDE, game] == time
        at_once = time == sieve.earliest[game] + 1
        count_answer(block, game, at, place, BLACK if is_black else WHITE, at_once, time, tally)
