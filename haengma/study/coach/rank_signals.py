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
from scipy.special import log_softmax

from haengma.kernels import Array
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.rules.board import SIGNS
from haengma.study.coach.coaching import human
from haengma.value import StateEvaluator

_PHASE_ENDS = 50 / 361, 150 / 361  # in moves for each point. Each phase has its own signals.
_LEAST_LOG, _LEAST_LOG_PRIOR, _LARGEST_LOSS = -12.0, -11.5, 20.0
_PER_MOVE = 19
_BATCH = 100  # moves that one judge goes through at a time, which keeps its weights in the cache


class RankSignals(NamedTuple):
    """Sums over so many `moves`, which can be added up over games."""

    sums: Array
    moves: int


def signals_of(game: Game, sides: Collection[Colour] = tuple(Colour)) -> dict[Colour, RankSignals]:
    """Those of some of a game's players. Passes do not count."""
    sums, moves = np.zeros((len(Colour) + 1, len(_PHASE_ENDS) + 1, _PER_MOVE)), game.moves
    chosen = {
        number - game.first_number
        for number, move in game.choices.items()
        if move.colour in sides and move.vertex != "pass"
    }
    for start in range(0, len(moves), _BATCH):
        some = moves[start : start + _BATCH]
        stones = [at for at in range(len(some)) if start + at in chosen]
        if stones:
            boards = [game.board(start + 1 + at) for at in range(len(some) + 1)]
            played = [boards[at].index_of(some[at].vertex) for at in stones]
            phases = np.digitize(np.add(stones, start) / (game.width * game.height), _PHASE_ENDS)
            colours = np.array([some[at].colour for at in stones])
            np.add.at(sums, (colours, phases), _of_moves(boards, np.array(stones), played))
    return {side: RankSignals(sums[side].ravel(), round(sums[side, :, 0].sum())) for side in sides}


def judges_checksum() -> int:
    """It changes with the judges' weights, and a scale that was fitted before then is wrong."""
    models, value = _judges()
    weights = [human().model.gammas, models[-1].model.gammas, value.weights]
    return zlib.crc32(b"".join(each.tobytes() for each in weights))


def _of_moves(boards: list[Board], turns: Array, played: list[int]) -> Array:
    """A row for the move that is `played` at each of some `turns`, which index a run of boards.

    Beside what is said of a move stands what would be said of a middling player's.
    """
    (models, value), area = _judges(), boards[0].width * boards[0].height
    outputs = np.array([value.output(board) for board in boards])
    now, signs = outputs[turns], SIGNS[[board.to_move for board in boards]]
    losses = -np.diff(signs * outputs["lead"])[turns] * signs[turns]
    chances = np.array([each.batch_probabilities(boards[at] for at in turns) for each in models])
    logs = np.log(np.maximum(chances, 1e-30))
    priors = logs[-1].clip(_LEAST_LOG_PRIOR)
    head = now["logits"][:, : area + 1] + now["prior_weights"][:, : area + 1] * priors
    head = log_softmax(np.where(chances[0] == 0, -np.inf, head), axis=1)
    logs = np.maximum([*logs, head], _LEAST_LOG)  # by judge, turn and move
    middling = np.sqrt(chances[0] * chances[1])
    middling /= middling.sum(axis=1, keepdims=True)
    owned = np.array([ownership := now["ownership"][:, :area], abs(ownership)])
    ours = ..., range(len(turns)), played
    by_judges = logs[ours], np.exp(logs[ours]), (logs * middling).sum(axis=-1)
    by_owners = owned[ours], (owned * middling[:, :area]).sum(axis=-1)
    points = np.sqrt([losses.clip(0, _LARGEST_LOSS), abs(now["lead"])])
    return np.vstack([np.ones(len(turns)), *by_judges, *by_owners, points]).T


@functools.cache
def _judges() -> tuple[list[MoveEvaluator], StateEvaluator]:
    by_rank = [human().at_rank(rank) for rank in human().ranks or ()]
    return [*by_rank, MoveEvaluator.load(size=19)], StateEvaluator.load(size=19)
