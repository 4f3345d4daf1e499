"""Shortest paths by A* and IDA*. Every move costs 1.

A *heuristic* guesses the moves that are left. If it never guesses too many, a solution is shortest.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, Self

from haengma.errors import HaengmaError

MAX_STATES = 2_000_000  # that A* keeps, in about a gigabyte
NO_PATH = "no path leads to a goal"


class PuzzleState(Protocol):
    """A position that never changes, and can be a key of a dictionary."""

    def is_goal(self) -> bool:
        """Whether it is solved."""

    def successors(self) -> Iterable[tuple[Any, Self]]:
        """Each move, and the position after it."""


Heuristic = Callable[[Any], float]


@dataclass(frozen=True)
class Solution:
    """The `moves` from the start to a goal. `nodes` counts every call of the heuristic."""

    moves: list[Any]
    nodes: int


def a_star(start: PuzzleState, heuristic: Heuristic) -> Solution:
    """Always go on from the state with the least f = g + h: moves made, plus moves guessed."""
    ticket = itertools.count(1)
    frontier = [(heuristic(start), 0, next(ticket), start)]  # of equal f, the deepest comes first
    best: dict[PuzzleState, tuple[int, Any]] = {start: (0, ())}  # g, and the moves as nested pairs
    while frontier:
        _, minus_g, _, state = heapq.heappop(frontier)
        g, path = best[state]
        if g < -minus_g:
            continue  # a shorter way here has been found since
        if state.is_goal():
            return Solution(_unnested(path), next(ticket) - 1)
        for move, child in state.successors():
            if child not in best or g + 1 < best[child][0]:
                best[child] = g + 1, (path, move)
                heapq.heappush(frontier, (g + 1 + heuristic(child), -g - 1, next(ticket), child))
        if len(best) > MAX_STATES:
            raise HaengmaError(f"A* would keep over {MAX_STATES:,} states: IDA* keeps only a path")
    raise HaengmaError(NO_PATH)


def _unnested(path: Any) -> list[Any]:
    moves = []
    while path:
        path, move = path
        moves.append(move)
    return moves[::-1]


def ida_star(start: PuzzleState, heuristic: Heuristic) -> Solution:
    """Search depth first while f is within a bound. Then raise it to the least f that was beyond.

    A move is never taken straight back, but longer cycles are not noticed. So if no goal can be
    reached, this may never end.
    """
    moves: list[Any] = []
    nodes = 0

    def search(state: PuzzleState, parent: PuzzleState | None, bound: float) -> float | None:
        """None at a goal. Else the least f beyond the bound."""
        nonlocal nodes
        nodes += 1
        f = len(moves) + heuristic(state)
        if f > bound:
            return f
        if state.is_goal():
            return None
        least = math.inf
        for move, child in state.successors():
            if child != parent:
                moves.append(move)
                if (beyond := search(child, state, bound)) is None:
                    return None
                least = min(least, beyond)
                moves.pop()
        return least

    bound: float | None = 0
    while bound is not None:
        if bound == math.inf:
            raise HaengmaError(NO_PATH)
        bound = search(start, None, bound)
    return Solution(moves, nodes)
