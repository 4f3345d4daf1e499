"""The search plays a question out against itself, and gives its verdict on each position.

Many moves are drawn by the gammas, so that the positions are like those that a search meets.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.reading.canonical import Turned
from haengma.reading.pursuit import Search
from haengma.reading.survey import HOLDER, PASSING, RESIGN, SEEKER
from haengma.rules.grid import EMPTY, NO_POINT, opponent
from haengma.rules.moves import play

_MOST_MOVES = 24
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
    """Plays with so many positions in all."""
    plays = []
    while positions > 0:
        one = Play(next(questions), _KO_MASTERS[random.integers(len(_KO_MASTERS))], [], [])
        search.set_up(one.question)
        search.plant(_MOST_MOVES * (nodes + 1), one.ko_master)
        while len(one.moves) < _MOST_MOVES and _take_turn(search, one, nodes, random):
            positions -= 1
        plays += [one] if one.moves else []
    return plays


def _take_turn(search: Search, one: Play, nodes: int, random: np.random.Generator) -> bool:
    """Whether the play goes on. The surer the gammas are of a position, the likelier it ends."""
    count, first = search.look(), one.question.mover
    mover = opponent(first) if len(one.moves) % 2 else first
    strengths, moves = (search.survey[name][:count].copy() for name in ("strengths", "moves"))
    if not strengths[PASSING:].any():
        return False
    resigning = strengths[RESIGN] / strengths.sum()
    doubt = np.sqrt(4 * resigning * (1 - resigning))
    if random.random() > doubt + (0.7 if one.moves else 0.1):
        return False
    found = search.grow(nodes)
    is_guess_sound = found.is_known or search.tree["gammas"].any()
    wins = found.wins if is_guess_sound else mover == HOLDER
    follows = wins and random.random() > _MISTAKES
    move = found.line[0] if follows else _drawn(moves[PASSING:], strengths[PASSING:], random)
    one.moves.append(move)
    one.winners.append(found.line[0] if wins else NO_POINT)
    play(search.board, move, mover)
    return True


def _drawn(moves: Array, strengths: Array, random: np.random.Generator) -> int:
    sums = np.cumsum(strengths**_FLATTENING)
    return int(moves[np.searchsorted(sums, random.random() * sums[-1], "right")])
