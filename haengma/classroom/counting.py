"""How large a game is: as a tree of move sequences, and as a DAG in which equal positions merge."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from haengma.classroom.game import GameState
from haengma.errors import HaengmaError, require_range

MAX_NODES = 5_000_000


@dataclass(frozen=True)
class StateCounts:
    """By depth, from 0: the nodes of the `tree`, and the different positions among them (`dag`).

    `games` is the number of ways to play a whole game, or None if the count stopped before that.
    """

    tree: list[int]
    dag: list[int]
    games: int | None


def count_states(state: GameState, depth: int | None = None, symmetry: bool = False) -> StateCounts:
    """Go through every sequence of up to `depth` moves, at most five million in all.

    With `symmetry`, turned positions are the same, and the tree has only one move to each.
    """
    require_range("the depth", depth or 0, 0)
    nodes: Counter[int] = Counter()
    positions: dict[int, set[Hashable]] = defaultdict(set)
    ends: Counter[bool] = Counter()  # by whether the game was over
    entered = itertools.count(1)

    def visit(ply: int, key: Hashable) -> None:
        if next(entered) > MAX_NODES:
            raise HaengmaError(f"the tree has over {MAX_NODES:,} nodes: give a smaller depth")
        nodes[ply] += 1
        positions[ply].add(key)
        if ply == depth or state.is_over():
            ends[state.is_over()] += 1
            return
        siblings = set()
        for move in state.moves():
            state.play(move)
            try:
                key = state.key(symmetry)
                if not (symmetry and key in siblings):
                    siblings.add(key)
                    visit(ply + 1, key)
            finally:
                state.undo()

    try:
        visit(0, state.key(symmetry))
    except RecursionError:
        raise HaengmaError("this game is too long to count to its end: give a depth") from None
    dag = [len(each) for each in positions.values()]
    return StateCounts(list(nodes.values()), dag, None if ends[False] else ends[True])


def branching_factors(counts: list[int]) -> list[float]:
    """The effective branching factor on the way to each depth from 1."""
    return [after / before for before, after in itertools.pairwise(counts)]


def estimates(points: int, depth: int) -> dict[str, int]:
    """Three guesses at the states at a depth, for a game in which each move fills one point."""
    return {
        "constant": points**depth,  # b^d: the choice never narrows
        "falling": math.perm(points, depth),  # b(b-1)(b-2)...: a full point stays full
        "binomial": math.comb(points, depth) * math.comb(depth, depth // 2),  # in any order
    }
