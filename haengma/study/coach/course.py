"""The course of a game, from a glance at each position: the lead, and what moves do to it."""

import math
from typing import NamedTuple, Self

import numpy as np

from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.records import Game
from haengma.rules import Colour, Move
from haengma.rules.grid import colour_sign
from haengma.study.analysts import Position, lead_in
from haengma.study.coach.coaching import Coach

_LEAST_GAIN = 3.0  # points
_LASTING, _KEPT = 6, 0.6  # moves, and the share of a gain that must last through them
_SAFE_LEAD = 0.8  # in points, for each line of the board


class Glance(NamedTuple):
    """A position's lead and ownership from Black's side, and its likeliest move.

    `trust` is the analyst's, in what the game's next move seems to do. So many points are
    `disputed` among the board's symmetries.
    """

    lead: float
    ownership: Array
    disputed: float
    likeliest: str | None
    trust: float


class Course(NamedTuple):
    """The `glances` before each move and at the end, and the `stones` played, by their numbers."""

    game: Game
    glances: dict[int, Glance]
    stones: dict[int, Move]
    leads: dict[int, float]

    @classmethod
    def of(cls, game: Game, coach: Coach, workers: Workers) -> Self:
        """The `leads` are Black's. Each is drawn toward the next where the move was expected."""
        stones = {number: move for number, move in game.choices.items() if move.vertex != "pass"}
        numbers = range(game.first_number, game.last_number + 2)
        seen = workers.map(_glance, numbers, game, stones, coach)
        tracked = workers.track("Following the lead", seen, len(numbers))
        glances = dict(zip(numbers, tracked, strict=True))
        leads = {number: each.lead for number, each in glances.items()}
        for number in reversed(stones):
            leads[number] += (1 - glances[number].trust) * (leads[number + 1] - leads[number])
        return cls(game, glances, stones, leads)

    @property
    def safe_lead(self) -> float:
        """One that is seldom lost again, such as 15 points on 19x19."""
        return _SAFE_LEAD * math.sqrt(self.game.width * self.game.height)

    def drop(self, number: int) -> float:
        """The points that a stone seems to lose."""
        return self._fall(number, self._shown_at(number))

    def lost(self, number: int) -> Array:
        """The ownership that it seems to lose, at each point."""
        fall = self.glances[number].ownership - self.glances[self._shown_at(number)].ownership
        return np.maximum(colour_sign(self.stones[number].colour) * fall, 0)

    def revelation(self, number: int, side: Colour) -> str | None:
        """The move of this number, if it is that side's and seems to gain, and the gain lasts.

        No move gains on best play, so the glance had overlooked it.
        """
        if not (self._gains(number) and self.stones[number].colour == side):
            return None
        later = [at for at in range(number + 1, number + _LASTING + 1) if at in self.glances]
        gains = [-self._fall(number, at) for at in later]
        return self.stones[number].vertex if np.median(gains) >= _KEPT * gains[0] else None

    def leads_from(self, number: int, side: Colour) -> list[float]:
        """One side's lead before this move, and ever after."""
        return [colour_sign(side) * lead for at, lead in self.leads.items() if at >= number]

    def decided_for(self, number: int) -> Colour | None:
        """The side that has a safe lead before this move, and keeps it to the end."""
        safe = (side for side in Colour if min(self.leads_from(number, side)) >= self.safe_lead)
        return next(safe, None)

    def leads_after_moves(self) -> list[float]:
        """Rounded. Moves that only place a handicap all get the lead with which play begins."""
        leads = list(self.leads.values())
        leads = (leads[:1] * len(self.game.handicap_moves) + leads)[1:]
        return [round(lead, 1 if lead % 0.25 else 2) for lead in leads]

    def _fall(self, number: int, later: int) -> float:
        fall = self.glances[number].lead - self.glances[later].lead
        return colour_sign(self.stones[number].colour) * fall

    def _gains(self, number: int) -> bool:
        return number in self.stones and self._fall(number, number + 1) <= -_LEAST_GAIN

    def _shown_at(self, number: int) -> int:
        """The position that shows what a stone did: the next, unless the reply seems to gain."""
        return number + (2 if self._gains(number + 1) else 1)


def _glance(number: int, game: Game, stones: dict[int, Move], coach: Coach) -> Glance:
    position, move = Position.of(game, number), stones.get(number)
    disputed = coach.lookahead.scrutinise(position.board)
    return Glance(
        lead_in(game, number, coach.analyst),
        position.sign * coach.lookahead.look(position.board).ownership,
        disputed,
        next(iter(coach.lookahead.likeliest(position.board)), None),
        coach.analyst.trust(position, move.vertex) if move else 1.0,
    )
