"""The signs of a player's rank in one game. Nothing is looked at but the board and the moves.

Four judges give each move a probability: `human` at its lowest and at its highest rank, `best`, who
stands for professionals, and the value network's policy head. The value network also says what the
move loses, and whether it is played where the ownership is settled.
"""

import functools
import zlib
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.study.coaching import human
from haengma.value import StateEvaluator
from haengma.value.output import ValueOutput

_PHASE_ENDS = 50 / 361, 150 / 361  # in moves for each point. Each phase has its own signals.
_LEAST_LOG, _LEAST_LOG_PRIOR, _LARGEST_LOSS = -12.0, -11.5, 20.0
_PER_MOVE = 19


class Signals(NamedTuple):
    """Sums over so many `moves`, which can be added up over games."""

    sums: Array
    moves: int


def signals_of(game: Game, sides: Collection[Colour] = tuple(Colour)) -> dict[Colour, Signals]:
    """Those of some of a game's players. Passes do not count."""
    models, value = _judges()
    sums = {side: np.zeros((len(_PHASE_ENDS) + 1, _PER_MOVE)) for side in sides}
    after = game.board(1)
    then = value.output(after)
    for number, (colour, vertex) in enumerate(game.moves, 1):
        board, now, after = after, then, game.board(number + 1)
        then = value.output(after)
        if colour in sums and vertex != "pass":
            loss = now.lead - (then.lead if after.to_move == colour else -then.lead)
            phase = sum((number - 1) / (game.width * game.height) >= end for end in _PHASE_ENDS)
            sums[colour][phase] += _of_move(board, board.index_of(vertex), models, now, loss)
    return {side: Signals(each.ravel(), round(each[:, 0].sum())) for side, each in sums.items()}


def judges_checksum() -> int:
    """It changes with the judges' weights, and a scale that was fitted before then is wrong."""
    models, value = _judges()
    weights = [human().model.gammas, models[-1].model.gammas, value.weights]
    return zlib.crc32(b"".join(each.tobytes() for each in weights))


def _of_move(
    board: Board, index: int, models: list[MoveEvaluator], output: ValueOutput, loss: float
) -> Array:
    """Beside what is said of the move stands what would be said of a middling player's."""
    chances = np.array([model.probabilities(board) for model in models])
    logs, area = np.log(np.maximum(chances, 1e-30)), board.width * board.height
    head = output.logits[: area + 1] + output.prior_weights[: area + 1] * logs[2].clip(
        _LEAST_LOG_PRIOR
    )
    head[chances[0] == 0] = -np.inf
    head -= head.max()
    logs = np.maximum([*logs, head - np.log(np.exp(head).sum())], _LEAST_LOG)
    middling = np.sqrt(chances[0] * chances[1])
    middling /= middling.sum()
    owned = np.array([ownership := output.ownership[:area], abs(ownership)])
    points = np.sqrt([min(max(loss, 0), _LARGEST_LOSS), abs(output.lead)])
    by_judges = logs[:, index], np.exp(logs[:, index]), logs @ middling
    return np.concatenate([[1], *by_judges, owned[:, index], owned @ middling[:area], points])


@functools.cache
def _judges() -> tuple[list[MoveEvaluator], StateEvaluator]:
    by_rank = [human().at_rank(rank) for rank in human().ranks or ()]
    return [*by_rank, MoveEvaluator.load()], StateEvaluator.load()
