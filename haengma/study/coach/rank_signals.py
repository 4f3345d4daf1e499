"""The signs of a player's rank in one game. Nothing is looked at but the board and the moves.

Four judges give each move a probability: `human` at 3 kyu and at 9 dan, `best`, who
stands for professionals, and the value network's policy head. The value network also says how large
the lead is, and whether the move is played where the ownership is settled.
"""

import functools
import zlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from haengma import shipped
from haengma.kernels import Array
from haengma.parallel import batches
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.study.coach.coaching import human
from haengma.study.coach.lookahead import Look
from haengma.value import StateEvaluator

_PHASE_ENDS = 50 / 361, 150 / 361  # in moves for each point. Each phase has its own signals.
_LEAST_CHANCE = np.exp(-12)
_PER_MOVE = 18
_JUDGES_RANKS = "3k", "9d"
_BATCH = 50  # moves that one judge goes through at a time, which keeps its weights in the cache


class RankSignals(NamedTuple):
    """Sums over so many `moves`, which can be added up over games."""

    sums: Array
    moves: int


def signals_of(game: Game, sides: Collection[Colour] = tuple(Colour)) -> dict[Colour, RankSignals]:
    """Those of some of a game's players. Passes do not count."""
    sums = np.zeros((len(Colour) + 1, len(_PHASE_ENDS) + 1, _PER_MOVE))
    chosen = [
        (number - game.first_number, *move)
        for number, move in game.choices.items()
        if move.colour in sides and move.vertex != "pass"
    ]
    for some in batches(chosen, _BATCH):
        turns, colours, vertices = zip(*some, strict=True)
        phases = np.digitize(np.divide(turns, game.width * game.height), _PHASE_ENDS)
        rows = _of_moves([game.board(turn + 1) for turn in turns], vertices)
        np.add.at(sums, (np.array(colours), phases), rows)
    return {side: RankSignals(sums[side].ravel(), round(sums[side, :, 0].sum())) for side in sides}


def judges_checksum() -> int:
    """It changes with the judges' weights, and a scale that was fitted before then is wrong."""
    models, value = _judges()
    weights = [human().model.gammas, models[-1].model.gammas, value.weights]
    return zlib.crc32(b"".join(each.tobytes() for each in weights))


def _of_moves(boards: list[Board], vertices: Sequence[str]) -> Array:
    """A row for the move that is played in each board.

    Beside what is said of a move stands what would be said of a middling player's.
    """
    models, value = _judges()
    looks = [Look.at(board, value) for board in boards]
    chances = np.array([each.batch_probabilities(boards) for each in models])
    by_head = np.array(list(map(Look.corrected, looks, chances[-1])))
    logs = np.log(np.maximum([*chances, by_head], _LEAST_CHANCE))  # by judge, turn and move
    middling = np.sqrt(chances[0] * chances[1])
    middling /= middling.sum(axis=1, keepdims=True)
    owned = np.array([ownership := np.array([each.ownership for each in looks]), abs(ownership)])
    ours = ..., range(len(boards)), list(map(boards[0].index_of, vertices))
    by_judges = logs[ours], np.exp(logs[ours]), (logs * middling).sum(axis=-1)
    by_owners = owned[ours], (owned * middling[:, :-1]).sum(axis=-1)
    leads = np.sqrt([abs(each.lead) for each in looks])
    return np.vstack([np.ones(len(boards)), *by_judges, *by_owners, leads]).T


@functools.cache
def _judges() -> tuple[list[MoveEvaluator], StateEvaluator]:
    by_rank = [human().at_rank(rank) for rank in _JUDGES_RANKS]
    best = ModelChoice(shipped.DEFAULT).for_size(19, 19)
    return [*by_rank, best], StateEvaluator.load(size=19)
