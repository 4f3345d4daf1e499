"""The search plays a question out against itself, and gives its verdict on each position.

Many moves are drawn by the gammas, so that the positions are like those that a search meets.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.reading.canonical import Turned
from haengma.reading.pursuit import Search
from haengma.reading.survey import HOLDER, PASSING, RESIGN, SEEKER
from haengma.rules.grid import EMPTY, NO_POINT, opponent
from haengma.rules.moves import play

SEEN = -1  # in place of a verdict that an earlier play has
NEGLIGIBLE = 0.005
_REPLAYS, _NODES_PER_REPLAY = 20, 200
_MOST_MOVES = 24
_ROOM = 3 * _MOST_MOVES  # for one question's tree, in budgets
_KO_MASTERS = [EMPTY] * 4 + [SEEKER, HOLDER]
_MISTAKES = 0.25  # the share of the winning side's moves that are drawn
_FLATTENING = 0.6  # the power of a move's strength by which it is drawn


class Play(NamedTuple):
    """A question, the moves that followed, and before each the move that wins, or NO_POINT."""

    question: Turned
    ko_master: int
    moves: list[int]
    winners: list[int]


def play_out(
    search: Search,
    questions: Iterator[Turned],
    positions: int,
    nodes: int,
    random: np.random.Generator,
) -> list[Play]:
    """Plays with so many positions in all. A hard question is played again, within its tree."""
    plays = []
    while positions > 0:
        question, ko_master = next(questions), _KO_MASTERS[random.integers(len(_KO_MASTERS))]
        search.plant(_ROOM * nodes, ko_master, NEGLIGIBLE)
        player = _Player(search, random)
        for replay in range(_REPLAYS + 1):
            if replay * _NODES_PER_REPLAY > player.spent or player.spent > _ROOM * nodes // 2:
                break
            one = player.play(Play(question, ko_master, [], []), nodes // 10 if replay else nodes)
            plays += [one] if one.moves else []
        positions -= len(player.verdicts)
    return plays


class _Player:
    """It keeps its verdicts on one question, by the moves that led to each position."""

    def __init__(self, search: Search, random: np.random.Generator) -> None:
        self._search, self._random, self.spent = search, random, 0
        self.verdicts: dict[tuple[int, ...], int] = {}

    def play(self, one: Play, nodes: int) -> Play:
        """Fill in a play. The surer the gammas are of a position, the likelier it ends there."""
        search, random, mover = self._search, self._random, one.question.mover
        search.set_up(one.question)
        while len(one.moves) < _MOST_MOVES:
            count, past = search.look(), tuple(one.moves)
            strengths, moves = (
                search.survey[name][:count].copy() for name in ("strengths", "moves")
            )
            if not strengths[PASSING:].any():
                break
            is_new, resigning = past not in self.verdicts, strengths[RESIGN] / strengths.sum()
            doubt = math.sqrt(4 * resigning * (1 - resigning))
            if is_new and random.random() > doubt + (0.7 if past else 0.1):
                break
            if is_new:
                self.verdicts[past] = self._winning_move(mover, nodes)
            move = self.verdicts[past]
            one.winners.append(move if is_new else SEEN)
            if move == NO_POINT or random.random() < _MISTAKES:
                move = _drawn(moves[PASSING:], strengths[PASSING:], random)
            one.moves.append(move)
            play(search.board, move, mover)
            mover = opponent(mover)
        return one

    def _winning_move(self, mover: int, nodes: int) -> int:
        """While the gammas are flat, the holder is taken to win whatever is not settled."""
        found = self._search.grow(nodes)
        self.spent += found.nodes + 1
        is_sound = found.is_known or self._search.tree["gammas"].any()
        wins = found.wins if is_sound else mover == HOLDER
        return found.line[0] if wins else NO_POINT


def _drawn(moves: Array, strengths: Array, random: np.random.Generator) -> int:
    sums = np.cumsum(strengths**_FLATTENING)
    return int(moves[np.searchsorted(sums, random.random() * sums[-1], "right")])
