"""Solving a sliding-tile puzzle. IDA*'s inner loop is compiled here, for the 15-puzzle's sake.

It enters the same nodes as `paths.ida_star`, and renews only the value of the group that moved.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from haengma.classroom.cells import neighbours_of
from haengma.classroom.databases import CELL_BITS, Databases, pattern_databases
from haengma.classroom.heuristics import heuristic_called
from haengma.classroom.paths import Heuristic, Solution, a_star, ida_star
from haengma.classroom.puzzle import BLANK, Puzzle
from haengma.errors import HaengmaError
from haengma.kernels import Array, Record, field, kernel

ALGORITHMS = {"astar": a_star, "idastar": ida_star}
_CELLS = 2**CELL_BITS
_LONGEST = 80  # no position of the 15-puzzle needs more moves
_SOLVED, _NO_BOUND = -1, 1000


def solve_puzzle(puzzle: Puzzle, algorithm: str = "idastar", heuristic: str = "pdb") -> Solution:
    """A shortest solution, as the tiles to slide. The `algorithm` is `idastar` or `astar`.

    IDA* is compiled, except with `linear-conflict`, which is not a sum over groups of tiles.
    """
    guess = heuristic_called(heuristic)
    if algorithm not in ALGORITHMS:
        raise HaengmaError(f"the algorithm is one of {', '.join(ALGORITHMS)}, not {algorithm!r}")
    if algorithm == "astar" or heuristic == "linear-conflict":
        return ALGORITHMS[algorithm](puzzle, guess)
    side = puzzle.side
    return _solve(puzzle, pattern_databases(side) if heuristic == "pdb" else _by_tile(guess, side))


def _by_tile(heuristic: Heuristic, side: int) -> Databases:
    """A heuristic that is a sum over the tiles, as databases of one tile each."""
    tiles, costs = range(1, side * side), np.zeros((side * side, _CELLS), np.uint8)
    for tile in tiles:
        for cell in range(side * side):
            alone = [tile if each == cell else BLANK for each in range(side * side)]
            costs[tile, cell] = heuristic(tuple.__new__(Puzzle, alone))
    return Databases.of([[tile] for tile in tiles], costs[1:].ravel())


class _Search(Record):
    tiles: Array = field(np.int64, _CELLS)
    neighbours: Array = field(np.int64, _CELLS, 4)  # by cell; filled up with -1
    places: Array = field(np.int64, _CELLS)  # by group
    moves: Array = field(np.int64, _LONGEST + 1)
    length: int = field(np.int64)
    bound: int = field(np.int64)
    nodes: int = field(np.int64)
    must_stop: bool = field(np.bool_)


def _solve(puzzle: Puzzle, databases: Databases) -> Solution:
    search, places = _Search.blank(), databases.places(puzzle)
    search.tiles[: len(puzzle)], search.places[: len(places)] = puzzle, places
    search.neighbours[:] = -1
    for cell in range(len(puzzle)):
        around = neighbours_of(cell, puzzle.side, len(puzzle))
        search.neighbours[cell, : len(around)] = around

    def deepen() -> None:
        blank, guess = puzzle.index(BLANK), databases.estimate(puzzle)
        while search.bound != _SOLVED:
            search.bound = _descend(search, databases, blank, -1, 0, guess)

    with ThreadPoolExecutor(1) as thread:  # so that Ctrl-C is heard
        try:
            thread.submit(deepen).result()
        finally:
            search.must_stop = True
    return Solution(search.moves[: search.length].tolist(), int(search.nodes))


@kernel
def _descend(search: _Search, databases: Databases, blank: int, before: int, g: int, h: int) -> int:
    """_SOLVED, or the least f beyond the bound. The blank has come from the cell `before`."""
    search.nodes += 1
    if g + h > search.bound:
        return g + h
    if h == 0 or search.must_stop:
        search.length = g
        return _SOLVED
    least = _NO_BOUND
    for direction in range(4):
        cell = search.neighbours[blank, direction]
        if cell >= 0 and cell != before:
            tile = search.moves[g] = search.tiles[cell]
            group = databases.group_of[tile]
            old = search.places[group]
            new = old + ((blank - cell) << databases.shift_of[tile])
            search.tiles[blank], search.places[group] = tile, new
            guess = h - databases.costs[old] + databases.costs[new]
            least = min(least, _descend(search, databases, cell, blank, g + 1, guess))
            search.tiles[cell], search.places[group] = tile, old
            if least == _SOLVED:
                break
    return least
