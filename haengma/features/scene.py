"""The scene: what is worked out once for a position, so that every feature group can use it."""

import numpy as np

from haengma.features.influence import Influence
from haengma.kernels import Array, Record, field, kernel
from haengma.patterns.matcher import Matcher, catch_up, largest_match
from haengma.rules.blocks import liberty_count
from haengma.rules.grid import MAX_AREA, ORIGIN, PASS, POINTS, STRIDE
from haengma.rules.moves import list_playable
from haengma.rules.state import BoardState, points_of

MAX_CANDIDATES = MAX_AREA + 1

# What a point can be next to, as bits: a block of the mover or the opponent, by its liberties.
OWN_IN_ATARI, OWN_WITH_TWO, OWN_WITH_MORE = 1, 2, 4
ENEMY_IN_ATARI, ENEMY_WITH_TWO, ENEMY_WITH_MORE = 8, 16, 32

_OWN_BITS = (0, OWN_IN_ATARI, OWN_WITH_TWO, OWN_WITH_MORE)
_ENEMY_BITS = (0, ENEMY_IN_ATARI, ENEMY_WITH_TWO, ENEMY_WITH_MORE)
_BITS = np.array([_ENEMY_BITS, _OWN_BITS], np.uint8)


class Scene(Record):
    """The candidates are the mover's legal points under basic ko, in board order, then the pass."""

    candidate_count: int = field(np.int64)
    candidates: Array = field(np.uint16, MAX_CANDIDATES)
    pattern: Array = field(np.int32, POINTS)  # the largest match's number, or 0
    is_next_to: Array = field(np.uint8, POINTS)
    block_bit: Array = field(np.uint8, POINTS)
    influence: Influence = field(Influence)
    matcher: Matcher = field(Matcher)


@kernel
def survey(board: BoardState, scene: Scene, pattern_table: Array) -> None:
    """Bring the scene up to date with the board."""
    stones = list_playable(board, scene.candidates)
    scene.candidates[stones] = PASS
    scene.candidate_count = stones + 1
    catch_up(scene.matcher, board)
    for point in scene.candidates[:stones]:
        scene.pattern[point] = largest_match(scene.matcher, pattern_table, point, board.to_move)
    _look_at_neighbours(board, scene)


@kernel
def _look_at_neighbours(board: BoardState, scene: Scene) -> None:
    end = ORIGIN + board.height * STRIDE
    for point in range(ORIGIN, end + STRIDE):
        scene.block_bit[point] = 0
    for point in points_of(board):
        is_own = int(board.colour[point] == board.to_move)
        scene.block_bit[point] = _BITS[is_own, min(liberty_count(board, point), 3)]
    for point in range(ORIGIN, end):
        bits = scene.block_bit
        scene.is_next_to[point] = (
            bits[point - STRIDE] | bits[point - 1] | bits[point + 1] | bits[point + STRIDE]
        )
