"""The commands of Haengma's GTP engine."""

import functools
import logging
import re
from pathlib import Path

from haengma import __version__
from haengma.errors import HaengmaError
from haengma.gtp.analysis import AnalysisCommands
from haengma.gtp.gogui import GoGuiViews
from haengma.gtp.protocol import Command, Stream, parse_float, parse_int
from haengma.gtp.reading import ReadingCommands
from haengma.gtp.session import Session
from haengma.player import Player
from haengma.player.counting import final_lead, was_counted
from haengma.records import read_game
from haengma.records.game import result_of
from haengma.records.headers.rule_names import parse_rules
from haengma.rules import Board, Colour, IllegalMoveError
from haengma.rules.board import in_board_order, point_of
from haengma.rules.grid import MAX_SIZE, parse_colour
from haengma.rules.handicap import fixed_handicap, free_handicap
from haengma.rules.rule_sets import PLAIN_AREA, RuleSet


class Engine:
    """A player behind GTP. `serve(Engine(player).commands(), requests, replies)` runs it.

    Each method whose name starts with `do_` is a command. With `captures_dead`, the player never
    passes while the opponent has dead stones. If it `ponders`, it thinks on the opponent's time,
    and should be closed at the end.
    """

    def __init__(
        self,
        player: Player,
        ko: str = "positional",
        captures_dead: bool = False,
        *,
        ponders: bool = False,
    ) -> None:
        self._session = Session(player, ko, captures_dead, ponders)
        self._own_rules: RuleSet | None = None  # set aside while a loaded record has its own
        self._counted_end: Board | None = None  # of a loaded record that was counted

    def commands(self) -> dict[str, Command]:
        """The commands by name."""
        methods = [name for name in dir(self) if name.startswith("do_")]
        own = {_command_name(method): getattr(self, method) for method in methods}
        own |= AnalysisCommands(self._session).commands() | GoGuiViews(self._session).commands()
        own |= ReadingCommands(self._session).commands()
        return {name: self._between_pondering(command) for name, command in own.items()}

    def close(self) -> None:
        """Stop any pondering."""
        self._session.stop_pondering()

    def _between_pondering(self, command: Command) -> Command:
        @functools.wraps(command)
        def run(*words: str) -> str | Stream | None:
            self._session.stop_pondering()
            if not isinstance(reply := command(*words), Stream):
                self._session.ponder()
            return reply

        return run

    @property
    def _board(self) -> Board:
        return self._session.board

    def do_name(self) -> str:
        """The engine's name."""
        return "Haengma"

    def do_version(self) -> str:
        """Its version, after that of the Leela Zero whose analysis commands it knows.

        Lizzie takes the first word for Leela Zero's version, and stops at one before 0.15.
        """
        return f"0.17 (the analysis commands of Leela Zero), Haengma {__version__}"

    def do_boardsize(self, width: str, height: str | None = None) -> None:
        """Start a game on a square board, or with `9 7` or `9:7` on a rectangle."""
        if height is None and (sides := re.fullmatch("(.+)[:x](.+)", width)):
            width, height = sides.groups()
        size = parse_int(width), parse_int(height or width)
        if not all(1 <= side <= MAX_SIZE for side in size):
            raise HaengmaError("unacceptable size")
        self._counted_end = None
        if self._own_rules:
            self._session.rules, self._own_rules = self._own_rules, None
        self._session.start(Board(*size, komi=self._board.komi, ko=self._session.ko))

    do_rectangular_boardsize = do_boardsize

    def do_clear_board(self) -> None:
        """Start a game on the same board."""
        self.do_boardsize(str(self._board.width), str(self._board.height))

    def do_loadsgf(self, file: str, *more: str) -> str:
        """Set up a record before the move of the given number, or at its end. Says who is next."""
        words = [file, *more]
        number = parse_int(words.pop()) if more and more[-1].isdecimal() else None
        path = Path(" ".join(words)).absolute()
        try:
            if not path.is_file():
                raise HaengmaError(f"{path} is not a file")
            game = read_game(path)
        except (HaengmaError, OSError) as error:
            raise HaengmaError(f"cannot load file: {error}") from None
        session = self._session
        board = game.position(number and min(number, game.last_number + 1), ko=session.ko)
        board.komi -= game.handicap_points  # the session adds them, by the rules that then hold
        self._own_rules = self._own_rules or session.rules
        keeps_rules = self._own_rules != PLAIN_AREA and not parse_rules(game.rules or "")
        session.rules = self._own_rules if keeps_rules else game.rule_set
        for assumption in game.assumptions:
            if not (keeps_rules and assumption.startswith("rules")):
                logging.getLogger(__name__).warning("%s: %s", path.name, assumption)
        self._counted_end = game.board() if was_counted(game) else None
        session.start(board, game.handicap)
        return str(board.to_move).lower()

    def do_komi(self, komi: str) -> None:
        """Set White's points."""
        self._board.komi = parse_float(komi)

    def do_kgs_rules(self, rules: str, *more: str) -> None:
        """Choose the scoring, and what White gets for a handicap."""
        if not (found := parse_rules(" ".join([rules, *more]))):
            raise HaengmaError(
                "the rules are one of chinese, aga, bga, ing, new_zealand, tromp_taylor, japanese,"
                " korean"
            )
        self._session.rules, self._own_rules = found, None

    do_kata_set_rules = do_kgs_rules

    def do_fixed_handicap(self, stones: str) -> str:
        """Put Black's handicap on the usual points, and say which."""
        vertices = fixed_handicap(self._board.width, self._board.height, parse_int(stones))
        return self._session.place_handicap(vertices)

    def do_place_free_handicap(self, stones: str) -> str:
        """The same for any number that leaves a point empty."""
        vertices = free_handicap(self._board.width, self._board.height, parse_int(stones))
        return self._session.place_handicap(vertices)

    def do_set_free_handicap(self, *vertices: str) -> None:
        """Put Black's handicap on these points."""
        try:
            points = {point_of(self._board, vertex) for vertex in vertices}
        except HaengmaError:
            raise HaengmaError("bad vertex list") from None
        if not 2 <= len(points) == len(vertices) < self._board.width * self._board.height:
            raise HaengmaError("bad vertex list")
        self._session.place_handicap(list(vertices))

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        """Set Canadian overtime. A period for no stones means that there is no clock."""
        seconds, count = (parse_float(main), parse_float(period)), parse_int(stones)
        is_unlimited = seconds[1] > 0 and count == 0
        self._session.set_clocks(None if is_unlimited else (*seconds, count or 1, 0))

    def do_kgs_time_settings(self, system: str, *numbers: str) -> None:
        """Set the clocks as KGS does."""
        match system.lower(), numbers:
            case "none", ():
                self._session.set_clocks(None)
            case "absolute", (main,):
                self._session.set_clocks((parse_float(main), 0, 1, 0))
            case "byoyomi", (main, period, periods):
                count = parse_int(periods)
                self._session.set_clocks(
                    (parse_float(main), parse_float(period) if count else 0, 1, count)
                )
            case "canadian", (main, period, stones):
                # gtp2ogs passes off a Fischer clock as this, with a main time that may be negative.
                self.do_time_settings("0" if parse_float(main) < 0 else main, period, stones)
            case _:
                raise HaengmaError("syntax error: not one of KGS's time systems")

    def do_time_left(self, colour: str, seconds: str, count: str) -> None:
        """Correct a clock. Without a time system there is none, and this is ignored."""
        side, left = parse_colour(colour), (parse_float(seconds), parse_int(count))
        if side in self._session.clocks:
            self._session.clocks[side].set_left(*left)

    def do_play(self, colour: str, vertex: str) -> None:
        """Play a move. One that only superko forbids is accepted, as the referee may allow it."""
        suicide = self._session.rules.allows_suicide
        try:
            self._board.play(vertex, parse_colour(colour), ko="basic", suicide=suicide)
        except IllegalMoveError:
            raise HaengmaError("illegal move") from None

    def do_undo(self) -> None:
        """Take back a move."""
        if not self._board.state.move_count:
            raise HaengmaError("cannot undo")
        self._board.undo()

    do_trymove, do_popgo = do_play, do_undo  # as GNU Go's regression files call them

    def do_genmove(self, colour: str) -> str:
        """Choose a move and play it, or resign."""
        return self._session.move(parse_colour(colour))

    def do_kgs_genmove_cleanup(self, colour: str) -> str:
        """The same, without passing while the opponent has dead stones."""
        return self._session.move(parse_colour(colour), cleanup=True)

    def do_reg_genmove(self, colour: str) -> str:
        """Choose a move, and leave the board and the clock as they are. It never resigns."""
        session, side = self._session, parse_colour(colour)
        board, clock = session.position(side), session.clocks.get(side)
        cleanup = session.captures_dead
        return session.player.choose_move(board, clock, cleanup=cleanup, may_resign=False)

    def do_is_legal(self, colour: str, vertex: str) -> str:
        """1 or 0."""
        return str(int(self._board.is_legal(vertex, parse_colour(colour))))

    def do_all_legal(self, colour: str) -> str:
        """The legal points. The pass is not listed."""
        return " ".join(self._board.legal_moves(parse_colour(colour)))

    def do_list_stones(self, colour: str) -> str:
        """Where a player's stones are."""
        return " ".join(in_board_order(self._board, self._board.stones(parse_colour(colour))))

    def do_captures(self, colour: str) -> str:
        """How many stones a player has taken."""
        return str(self._board.captures(parse_colour(colour)))

    def do_final_score(self) -> str:
        """The count, without the dead stones. A loaded record's is that of its review."""
        session, end = self._session, self._counted_end
        if end and end.position_key() == self._board.position_key():
            return result_of(final_lead(session.position(), session.player.scoring))
        return result_of(session.final_status().score)

    def do_final_status_list(self, status: str) -> str:
        """The stones that are `alive`, `dead` or in `seki`, with a line for each block."""
        board, end = self._board, self._session.final_status()
        stones = board.stones(Colour.BLACK) | board.stones(Colour.WHITE)
        lists = {"alive": stones - end.dead - end.seki, "dead": end.dead, "seki": end.seki}
        if status.lower() not in lists:
            raise HaengmaError("syntax error: the status is alive, dead or seki")
        blocks: dict[int, list[str]] = {}
        for stone in in_board_order(board, lists[status.lower()]):
            blocks.setdefault(board.state.block[point_of(board, stone)], []).append(stone)
        return "\n".join(map(" ".join, blocks.values()))

    def do_showboard(self) -> str:
        """A diagram."""
        return f"\n{self._board}"


def _command_name(method: str) -> str:
    name = method.removeprefix("do_").replace("kgs_", "kgs-")
    return name.replace("_", "-") if name.startswith("kata_") else name
