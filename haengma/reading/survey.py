"""What a goal tells the search about a position: who has won, or the candidates and their features.

One side, the *seeker*, has to get something done. The other, the *holder*, may pass, and wins if
nothing comes of it. In the search the seeker is always Black.

The first candidate is to resign, and its features describe the position. So one Bradley-Terry model
says both which move is likely to win, and how likely it is that none does.
"""

import math

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.rules.atari import is_capture
from haengma.rules.blocks import adjacent_blocks, count_neighbours, liberty_count
from haengma.rules.grid import (
    BLACK,
    EMPTY,
    NO_POINT,
    PASS,
    POINTS,
    STRIDE,
    WHITE,
    column_of,
    opponent,
    row_of,
)
from haengma.rules.ladders import is_caught, is_laddered
from haengma.rules.moves import is_suicide, play, retakes_ko, undo
from haengma.rules.state import MIXER, BoardState, past_move
from haengma.solver.life.life_features import distance_to_move

SEEKER, HOLDER = BLACK, WHITE

RESIGN, PASSING, FIRST_MOVE = range(3)  # rows
MOST_ROWS = 160
OWN, GROUPS = 6, 22  # the columns before OWN are the same for all goals

SLOTS = 2**18  # a goal's gammas, among which its features are hashed
_STAGGER = 7919  # between the slots of one level in two groups
UNIT = 1 / 20  # of a gamma's logarithm, as it is stored in a byte

MANY = 5  # liberties are counted up to this
_AROUND = np.array([STRIDE, 1, -STRIDE, -1, STRIDE])


class Effect(Record):
    """What a move does. Liberties are those just after it, and 0 stands for no block."""

    liberties: int = field(np.int64)
    stones: int = field(np.int64)  # of its block
    captured: int = field(np.int64)
    is_laddered: int = field(np.int64)  # whether the opponent can take it, at once or in a ladder
    weakest_friend: int = field(np.int64)  # the fewest liberties of a block that it joins, before
    weakest_enemy: int = field(np.int64)  # and of an enemy block beside it, after
    catches: int = field(np.int64)  # whether it gives an atari from which there is no escape
    tactic: int = field(np.int64)  # a summary of these, in 36 levels
    first_liberties: int = field(np.int64)
    second_liberties: int = field(np.int64)
    is_first_laddered: int = field(np.int64)  # if the move has changed its liberties


class Survey(Record):
    """A question, and what its goal has found in one position."""

    first: int = field(np.int64)  # a stone of the block at stake
    second: int = field(np.int64)  # and of the other, if there are two
    ko_master: int = field(np.int64)  # the colour that has ko threats, or EMPTY
    threats: int = field(np.int64)  # how many it has left

    winner: int = field(np.int64)  # EMPTY while the question is open
    is_banned: bool = field(np.bool_)  # whether the rule of ko forbids a candidate
    count: int = field(np.int64)
    moves: Array = field(np.int16, MOST_ROWS)
    levels: Array = field(np.int32, MOST_ROWS, GROUPS)  # 0 where a group has nothing to say
    strengths: Array = field(np.float64, MOST_ROWS)
    rows: Array = field(np.uint8, POINTS)  # by point; stale unless `moves` agrees
    effect: Effect = field(Effect)  # of the move that was added last


@kernel
def cross(one: int, two: int, three: int, four: int, five: int, six: int) -> int:
    """A level for this combination of numbers. All but the first must be below 256."""
    digits = ((((one << 8 | two) << 8 | three) << 8 | four) << 8 | five) << 8 | six
    mixed = (digits ^ digits >> 29 ^ one >> 24) * MIXER + 1
    return ((mixed ^ mixed >> 32) * MIXER >> 40 & 0xFFFFFF) + 1


@kernel
def begin(survey: Survey) -> None:
    """Forget the last position."""
    survey.winner, survey.is_banned, survey.count = EMPTY, False, FIRST_MOVE
    survey.moves[RESIGN], survey.moves[PASSING] = NO_POINT, PASS
    for group in range(GROUPS):
        survey.levels[RESIGN, group] = survey.levels[PASSING, group] = 0


@kernel
def add_move(board: BoardState, survey: Survey, point: int) -> int:
    """List a candidate with the shared features. Returns its row, or 0 if it is old or illegal."""
    mover, row = board.to_move, survey.count
    is_old = survey.rows[point] < row and survey.moves[survey.rows[point]] == point
    if is_old or row == MOST_ROWS or board.colour[point] != EMPTY:
        return 0
    if is_suicide(board, point, mover):
        return 0
    if retakes_ko(board, point, mover) and not (survey.ko_master == mover and survey.threats):
        survey.is_banned = True
        return 0
    survey.moves[row], survey.rows[point], survey.count = point, row, row + 1
    levels, effect = survey.levels[row], survey.effect
    takes_ko = _try_out(board, survey, point)
    for group in range(OWN, GROUPS):
        levels[group] = 0
    last, before = (
        distance_to_move(point, past_move(board, 1)),
        distance_to_move(point, past_move(board, 2)),
    )
    liberties, stones, captured = effect.liberties, effect.stones, effect.captured
    levels[0] = shape_at(board, point, 0, 0, 3)
    levels[1] = cross(
        effect.tactic, liberties, stones, captured, effect.weakest_friend, effect.weakest_enemy
    )
    levels[2] = cross(last, before, 0, 0, 0, 0)
    levels[3] = cross(shape_at(board, point, 0, 0, 0), min(last, 5), 0, 0, 0, 0)
    levels[4] = cross(lines_of(board, point), liberties, effect.weakest_enemy, 0, 0, 0)
    retakes = int(point == board.ko_point)
    levels[5] = cross(int(takes_ko), _ko_state(board, survey), retakes, 0, 0, 0)
    return row


@kernel
def _try_out(board: BoardState, survey: Survey, point: int) -> bool:
    """Fill in the survey's `effect`, and say whether the move takes a ko."""
    effect, mover = survey.effect, board.to_move
    friend = enemy = MANY + 1
    for block in adjacent_blocks(board, point):
        if board.colour[block] == mover:
            friend = min(friend, board.liberties[block], MANY)
    before = liberty_count(board, survey.first)
    play(board, point, mover)
    effect.liberties = min(liberty_count(board, point), MANY)
    effect.stones = min(board.stones[board.block[point]], 3)
    effect.captured = min(board.history[board.move_count - 1].captured, 3)
    effect.is_laddered, effect.catches = _can_be_taken(board, point), False
    is_beside_first = board.block[point] == board.block[survey.first]
    effect.is_first_laddered = is_beside_first and effect.is_laddered
    for block in adjacent_blocks(board, point):
        if board.colour[block] == board.to_move:
            enemy = min(enemy, board.liberties[block], MANY)
            if board.liberties[block] == 1 and is_caught(board, block):
                effect.catches = True
                effect.is_first_laddered |= block == board.block[survey.first]
    after = liberty_count(board, survey.first)
    if after != before and board.colour[survey.first] == mover and not is_beside_first:
        effect.is_first_laddered = _can_be_taken(board, survey.first)
    effect.first_liberties = min(after, MANY + 1)
    effect.second_liberties = min(liberty_count(board, survey.second), MANY + 1)
    takes_ko = board.ko_point != NO_POINT
    undo(board)
    effect.weakest_friend, effect.weakest_enemy = friend % (MANY + 1), enemy % (MANY + 1)
    safety = 0 if effect.liberties == 1 else 1 if effect.is_laddered else min(effect.liberties, 3)
    threat = 2 if effect.catches else int(enemy == 1)
    gain = 2 if effect.captured else int(friend == 1)
    effect.tactic = (safety * 3 + threat) * 3 + gain
    return takes_ko


@kernel
def _can_be_taken(board: BoardState, stone: int) -> bool:
    """Whether the opponent, moving first, takes a block at once or in a ladder."""
    return liberty_count(board, stone) == 1 or is_laddered(board, stone)


@kernel
def liberties_after(board: BoardState, point: int, colour: int, stone: int) -> int:
    """Those of the block on `stone` after a move on this empty point; 0 for a suicide."""
    if is_suicide(board, point, colour):
        return 0
    play(board, point, colour)
    liberties = liberty_count(board, stone)
    undo(board)
    return liberties


@kernel
def is_taken(board: BoardState, survey: Survey, stone: int, owner: int) -> bool:
    """Whether a stone has left the board. If so, the survey is complete.

    Its owner has lost, unless it can be put back at once with a capture: a snapback, or a ko.
    """
    if board.colour[stone] == owner:
        return False
    is_hole = board.colour[stone] == EMPTY and count_neighbours(board, stone, EMPTY) == 0
    if is_hole and board.to_move == owner and is_capture(board, stone, owner):
        add_move(board, survey, stone)
    else:
        survey.winner = opponent(owner)
    return True


@kernel
def shape_at(board: BoardState, point: int, block: int, other: int, liberties: int) -> int:
    """A level for the 3x3 square, however it is turned.

    The stones of `block` and `other` stand out, and neighbours show up to so many `liberties`.
    """
    total = 0
    for corner in range(4):
        step, next_step = _AROUND[corner], _AROUND[corner + 1]
        one = _cell(board, point + step, block, other, liberties)
        two = _cell(board, point + next_step, block, other, liberties)
        between = _cell(board, point + step + next_step, block, other, 0)
        mixed = ((min(one, two) << 8 | max(one, two)) << 8 | between) * MIXER
        total += (mixed ^ mixed >> 29) * MIXER
    return (total >> 40 & 0xFFFFFF) + 1


@kernel
def diamond_at(board: BoardState, point: int, block: int, other: int) -> int:
    """The same for the twelve nearest points, without liberties."""
    total = 0
    for index in range(4):
        step, aside = _AROUND[index], _AROUND[index + 1]
        left = _cell(board, point + step - aside, block, other, 0)
        right = _cell(board, point + step + aside, block, other, 0)
        near = _cell(board, point + step, block, other, 0)
        far = board.colour[point + 2 * step] if board.colour[point + step] == EMPTY else 0
        total += cross(near, far, min(left, right), max(left, right), 0, 0)
    return total


@kernel
def _cell(board: BoardState, point: int, block: int, other: int, liberties: int) -> int:
    own = board.block[point]
    stands_out = (own != 0) & ((own == block) | (own == other))
    return board.colour[point] + 4 * stands_out + 8 * min(board.liberties[own], liberties)


@kernel
def lines_of(board: BoardState, point: int) -> int:
    """A number below 16 for the lines from the two nearest edges, each up to the fourth."""
    column, row = column_of(point), row_of(point)
    across, up = min(column, board.width - 1 - column, 3), min(row, board.height - 1 - row, 3)
    return min(across, up) * 4 + max(across, up)


@kernel
def _ko_state(board: BoardState, survey: Survey) -> int:
    """Who has ko threats left, and whether a ko has just been taken."""
    return (survey.ko_master if survey.threats else EMPTY) * 2 + (board.ko_point != NO_POINT)


@kernel
def rate(board: BoardState, survey: Survey, gammas: Array) -> None:
    """Give each candidate its strength. Its levels become the slots of its gammas."""
    is_banned, has_moves = int(survey.is_banned), int(survey.count > FIRST_MOVE)
    for row in range(FIRST_MOVE):
        survey.levels[row, 0] = cross(_ko_state(board, survey), is_banned, has_moves, 0, 0, 0)
    for row in range(survey.count):
        levels, total = survey.levels[row], 0
        start = (min(row, FIRST_MOVE) * 2 + board.to_move) * GROUPS
        for group in range(GROUPS):
            if levels[group]:
                levels[group] = (levels[group] + (start + group) * _STAGGER) & (SLOTS - 1)
                total += gammas[levels[group]]
        survey.strengths[row] = math.exp(total * UNIT)
    if board.to_move == SEEKER and not survey.is_banned:  # it can only be waiting to retake a ko
        survey.strengths[PASSING] = 0
