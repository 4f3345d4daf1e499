"""A state evaluator judges a position, and a move evaluator its moves. Each gives the other."""

import random
import statistics
from typing import Any

from haengma.classroom.game import GameState, MoveValues, Order, StateEvaluator
from haengma.errors import HaengmaError, require_range

MAX_ROLLOUT = 5000  # moves


def one_ply(evaluate: StateEvaluator) -> MoveValues:
    """A move evaluator: a move is worth what the position after it is, to the one who made it."""

    def values(state: GameState) -> dict[Any, float]:
        found = {}
        for move in state.moves():
            state.play(move)
            found[move] = -(state.score() if state.is_over() else evaluate(state))
            state.undo()
        return found

    return values


def by_value(values: MoveValues, keep: int | None = None) -> Order:
    """An order for a search: the best move first. With `keep` it prunes to that many."""
    require_range("the number of moves to keep", 1 if keep is None else keep, 1)

    def order(state: GameState) -> list[Any]:
        found = values(state)
        return sorted(found, key=found.__getitem__, reverse=True)[:keep]

    return order


def by_rollouts(
    weights: MoveValues | None = None, count: int = 100, seed: int = 0
) -> StateEvaluator:
    """A state evaluator: the mean score of `count` games that are played out from the position.

    Moves are drawn in proportion to their `weights`, which by default are all the same.
    """
    require_range("the number of rollouts", count, 1)
    randoms = random.Random(seed)

    def draw(state: GameState) -> Any:
        chances = weights(state) if weights else dict.fromkeys(state.moves(), 1.0)
        if not (chances and min(chances.values()) >= 0 < max(chances.values())):
            raise HaengmaError("a rollout needs weights that are not negative, and not all 0")
        return randoms.choices(list(chances), list(chances.values()))[0]

    def roll_out(state: GameState) -> float:
        played = 0
        try:
            while not state.is_over():
                if played == MAX_ROLLOUT:
                    raise HaengmaError(f"a rollout has not ended after {MAX_ROLLOUT:,} moves")
                state.play(draw(state))
                played += 1
            return state.score() * (-1) ** played
        finally:
            for _ in range(played):
                state.undo()

    return lambda state: statistics.fmean(roll_out(state) for _ in range(count))
