"""Fitting the linear state evaluator by TD(λ).

Each position's value is moved toward its *λ-return*: a blend of the values of the positions after
it, in which each counts λ times as much as the one before, and the rest is the game's final lead.
Going through a game backwards, that is one multiplication a move, and needs no traces.
"""

from collections.abc import Iterable

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array, kernel
from haengma.parallel import Workers, map_in_threads
from haengma.records import Game
from haengma.rules import Colour
from haengma.rules.grid import BLACK
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, sign_of
from haengma.value.leaf import Workspace
from haengma.value.linear import FEATURES, PER_POINT, WEIGHTS, sum_weights
from haengma.value.output import LEAST_SPREAD
from haengma.value.state_evaluator import StateEvaluator

# A weight's step is _RATE over the root of _DAMPING plus its squared gradients so far. So it
# decays, but slowly for a shape that is seldom seen.
_RATE, _DAMPING = 0.03, 2000.0
_GAMES_TO_CALIBRATE = 1000


def fit_linear(
    games: Iterable[Game],
    *,
    trace_decay: float = 0.7,
    epochs: int = 2,
    seed: int = 0,
    workers: Workers | None = None,
) -> StateEvaluator:
    """Learn from records. `trace_decay` is λ. Playouts finish each game, to find its final lead."""
    require_range("lambda", trace_decay, 0, 1)
    require_range("the number of epochs", epochs, 1)
    workers, random = workers or Workers(), np.random.default_rng(abs(seed))
    played = [game for game in games if game.move_count]
    if not played:
        raise HaengmaError("there is no move to learn from")
    judge = StateEvaluator.load("playouts", (played[0].width, played[0].height))
    ends = map_in_threads(
        workers.jobs, lambda game: judge.estimate(game.board(), symmetries=1)[0], played
    )
    leads = list(workers.track("Finishing games", ends, len(played)))

    weights, workspace = np.zeros(WEIGHTS, np.float32), Workspace.blank()
    squares, amounts = np.full(FEATURES, _DAMPING), np.zeros(FEATURES)
    order = np.concatenate([random.permutation(len(played)) for _ in range(epochs)])
    for number in workers.track("Learning", order, len(order)):
        board = played[number].board().state
        _learn_backwards(board, leads[number], trace_decay, weights, squares, amounts, workspace)

    some = order[:_GAMES_TO_CALIBRATE]
    rows = [
        row for each in some for row in _forecasts(played[each], leads[each], weights, workspace)
    ]
    weights[FEATURES:] = _fit_spread(np.array(rows))
    positions = sum(game.move_count for game in played)
    about = {"games": len(played), "positions": positions, "lambda": trace_decay, "epochs": epochs}
    return StateEvaluator("linear", weights, about | {"seed": seed})


@kernel
def _learn_backwards(
    board: BoardState,
    blacks_return: float,
    trace_decay: float,
    weights: Array,
    squares: Array,
    amounts: Array,
    workspace: Workspace,
) -> None:
    output = workspace.output
    while True:
        count = sum_weights(board, weights, workspace.encoding, workspace.features, output)
        features = workspace.features[:count]
        sign = sign_of(board, BLACK)
        error = sign * blacks_return - output.lead
        for feature in features:
            amounts[feature] += 1
        for feature in features:
            gradient, amounts[feature] = error * amounts[feature], 0
            squares[feature] += gradient * gradient
            weights[feature] += _RATE * gradient / np.sqrt(squares[feature])
        if board.move_count == 0:
            return
        blacks_return += (1 - trace_decay) * (sign * output.lead - blacks_return)
        undo(board)


def _forecasts(
    game: Game, lead: float, weights: Array, workspace: Workspace
) -> Iterable[tuple[float, ...]]:
    """For each position: the winner's margin, the points still open, and the empty share."""
    board, encoding, features = game.board(), workspace.encoding, workspace.features
    winner = game.winner or (Colour.BLACK if lead > board.komi else Colour.WHITE)
    while True:
        count = sum_weights(board.state, weights, encoding, features, workspace.output)
        margin = sign_of(board.state, BLACK) * workspace.output.lead - board.komi
        emptiness = 1 - board.state.stone_count / (board.width * board.height)
        yield (margin if winner == Colour.BLACK else -margin, count // PER_POINT, emptiness)
        if board.state.move_count == 0:
            return
        board.undo()


def _fit_spread(forecasts: Array) -> Array:
    """The two weights of `spread_of` under which the winners were likeliest to win."""
    from scipy.optimize import minimize  # slow to import

    margins, open_points, emptiness = forecasts.T

    def loss(weights: Array) -> float:
        spreads = np.sqrt(LEAST_SPREAD**2 + open_points * (weights[0] + weights[1] * emptiness))
        return np.logaddexp(0, -margins / spreads).mean()

    return minimize(loss, [0.3, 0.3], bounds=[(0.01, 100)] * 2).x
