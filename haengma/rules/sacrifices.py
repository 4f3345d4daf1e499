"""Stones that are played to be captured: the throw-in and the snapback.

    . . . . . .        X X X X . .       White may take the stone on *. On the left, that
    . X O O O .        X O O O X .       leaves a false eye. On the right, it leaves one
    . O * . O .        X O * . X .       liberty, and Black takes back all the stones.
    -----------        -----------

They are read on the board itself, under basic ko, and leave it as it was.
"""

from haengma.kernels import kernel
from haengma.rules.atari import is_capture
from haengma.rules.blocks import count_neighbours, find_liberty, is_in_atari, liberty_count
from haengma.rules.eyes import is_exact_eye, is_simple_eye
from haengma.rules.grid import EMPTY, NEIGHBOURS, NO_POINT, opponent
from haengma.rules.ladders import is_caught
from haengma.rules.moves import is_playable, play, undo
from haengma.rules.state import BoardState


@kernel
def is_sacrifice(board: BoardState, point: int, colour: int) -> bool:
    """Whether this legal move takes nothing, and is a lone stone that the opponent can take."""
    return (
        count_neighbours(board, point, colour) == 0
        and count_neighbours(board, point, EMPTY) == 1
        and count_neighbours(board, point, opponent(colour)) > 0
        and not is_capture(board, point, colour)
    )


@kernel
def is_throw_in(board: BoardState, point: int, colour: int) -> bool:
    """Whether this legal move is a sacrifice that costs the opponent something to take.

    It gives atari, or taking it leaves a false eye or a block with two liberties at most.
    """
    if not is_sacrifice(board, point, colour):
        return False
    enemy = opponent(colour)
    play(board, point, colour)
    hurts = False
    for step in NEIGHBOURS:
        hurts |= is_in_atari(board, point + step, enemy)
    capture = find_liberty(board, point, NO_POINT)
    play(board, capture, enemy)
    hurts |= liberty_count(board, capture) <= 2
    hurts |= not (is_simple_eye(board, point, enemy) or is_exact_eye(board, point, enemy))
    undo(board)
    undo(board)
    return hurts


@kernel
def snapback_victim(board: BoardState, point: int, colour: int) -> int:
    """A stone of the block that this legal move catches in a snapback, or NO_POINT.

    The block can take the sacrifice, but is then taken back whole, and it has no other way out.
    """
    if not is_sacrifice(board, point, colour):
        return NO_POINT
    enemy, victim = opponent(colour), NO_POINT
    play(board, point, colour)
    capture = find_liberty(board, point, NO_POINT)
    for step in NEIGHBOURS:
        stone = capture + step
        if is_in_atari(board, stone, enemy) and is_caught(board, stone):
            play(board, capture, enemy)
            if liberty_count(board, stone) == 1 and is_playable(board, point, colour):
                victim = stone
            undo(board)
    undo(board)
    return victim
