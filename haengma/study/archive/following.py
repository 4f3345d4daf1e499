"""Following a game's changes inside a shape, with a count of the points that do not match."""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, inline, kernel, prefetch, signed
from haengma.kernels.masks import WORD, list_nonzero
from haengma.records.index import (
    CHANGES_END,
    END_OF_SETUP,
    FACTS,
    MOVE,
    NEW_SHIFT,
    OLD_SHIFT,
    PLACE_SHIFT,
    TWO_BITS,
    Block,
)
from haengma.rules.grid import STRIDE
from haengma.study.archive.tally import (
    UNSEEN,
    Place,
    Tally,
    count_answer,
    count_unanswered,
)

_USUAL_CHANGES = 256  # in a game


class Scratch(NamedTuple):
    """By change of one game."""

    is_inside: Array
    inside: Array

    @classmethod
    def of(cls, block: Block) -> "Scratch":
        """Enough for its longest game."""
        most = np.diff(block.facts[:, CHANGES_END], prepend=0).max()
        return cls(np.empty(most + WORD, np.uint8), np.empty(most, np.int32))


@kernel
def follow_games(
    block: Block,
    games: Array,
    earliest: Array,
    first_stones: Array,
    at: Place,
    scratch: Scratch,
    tally: Tally,
) -> None:
    """Count the first time that the shape stands at its place, in each of these games.

    By game, that is after no fewer moves than the `earliest`, and no stone comes to the place
    before the move in `first_stones`.
    """
    for index, game in enumerate(games):
        prefetch(block.facts, (games[min(index + 4, len(games) - 1)] - 1) * FACTS)
        ahead = changes_of(block, games[min(index + 2, len(games) - 1)])
        for start in range(0, _USUAL_CHANGES, 32):
            prefetch(ahead, start)
        changes = changes_of(block, game)
        first = min(max(first_stones[game] - 1, 0), len(changes))
        start, length = block.facts[game, CHANGES_END] - len(changes) + first, len(changes) - first
        whole_words = block.changes[start : start + (length | WORD - 1) + 1]
        _mark_inside(whole_words, at.corners, scratch.is_inside[first:])
        inside = scratch.inside[
            : list_nonzero(scratch.is_inside, first, len(changes), scratch.inside)
        ]
        end, answer = _find_shape(
            changes, inside, at.template.allowed, at.left, at.bottom, at.stones
        )
        if end == UNSEEN:
            continue
        if earliest[game] < tally.first_moves[game]:
            tally.first_moves[game] = min(tally.first_moves[game], count_kind(changes[:end], MOVE))
        if answer == UNSEEN:
            count_unanswered(tally, 1)
            continue
        place, colour = changes[answer] >> PLACE_SHIFT, changes[answer] >> NEW_SHIFT & TWO_BITS
        at_once, move = end_of_position(changes, end) > answer, count_kind(changes[:answer], MOVE)
        count_answer(block, game, at, place, colour, at_once, move + 1, tally)


@kernel
def _find_shape(
    changes: Array, inside: Array, allowed: Array, left: int, bottom: int, stones: int
) -> tuple[int, int]:
    """After how many changes the shape first stands, and which is the next move inside it."""
    wrong, end = stones, UNSEEN
    if not stones:
        end = end_of_position(changes, 0) if len(changes) and changes[0] & TWO_BITS != MOVE else 0
    for index in inside:
        change = signed(changes[index])
        if index < end:
            place = change >> PLACE_SHIFT
            colours = allowed[place // STRIDE - bottom, place % STRIDE - left]
            wrong += colours >> (change >> OLD_SHIFT & TWO_BITS) & 1
            wrong -= colours >> (change >> NEW_SHIFT & TWO_BITS) & 1
            end = UNSEEN if wrong else end_of_position(changes, index)
        elif change & TWO_BITS == MOVE:
            return end, signed(index)
    return end, UNSEEN


@inline
def changes_of(block: Block, game: int) -> Array:
    """Those of one game."""
    first = block.facts[game - 1, CHANGES_END] if game else 0
    return block.changes[first : block.facts[game, CHANGES_END]]


@kernel
def _mark_inside(changes: Array, corners: tuple[int, int, int, int], is_inside: Array) -> None:
    left, bottom, right, top = corners
    width, height = np.uint16(right - left), np.uint16(top - bottom)
    for index in range(len(changes)):
        place = changes[index] >> PLACE_SHIFT
        across, up = np.uint16(place % STRIDE - left), np.uint16(place // STRIDE - bottom)
        is_inside[index] = (across <= width) & (up <= height)


@kernel
def end_of_position(changes: Array, start: int) -> int:
    """After how many changes the position is next complete, once the one at `start` is made."""
    for index in range(start, len(changes)):
        if changes[index] & TWO_BITS >= END_OF_SETUP:
            return index + 1
    return UNSEEN


@kernel
def count_kind(changes: Array, kind: int) -> int:
    """How many of the changes are of this kind."""
    count = np.uint16(0)
    for index in range(len(changes)):
        count = np.uint16(count + (np.uint16(changes[index] & TWO_BITS) == np.uint16(kind)))
    return signed(count)
