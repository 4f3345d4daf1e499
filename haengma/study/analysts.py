"""What an analyst is, which says what a position is worth, and the user's engine as one."""

import contextlib
import itertools
import threading
from collections.abc import Iterator
from typing import NamedTuple, Protocol, Self

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, Program
from haengma.gtp.remote_analysis import RemoteAnalysis
from haengma.player.counting import final_lead, was_counted
from haengma.player.pass_and_resign import has_opponent_passed, scored_by_area
from haengma.player.status import final_status
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.grid import colour_sign
from haengma.rules.rule_sets import RuleSet

LONGEST_LINE = 6
GLANCE = 0  # the effort that does not look ahead


class Position(NamedTuple):
    """A board, and the rules by which it is counted."""

    board: Board
    rules: RuleSet

    @classmethod
    def of(cls, game: Game, number: int | None = None) -> Self:
        """Before the move that has this number in the file; by default at the end."""
        return cls(game.position(number), game.rule_set)

    @property
    def sign(self) -> int:
        """What turns the mover's lead into Black's, and back."""
        return colour_sign(self.board.to_move)

    def by_area(self) -> Board:
        """The board for our own evaluators, which count area."""
        return scored_by_area(self.board, self.rules.scoring)

    def settled_lead(self) -> float | None:
        """Black's by the count, if the last move was a pass and nothing is left to play for."""
        if not has_opponent_passed(self.board):
            return None
        status = final_status(self.board, self.rules.scoring)
        return status.score if status.is_settled else None

    def after(self, move: str) -> Self:
        """The next position."""
        board = self.board.copy()
        board.play(move)
        return self._replace(board=board)


class Analysis(NamedTuple):
    """The mover's lead in points, after komi, and the first moves of best play."""

    lead: float
    line: tuple[str, ...]


class Analyst(Protocol):
    """Threads may share one. It overrules a count that is more than `tolerance` from its lead."""

    name: str
    tolerance: float

    def analyse(self, position: Position, effort: int) -> Analysis:
        """The `effort` is how many moves it looks ahead, which an engine does not go by."""

    def trust(self, position: Position, move: str) -> float:
        """If the lead seems to change with a move: the share of that which is likely to be real."""


def lead_in(game: Game, number: int, analyst: Analyst) -> float:
    """Black's lead before a move of the file, or after the last. A finished board is counted."""
    position = Position.of(game, number)
    estimate = position.sign * analyst.analyse(position, GLANCE).lead
    if number == game.last_number + 1 and was_counted(game):
        count: float | None = final_lead(position.board, position.rules.scoring)
    else:
        count = position.settled_lead()
    return estimate if count is None or abs(count - estimate) > analyst.tolerance else count


def analyse_move(analyst: Analyst, position: Position, move: str, effort: int) -> Analysis:
    """What comes of a move, from its player's side. The line starts with it."""
    reply = analyst.analyse(position.after(move), effort)
    return Analysis(-reply.lead, (move, *reply.line)[:LONGEST_LINE])


class EngineAnalyst:
    """The user's engine, which may well know better than Haengma which stones are dead."""

    tolerance = 2.0

    def __init__(self, client: Client) -> None:
        self._engine, self._turn = RemoteAnalysis(client), threading.Lock()
        self.name = client.ask("name")
        self._known: dict[Position, Analysis] = {}

    def analyse(self, position: Position, effort: int) -> Analysis:
        """See `Analyst`. A position is asked about only once."""
        with self._turn:
            if position not in self._known:
                lead, words = self._engine.analyse(*position)
                line = itertools.islice(_legal(position.board.copy(), words), LONGEST_LINE)
                self._known[position] = Analysis(position.sign * lead, tuple(line))
            return self._known[position]

    def trust(self, position: Position, move: str) -> float:
        """See `Analyst`."""
        return 1.0


@contextlib.contextmanager
def engine_analyst(command: Program | None) -> Iterator[Analyst | None]:
    """An engine that runs for as long as a `with` block, if there is a command."""
    if command is None:
        yield None
        return
    with Client(command) as client:
        yield EngineAnalyst(client)


def _legal(board: Board, words: list[str]) -> Iterator[str]:
    """The moves that some words start with."""
    with contextlib.suppress(HaengmaError):
        for word in words:
            board.play(word)
            yield board.moves[-1].vertex
