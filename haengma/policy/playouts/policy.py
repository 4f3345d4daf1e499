"""The kernels of a playout, which draw moves by a `playout` model without rating the whole board.

A point's 3x3 square seldom changes, so its gammas are kept, and renewed where the board's journal
shows a change. The other groups only touch the points near the last move.
"""

from typing import NamedTuple

import numpy as np

from haengma.features.context import EDGE_KIND, kind_of
from haengma.features.local import answer_at
from haengma.features.pattern_features import UNKNOWN_SHAPE
from haengma.features.squares import REACH, SIDE_OF_KIND, neighbourhood_at, square_after_step
from haengma.kernels import Array, Record, field, kernel, loose_kernel
from haengma.patterns.hashtable import Table, find
from haengma.patterns.rings import CELL_KEYS, CELLS_IN, OFFSETS, RING_KEYS
from haengma.rules.blocks import adjacent_blocks, find_liberty, is_in_atari, liberty_count
from haengma.rules.eyes import is_simple_eye
from haengma.rules.grid import (
    BLACK,
    EDGE,
    EMPTY,
    MAX_AREA,
    NEIGHBOURS,
    NO_POINT,
    ORIGIN,
    PASS,
    POINTS,
    STRIDE,
    WHITE,
    is_stone,
    opponent,
)
from haengma.rules.moves import is_over, is_playable, is_suicide, play, retakes_ko
from haengma.rules.planes import span
from haengma.rules.state import BoardState, past_move, points_of

UNRATED = -1.0
GAMMA_RANGE = 1e6  # either way, so that a strength has room in 32 bits
_AROUND = OFFSETS[: CELLS_IN[1]].copy()
_SQUARE = np.array([0, *_AROUND])
_NEAR = range(-REACH, REACH + 1)
_REPLIES = np.array([up * STRIDE + across for up in _NEAR for across in _NEAR])


class Gammas(NamedTuple):
    """A model's gammas, each group's by level."""

    neighbourhood: Array
    pattern: Array
    reply: Array
    answer: Array
    by_step: Array  # those of `nearness`, by the step from the last move, which is in the middle
    table: Table  # of the patterns
    by_square: Array  # the first two together, by neighbourhood; UNRATED until one is met


class Policy(Record):
    """What is known of a board. The first three are by the colour to move, and point."""

    kinds: Array = field(np.uint8, 3, POINTS)
    sides: Array = field(np.uint8, 3, POINTS)
    lasting: Array = field(np.float32, 3, POINTS)  # the strength of a point's square
    strengths: Array = field(np.float32, POINTS)
    column_totals: Array = field(np.float32, STRIDE)
    is_stale: Array = field(np.uint8, POINTS)
    stale: Array = field(np.uint16, MAX_AREA + 1)
    stale_count: int = field(np.int64)


@kernel
def play_out(
    board: BoardState, policy: Policy, gammas: Gammas, randoms: Array, chances: Array
) -> int:
    """Play until both pass, or the `randoms` run out. Notes each move's chance, and counts them."""
    start_playout(board, policy)
    for index, uniform in enumerate(randoms):
        weigh_points(board, policy, gammas)
        move, chances[index] = draw(board, policy, uniform)
        if not play_and_follow(board, policy, move):
            return index + 1
    return len(randoms)


@kernel
def start_playout(board: BoardState, policy: Policy) -> None:
    """Forget the last board, and look at this one."""
    for point in range(POINTS):
        for mover in (BLACK, WHITE):
            policy.kinds[mover, point], policy.sides[mover, point] = EDGE_KIND, EDGE
            policy.lasting[mover, point] = policy.is_stale[point] = 0
    policy.stale_count = 0
    for point in points_of(board):
        _look_at(board, policy, point)


@kernel
def play_and_follow(board: BoardState, policy: Policy, move: int) -> bool:
    """Play a move, and note the points that it makes stale. Returns whether the game goes on."""
    start = board.journal_length
    play(board, move, board.to_move)
    _follow_journal(board, policy, start)
    return not is_over(board)


@kernel
def fill_randoms(randoms: Array, seed: int) -> int:
    """Numbers from 0 to 1, by Knuth's linear congruential generator. Returns the next seed."""
    for index in range(len(randoms)):
        seed = seed * 6364136223846793005 + 1442695040888963407
        randoms[index] = (seed >> 32 & 0xFFFFFFFF) / 2**32
    return seed


@kernel
def _follow_journal(board: BoardState, policy: Policy, start: int) -> None:
    """A change of liberties is written down for a block's anchor only."""
    for index in range(start, board.journal_length):
        point = board.journal[index].point
        kind = kind_of(board.colour[point], liberty_count(board, point), BLACK)
        if kind != policy.kinds[BLACK, point]:
            _look_at(board, policy, point)
            if board.block[point] == point:
                for _ in range(board.stones[point] - 1):
                    point = board.next_stone[point]
                    _look_at(board, policy, point)


@kernel
def _look_at(board: BoardState, policy: Policy, point: int) -> None:
    for mover in (BLACK, WHITE):
        kind = kind_of(board.colour[point], liberty_count(board, point), mover)
        policy.kinds[mover, point], policy.sides[mover, point] = kind, SIDE_OF_KIND[kind]
        policy.lasting[mover, point] = 0
    for step in _SQUARE:
        is_empty = board.colour[point + step] == EMPTY
        policy.stale[policy.stale_count] = point + step
        policy.stale_count += is_empty & (policy.is_stale[point + step] == 0)
        policy.is_stale[point + step] = is_empty


@kernel
def _renew_stale_points(board: BoardState, policy: Policy, gammas: Gammas) -> None:
    for point in policy.stale[: policy.stale_count]:
        policy.is_stale[point] = False
        for mover in (BLACK, WHITE):
            level = neighbourhood_at(policy.kinds[mover], policy.sides[mover], point)
            if gammas.by_square[level] == UNRATED:
                gamma = _pattern_gamma(board, gammas, policy.sides[mover], point, mover)
                gammas.by_square[level] = gamma * gammas.neighbourhood[level]
            policy.lasting[mover, point] = gammas.by_square[level]
    policy.stale_count = 0


@kernel
def _pattern_gamma(
    board: BoardState, gammas: Gammas, sides: Array, point: int, mover: int
) -> float:
    """It is 0 for a move that a playout never makes, which the neighbourhood is enough to tell."""
    if is_suicide(board, point, mover) or is_simple_eye(board, point, mover):
        return 0.0
    value = RING_KEYS[0]
    for cell, step in enumerate(_AROUND):
        value ^= CELL_KEYS[cell, sides[point + step]]
    return gammas.pattern[UNKNOWN_SHAPE + find(gammas.table, value)]


@kernel
def weigh_points(board: BoardState, policy: Policy, gammas: Gammas) -> None:
    """Fill in `policy.strengths`."""
    _renew_stale_points(board, policy, gammas)
    strengths, last, mover = policy.strengths, past_move(board, 1), board.to_move
    _copy(board, policy.lasting[mover], strengths)
    if board.ko_point != NO_POINT and retakes_ko(board, board.ko_point, mover):
        strengths[board.ko_point] = 0
    if last > NO_POINT:
        _multiply(strengths[last - len(gammas.by_step) // 2 :], gammas.by_step)
        for step in _REPLIES:
            if strengths[last + step] > 0:
                level = square_after_step(policy.sides[mover], last, step)
                strengths[last + step] *= gammas.reply[level]
        _weigh_answers(board, policy, gammas, last)


@kernel
def _copy(board: BoardState, source: Array, target: Array) -> None:
    for point in span(board):
        target[point] = source[point]


@kernel
def _multiply(strengths: Array, factors: Array) -> None:
    for index in range(len(factors)):
        strengths[index] *= factors[index]


@kernel
def _weigh_answers(board: BoardState, policy: Policy, gammas: Gammas, last: int) -> None:
    """An answer is a last liberty: the last move's, its victim's, or a victim's neighbour's."""
    _note_last_liberty(board, policy, last)
    for block in adjacent_blocks(board, last):
        if is_in_atari(board, block, board.to_move):
            _note_last_liberty(board, policy, block)
            stone = block
            for _ in range(board.stones[block]):
                for step in NEIGHBOURS:
                    if board.colour[stone + step] == opponent(board.to_move):
                        _note_last_liberty(board, policy, stone + step)
                stone = board.next_stone[stone]
    for point in policy.stale[: policy.stale_count]:
        policy.is_stale[point] = False
        if is_playable(board, point, board.to_move):
            policy.strengths[point] *= gammas.answer[answer_at(board, point)]
    policy.stale_count = 0


@kernel
def _note_last_liberty(board: BoardState, policy: Policy, stone: int) -> None:
    if is_stone(board.colour[stone]) and liberty_count(board, stone) == 1:
        point = find_liberty(board, stone, NO_POINT)
        policy.stale[policy.stale_count] = point
        policy.stale_count += policy.is_stale[point] == 0
        policy.is_stale[point] = True


@loose_kernel
def draw(board: BoardState, policy: Policy, uniform: float) -> tuple[int, float]:
    """A move and its chance. The column is drawn first, since whole rows are quick to add."""
    totals, total = policy.column_totals, 0.0
    for column in range(STRIDE):
        totals[column] = 0
    for row in range(board.height):
        for column in range(STRIDE):
            totals[column] += policy.strengths[ORIGIN + row * STRIDE + column]
    for column in range(STRIDE):
        total += totals[column]
    if total == 0:
        return PASS, 1.0
    column, rest = _find_share(totals, 1, board.width, uniform * total)
    row, _ = _find_share(policy.strengths[ORIGIN + column :], STRIDE, board.height, rest)
    point = ORIGIN + row * STRIDE + column
    return point, policy.strengths[point] / total


@kernel
def _find_share(shares: Array, stride: int, count: int, amount: float) -> tuple[int, float]:
    """Which share an amount falls in, and how far. Rounding never leads to a share of 0."""
    found, rest = 0, 0.0
    for index in range(count):
        is_reached = (amount >= 0) & (shares[index * stride] > 0)
        found, rest = (index, amount) if is_reached else (found, rest)
        amount -= shares[index * stride]
    return found, rest
