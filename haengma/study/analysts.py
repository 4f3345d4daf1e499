"""Analysts, which say what a position is worth: our own search, or the user's engine."""

import contextlib
import itertools
import math
import threading
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, Program, RefusalError
from haengma.gtp.remote_board import SET_RULES, RemoteBoard
from haengma.player import final_status
from haengma.player.pass_and_resign import scored_by_area
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.records.rule_names import parse_rules
from haengma.rules import Board, Colour
from haengma.rules.rule_sets import PLAIN_AREA, RuleSet
from haengma.search import Limits, Searcher, Techniques
from haengma.value import StateEvaluator

LONGEST_LINE = 6
GLANCE = 0  # the effort that takes no search

_SYMMETRIES = 4  # of a glance


class Analysis(NamedTuple):
    """The mover's lead in points, after komi, and the first moves of best play."""

    lead: float
    line: tuple[str, ...]


class Analyst(Protocol):
    """Threads may share one."""

    name: str

    def analyse(self, board: Board, effort: int) -> Analysis:
        """The `effort` is a number of evaluations, which an engine does not go by."""

    def trust(self, board: Board, move: str) -> float:
        """If a move seems to lose points: the share of them that is likely to be real."""


def rules_of(game: Game) -> RuleSet:
    """Those that its record names, or else a plain count by area."""
    return parse_rules(game.rules or "") or PLAIN_AREA


def with_handicap_points(game: Game, board: Board) -> Board:
    """Add to the komi of one of a game's positions what its rules give White for the handicap."""
    if (free_stones := rules_of(game).free_stones) is not None:
        board.komi += max(game.handicap - free_stones, 0)
    return board


def counted_board(game: Game, number: int) -> Board:
    """The position before a move, with the komi that makes a count by area fit the game's rules."""
    return scored_by_area(with_handicap_points(game, game.board(number)), rules_of(game).scoring)


def analyse_move(analyst: Analyst, board: Board, move: str, effort: int) -> Analysis:
    """What comes of a move, from its player's side. The line starts with it."""
    after = board.copy()
    after.play(move)
    reply = analyst.analyse(after, effort)
    return Analysis(-reply.lead, (move, *reply.line)[:LONGEST_LINE])


class SearchAnalyst:
    """The player's search, which here plays for points and not for the win."""

    name = "Haengma itself"

    def __init__(self, model: MoveEvaluator, value: StateEvaluator) -> None:
        techniques = Techniques.player(prior_penalty=0, risk_aversion=0)
        self._searcher, self._value = Searcher(model, techniques, value=value), value

    def analyse(self, board: Board, effort: int) -> Analysis:
        """See `Analyst`. A pass is not tried, as it would count dead stones as alive."""
        if effort == GLANCE:
            if _has_passed(board) and (status := final_status(board)).is_settled:
                lead = status.score
            else:
                lead = self._value.estimate(board, symmetries=_SYMMETRIES)[0] - board.komi
            return Analysis(lead if board.to_move == Colour.BLACK else -lead, ())
        found = self._searcher.search(_in_play(board), Limits(evaluations=effort), may_pass=False)
        return Analysis(found.score, found.line[:LONGEST_LINE])

    def trust(self, board: Board, move: str) -> float:
        """See `Analyst`. Where the search itself would try a move first, it is often what errs."""
        return 1 - math.sqrt(self._searcher.priors(board).get(move, 0))


class EngineAnalyst:
    """An engine that knows `kata-genmove_analyze`. It thinks for as long as it is set up to."""

    def __init__(self, client: Client) -> None:
        if client.ask("known_command kata-genmove_analyze") != "true":
            raise HaengmaError(
                f"{client.command!r} cannot judge moves: it does not know kata-genmove_analyze"
            )
        with contextlib.suppress(RefusalError):  # then it has no choice of rules
            client.ask(SET_RULES)
        self.name = client.ask("name")
        self._client, self._board, self._turn = client, RemoteBoard(client), threading.Lock()
        self._known: dict[Board, Analysis] = {}

    def analyse(self, board: Board, effort: int) -> Analysis:
        """See `Analyst`. A position is asked about only once."""
        board = _in_play(board)
        with self._turn:
            if board not in self._known:
                reply = self._board.ask(board, f"kata-genmove_analyze {board.to_move.letter}")
                if not reply.lower().endswith("resign"):
                    self._client.ask("undo")
                self._known[board] = self._read(reply, board)
            return self._known[board]

    def trust(self, board: Board, move: str) -> float:
        """See `Analyst`."""
        return 1.0

    def _read(self, reply: str, board: Board) -> Analysis:
        """From the first move of the last report."""
        reports = [line.split() for line in reply.splitlines() if line.startswith("info ")]
        try:
            words = reports[-1]
            lead, moves = float(words[words.index("scoreLead") + 1]), words[words.index("pv") + 1 :]
        except (IndexError, ValueError):
            lead, moves = math.nan, []
        if not math.isfinite(lead):
            raise HaengmaError(f"{self._client.command!r} gave an analysis without a scoreLead")
        return Analysis(lead, tuple(itertools.islice(_legal(board.copy(), moves), LONGEST_LINE)))


@contextlib.contextmanager
def engine_analyst(command: Program | None) -> Iterator[Analyst | None]:
    """An engine that runs for as long as a `with` block, if there is a command."""
    if command is None:
        yield None
        return
    with Client(command) as client:
        yield EngineAnalyst(client)


def _in_play(board: Board) -> Board:
    """A copy in which the game goes on. After a pass it has no past, so another cannot end it."""
    return board.with_stones([], None) if _has_passed(board) else board.copy()


def _has_passed(board: Board) -> bool:
    return any(move.vertex == "pass" for move in board.moves[-1:])


def _legal(board: Board, words: list[str]) -> Iterator[str]:
    """The moves that some words start with."""
    with contextlib.suppress(HaengmaError):
        for word in words:
            board.play(word)
            yield board.moves[-1].vertex
