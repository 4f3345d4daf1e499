"""Heuristics for the sliding-tile puzzle, from the weakest up, and a check of any heuristic.

Each is the exact cost of an easier puzzle, which is why it never guesses too many moves.
"""

import bisect
import functools
from dataclasses import dataclass

from haengma.classroom.databases import pattern_databases
from haengma.classroom.paths import Heuristic, PuzzleState
from haengma.classroom.puzzle import BLANK, Puzzle
from haengma.errors import HaengmaError

MAX_CHECKED_STATES = 200_000


def misplaced(puzzle: Puzzle) -> int:
    """As if a tile could jump to its place."""
    return sum(tile not in (BLANK, cell) for cell, tile in enumerate(puzzle))


def manhattan(puzzle: Puzzle) -> int:
    """As if tiles could slide through each other."""
    side = puzzle.side
    return sum(
        abs(cell // side - tile // side) + abs(cell % side - tile % side)
        for cell, tile in enumerate(puzzle)
        if tile != BLANK
    )


def linear_conflict(puzzle: Puzzle) -> int:
    """Tiles in their own row or column cannot pass each other. One that steps aside adds 2."""
    side, aside = puzzle.side, 0
    for line in range(side):
        row, column = puzzle[line * side : (line + 1) * side], puzzle[line::side]
        aside += _out_of_order(tuple(tile for tile in row if tile and tile // side == line))
        aside += _out_of_order(tuple(tile for tile in column if tile and tile % side == line))
    return manhattan(puzzle) + 2 * aside


@functools.cache
def _out_of_order(tiles: tuple[int, ...]) -> int:
    """How many must leave, for the rest to be ascending."""
    least_ends: list[int] = []  # of an ascending choice of each length
    for tile in tiles:
        length = bisect.bisect(least_ends, tile)
        least_ends[length : length + 1] = [tile]
    return len(tiles) - len(least_ends)


def databases(puzzle: Puzzle) -> int:
    """As if each of a few sets of tiles had the board to itself; see `databases.py`."""
    return pattern_databases(puzzle.side).estimate(puzzle)


HEURISTICS: dict[str, Heuristic] = {
    "misplaced": misplaced,
    "manhattan": manhattan,
    "linear-conflict": linear_conflict,
    "pdb": databases,
}


def heuristic_called(name: str) -> Heuristic:
    """`misplaced`, `manhattan`, `linear-conflict`, or `pdb` for additive pattern databases."""
    if name not in HEURISTICS:
        raise HaengmaError(f"the heuristic is one of {', '.join(HEURISTICS)}, not {name!r}")
    return HEURISTICS[name]


@dataclass(frozen=True)
class HeuristicCheck:
    """What was found in all the `states`.

    `overestimate` is one where the heuristic guesses more moves than are needed. `jump` is two
    states a move apart, from the first of which it falls by more than 1.
    """

    states: int
    overestimate: PuzzleState | None
    jump: tuple[PuzzleState, PuzzleState] | None
    is_zero_at_goal: bool

    @property
    def is_admissible(self) -> bool:
        """Whether it never guesses too many moves."""
        return self.overestimate is None

    @property
    def is_consistent(self) -> bool:
        """Whether it is 0 at the goal, and f never falls along a path."""
        return self.is_zero_at_goal and self.jump is None


def check_heuristic(heuristic: Heuristic, goal: PuzzleState) -> HeuristicCheck:
    """Find every true distance by breadth-first search from the only goal, and compare.

    Every move must have a reverse, and there may be 200,000 states; the 8-puzzle has 181,440.
    """
    if not goal.is_goal():
        raise HaengmaError("the check starts from the goal, and this state is not it")
    queue, distances, guesses = [goal], {goal: 0}, {goal: heuristic(goal)}
    jump = None
    for state in queue:
        for _, other in state.successors():
            if other not in distances:
                distances[other], guesses[other] = distances[state] + 1, heuristic(other)
                queue.append(other)
            if jump is None and guesses[state] > 1 + guesses[other]:
                jump = state, other
        if len(queue) > MAX_CHECKED_STATES:
            raise HaengmaError(f"a heuristic is checked on at most {MAX_CHECKED_STATES:,} states")
    overestimate = next((state for state in queue if guesses[state] > distances[state]), None)
    return HeuristicCheck(len(queue), overestimate, jump, guesses[goal] == 0)
