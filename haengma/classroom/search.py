"""Game search as it is taught. Each algorithm is a few lines, under the function that starts it.

They all take the same options, and leave the state as they found it.

- `depth`: how many moves to look ahead. By default, to the end of the game.
- `evaluate(state)`: the value, for its mover, of an unfinished game at that depth. By default 0.
- `order(state)`: the moves to try, in order. By default `state.moves()`.
- `trace`: keep the whole tree, to draw it.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from haengma.classroom.game import GameState
from haengma.classroom.walk import Options, Result, Walk, watched
from haengma.errors import HaengmaError, require_range


def minimax(state: GameState, **options: Unpack[Options]) -> Result:
    """The value of a position. The player to move is MAX, and the opponent is MIN."""
    return Walk(state, **options).run(_max_value)


@watched(negamax=False)
def _max_value(game: Walk, depth: float) -> float:
    if game.is_leaf(depth):
        return game.value()
    best = -math.inf
    for move in game.moves():
        game.play(move)
        best = max(best, _min_value(game, depth - 1))
        game.undo()
    return best


@watched(negamax=False)
def _min_value(game: Walk, depth: float) -> float:
    if game.is_leaf(depth):
        return -game.value()
    best = math.inf
    for move in game.moves():
        game.play(move)
        best = min(best, _max_value(game, depth - 1))
        game.undo()
    return best


def boolean_negamax(
    state: GameState, at_least: float | None = None, **options: Unpack[Options]
) -> Result:
    """Whether the player to move can win; or, with `at_least`, can make sure of that score."""
    target = math.nextafter(0, 1) if at_least is None else at_least
    return Walk(state, **options).run(_succeeds, target)


@watched(negamax=True)
def _succeeds(game: Walk, depth: float, target: float) -> bool:
    """MAX succeeds by reaching the target, and MIN by preventing that."""
    if game.is_leaf(depth):
        return game.value() >= target if game.is_max_to_move() else -game.value() < target
    for move in game.moves():
        game.play(move)
        success = not _succeeds(game, depth - 1, target)
        game.undo()
        if success:
            return True
    return False


def alphabeta(
    state: GameState, alpha: float = -math.inf, beta: float = math.inf, **options: Unpack[Options]
) -> Result:
    """The value that minimax gives, if it lies between `alpha` and `beta`; else the nearer one."""
    if not alpha < beta:
        raise HaengmaError(f"alpha must be less than beta, unlike {alpha} and {beta}")
    return Walk(state, **options).run(_alphabeta, alpha, beta)


@watched(negamax=True)
def _alphabeta(game: Walk, depth: float, alpha: float, beta: float) -> float:
    """The mover is already sure of `alpha`, and the opponent will not allow more than `beta`."""
    if game.is_leaf(depth):
        return game.value()
    for move in game.moves():
        game.play(move)
        value = -_alphabeta(game, depth - 1, -beta, -alpha)
        game.undo()
        if value >= beta:
            return beta  # a cut-off: the other moves cannot matter
        alpha = max(alpha, value)
    return alpha


def iterative_deepening(state: GameState, **options: Unpack[Options]) -> Iterator[Result]:
    """The results of alpha-beta at depth 1, 2, 3 and so on, up to `depth` or the end of the game.

    Stop asking for them when your time is up. Each search tries the last one's best move first,
    wherever it is legal.
    """
    deepest, usual, best = options.get("depth"), options.get("order"), None
    require_range("the depth", 1 if deepest is None else deepest, 1)

    def best_first(state: GameState) -> Sequence[Any]:
        moves = usual(state) if usual else state.moves()
        return sorted(moves, key=lambda move: move != best)

    for depth in itertools.count(1):
        yield (result := alphabeta(state, **options | {"depth": depth, "order": best_first}))
        if not result.has_met_horizon or depth == deepest:
            return
        best = result.move
