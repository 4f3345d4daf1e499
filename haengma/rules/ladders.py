"""Ladders: captures in which every move of the attacker is an atari.

    . . . 5 . .       The attacker plays on one of the block's two liberties.
    . . 1 4 6 .       The defender extends, or takes a neighbour that is in atari.
    . X O 2 3 .       Three liberties are an escape.
    . . X X . .

Ladders are read on the board itself, under basic ko, and leave it as it was. A reading also says
which *zones* it has looked at, as a bit for each. A zone is a square of 3x3 points.
"""

import numpy as np

from haengma.kernels import kernel
from haengma.rules.blocks import find_liberty, liberty_count, touches
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, POINTS, STRIDE, opponent
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.state import BoardState

# A chase can branch, and can go round a double ko for ever. So the defender is taken to escape once
# a budget is spent, over all branches. An atari costs 1, and a ladder that fills the largest board
# has about 300. Only captures can make a chase go round, and they cost more.
BUDGET = 2000
_CAPTURE_COST = 20

_ROWS, _COLUMNS = np.divmod(np.arange(POINTS), STRIDE)
ZONE_AT = np.int64(1) << _ROWS // 3 % 8 * 8 + _COLUMNS // 3 % 8
_ZONES_AROUND = np.bitwise_or.reduce([np.roll(ZONE_AT, step) for step in (0, *NEIGHBOURS)])


@kernel
def is_caught(board: BoardState, stone: int) -> bool:
    """Whether the block of `stone`, which is in atari, dies even though it moves first."""
    return _chase(board, stone, BUDGET)[0]


@kernel
def is_ladder_atari(board: BoardState, stone: int, point: int) -> bool:
    """Whether the block of `stone` is caught by an atari on `point`, one of its two liberties."""
    return read_ladder(board, stone, point)[0]


@kernel
def is_laddered(board: BoardState, stone: int) -> bool:
    """Whether a block dies in a ladder. With one liberty it moves first; with two, second."""
    return liberty_count(board, stone) in (1, 2) and read_ladder(board, stone, NO_POINT)[0]


@kernel
def read_ladder(board: BoardState, stone: int, atari: int) -> tuple[bool, int]:
    """`is_ladder_atari`, or for NO_POINT `is_laddered`; and the zones that the answer rests on."""
    if liberty_count(board, stone) == 1:
        caught, _, zones = _chase(board, stone, BUDGET)
        return caught, zones
    first = find_liberty(board, stone, NO_POINT) if atari == NO_POINT else atari
    second = find_liberty(board, stone, first)
    caught, zones = False, _ZONES_AROUND[first] | _ZONES_AROUND[second]
    for point, way_out in ((first, second), (second, first)):
        if not caught and atari != way_out and _is_worth_trying(board, stone, point, way_out):
            play(board, point, opponent(board.colour[stone]))
            if liberty_count(board, stone) == 1:
                caught, _, more = _chase(board, stone, BUDGET)
                zones |= more
            undo(board)
    return caught, zones


@kernel
def _chase(board: BoardState, stone: int, budget: int) -> tuple[bool, int, int]:
    """Read on from an atari: whether every defence fails, what is left of the budget, the zones."""
    if budget <= 0 or board.move_count + 2 > len(board.history):
        return False, 0, -1
    budget -= 1
    defender = board.colour[stone]
    defence, zones, is_last = _next_defence(board, stone, NO_POINT)
    while defence != NO_POINT:
        play(board, defence, defender)
        if board.history[board.move_count - 1].captured > 0:
            budget -= _CAPTURE_COST
        caught = liberty_count(board, stone) == 1
        if liberty_count(board, stone) == 2:
            first = find_liberty(board, stone, NO_POINT)
            second = find_liberty(board, stone, first)
            zones |= _ZONES_AROUND[first] | _ZONES_AROUND[second]
            for atari, way_out in ((first, second), (second, first)):
                if not caught and _is_worth_trying(board, stone, atari, way_out):
                    play(board, atari, opponent(defender))
                    if liberty_count(board, stone) == 1:
                        caught, budget, more = _chase(board, stone, budget)
                        zones |= more
                    undo(board)
        undo(board)
        if is_last or not caught:
            return caught, budget, zones
        defence, _, is_last = _next_defence(board, stone, defence)
    return True, budget, zones


@kernel
def _is_worth_trying(board: BoardState, stone: int, atari: int, way_out: int) -> bool:
    """Whether the atari is legal, and `way_out` does not plainly lead to three liberties."""
    room = of_friend = 0
    for step in NEIGHBOURS:
        beside, block = way_out + step, board.block[way_out + step]
        room += (board.colour[beside] == EMPTY) & (beside != atari)
        left = board.liberties[block] - 1 - touches(board, atari, block)
        of_friend = max(of_friend, left * (board.colour[beside] == board.colour[stone]))
    return max(room, of_friend) < 3 and is_playable(board, atari, opponent(board.colour[stone]))


@kernel
def _next_defence(board: BoardState, stone: int, after: int) -> tuple[int, int, bool]:
    """The first legal extension or capture in board order past `after`, or NO_POINT.

    With it come the zones of them all, and whether it is sure to be the last.
    """
    defender = board.colour[stone]
    best, highest, zones = POINTS, 0, 0
    for _ in range(board.stones[board.block[stone]]):
        zones |= _ZONES_AROUND[stone]
        for step in NEIGHBOURS:
            defence = stone + step
            if (liberty_count(board, defence) <= 1) & (board.colour[defence] != defender):
                if board.colour[defence] == opponent(defender):
                    defence = find_liberty(board, defence, NO_POINT)
                if board.colour[defence] == EMPTY:
                    highest, zones = max(highest, defence), zones | _ZONES_AROUND[defence]
                    if after < defence < best and is_playable(board, defence, defender):
                        best = defence
        stone = board.next_stone[stone]
    return NO_POINT if best == POINTS else best, zones, best == highest
