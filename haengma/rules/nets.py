"""Nets: captures by a move that does not touch its prey, but stands in the way of every escape.

    . . . . .       The defender runs, or attacks a neighbour that is short of liberties.
    . X . * .       The attacker takes a liberty, or saves a neighbour that is in atari.
    . X O . .       Four liberties are an escape, and so is lasting for a few moves.
    . . X X .

Nets are read on the board itself, under basic ko, and leave it as it was.
"""

from haengma.kernels import kernel
from haengma.rules.blocks import find_liberty, liberty_count, touches
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, POINTS, opponent
from haengma.rules.ladders import is_caught
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.state import BoardState

MOST_LIBERTIES = 3  # of a block that a net can hold
DEPTH = 3  # the defender's moves that are read, before a ladder has to finish the job


@kernel
def is_net(board: BoardState, stone: int, point: int) -> bool:
    """Whether the opponent's legal move on `point` nets the block of `stone`, which could run."""
    if not 2 <= liberty_count(board, stone) <= MOST_LIBERTIES:
        return False
    if not _stands_off(board, point, board.block[stone]) or _is_trapped(board, stone, DEPTH):
        return False
    play(board, point, opponent(board.colour[stone]))
    is_netted = _is_trapped(board, stone, DEPTH)
    undo(board)
    return is_netted


@kernel
def is_lost(board: BoardState, stone: int, depth: int) -> bool:
    """Whether a block is taken although it moves first. At `depth` 0, that is by a ladder."""
    is_short = liberty_count(board, stone) <= min(depth + 1, MOST_LIBERTIES)
    return is_short and _is_trapped(board, stone, depth)


@kernel
def can_be_taken(board: BoardState, stone: int, depth: int) -> bool:
    """Whether a block `is_lost` after some move of its opponent, who is free to take a ko."""
    if not 2 <= liberty_count(board, stone) <= depth + 2:
        return liberty_count(board, stone) == 1
    attacker, is_taken = opponent(board.colour[stone]), False
    attack = _next_move(board, stone, attacker, NO_POINT)
    while attack != NO_POINT and not is_taken:
        play(board, attack, attacker)
        is_taken = is_lost(board, stone, depth)
        undo(board)
        attack = _next_move(board, stone, attacker, attack)
    return is_taken


@kernel
def _stands_off(board: BoardState, point: int, block: int) -> bool:
    """Whether `point` is next to a liberty of the block, and is not one itself."""
    covers = False
    for step in NEIGHBOURS:
        covers |= board.colour[point + step] == EMPTY and touches(board, point + step, block)
    return covers and not touches(board, point, block)


@kernel
def _is_trapped(board: BoardState, stone: int, depth: int) -> bool:
    """Whether the block of `stone` is taken although it moves first."""
    if liberty_count(board, stone) == 1:
        return is_caught(board, stone)
    if depth == 0:
        return False
    defender = board.colour[stone]
    attacker = opponent(defender)
    defence = _next_move(board, stone, defender, NO_POINT)
    if defence == NO_POINT:
        return False
    while defence != NO_POINT:
        play(board, defence, defender)
        is_lost = liberty_count(board, stone) == 1
        if liberty_count(board, stone) <= MOST_LIBERTIES:
            attack = _next_move(board, stone, attacker, NO_POINT)
            while attack != NO_POINT and not is_lost:
                play(board, attack, attacker)
                is_lost = _is_trapped(board, stone, depth - 1)
                undo(board)
                attack = _next_move(board, stone, attacker, attack)
        undo(board)
        if not is_lost:
            return False
        defence = _next_move(board, stone, defender, defence)
    return True


@kernel
def _next_move(board: BoardState, stone: int, mover: int, after: int) -> int:
    """The first move worth reading in board order past `after`, or NO_POINT."""
    defender = board.colour[stone]
    few = 2 if mover == defender else 1
    best = POINTS
    for _ in range(board.stones[board.block[stone]]):
        for step in NEIGHBOURS:
            first = second = neighbour = stone + step
            is_attacker = board.colour[neighbour] == opponent(defender)
            if is_attacker and liberty_count(board, neighbour) <= few:
                first = find_liberty(board, neighbour, NO_POINT)
                second = find_liberty(board, neighbour, first)
            for move in (first, second):
                if after < move < best and is_playable(board, move, mover):
                    best = move
        stone = board.next_stone[stone]
    return NO_POINT if best == POINTS else best
