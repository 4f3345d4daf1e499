"""Fitting the linear state evaluator by TD(λ).

Each position's value is moved toward its *λ-return*: a blend of the values of the positions after
it, in which each counts λ times as much as the one before, and the rest is the game's final lead.
Going through a game backwards, that is one multiplication a move, and needs no traces.

The same is done for each point's owner, as Schraudolph, Dayan and Sejnowski (1994) did. A game then
teaches as many things as the board has points, and not only one.
"""

import re
from collections.abc import Iterable

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array, kernel
from haengma.parallel import Workers, map_in_threads
from haengma.player.pass_and_resign import scored_by_area
from haengma.records import Game
from haengma.rules import Colour
from haengma.rules.grid import BLACK, colour_sign
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, sign_of
from haengma.value.leaf import Workspace, linear_sum
from haengma.value.linear import FEATURES, WEIGHTS, doubt_of
from haengma.value.output import LEAST_SPREAD
from haengma.value.state_evaluator import StateEvaluator

# A weight's step is _RATE over the root of _DAMPING plus its squared gradients so far. So it
# decays, but slowly for a shape that is seldom seen.
_RATE, _DAMPING = 0.05, 100.0
_LEAD_WEIGHT = 0.3  # of the error in the lead, beside that in a point's ownership
_MOST_ERROR = 6.0  # in points, or the few games in which a large group dies would outweigh the rest
_GAMES_BETWEEN_LOOKS = 50
_GAMES_TO_CALIBRATE, _FEWEST_COUNTED = 1000, 200
_COUNT = re.compile(r"[BW]\+[0-9.]+")  # the result of a game that was played to the end


def fit_linear(
    games: Iterable[Game],
    *,
    trace_decay: float = 0.7,
    epochs: int = 2,
    seed: int = 0,
    workers: Workers | None = None,
) -> StateEvaluator:
    """Learn from records. `trace_decay` is λ. Playouts finish each game, to find who owns what."""
    require_range("lambda", trace_decay, 0, 1)
    require_range("the number of epochs", epochs, 1)
    workers, random = workers or Workers(), np.random.default_rng(abs(seed))
    played = [game for game in games if game.move_count]
    if not played:
        raise HaengmaError("there is no move to learn from")
    judge = StateEvaluator.load("playouts", (played[0].width, played[0].height))
    ends = map_in_threads(
        workers.jobs, lambda game: judge.estimate(game.board(), symmetries=1)[2], played
    )
    owners = list(workers.track("Finishing games", ends, len(played)))

    weights, workspace = np.zeros(WEIGHTS, np.float32), Workspace.blank()
    squares, gradients = np.full(FEATURES, _DAMPING), np.zeros(FEATURES)
    order = np.concatenate([random.permutation(len(played)) for _ in range(epochs)])
    # The weights never stop swaying, so the result is their mean over the second half of the fit.
    looks, total = range(len(order), len(order) // 2, -_GAMES_BETWEEN_LOOKS), np.zeros(WEIGHTS)
    for done, number in enumerate(workers.track("Learning", order, len(order)), 1):
        board, returns = played[number].board().state, owners[number].copy()
        _learn_backwards(board, returns, trace_decay, weights, squares, gradients, workspace)
        if done in looks:
            total += weights
    weights[:] = total / len(looks)

    # The spread decides only in close games. Those that ended early would make it too narrow.
    shuffled = order[: len(played)]
    counted = [each for each in shuffled if _COUNT.fullmatch(played[each].result or "")]
    some = (counted if len(counted) >= _FEWEST_COUNTED else shuffled)[:_GAMES_TO_CALIBRATE]
    forecasts = (_forecasts(played[each], owners[each].sum(), weights, workspace) for each in some)
    weights[FEATURES:] = _fit_spread(np.array([row for rows in forecasts for row in rows]))
    positions = sum(game.move_count for game in played)
    about = {"games": len(played), "positions": positions, "lambda": trace_decay, "epochs": epochs}
    return StateEvaluator("linear", weights, about | {"seed": seed})


@kernel
def _learn_backwards(
    board: BoardState,
    returns: Array,
    trace_decay: float,
    weights: Array,
    squares: Array,
    gradients: Array,
    workspace: Workspace,
) -> None:
    """`returns` start as Black's ownership of each point at the end."""
    output, inputs = workspace.output, workspace.encoding.inputs
    while True:
        linear_sum(board, weights, workspace)
        sign, ownership = sign_of(board, BLACK), output.ownership
        lead_error = min(max(sign * returns.sum() - output.lead, -_MOST_ERROR), _MOST_ERROR)
        for index in range(len(returns)):
            if not inputs[index].safety:
                error = sign * returns[index] + _LEAD_WEIGHT * lead_error
                for feature in workspace.features[index]:
                    error -= weights[feature]
                for feature in workspace.features[index]:
                    gradients[feature] += error
            returns[index] += (1 - trace_decay) * (sign * ownership[index] - returns[index])
        for index in range(len(returns)):
            for feature in workspace.features[index]:
                gradient, gradients[feature] = gradients[feature], 0
                squares[feature] += gradient * gradient
                weights[feature] += _RATE * gradient / np.sqrt(squares[feature])
        if board.move_count == 0:
            return
        undo(board)


def _forecasts(
    game: Game, lead: float, weights: Array, workspace: Workspace
) -> Iterable[tuple[float, ...]]:
    """For each position: the winner's margin, and what each weight of the spread multiplies."""
    board = scored_by_area(game.position(), game.rule_set.scoring)
    winner = game.winner or (Colour.BLACK if lead > board.komi else Colour.WHITE)
    while True:
        count = linear_sum(board.state, weights, workspace)
        margin = sign_of(board.state, BLACK) * workspace.output.lead - board.komi
        emptiness = 1 - board.state.stone_count / (board.width * board.height)
        doubt = doubt_of(board.state, workspace.output)
        yield colour_sign(winner) * margin, count, count * emptiness, doubt
        if board.state.move_count == 0:
            return
        board.undo()


def _fit_spread(forecasts: Array) -> Array:
    """The weights of the spread under which the winners were likeliest to win."""
    from scipy.optimize import minimize  # slow to import

    margins, terms = forecasts[:, 0], forecasts[:, 1:]

    def loss(weights: Array) -> float:
        spreads = np.sqrt(LEAST_SPREAD**2 + terms @ weights)
        return np.logaddexp(0, -margins / spreads).mean()

    return minimize(loss, [0.3] * 3, bounds=[(0.01, 100)] * 3).x
