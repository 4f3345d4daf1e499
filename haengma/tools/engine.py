"""`haengma gtp`: the commands of the engine."""

import dataclasses
import functools
import re
import sys
import time
from pathlib import Path

from haengma import __version__
from haengma.errors import HaengmaError, require_range
from haengma.evaluation import Verdict, judge_end
from haengma.records import read_game
from haengma.records.game import result_of
from haengma.rules import Board, Colour, IllegalMoveError
from haengma.rules.grid import MAX_SIZE, parse_colour
from haengma.rules.handicap import fixed_handicap, free_handicap
from haengma.rules.moves import require_ko_rule
from haengma.search import Clock, Limits, Player
from haengma.tools.analysis import Analyst
from haengma.tools.gtp import Command, serve
from haengma.tools.opponent import player_for
from haengma.tools.options import Opponent, Thinking

# KGS's rules: the scoring, and how many handicap stones White gets no point for.
_KGS_RULES = {
    "chinese": ("area", 0),
    "aga": ("area", 1),
    "new_zealand": ("area", None),
    "japanese": ("territory", None),
}


def run_engine(opponent: Opponent, thinking: Thinking, captures_dead: bool, jobs: int) -> None:
    """Speak GTP on standard input and output."""
    require_range("the number of jobs", jobs, 1)
    engine = Engine(player_for(opponent, thinking), opponent.ko, captures_dead)
    serve(engine.commands(), sys.stdin.buffer, sys.stdout)


class Engine:
    """A board, clocks and a player. Each method whose name starts with `do_` is a GTP command."""

    def __init__(self, player: Player, ko: str, captures_dead: bool = False) -> None:
        require_ko_rule(ko)
        self.player, self._ko, self._captures_dead = player, ko, captures_dead
        self._handicap = 0
        self._free_stones: int | None = None
        self._time_settings: tuple[float, float, int, int] | None = None
        self._clocks: dict[Colour, Clock] = {}

    def commands(self) -> dict[str, Command]:
        """The commands by name."""
        methods = [name for name in dir(self) if name.startswith("do_")]
        own = {name[3:].replace("kgs_", "kgs-"): getattr(self, name) for name in methods}
        return own | Analyst(self).commands()

    def position(self, to_move: Colour | None = None) -> Board:
        """A copy of the board, whose komi includes White's points for a handicap."""
        board = self._board.copy()
        board.to_move = to_move or board.to_move
        if self._free_stones is not None:
            board.komi += max(self._handicap - self._free_stones, 0)
        return board

    def limits_for(self, side: Colour) -> Limits:
        """What a player's next move may take."""
        return self.player._limits_within(self._clocks.get(side), self._board)

    def move(self, side: Colour, *, cleanup: bool = False, spent: float = 0) -> str:
        """Choose a move and play it, or resign. Some of its time may already be `spent`."""
        start, limits = time.monotonic() - spent, self.limits_for(side)
        if limits.seconds is not None:
            limits = dataclasses.replace(limits, seconds=max(limits.seconds - spent, 0))
        vertex, gives_up = self.player._advise(
            self.position(side), limits, cleanup or self._captures_dead
        )
        if not gives_up:
            self._board.play(vertex, side)
        if side in self._clocks:
            self._clocks[side].spend(time.monotonic() - start)
        return "resign" if gives_up else vertex

    @functools.cached_property
    def _board(self) -> Board:
        """Made late, so that the handshake waits for no kernel."""
        return Board(ko=self._ko)

    def do_name(self) -> str:
        """The engine's name."""
        return "Haengma"

    def do_version(self) -> str:
        """Its version."""
        return __version__

    def do_boardsize(self, width: str, height: str | None = None) -> None:
        """Start a game on a square board, or with two numbers on a rectangle."""
        size = _integer(width), _integer(height or width)
        if not all(1 <= side <= MAX_SIZE for side in size):
            raise HaengmaError("unacceptable size")
        self._start(Board(*size, komi=self._board.komi, ko=self._ko))

    do_rectangular_boardsize = do_boardsize

    def do_clear_board(self) -> None:
        """Start a game on the same board."""
        self.do_boardsize(str(self._board.width), str(self._board.height))

    def do_loadsgf(self, file: str, *more: str) -> str:
        """Set up a record before the move of the given number, or at its end. Says who is next."""
        words = [file, *more]
        number = _integer(words.pop()) if more and more[-1].isdecimal() else None
        path = Path(" ".join(words)).absolute()
        try:
            if not path.is_file():
                raise HaengmaError(f"{path} is not a file")
            game = read_game(path)
        except (HaengmaError, OSError) as error:
            raise HaengmaError(f"cannot load file: {error}") from None
        board = game.board(number and min(number, game.move_count + 1), ko=self._ko)
        if game.komi is None:
            board.komi = self._board.komi
        self._start(board)
        return str(board.to_move).lower()

    def do_komi(self, komi: str) -> None:
        """Set White's points."""
        self._board.komi = _number(komi)

    def do_kgs_rules(self, rules: str) -> None:
        """Choose the scoring, and what White gets for a handicap."""
        if rules.lower() not in _KGS_RULES:
            raise HaengmaError(f"the rules are one of {', '.join(_KGS_RULES)}")
        self.player.scoring, self._free_stones = _KGS_RULES[rules.lower()]

    def do_fixed_handicap(self, stones: str) -> str:
        """Put Black's handicap on the usual points, and say which."""
        board = self._board
        return self._place_handicap(fixed_handicap(board.width, board.height, _integer(stones)))

    def do_place_free_handicap(self, stones: str) -> str:
        """The same for any number that leaves a point empty."""
        board = self._board
        return self._place_handicap(free_handicap(board.width, board.height, _integer(stones)))

    def do_set_free_handicap(self, *vertices: str) -> None:
        """Put Black's handicap on these points."""
        try:
            points = set(map(self._board._point, vertices))
        except HaengmaError:
            raise HaengmaError("bad vertex list") from None
        if not 2 <= len(points) == len(vertices) < self._board.width * self._board.height:
            raise HaengmaError("bad vertex list")
        self._place_handicap(list(vertices))

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        """Set Canadian overtime. A period for no stones means that there is no clock."""
        seconds, count = (_number(main), _number(period)), _integer(stones)
        self._set_clocks(None if seconds[1] > 0 and count == 0 else (*seconds, count or 1, 0))

    def do_kgs_time_settings(self, system: str, *numbers: str) -> None:
        """Set the clocks as KGS does."""
        match system.lower(), numbers:
            case "none", ():
                self._set_clocks(None)
            case "absolute", (main,):
                self._set_clocks((_number(main), 0, 1, 0))
            case "byoyomi", (main, period, periods):
                count = _integer(periods)
                self._set_clocks((_number(main), _number(period) if count else 0, 1, count))
            case "canadian", (main, period, stones):
                self.do_time_settings(main, period, stones)
            case _:
                raise HaengmaError("syntax error: not one of KGS's time systems")

    def do_time_left(self, colour: str, seconds: str, count: str) -> None:
        """Correct a clock. Without a time system there is none, and this is ignored."""
        side, left = parse_colour(colour), (_number(seconds), _integer(count))
        if side in self._clocks:
            self._clocks[side].set_left(*left)

    def do_play(self, colour: str, vertex: str) -> None:
        """Play a move. One that only superko forbids is accepted, as the referee may allow it."""
        try:
            self._board._play(vertex, parse_colour(colour), ko="basic")
        except IllegalMoveError:
            raise HaengmaError("illegal move") from None

    def do_undo(self) -> None:
        """Take back a move."""
        if not self._board.state.move_count:
            raise HaengmaError("cannot undo")
        self._board.undo()

    def do_genmove(self, colour: str) -> str:
        """Choose a move and play it, or resign."""
        return self.move(parse_colour(colour))

    def do_kgs_genmove_cleanup(self, colour: str) -> str:
        """The same, without passing while the opponent has dead stones."""
        return self.move(parse_colour(colour), cleanup=True)

    def do_reg_genmove(self, colour: str) -> str:
        """Choose a move, and leave the board and the clock as they are. It never resigns."""
        side = parse_colour(colour)
        return self.player._advise(self.position(side), self.limits_for(side), self._captures_dead)[
            0
        ]

    def do_is_legal(self, colour: str, vertex: str) -> str:
        """1 or 0."""
        return str(int(self._board.is_legal(vertex, parse_colour(colour))))

    def do_all_legal(self, colour: str) -> str:
        """The legal points. The pass is not listed."""
        return " ".join(self._board.legal_moves(parse_colour(colour)))

    def do_list_stones(self, colour: str) -> str:
        """Where a player's stones are."""
        return " ".join(sorted(self._board.stones(parse_colour(colour)), key=self._board._point))

    def do_captures(self, colour: str) -> str:
        """How many stones a player has taken."""
        return str(self._board.captures(parse_colour(colour)))

    def do_final_score(self) -> str:
        """The count, without the dead stones."""
        return result_of(self._verdict().score)

    def do_final_status_list(self, status: str) -> str:
        """The stones that are `alive`, `dead` or in `seki`, with a line for each block."""
        board, verdict = self._board, self._verdict()
        stones = board.stones(Colour.BLACK) | board.stones(Colour.WHITE)
        lists = {
            "alive": stones - verdict.dead - verdict.seki,
            "dead": verdict.dead,
            "seki": verdict.seki,
        }
        if status.lower() not in lists:
            raise HaengmaError("syntax error: the status is alive, dead or seki")
        blocks: dict[int, list[str]] = {}
        for stone in sorted(lists[status.lower()], key=board._point):
            blocks.setdefault(board.state.block[board._point(stone)], []).append(stone)
        return "\n".join(map(" ".join, blocks.values()))

    def do_showboard(self) -> str:
        """A diagram."""
        return f"\n{self._board}"

    def _start(self, board: Board) -> None:
        """Load and compile now, before any clock runs."""
        self.player.prepare(board)
        self._board, self._handicap = board, 0
        self._set_clocks(self._time_settings)

    def _set_clocks(self, settings: tuple[float, float, int, int] | None) -> None:
        """With no time at all, as some clients write it, there is no clock."""
        clocks = {side: Clock(*settings) for side in Colour} if settings else {}
        self._time_settings = settings
        self._clocks = clocks if settings and any(settings[:2]) else {}
        if self._clocks:
            self.player.prepare(self._board)  # as `boardsize` may never come

    def _place_handicap(self, vertices: list[str]) -> str:
        if self._board.state.stone_count:
            raise HaengmaError("board not empty")
        self._board = self._board._with(vertices, Colour.BLACK)
        self._board.to_move, self._handicap = Colour.WHITE, len(vertices)
        return " ".join(vertices)

    def _verdict(self) -> Verdict:
        return judge_end(self.position(), self.player.scoring)


def _number(word: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,9}(\.[0-9]*)?|\.[0-9]+)", word):
        raise HaengmaError("syntax error: not a number")
    return float(word)


def _integer(word: str) -> int:
    if not re.fullmatch("-?[0-9]{1,9}", word):
        raise HaengmaError("syntax error: not a whole number")
    return int(word)
