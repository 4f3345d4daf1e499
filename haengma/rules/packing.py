"""A board's game in a few bytes, for a pickle: its first stones, its moves, and whose turn it was.

Each is a number of 16 bits, and they are compressed, so that the longest game takes under 20 KB.
"""

import zlib

import numpy as np

from haengma.kernels import Array, kernel
from haengma.rules.grid import MAX_AREA
from haengma.rules.memory import MOVE_COUNT, copied_state
from haengma.rules.moves import play, set_up, undo
from haengma.rules.state import BoardState, points_of

# A move has its point in the lowest bits, then its colour, and then the player who was to move.
_COLOUR_SHIFT, _TURN_SHIFT = 12, 14
_POINT_MASK, _COLOUR_MASK = (1 << _COLOUR_SHIFT) - 1, 3
_NUMBER = np.dtype("<u2")


def packed(words: Array) -> bytes:
    """The game of the state that has these words."""
    numbers = np.empty(MAX_AREA + words.item(MOVE_COUNT) + 1, np.uint16)
    count = _pack(copied_state(words)[0], numbers)
    return zlib.compress(numbers[:count].astype(_NUMBER).tobytes())


def unpack(game: bytes, board: BoardState) -> None:
    """Play a packed game on an empty board of its size."""
    _unpack(board, np.frombuffer(zlib.decompress(game), _NUMBER).astype(np.uint16))


@kernel
def _pack(board: BoardState, numbers: Array) -> int:
    """This takes back every move. Returns how many numbers there are."""
    area = board.width * board.height
    last = area + board.move_count
    numbers[last] = board.to_move
    while board.move_count:
        undo(board)
        move = board.history[board.move_count]
        number = move.point | move.colour << _COLOUR_SHIFT | move.to_move << _TURN_SHIFT
        numbers[area + board.move_count] = number
    for index, point in enumerate(points_of(board)):
        numbers[index] = board.colour[point]
    return last + 1


@kernel
def _unpack(board: BoardState, numbers: Array) -> None:
    area, last = board.width * board.height, len(numbers) - 1
    for index, point in enumerate(points_of(board)):
        board.colour[point] = numbers[index]
    set_up(board, board.points[0], numbers[0])  # builds the blocks
    for number in numbers[area:last]:
        board.to_move = number >> _TURN_SHIFT
        play(board, number & _POINT_MASK, number >> _COLOUR_SHIFT & _COLOUR_MASK)
    board.to_move = numbers[last]
