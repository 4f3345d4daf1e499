"""What a local question may cost, and what comes of it."""

import dataclasses
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from haengma.errors import require_range
from haengma.rules import Colour, Move

MOST_NODES = 1_000_000

_PAIRS = {"capture": "rescue", "cut": "connection", "kill": "life", "race": "race"}
OPPOSITE_KINDS = _PAIRS | {second: first for first, second in _PAIRS.items()}


@dataclass(frozen=True)
class Budget:
    """The most `nodes` to search, in place of the goal's usual number.

    The search also ends after `seconds`. Without those, a question always gets the same answer.
    """

    nodes: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        if self.nodes is not None:
            require_range("nodes", self.nodes, 1, MOST_NODES)
        if self.seconds is not None:
            require_range("seconds", self.seconds, 0)


class Outcome(StrEnum):
    """How a question ends for one side. In a good ko, the other must find the first threat."""

    SUCCESS = "success"
    GOOD_KO = "good ko"
    BAD_KO = "bad ko"
    SEKI = "seki"
    FAILURE = "failure"
    UNKNOWN = "unknown"

    def opposite(self) -> "Outcome":
        """The same for the other side."""
        ranked = [Outcome.SUCCESS, Outcome.GOOD_KO, Outcome.BAD_KO, Outcome.FAILURE]
        return ranked[-1 - ranked.index(self)] if self in ranked else self


@dataclass(frozen=True)
class Reading:
    """The answer to a question of one `kind` about some `stones`, for the player of `colour`.

    Where the search did not finish, `outcome` is unknown, `grade` is None, and `guess` and `line`
    are what seemed best. Otherwise `guess` is the outcome. The line can be played on the board.
    """

    kind: str
    colour: Colour
    stones: tuple[str, ...]
    outcome: Outcome
    guess: Outcome
    grade: Literal["proven", "read"] | None
    line: tuple[Move, ...]
    nodes: int

    @property
    def move(self) -> str | None:
        """The move that achieves the goal, if this side moves first and has one."""
        starts = self.line and self.line[0].colour == self.colour
        return self.line[0].vertex if starts and self.guess != Outcome.FAILURE else None

    @property
    def succeeds(self) -> bool:
        """Whether the goal is known to be achieved, without a ko."""
        return self.outcome == Outcome.SUCCESS

    @property
    def fails(self) -> bool:
        """Whether the goal is known to be out of reach, even by a ko."""
        return self.outcome == Outcome.FAILURE

    @property
    def is_ko(self) -> bool:
        """Whether it is known to depend on a ko."""
        return self.outcome in (Outcome.GOOD_KO, Outcome.BAD_KO)

    def opposite(self) -> "Reading":
        """The same as an answer to the other side: a capture that fails is a rescue that works."""
        return dataclasses.replace(
            self,
            kind=OPPOSITE_KINDS[self.kind],
            colour=self.colour.opponent,
            outcome=self.outcome.opposite(),
            guess=self.guess.opposite(),
        )
