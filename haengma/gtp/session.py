"""The game that a GTP engine is in: its board, its clocks and its player."""

import contextlib
import dataclasses
import functools
import itertools
import time

import numpy as np

from haengma.errors import HaengmaError
from haengma.player import FinalStatus, Player, final_status
from haengma.player.pass_and_resign import scored_by_area
from haengma.rules import Board, Colour
from haengma.rules.grid import BLACK, EMPTY, PASS, WHITE
from haengma.rules.moves import require_ko_rule
from haengma.rules.rule_sets import PLAIN_AREA, RuleSet
from haengma.search.clock import Clock, limits_within
from haengma.search.settings import Limits


class Session:
    """Until `rules` are set, the player's scoring holds, and a handicap gives White no points."""

    def __init__(self, player: Player, ko: str, captures_dead: bool, ponders: bool = False) -> None:
        require_ko_rule(ko)
        self.player, self.ko, self.captures_dead = player, ko, captures_dead
        self._rules = PLAIN_AREA
        self.clocks: dict[Colour, Clock] = {}
        self._time_settings: tuple[float, float, int, int] | None = None
        self.handicap = 0
        self._ponders, self._pondering = ponders, contextlib.ExitStack()
        self._after_own_move: Board | None = None

    @functools.cached_property
    def board(self) -> Board:
        """The board. It is made late, so that the handshake waits for no kernel."""
        return Board(ko=self.ko)

    @property
    def rules(self) -> RuleSet:
        """Those of the game."""
        return self._rules._replace(scoring=self.player.scoring)

    @rules.setter
    def rules(self, rules: RuleSet) -> None:
        self._rules, self.player.scoring = rules, rules.scoring

    def position(self, to_move: Colour | None = None) -> Board:
        """A copy of the board, whose komi includes White's points for a handicap."""
        board = self.board.copy()
        board.to_move = to_move or board.to_move
        if self._rules.free_stones is not None:
            board.komi += self._rules.handicap_points(self.handicap or _played_handicap(board))
        return board

    def by_area(self, to_move: Colour | None = None) -> Board:
        """The same for the evaluators, which count area whatever the rules are."""
        return scored_by_area(self.position(to_move), self.player.scoring)

    def final_status(self) -> FinalStatus:
        """How the game stands if it ends here."""
        return final_status(self.position(), self.player.scoring)

    def limits_for(self, side: Colour) -> Limits:
        """What a player's next move may take."""
        return limits_within(self.player.limits, self.clocks.get(side), self.board)

    def move(
        self, side: Colour, *, cleanup: bool = False, spent: float = 0, vertex: str | None = None
    ) -> str:
        """Choose a move and play it, or resign. Some of its time may already be `spent`.

        With a `vertex`, the choice has been made.
        """
        start, limits = time.monotonic() - spent, self.limits_for(side)
        if limits.seconds is not None:
            limits = dataclasses.replace(limits, seconds=max(limits.seconds - spent, 0))
        board, clock, cleanup = (
            self.position(side),
            self.clocks.get(side),
            cleanup or self.captures_dead,
        )
        vertex = vertex or self.player.choose_move(
            board, clock, cleanup=cleanup, limits=limits, in_game=True
        )
        if vertex != "resign":
            self.board.play(vertex, side)
        if clock:
            clock.spend(time.monotonic() - start)
        if self._ponders and vertex != "resign" and self.limits_for(side).seconds is not None:
            self._after_own_move = self.board.copy()
        return vertex

    def ponder(self) -> None:
        """Think in the background, if the opponent has yet to answer the engine's move."""
        if self._after_own_move is not None and self._after_own_move == self.board:
            self._pondering.enter_context(self.player.pondering(self.position()))

    def stop_pondering(self) -> None:
        """This returns once the search has stopped."""
        self._pondering.close()

    def start(self, board: Board, handicap: int = 0) -> None:
        """Start a game. What it needs is loaded and compiled now, before any clock runs."""
        self.player.prepare(board)
        self.board, self.handicap = board, handicap
        self.set_clocks(self._time_settings)

    def set_clocks(self, settings: tuple[float, float, int, int] | None) -> None:
        """Give both players a new clock. With no time at all, there is none."""
        clocks = {side: Clock(*settings) for side in Colour} if settings else {}
        self._time_settings = settings
        self.clocks = clocks if settings and any(settings[:2]) else {}
        if self.clocks:
            self.player.prepare(self.board)  # as `boardsize` may never come

    def place_handicap(self, vertices: list[str]) -> str:
        """Put Black's handicap on the empty board, and list its points."""
        if self.board.state.stone_count:
            raise HaengmaError("board not empty")
        self.board = self.board.with_stones(vertices, Colour.BLACK)
        self.board.to_move, self.handicap = Colour.WHITE, len(vertices)
        return " ".join(vertices)


def _played_handicap(board: Board) -> int:
    """The stones that Black played in a row on the empty board, as many clients send a handicap.

    If White's stones then come in a row too, the client was setting up a position.
    """
    history = board.state.history[: board.state.move_count]
    colours = np.where(history["point"] == PASS, EMPTY, history["colour"]).tolist()
    stones = len(list(itertools.takewhile(lambda colour: colour == BLACK, colours)))
    is_setup = colours[stones : stones + 2] == [WHITE, WHITE]
    return stones if stones >= 2 and not is_setup and not history[0]["hash"] else 0
