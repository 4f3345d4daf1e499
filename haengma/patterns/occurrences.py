"""The shapes around played moves, each named by a hash that its orientations share."""

from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel, signed
from haengma.patterns.rings import BYTES_IN, CELLS_IN, IMAGE, OFFSETS, add_ring
from haengma.records.corpus import Shard
from haengma.rules.grid import BLACK, SYMMETRIES
from haengma.rules.state import BoardState
from haengma.rules.steps import start_game, take_step

_LOWER_BITS = 0b01010101  # of four cells. BLACK and WHITE are each other's bits in reverse


class Occurrences(NamedTuple):
    """What stood around some played moves: a row for each move."""

    stones: Array  # as the mover saw them
    keys: Array  # by ring: the lowest hash of the eight orientations, which names the shape


def played_shapes(shard: Shard, rings: int) -> Occurrences:
    """The shapes around every stone played in a shard."""
    shard = shard.without_passes()
    moves = np.count_nonzero(shard.is_choice)
    seen = Occurrences(
        np.empty((moves, BYTES_IN[rings]), np.uint8), np.empty((moves, rings), np.int64)
    )
    _copy_surroundings(BoardState.blank(), shard.entries, shard.steps, shard.is_choice, seen.stones)
    _name_shapes(seen, np.zeros(SYMMETRIES, np.int64))
    return seen


@kernel
def _copy_surroundings(
    board: BoardState, entries: Array, steps: Array, is_choice: Array, stones: Array
) -> None:
    row = 0
    for game in range(len(entries)):
        for index in start_game(board, entries, game):
            if is_choice[index]:
                _copy_stones(board, signed(steps[index].point), steps[index].colour, stones[row])
                row += 1
            take_step(board, steps, index)


@kernel
def _copy_stones(board: BoardState, centre: int, mover: int, stones: Array) -> None:
    for index in range(len(stones)):
        four = 0
        for place in range(4):
            four |= board.colour[centre + OFFSETS[4 * index + place]] << 2 * place
        swapped = (four & _LOWER_BITS) << 1 | four >> 1 & _LOWER_BITS
        stones[index] = four if mover == BLACK else swapped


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
            colour, image = seen.stones[row, cell // 4] >> cell % 4 * 2 & 3, IMAGE[cell, symmetry]
            stones[index, image // 4] |= colour << image % 4 * 2
