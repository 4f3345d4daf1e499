"""Relevance zones (Shih, Wu and others, 2022): the part of the board that a proof depends on.

A proof with a zone still holds after any moves of the opponent's outside it. So if the prover wins
after the opponent's pass, the same moves answer each of those, and only the moves inside the zone
are left to be searched. This is what lets a proof on the open board allow for every reply.

    , , , , , ,
    O O O O O ,      The zone of Black's life is the block and its two eyes.
    X X X X O ,      White's stones are no part of it.
    . X . X O ,

A zone starts where the fight is decided, and grows as moves are taken back. It must make sure that
each move stays legal and has the same effect. Above all, a zone that has a stone of the prover's
has that whole block and one of its liberties, so that no move outside can capture it.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.kernels.masks import WORD, trailing_zeros
from haengma.rules.blocks import adjacent_blocks, find_liberty, is_in_atari
from haengma.rules.grid import (
    EDGE,
    EMPTY,
    MAX_SIZE,
    NEIGHBOURS,
    NO_POINT,
    ORIGIN,
    PASS,
    STRIDE,
    opponent,
)
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.life.fight import Fight, immortal_beside, is_immortal, is_whole_group, make_move

_WORDS = -(-MAX_SIZE * STRIDE // WORD)


class Zone(Record):
    """A set of points, with a bit for each. `strips.py` tells of the `strips`."""

    words: Array = field(np.int64, _WORDS)
    strips: int = field(np.int64)


@kernel
def clear_zone(zone: Zone) -> None:
    """Make it empty."""
    for word in range(_WORDS):
        zone.words[word] = 0
    zone.strips = 0


@kernel
def copy_zone(source: Zone, zone: Zone) -> None:
    """Make `zone` equal to `source`."""
    for word in range(_WORDS):
        zone.words[word] = source.words[word]
    zone.strips = source.strips


@kernel
def unite(zone: Zone, other: Zone) -> bool:
    """Add the other's points. Returns whether any was new."""
    new = 0
    for word in range(_WORDS):
        new |= other.words[word] & ~zone.words[word]
        zone.words[word] |= other.words[word]
    zone.strips |= other.strips
    return new != 0


@kernel
def intersect(zone: Zone, other: Zone) -> None:
    """Keep only the points that the other has too."""
    for word in range(_WORDS):
        zone.words[word] &= other.words[word]


@kernel
def add_point(zone: Zone, point: int) -> None:
    """Add a point of the board."""
    zone.words[(point - ORIGIN) >> 6] |= 1 << (point & 63)


@kernel
def remove_point(zone: Zone, point: int) -> None:
    """Take a point of the board out."""
    zone.words[(point - ORIGIN) >> 6] &= ~(1 << (point & 63))


@kernel
def has_point(zone: Zone, point: int) -> bool:
    """Whether a point of the board is in it."""
    return zone.words[(point - ORIGIN) >> 6] >> (point & 63) & 1 != 0


@kernel
def next_point(zone: Zone, after: int) -> int:
    """Its first point past `after`, or NO_POINT. Start with NO_POINT to go through them all."""
    start = max(after + 1 - ORIGIN, 0)
    wanted = -1 << (start & 63)
    for word in range(start >> 6, _WORDS):
        bits = zone.words[word] & wanted
        if bits:
            return ORIGIN + word * WORD + trailing_zeros(bits)
        wanted = -1
    return NO_POINT


@kernel
def add_block(board: BoardState, zone: Zone, stone: int) -> None:
    """Add all the stones of a block."""
    for _ in range(board.stones[board.block[stone]]):
        add_point(zone, stone)
        stone = board.next_stone[stone]


@kernel
def add_neighbours(board: BoardState, zone: Zone, point: int) -> None:
    """Add a point with its neighbours."""
    add_point(zone, point)
    for step in NEIGHBOURS:
        if board.colour[point + step] != EDGE:
            add_point(zone, point + step)


@kernel
def protect_blocks(board: BoardState, zone: Zone, colour: int, done: Zone) -> None:
    """Make sure that no move outside the zone can capture a stone of this colour inside it."""
    clear_zone(done)
    point = next_point(zone, NO_POINT)
    while point != NO_POINT:
        if board.colour[point] == colour and not has_point(done, board.block[point]):
            add_point(done, board.block[point])
            _protect(board, zone, point, NO_POINT)
        point = next_point(zone, point)


@kernel
def allow_for_own_move(board: BoardState, fight: Fight, zone: Zone, move: int, done: Zone) -> None:
    """Turn the zone after a move of the prover's into that of the position before it."""
    prover = fight.prover
    if move != PASS:
        _allow_for_captures(board, zone, move, opponent(prover))
        support = immortal_beside(board, move, prover)
        if support != NO_POINT:
            add_point(zone, support)
        make_move(board, fight, move)
        _protect(board, zone, move, NO_POINT)
        for step in NEIGHBOURS:  # the move must not capture what the proof expects to be there
            stone = move + step
            is_expected = board.colour[stone] == opponent(prover) and _meets(board, zone, stone)
            if is_expected and not is_whole_group(board, fight, stone):
                _protect(board, zone, stone, NO_POINT)
        undo(board)
        add_point(zone, move)
    protect_blocks(board, zone, prover, done)


@kernel
def allow_for_reply(board: BoardState, fight: Fight, zone: Zone, move: int) -> None:
    """Add what a legal move of the opponent's needs, to capture the same stones."""
    _allow_for_captures(board, zone, move, fight.prover)


@kernel
def keep_illegal(board: BoardState, fight: Fight, zone: Zone, point: int) -> None:
    """Add what makes an empty point suicide for the opponent, or a ko that it may not retake."""
    add_neighbours(board, zone, point)
    for block in adjacent_blocks(board, point):
        if board.colour[block] == fight.prover and not is_in_atari(board, block, fight.prover):
            _protect(board, zone, block, point)
        elif block:
            _add_surrounded(board, zone, block)


@kernel
def _allow_for_captures(board: BoardState, zone: Zone, move: int, victim: int) -> None:
    """The move's neighbours settle whether it starts a ko, unless one of them is immortal."""
    support = immortal_beside(board, move, opponent(victim))
    for block in adjacent_blocks(board, move):
        if is_in_atari(board, block, victim):
            _add_surrounded(board, zone, block)
            if support == NO_POINT:
                add_neighbours(board, zone, move)
            else:
                add_point(zone, support)


@kernel
def _add_surrounded(board: BoardState, zone: Zone, stone: int) -> None:
    for _ in range(board.stones[board.block[stone]]):
        add_neighbours(board, zone, stone)
        stone = board.next_stone[stone]


@kernel
def _meets(board: BoardState, zone: Zone, stone: int) -> bool:
    for _ in range(board.stones[board.block[stone]]):
        if has_point(zone, stone):
            return True
        stone = board.next_stone[stone]
    return False


@kernel
def _protect(board: BoardState, zone: Zone, stone: int, other_than: int) -> None:
    """Add a block with a liberty, unless the zone has one already. An immortal stone needs none."""
    add_point(zone, stone)
    if is_immortal(board, stone):
        return
    has_liberty = False
    for _ in range(board.stones[board.block[stone]]):
        add_point(zone, stone)
        for step in NEIGHBOURS:
            is_liberty = board.colour[stone + step] == EMPTY and stone + step != other_than
            has_liberty |= is_liberty and has_point(zone, stone + step)
        stone = board.next_stone[stone]
    if not has_liberty:
        add_point(zone, find_liberty(board, stone, other_than))
