"""The memory of a board: its stones, its blocks, and the history that lets moves be undone."""

import numpy as np

from haengma.kernels import Array, Record, field, inline, kernel
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MAX_AREA,
    NO_POINT,
    PASS,
    POINTS,
    column_of,
    opponent,
    point_at,
    row_of,
)

MAX_MOVES = 10_000
MAX_LOOKAHEAD = 600  # the moves that a search and a ladder at its tip may add to a game

# In its life a stone writes to the journal 5 times when it is played, 5 times when it is
# captured, 8 times in the merges that it causes, and once each time that its block doubles.
_JOURNAL_ENTRIES = 28 * (MAX_AREA + MAX_MOVES + MAX_LOOKAHEAD)

# A position's hash is the exclusive-or of one random key for each stone (Zobrist, 1970).
STONE_KEYS = np.random.default_rng(1).integers(2**63, size=(3, POINTS))
MIXER = 0x2545F4914F6CDD1D  # to stir a hash by: odd, with well-spread bits


class PastMove(Record):
    """A move, and what the board was like just before it."""

    point: int = field(np.int16)
    colour: int = field(np.int8)
    captured: int = field(np.int16)  # negative for a suicide, which takes the mover's own stones
    hash: int = field(np.int64)
    to_move: int = field(np.int8)
    ko_point: int = field(np.int16)
    journal_length: int = field(np.int32)


class JournalEntry(Record):
    """Everything that a point held before it was changed."""

    point: int = field(np.uint16)
    colour: int = field(np.uint8)
    block: int = field(np.uint16)
    next_stone: int = field(np.uint16)
    stones: int = field(np.uint16)
    liberties: int = field(np.uint16)


class BoardState(Record):
    """A position and its past. A block is known by one of its stones, its *anchor*."""

    width: int = field(np.int64)
    height: int = field(np.int64)
    points: Array = field(np.uint16, MAX_AREA)
    to_move: int = field(np.int64)
    ko_point: int = field(np.int64)  # where the last move may not be answered, or NO_POINT
    hash: int = field(np.int64)
    stone_count: int = field(np.int64)

    colour: Array = field(np.uint8, POINTS)
    block: Array = field(np.uint16, POINTS)  # a stone's anchor; 0 where there is no stone
    next_stone: Array = field(np.uint16, POINTS)  # a block's stones form a ring
    stones: Array = field(np.uint16, POINTS)  # by anchor: how many the block has
    liberties: Array = field(np.uint16, POINTS)  # by anchor

    move_count: int = field(np.int64)
    history: Array = field(PastMove, MAX_MOVES + MAX_LOOKAHEAD)
    journal_length: int = field(np.int64)
    journal: Array = field(JournalEntry, _JOURNAL_ENTRIES)


@kernel
def clear(board: BoardState, width: int, height: int) -> None:
    """Make `board` an empty one of this size, with Black to move."""
    board.width, board.height = width, height
    board.to_move, board.ko_point = BLACK, NO_POINT
    board.hash = board.stone_count = board.move_count = board.journal_length = 0
    for point in range(POINTS):
        board.colour[point] = EDGE
        board.block[point] = 0
    for row in range(height):
        for column in range(width):
            board.points[row * width + column] = point_at(column, row)
            board.colour[point_at(column, row)] = EMPTY


@inline
def points_of(board: BoardState) -> Array:
    """Every point of the board, row by row from A1. This is *board order*."""
    return board.points[: board.width * board.height]


@kernel
def index_of(board: BoardState, point: int) -> int:
    """A point's place in board order. The pass comes after them all."""
    if point == PASS:
        return board.width * board.height
    return row_of(point) * board.width + column_of(point)


@kernel
def past_move(board: BoardState, moves_ago: int) -> int:
    """Where the last move (1) or an earlier one was played: a point, PASS or NO_POINT."""
    if moves_ago > board.move_count:
        return NO_POINT
    return board.history[board.move_count - moves_ago].point


@kernel
def follows_a_pass(board: BoardState) -> bool:
    """Whether the last move was a pass, by either player."""
    return past_move(board, 1) == PASS


@kernel
def sign_of(board: BoardState, colour: int) -> int:
    """1 for the mover's colour, -1 for the enemy's, and 0 for EMPTY."""
    return int(colour == board.to_move) - int(colour == opponent(board.to_move))


@kernel
def remember(board: BoardState, point: int) -> None:
    """Write a point to the journal. Call this before changing anything about it."""
    entry = board.journal[board.journal_length]
    board.journal_length += 1
    entry.point = point
    entry.colour = board.colour[point]
    entry.block = board.block[point]
    entry.next_stone = board.next_stone[point]
    entry.stones = board.stones[point]
    entry.liberties = board.liberties[point]


@kernel
def rewind(board: BoardState, journal_length: int) -> None:
    """Restore every point that has changed since the journal had this length."""
    for index in range(board.journal_length - 1, journal_length - 1, -1):
        entry = board.journal[index]
        board.colour[entry.point] = entry.colour
        board.block[entry.point] = entry.block
        board.next_stone[entry.point] = entry.next_stone
        board.stones[entry.point] = entry.stones
        board.liberties[entry.point] = entry.liberties
    board.journal_length = journal_length
