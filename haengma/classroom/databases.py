"""Additive pattern databases. (They share only a name with Go's patterns.)

A database is for one *group* of tiles. For every placement of them, it holds the fewest slides of
those tiles that bring them home. No slide counts in two groups, so the groups' values add up.

    . a b b
    a a b b      The three groups of the 15-puzzle, at home
    a a b b
    a c c c

A placement's *index* has four bits for the cell of each tile, and a set of cells one for each.
"""

import contextlib
import functools
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haengma import storage
from haengma.classroom.cells import neighbours_of
from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel, signed
from haengma.kernels.cache import cache_root
from haengma.kernels.masks import list_nonzero, trailing_zeros

GROUPS: dict[int, list[tuple[int, ...]]] = {
    2: [(1, 2, 3)],
    3: [(1, 2, 3, 4), (5, 6, 7, 8)],
    4: [(1, 4, 5, 8, 9, 12), (2, 3, 6, 7, 10, 11), (13, 14, 15)],
}
CELL_BITS = 4
_CELLS = 2**CELL_BITS
_UNREACHED = 255


class Databases(NamedTuple):
    """All the groups' tables, one after another in `costs`."""

    costs: Array
    starts: Array  # by group
    group_of: Array  # by tile
    shift_of: Array  # by tile: where its bits are in an index

    @classmethod
    def of(cls, groups: Sequence[Sequence[int]], costs: Array) -> "Databases":
        """These groups, with their joined tables."""
        group_of, shift_of = np.zeros((2, _CELLS), np.int64)
        for number, tiles in enumerate(groups):
            group_of[list(tiles)], shift_of[list(tiles)] = number, CELL_BITS * np.arange(len(tiles))
        starts = np.cumsum([0, *(_CELLS ** len(tiles) for tiles in groups[:-1])])
        return cls(costs, starts, group_of, shift_of)

    def places(self, tiles: Sequence[int]) -> list[int]:
        """Where a position's value is in `costs`, for each group."""
        places, groups, shifts = (each.tolist() for each in self[1:])
        for cell, tile in enumerate(tiles):
            if tile:
                places[groups[tile]] += cell << shifts[tile]
        return places

    def estimate(self, tiles: Sequence[int]) -> int:
        """The sum of the groups' values."""
        return sum(map(self.costs.item, self.places(tiles)))


@functools.cache
def pattern_databases(side: int) -> Databases:
    """Read from the user's cache, or else built and kept there if that is possible."""
    groups, path = GROUPS[side], cache_root() / f"puzzle-{side}x{side}.safetensors"
    about = {"groups": list(map(list, groups))}
    with contextlib.suppress(HaengmaError, OSError):
        file = storage.load(path)
        file.require(file.metadata.get("groups") == about["groups"], "it has other groups")
        length = sum(_CELLS ** len(tiles) for tiles in groups)
        return Databases.of(groups, file.array("costs", np.uint8, length))
    logging.getLogger(__name__).info("building the pattern databases, the first time only")
    costs = np.concatenate([build(side, tiles) for tiles in groups])
    with contextlib.suppress(HaengmaError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.save(path, {"costs": costs}, about)
    return Databases.of(groups, costs)


def build(side: int, tiles: Sequence[int]) -> Array:
    """One group's table, by breadth-first search backward from the goal.

    A state is a placement and the blank's cell. The blank moves among the other tiles for free.
    """
    costs = np.full(_CELLS ** len(tiles), _UNREACHED, np.uint8)
    seen, frontier, following = np.zeros((3, len(costs)), np.uint16)  # sets of the blank's cells
    frontier[sum(tile << CELL_BITS * place for place, tile in enumerate(tiles))] = 1
    around = np.zeros(2 ** (side * side), np.uint16)  # by set of cells: the cells next to any
    for cell in range(side * side):
        next_to = sum(1 << other for other in neighbours_of(cell, side, side * side))
        around[1 << cell : 2 << cell] = around[: 1 << cell] | next_to
    cost, listed = 0, np.empty(len(costs), np.int32)
    while count := list_nonzero(frontier, 0, len(frontier), listed):
        _expand(listed[:count], frontier, following, seen, around, len(tiles))
        np.minimum.at(costs, listed[:count], np.uint8(cost))
        frontier, following, cost = following, frontier, cost + 1
    return costs


@kernel
def _expand(
    listed: Array, frontier: Array, following: Array, seen: Array, around: Array, tiles: int
) -> None:
    """Empty the frontier, and put the states that are one slide beyond it into `following`."""
    for index in listed:
        blanks = signed(frontier[index]) & ~signed(seen[index])
        frontier[index] = 0
        if blanks:
            occupied = 0
            for place in range(tiles):
                occupied |= 1 << _cell_at(index, place)
            before = 0
            while blanks != before:
                before, blanks = blanks, blanks | (signed(around[blanks]) & ~occupied)
            seen[index] |= blanks
            for place in range(tiles):
                cell = _cell_at(index, place)
                targets = signed(around[1 << cell]) & blanks
                while targets:
                    step = trailing_zeros(targets) - cell
                    following[index + (step << CELL_BITS * place)] |= 1 << cell
                    targets &= targets - 1


@kernel
def _cell_at(index: int, place: int) -> int:
    return (index >> CELL_BITS * place) % _CELLS
