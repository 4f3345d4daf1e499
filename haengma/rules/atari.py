"""Moves that have to do with a last liberty: captures, escapes and self-atari."""

from haengma.kernels import kernel
from haengma.rules.blocks import count_neighbours, is_in_atari, liberty_count
from haengma.rules.grid import EMPTY, NEIGHBOURS, PASS, opponent
from haengma.rules.moves import play, undo
from haengma.rules.state import BoardState


@kernel
def is_last_liberty(board: BoardState, point: int, colour: int) -> bool:
    """Whether this empty point is the only liberty of a block of `colour`."""
    for step in NEIGHBOURS:
        if is_in_atari(board, point + step, colour):
            return True
    return False


@kernel
def is_capture(board: BoardState, point: int, colour: int) -> bool:
    """Whether this legal move takes stones."""
    return is_last_liberty(board, point, opponent(colour))


@kernel
def is_self_atari(board: BoardState, point: int, colour: int) -> bool:
    """Whether this legal move leaves its own block with one liberty, after any captures."""
    if _plainly_has_two_liberties(board, point, colour):
        return False
    play(board, point, colour)
    liberties = liberty_count(board, point)
    undo(board)
    return liberties == 1


@kernel
def _plainly_has_two_liberties(board: BoardState, point: int, colour: int) -> bool:
    """A shortcut that spares most moves from being played out."""
    if count_neighbours(board, point, EMPTY) >= 2:
        return True
    for step in NEIGHBOURS:
        if board.colour[point + step] == colour and liberty_count(board, point + step) >= 3:
            return True
    return False


@kernel
def is_escape(board: BoardState, point: int, colour: int) -> bool:
    """Whether this legal move extends a block in atari to two liberties or more."""
    return is_last_liberty(board, point, colour) and not is_self_atari(board, point, colour)


@kernel
def is_capture_or_escape(board: BoardState, point: int) -> bool:
    """Whether a legal move, or the pass, of the player to move is either."""
    mover = board.to_move
    return point != PASS and (is_capture(board, point, mover) or is_escape(board, point, mover))
