"""What makes two boards the same: as positions, and as whole games."""

import numpy as np

from haengma.kernels import kernel
from haengma.rules.grid import NO_POINT, POINTS, WHITE, point_at
from haengma.rules.moves import retakes_ko
from haengma.rules.state import BoardState, points_of

_KEYS = np.random.default_rng(2).integers(2**63, size=(3, POINTS))
_SIZE_KEYS, _KO_KEYS, _WHITE_KEY = _KEYS[0].copy(), _KEYS[1].copy(), int(_KEYS[2, 0])


@kernel
def position_key(board: BoardState) -> int:
    """A Zobrist hash of the size, the stones, the mover, and any ko that the mover may not take."""
    key = board.hash ^ _SIZE_KEYS[point_at(board.width - 1, board.height - 1)]
    if board.to_move == WHITE:
        key ^= _WHITE_KEY
    if board.ko_point != NO_POINT and retakes_ko(board, board.ko_point, board.to_move):
        key ^= _KO_KEYS[board.ko_point]
    return key


@kernel
def is_same_game(one: BoardState, other: BoardState) -> bool:
    """Whether the same moves have led from the same stones, and the same player is to move."""
    if position_key(one) != position_key(other) or one.move_count != other.move_count:
        return False
    for index in range(one.move_count):
        ours, theirs = one.history[index], other.history[index]
        if ours.point != theirs.point or ours.colour != theirs.colour or ours.hash != theirs.hash:
            return False
    for point in points_of(one):
        if one.colour[point] != other.colour[point]:
            return False
    return True
