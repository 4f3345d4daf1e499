"""Ladders: captures in which every move of the attacker is an atari.

    . . . 5 . .       The attacker plays on one of the block's two liberties.
    . . 1 4 6 .       The defender extends, or takes a neighbour that is in atari.
    . X O 2 3 .       Three liberties are an escape.
    . . X X . .

Ladders are read on the board itself, under basic ko, and leave it as it was.
"""

from haengma.kernels import kernel
from haengma.rules.blocks import count_neighbours, find_liberty, is_in_atari, liberty_count
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, POINTS, opponent
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.state import BoardState

# A chase can branch, and can go round a double ko for ever. So the defender is taken to escape once
# a budget is spent, over all branches. An atari costs 1, and a ladder that fills the largest board
# has about 300. Only captures can make a chase go round, and they cost more.
BUDGET = 2000
_CAPTURE_COST = 20


@kernel
def is_caught(board: BoardState, stone: int) -> bool:
    """Whether the block of `stone`, which is in atari, dies even though it moves first."""
    return _chase(board, stone, BUDGET)[0]


@kernel
def is_ladder_atari(board: BoardState, stone: int, point: int) -> bool:
    """Whether the block of `stone` is caught by an atari on `point`, one of its two liberties."""
    if not _is_worth_trying(board, stone, point, find_liberty(board, stone, point)):
        return False
    play(board, point, opponent(board.colour[stone]))
    caught = liberty_count(board, stone) == 1 and is_caught(board, stone)
    undo(board)
    return caught


@kernel
def is_laddered(board: BoardState, stone: int) -> bool:
    """Whether a block dies in a ladder. With one liberty it moves first; with two, second."""
    if liberty_count(board, stone) != 2:
        return liberty_count(board, stone) == 1 and is_caught(board, stone)
    first = find_liberty(board, stone, NO_POINT)
    second = find_liberty(board, stone, first)
    return is_ladder_atari(board, stone, first) or is_ladder_atari(board, stone, second)


@kernel
def _chase(board: BoardState, stone: int, budget: int) -> tuple[bool, int]:
    """Read on from an atari: whether every defence fails, and what is left of the budget."""
    if budget <= 0 or board.move_count + 2 > len(board.history):
        return False, 0
    budget -= 1
    defender = board.colour[stone]
    defence = _next_defence(board, stone, NO_POINT)
    while defence != NO_POINT:
        play(board, defence, defender)
        if board.history[board.move_count - 1].captured > 0:
            budget -= _CAPTURE_COST
        caught = liberty_count(board, stone) == 1
        if liberty_count(board, stone) == 2:
            first = find_liberty(board, stone, NO_POINT)
            second = find_liberty(board, stone, first)
            for atari, way_out in ((first, second), (second, first)):
                if not caught and _is_worth_trying(board, stone, atari, way_out):
                    play(board, atari, opponent(defender))
                    if liberty_count(board, stone) == 1:
                        caught, budget = _chase(board, stone, budget)
                    undo(board)
        undo(board)
        if not caught:
            return False, budget
        defence = _next_defence(board, stone, defence)
    return True, budget


@kernel
def _is_worth_trying(board: BoardState, stone: int, atari: int, way_out: int) -> bool:
    """Whether the atari is legal, and `way_out` does not plainly lead to three liberties."""
    room = count_neighbours(board, way_out, EMPTY)
    for step in NEIGHBOURS:
        room -= way_out + step == atari
    return room < 3 and is_playable(board, atari, opponent(board.colour[stone]))


@kernel
def _next_defence(board: BoardState, stone: int, after: int) -> int:
    """The first legal extension or capture in board order past `after`, or NO_POINT."""
    defender = board.colour[stone]
    best = POINTS
    for _ in range(board.stones[board.block[stone]]):
        for step in NEIGHBOURS:
            defence = stone + step
            if is_in_atari(board, defence, opponent(defender)):
                defence = find_liberty(board, defence, NO_POINT)
            if after < defence < best and is_playable(board, defence, defender):
                best = defence
        stone = board.next_stone[stone]
    return NO_POINT if best == POINTS else best
