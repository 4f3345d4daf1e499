"""The first pass of a harvest: which shapes *may* be frequent.

Most large shapes are played once, so counting them all would take memory in proportion to the
archive. A *sketch* is a fixed array of counters, which unrelated shapes may share. It can only
overcount, so it lets through every frequent shape, and a few others.
"""

from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel
from haengma.patterns.rings import CELLS_IN, IMAGE, OFFSETS, add_ring
from haengma.patterns.table import MAX_PATTERNS, empty_table, find, insert
from haengma.records.corpus import Shard
from haengma.rules.grid import SYMMETRIES, WHITE, is_stone, opponent
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import take_step

_MAX_COUNTERS = 2**26


class Sightings(NamedTuple):
    """What stood around some played moves: a row for each move."""

    stones: Array  # by cell, as the mover saw them
    keys: Array  # by ring: the lowest hash of the eight orientations, which names the shape
    symmetries: Array  # by ring: the orientation that has that hash


def sight_shapes(shard: Shard, rings: int) -> Sightings:
    """The shapes around every stone played in a shard."""
    shard = shard.without_passes()
    moves = np.count_nonzero(shard.is_choice)
    seen = Sightings(
        np.empty((moves, CELLS_IN[rings]), np.uint8),
        np.empty((moves, rings), np.int64),
        np.empty((moves, rings), np.uint8),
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
            for cell in range(stones.shape[1]):
                colour = board.colour[step.point + OFFSETS[cell]]
                is_swapped = (step.colour == WHITE) & is_stone(colour)
                stones[row, cell] = opponent(colour) if is_swapped else colour
            row += 1
        take_step(board, steps, index)
    return row


@kernel
def _name_shapes(seen: Sightings, hashes: Array) -> None:
    for row in range(len(seen.stones)):
        for ring in range(seen.keys.shape[1]):
            add_ring(hashes, seen.stones[row], ring)
            lowest = 0
            for symmetry in range(1, SYMMETRIES):
                lowest = symmetry if hashes[symmetry] < hashes[lowest] else lowest
            seen.keys[row, ring], seen.symmetries[row, ring] = hashes[lowest], lowest


class Sketch:
    """Collects each shape at the moment when its counter reaches `min_count`."""

    def __init__(self, moves: int, rings: int, min_count: int) -> None:
        self._min_count = min_count
        most = moves * rings
        self._counters = np.zeros(min(_MAX_COUNTERS, 8 << (most // min_count).bit_length()), "u4")
        self._collected = empty_table(min(most, MAX_PATTERNS))
        self._stones: list[Array] = []
        self._rings: list[Array] = []
        self._count = 0

    def add(self, seen: Sightings) -> None:
        """Count some more shapes."""
        counts = _count(self._counters, seen.keys, np.empty(seen.keys.shape, np.uint32))
        new = np.empty((seen.keys.size, 2), np.int64)
        new = new[: _pick_new(self._collected, seen.keys, counts >= self._min_count, new)]
        self._count += len(new)
        if self._count > MAX_PATTERNS:
            raise HaengmaError(
                f"over {MAX_PATTERNS:,} patterns: raise the minimum count, or lower the radius"
            )
        stones = np.zeros((len(new), seen.stones.shape[1]), np.uint8)
        _turn_to_lowest(seen, new, stones)
        self._stones.append(stones)
        self._rings.append(new[:, 1].astype(np.uint8) + 1)

    def candidates(self) -> tuple[Array, Array]:
        """The collected shapes' stones and numbers of rings. Each comes after those inside it."""
        return np.concatenate(self._stones), np.concatenate(self._rings)


@kernel
def _count(counters: Array, keys: Array, counts: Array) -> Array:
    for row in range(len(keys)):
        for ring in range(keys.shape[1]):
            slot = keys[row, ring] & (len(counters) - 1)
            counters[slot] += counters[slot] < 2**32 - 1
            counts[row, ring] = counters[slot]
    return counts


@kernel
def _pick_new(collected: Array, keys: Array, is_frequent: Array, new: Array) -> int:
    """List the frequent shapes that were not collected before, as pairs of row and ring."""
    count = 0
    for row in range(len(keys)):
        for ring in range(keys.shape[1]):
            if not is_frequent[row, ring]:
                break  # no shape is played more often than the one inside it
            if not find(collected, keys[row, ring]):
                insert(collected, keys[row, ring], 1)
                new[count, 0], new[count, 1] = row, ring
                count += 1
    return count


@kernel
def _turn_to_lowest(seen: Sightings, new: Array, stones: Array) -> None:
    """Store each shape in one orientation, whichever it was first seen in."""
    for index in range(len(new)):
        row, ring = new[index, 0], new[index, 1]
        for cell in range(CELLS_IN[ring + 1]):
            stones[index, IMAGE[cell, seen.symmetries[row, ring]]] = seen.stones[row, cell]
