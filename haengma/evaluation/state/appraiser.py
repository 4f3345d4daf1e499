"""The four state evaluators as kernels see them: behind one call, and compiled only if used."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from haengma.evaluation.playouts import MOVES_PER_POINT, most_moves, take_back
from haengma.evaluation.policy import Gammas, Policy, play_out
from haengma.evaluation.state.linear import PER_POINT, sum_weights
from haengma.evaluation.state.network import Activity, fit_to_board, forward
from haengma.evaluation.state.outlook import LEAST_SPREAD, Outlook, read_outputs, spread_of
from haengma.evaluation.state.view import View, look_at, side_of
from haengma.evaluation.static import estimate_lead
from haengma.features.influence import Influence
from haengma.kernels import Array, Record, call, callback, field, kernel
from haengma.rules.grid import BLACK, MAX_AREA
from haengma.rules.scoring import Count, count_area
from haengma.rules.state import BoardState, points_of

LONGEST_PLAYOUT = MOVES_PER_POINT * MAX_AREA
_INFLUENCE_VARIANCE = 0.5  # for each point of the board
_LOGISTIC_VARIANCE = np.pi**2 / 3  # of a logistic distribution whose spread is 1

_NO_FLOATS = np.zeros(0, np.float32)
NO_GAMMAS = Gammas._make([_NO_FLOATS] * len(Gammas._fields))._replace(table=np.zeros(0, np.int64))


class Desk(Record):
    """One thread's memory. The answer is left in `outlook`."""

    activity: Activity = field(Activity)
    outlook: Outlook = field(Outlook)
    symmetry: int = field(np.int64)  # that the network turns the board by
    position: View = field(View)
    features: Array = field(np.int32, MAX_AREA * PER_POINT)
    influence: Influence = field(Influence)
    policy: Policy = field(Policy)
    count: Count = field(Count)
    dice: Array = field(np.float64, LONGEST_PLAYOUT)
    chances: Array = field(np.float64, LONGEST_PLAYOUT)


class Appraiser(NamedTuple):
    """A state evaluator, with a desk to work at."""

    address: int  # of its kernel
    weights: Array  # for playouts: how many to play
    gammas: Gammas
    desk: Desk

    @classmethod
    def of(cls, kind: str, weights: Array, gammas: Gammas = NO_GAMMAS) -> "Appraiser":
        """Compile the kernel of one of the KINDS, if that has not been done."""
        desk = Desk.blank()
        desk.outlook.trust[:] = 1  # unless it is advised otherwise, a search goes by the gammas
        return cls(_compiled(kind).address, weights, gammas, desk)


@kernel
def appraise(board: BoardState, appraiser: Appraiser) -> None:
    """Fill in `appraiser.desk.outlook`. Whether the game is over is not looked at."""
    call(appraiser.address, (board, appraiser.weights, appraiser.gammas, appraiser.desk))


def _by_network(board: BoardState, weights: Array, _: Gammas, desk: Desk) -> None:
    spots = desk.position.spots[: board.width * board.height]
    look_at(board, desk.position)
    fit_to_board(desk.activity, board.width, board.height)
    forward(weights, spots, desk.symmetry, desk.activity)
    read_outputs(desk.activity.outputs, spots, desk.outlook)


def _by_linear_sum(board: BoardState, weights: Array, _: Gammas, desk: Desk) -> None:
    sum_weights(board, weights, desk.position, desk.features, desk.outlook)


def _by_influence(board: BoardState, _: Array, __: Gammas, desk: Desk) -> None:
    outlook, area, sign = desk.outlook, board.width * board.height, side_of(board, BLACK)
    outlook.lead = sign * estimate_lead(board, desk.influence, outlook.ownership)
    outlook.spread = spread_of(board, area, _INFLUENCE_VARIANCE, 0.0)
    for index in range(area):
        outlook.ownership[index] *= sign


def _by_playouts(board: BoardState, weights: Array, gammas: Gammas, desk: Desk) -> None:
    """The dice are seeded by the position, so that it always gets the same value."""
    outlook, playouts, sign = desk.outlook, int(weights[0]), side_of(board, BLACK)
    seed, total, squares = board.hash + desk.symmetry, 0.0, 0.0
    for index in range(board.width * board.height):
        outlook.ownership[index] = 0
    for _ in range(playouts):
        dice = desk.dice[: most_moves(board)]
        seed = _throw(dice, seed)
        moves = play_out(board, desk.policy, gammas, dice, desk.chances)
        lead = sign * count_area(board, desk.count)
        take_back(board, moves)
        total, squares = total + lead, squares + lead * lead
        for index, point in enumerate(points_of(board)):
            outlook.ownership[index] += side_of(board, desk.count.owner[point]) / playouts
    outlook.lead = total / playouts
    variance = max(squares / playouts - outlook.lead**2, 0.0) / _LOGISTIC_VARIANCE
    outlook.spread = np.sqrt(LEAST_SPREAD**2 + variance)


@kernel
def _throw(dice: Array, seed: int) -> int:
    """Numbers from 0 to 1, by Knuth's linear congruential generator. Returns the next seed."""
    for index in range(len(dice)):
        seed = seed * 6364136223846793005 + 1442695040888963407
        dice[index] = (seed >> 32 & 0xFFFFFFFF) / 2**32
    return seed


KINDS: dict[str, Callable[[BoardState, Array, Gammas, Desk], None]] = {
    "network": _by_network,
    "linear": _by_linear_sum,
    "playouts": _by_playouts,
    "influence": _by_influence,
}


@functools.cache
def _compiled(kind: str) -> Any:
    return callback(KINDS[kind], BoardState.blank(), _NO_FLOATS, NO_GAMMAS, Desk.blank())
