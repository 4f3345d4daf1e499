"""One game between two engines. The referee knows the rules, and has no opinion of its own."""

import dataclasses
import time
from dataclasses import dataclass

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, EngineError, RefusalError
from haengma.records import Game
from haengma.records.game import result_of, winner_of
from haengma.rules import Board, Colour
from haengma.rules.rule_sets import RULES_BY_SCORING
from haengma.rules.state import MAX_MOVES
from haengma.search import Clock

_MOVES_PER_POINT, _SPARE_MOVES = 4, 100


@dataclass(frozen=True)
class Conditions:
    """A `clock` is main seconds, a period's seconds and its stones. `timeout` is for any reply."""

    clock: tuple[int, int, int] | None = None
    timeout: float = 120
    all_alive: bool = False


@dataclass(frozen=True)
class Outcome:
    """A game's `ending` is `count`, `resignation`, `unfinished`, or the fault that lost it."""

    game: Game
    ending: str
    remark: str
    longest_moves: dict[Colour, float]  # in seconds


class _ForfeitError(Exception):
    def __init__(self, loser: Colour, ending: str, remark: str = "") -> None:
        self.loser, self.ending, self.remark = loser, ending, remark


def set_up(engine: Client, board: Board, conditions: Conditions) -> None:
    """Tell an engine of a new game, and of the moves on `board`."""
    width, height = board.width, board.height
    size = f"boardsize {width}" if width == height else f"rectangular_boardsize {width} {height}"
    engine.ask(size, "clear_board", f"komi {board.komi}")
    if conditions.clock and engine.ask("known_command time_settings") == "true":
        engine.ask("time_settings {} {} {}".format(*conditions.clock))
    for colour, vertex in board.moves:
        engine.ask(f"play {colour.letter} {vertex}", seconds=conditions.timeout)


class Referee:
    """Plays out the game on `board`, which both engines have been `set_up` for."""

    def __init__(self, board: Board, engines: dict[Colour, Client], conditions: Conditions) -> None:
        self._board, self._engines, self._conditions = board, engines, conditions
        self._longest = dict.fromkeys(Colour, 0.0)
        self._clocks: dict[Colour, Clock] = {}
        if conditions.clock:
            main, period, stones = conditions.clock  # GTP has 0 stones for no overtime
            self._clocks = {side: Clock(main, period, stones or 1) for side in Colour}

    def run(self) -> Outcome:
        """If the engines disagree on dead stones, they play on; then every stone is alive."""
        try:
            is_over, dead = self._play("genmove"), set[str]()
            if is_over and not self._conditions.all_alive:
                dead, others = map(self._dead_stones, Colour)
                if dead != others:
                    is_over, dead = self._play("kgs-genmove_cleanup"), set()
        except _ForfeitError as forfeit:
            how = {"resignation": "R", "time": "T"}.get(forfeit.ending, "F")
            winner = forfeit.loser.opponent
            return self._outcome(winner, f"{winner.letter}+{how}", forfeit.ending, forfeit.remark)
        if not is_over:
            return self._outcome(None, "Void", "unfinished", "The game did not end.")
        lead = self._board.with_stones(dead, None).score()
        remark = f"Dead: {' '.join(sorted(dead))}" if dead else ""
        return self._outcome(winner_of(lead), result_of(lead), "count", remark)

    def _outcome(self, winner: Colour | None, result: str, ending: str, remark: str) -> Outcome:
        game = Game.from_board(self._board, rules=RULES_BY_SCORING["area"])
        game = dataclasses.replace(game, winner=winner, result=result)
        return Outcome(game, ending, remark, self._longest)

    def _play(self, command: str) -> bool:
        """Until two more passes. Returns whether they came."""
        board, first = self._board, self._board.state.move_count
        commands = {side: command if self._knows(side, command) else "genmove" for side in Colour}
        most = min(_MOVES_PER_POINT * board.width * board.height + _SPARE_MOVES, MAX_MOVES)
        while board.state.move_count < most:
            mover = board.to_move
            vertex = self._timed_move(mover, commands[mover])
            if vertex.lower() == "resign":
                raise _ForfeitError(mover, "resignation")
            try:
                board.play(vertex)
            except HaengmaError as error:
                raise _ForfeitError(mover, "illegal move", str(error)[:200]) from None
            self._ask(mover.opponent, f"play {mover.letter} {vertex}")
            if board.is_over() and board.state.move_count >= first + 2:
                return True
        return False

    def _timed_move(self, mover: Colour, command: str) -> str:
        clock, patience = self._clocks.get(mover), self._conditions.timeout
        if clock:
            patience += clock.main + clock.period
            if self._knows(mover, "time_left"):
                self._ask(mover, "time_left {} {} {}".format(mover.letter, *clock.for_gtp()))
        start = time.monotonic()
        vertex = self._ask(mover, f"{command} {mover.letter}", patience)
        seconds = time.monotonic() - start
        self._longest[mover] = max(self._longest[mover], seconds)
        if clock:
            if not clock.allows(seconds):
                raise _ForfeitError(mover, "time", f"{mover} ran out of time.")
            clock.spend(seconds)
        return vertex

    def _dead_stones(self, side: Colour) -> set[str]:
        """An engine that cannot say holds every stone to be alive."""
        stones = self._board.stones(Colour.BLACK) | self._board.stones(Colour.WHITE)
        reply = self._ask(side, "final_status_list dead", may_refuse=True)
        return set(reply.upper().split()) & stones

    def _knows(self, side: Colour, command: str) -> bool:
        return self._ask(side, f"known_command {command}", may_refuse=True) == "true"

    def _ask(self, side: Colour, command: str, seconds: float = 0, may_refuse: bool = False) -> str:
        try:
            return self._engines[side].ask(command, seconds=seconds or self._conditions.timeout)
        except EngineError as error:
            if may_refuse and isinstance(error, RefusalError):
                return ""
            raise _ForfeitError(side, error.fault, str(error)) from None
