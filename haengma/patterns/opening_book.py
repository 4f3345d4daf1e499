"""The largest patterns: a whole position, and a move in it. They make an opening book.

A *row* describes one: its width, its height, the move, and then `4 * point + colour` for each
stone, with BLACK for the mover's. Zeros fill the rest.
"""

import numpy as np

from haengma.kernels import Array, kernel, signed
from haengma.kernels.masks import WORD, nonzero_bits, trailing_zeros
from haengma.patterns.hashtable import Table, find, insert, may_hold
from haengma.records.corpus import Shard
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import (
    BLACK,
    EMPTY,
    MAX_SIZE,
    ORIGIN,
    POINTS,
    STRIDE,
    SYMMETRIES,
    WHITE,
    column_of,
    distance,
    point_at,
    row_of,
    turn_point,
    turned_corner,
)
from haengma.rules.state import BoardState, clear, points_of
from haengma.rules.steps import take_step

RADIUS = distance(MAX_SIZE - 1, MAX_SIZE - 1)
MAX_STONES = 60  # different games hardly ever share a fuller board
WIDTH, HEIGHT, MOVE, STONES = range(4)
ROW = STONES + MAX_STONES

_KEYS = np.random.default_rng(4).integers(-(2**63), 2**63, (4, POINTS))
_MOVE_KEYS, _SIZE_KEYS = _KEYS[EMPTY].copy(), _KEYS[3].copy()


@kernel
def known_position(board: BoardState, table: Table) -> int:
    """The position's hash, as the mover sees it, if the table has a move for it. Otherwise 0."""
    if board.stone_count > MAX_STONES:
        return 0
    value = _SIZE_KEYS[point_at(board.width - 1, board.height - 1)]
    for first in range(ORIGIN, ORIGIN + board.height * STRIDE, WORD):
        stones = nonzero_bits(board.block, first, POINTS)
        while stones:
            point, stones = first + trailing_zeros(stones), stones & stones - 1
            value ^= _KEYS[BLACK if board.colour[point] == board.to_move else WHITE, point]
    return value if find(table, value) else 0


@kernel
def match_board(table: Table, known: int, point: int) -> int:
    """The number of the pattern for a move in a `known_position`, or 0."""
    value = known ^ _MOVE_KEYS[point]
    return find(table, value) if known and may_hold(table, value) else 0


@kernel
def insert_boards(table: Table, rows: Array, first_number: int) -> None:
    """Enter patterns in all eight orientations. Their positions go in too, for a quick test."""
    for index in range(len(rows)):
        for symmetry in range(SYMMETRIES):
            position, with_move = _hashes(rows[index], symmetry)
            insert(table, position, first_number + index)
            insert(table, with_move, first_number + index)


@kernel
def find_boards(table: Table, rows: Array, numbers: Array) -> None:
    """Fill in each row's number in the table, or 0."""
    for index in range(len(rows)):
        numbers[index] = find(table, _hashes(rows[index], 0)[1])


@kernel
def _hashes(row: Array, symmetry: int) -> tuple[int, int]:
    """The hash of a row's position, and of that with its move."""
    width, height = signed(row[WIDTH]), signed(row[HEIGHT])
    value = _SIZE_KEYS[turned_corner(width, height, symmetry)]
    for stone in row[STONES:]:
        if not stone:
            break
        value ^= _KEYS[stone & 3, turn_point(signed(stone) >> 2, width, height, symmetry)]
    return value, value ^ _MOVE_KEYS[turn_point(signed(row[MOVE]), width, height, symmetry)]


@kernel
def describe(board: BoardState, move: int, mover: int, row: Array) -> None:
    """Fill in a row of zeros. The board must have at most MAX_STONES."""
    row[WIDTH], row[HEIGHT], row[MOVE] = board.width, board.height, move
    end = STONES
    for point in points_of(board):
        if board.colour[point] != EMPTY:
            row[end] = 4 * point + (BLACK if board.colour[point] == mover else WHITE)
            end += 1


def played_boards(shard: Shard) -> tuple[Array, Array]:
    """The rows of a shard's early moves, and for each the lowest hash of its orientations."""
    shard = shard.without_passes()
    rows = np.zeros((np.count_nonzero(shard.is_choice), ROW), np.uint16)
    keys, board, count = np.empty((len(rows), 1), np.int64), BoardState.blank(), 0
    for width, height, steps, is_choice in shard.games():
        clear(board, width, height)
        count += _list_boards(board, steps, is_choice, rows[count:], keys[count:])
    return rows[:count], keys[:count]


@kernel
def _list_boards(
    board: BoardState, steps: Array, is_choice: Array, rows: Array, keys: Array
) -> int:
    count = 0
    for index, step in enumerate(steps):
        if is_choice[index] and board.stone_count <= MAX_STONES:
            describe(board, step.point, step.colour, rows[count])
            keys[count, 0] = _hashes(rows[count], 0)[1]
            for symmetry in range(1, SYMMETRIES):
                keys[count, 0] = min(keys[count, 0], _hashes(rows[count], symmetry)[1])
            count += 1
        take_step(board, steps, index)
    return count


def are_sound(rows: Array) -> bool:
    """Whether every size is possible, and every move and stone is on its board."""
    rows = rows.astype(np.int64)
    width, height, stones = rows[:, [WIDTH]], rows[:, [HEIGHT]], rows[:, STONES:]
    points = np.hstack([rows[:, [MOVE]], np.where(stones, stones >> 2, rows[:, [MOVE]])])
    columns, lines = np.array(column_of(points)), np.array(row_of(points))  # type: ignore[arg-type]
    return bool(
        np.all((width <= MAX_SIZE) & (height <= MAX_SIZE))
        and np.all((columns < width) & (lines >= 0) & (lines < height))
        and np.all(np.isin(stones[stones > 0] & 3, (BLACK, WHITE)))
    )


def draw(row: Array) -> str:
    """The board of a row, with `*` for the move."""
    width, height, move, *stones = row.tolist()
    lines = [[SYMBOLS[EMPTY]] * width for _ in range(height)]
    for stone in filter(None, stones):
        lines[row_of(stone >> 2)][column_of(stone >> 2)] = SYMBOLS[stone & 3]
    lines[row_of(move)][column_of(move)] = "*"
    return "\n".join(map(" ".join, reversed(lines)))
