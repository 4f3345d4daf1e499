"""The shapes around played moves, each named by a hash that its orientations share."""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel, signed
from haengma.patterns.rings import CELLS_IN, IMAGE, OFFSETS, add_ring
from haengma.records.corpus import Shard
from haengma.rules.grid import BLACK, EDGE, EMPTY, SYMMETRIES, WHITE
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import take_step

# By the mover's colour: what each colour is stored as.
_AS_SEEN_BY = np.array([[EMPTY, BLACK, WHITE, EDGE]] * 2 + [[EMPTY, WHITE, BLACK, EDGE]], np.uint8)


class Occurrences(NamedTuple):
    """What stood around some played moves: a row for each move."""

    stones: Array  # by cell, as the mover saw them
    keys: Array  # by ring: the lowest hash of the eight orientations, which names the shape


def played_shapes(shard: Shard, rings: int) -> Occurrences:
    """The shapes around every stone played in a shard."""
    shard = shard.without_passes()
    moves = np.count_nonzero(shard.is_choice)
    seen = Occurrences(
        np.empty((moves, CELLS_IN[rings]), np.uint8), np.empty((moves, rings), np.int64)
    )
    board, row = BoardState.blank(), 0
    for width, height, steps, is_choice in shard.games():
        clear(board, width, height)
        row = _copy_surroundings(board, steps, is_choice, seen.stones, row)
    _name_shapes(seen, np.zeros(SYMMETRIES, np.int64))
    return seen


@kernel
def _copy_surroundings(
    board: BoardState, steps: Array, is_choice: Array, stones: Array, row: int
) -> int:
    for index, step in enumerate(steps):
        if is_choice[index]:
            cells, centre, as_seen = stones[row], signed(step.point), _AS_SEEN_BY[step.colour]
            for cell in range(len(cells)):
                cells[cell] = as_seen[board.colour[centre + OFFSETS[cell]]]
            row += 1
        take_step(board, steps, index)
    return row


@kernel
def _name_shapes(seen: Occurrences, hashes: Array) -> None:
    for row in range(len(seen.stones)):
        for ring in range(seen.keys.shape[1]):
            add_ring(hashes, seen.stones[row], ring)
            lowest = hashes[0]
            for symmetry in range(1, SYMMETRIES):
                lowest = min(lowest, hashes[symmetry])
            seen.keys[row, ring] = lowest


def shapes_among(seen: Occurrences, wanted: Array) -> tuple[Array, Array]:
    """The stones and the numbers of rings of some shapes, given as pairs of row and ring."""
    stones = np.zeros((len(wanted), seen.stones.shape[1]), np.uint8)
    _turn_to_lowest(seen, wanted, stones, np.zeros(SYMMETRIES, np.int64))
    return stones, wanted[:, 1].astype(np.uint8) + 1


@kernel
def _turn_to_lowest(seen: Occurrences, new: Array, stones: Array, hashes: Array) -> None:
    """Store each shape in one orientation, whichever it was first seen in."""
    for index in range(len(new)):
        row, ring = new[index, 0], new[index, 1]
        for each in range(ring + 1):
            add_ring(hashes, seen.stones[row], each)
        symmetry = 0
        while hashes[symmetry] != seen.keys[row, ring]:
            symmetry += 1
        for cell in range(CELLS_IN[ring + 1]):
            stones[index, IMAGE[cell, symmetry]] = seen.stones[row, cell]
