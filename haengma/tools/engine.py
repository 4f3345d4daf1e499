"""`haengma gtp`: the commands of the engine."""

import dataclasses
import functools
import re
import sys
from pathlib import Path

from haengma import __version__
from haengma.errors import HaengmaError, require_range
from haengma.records import read_game
from haengma.records.game import result_of
from haengma.rules import Board, IllegalMoveError
from haengma.rules.grid import MAX_SIZE, parse_colour
from haengma.rules.moves import require_ko_rule
from haengma.search import Limits, Player
from haengma.tools.gtp import Command, serve
from haengma.tools.options import Opponent, Thinking, declare_groups


def run_engine(opponent: Opponent, thinking: Thinking, jobs: int) -> None:
    """Speak GTP on standard input and output."""
    require_range("the number of jobs", jobs, 1)
    engine = Engine(player_for(opponent, thinking), opponent.ko)
    serve(engine.commands(), sys.stdin.buffer, sys.stdout)


def player_for(opponent: Opponent, thinking: Thinking) -> Player:
    """The player that the options ask for."""
    declare_groups(opponent.features)
    limits = Limits(**dataclasses.asdict(thinking))
    return Player(opponent.player, model=opponent.model, limits=limits, seed=opponent.seed)


class Engine:
    """A board and a player. Each method whose name starts with `do_` is a GTP command."""

    def __init__(self, player: Player, ko: str) -> None:
        require_ko_rule(ko)
        self._player = player
        self._ko = ko

    def commands(self) -> dict[str, Command]:
        """The commands by name."""
        return {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("do_")}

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
        if not re.fullmatch(r"[-+]?([0-9]{1,9}\.?[0-9]*|\.[0-9]+)", komi):
            raise HaengmaError("syntax error: komi is not a number")
        self._board.komi = float(komi)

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
        """Choose a move and play it."""
        vertex = self.do_reg_genmove(colour)
        self._board.play(vertex, parse_colour(colour))
        return vertex

    def do_reg_genmove(self, colour: str) -> str:
        """Choose a move, and leave the board as it is."""
        board = self._board.copy()
        board.to_move = parse_colour(colour)
        return self._player.choose_move(board)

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
        """The area count, with every stone alive."""
        return result_of(self._board.score())

    def do_showboard(self) -> str:
        """A diagram."""
        return f"\n{self._board}"

    def _start(self, board: Board) -> None:
        """Load and compile now, before any clock runs."""
        self._player.prepare(board)
        self._board = board


def _integer(word: str) -> int:
    if not re.fullmatch("-?[0-9]{1,9}", word):
        raise HaengmaError("syntax error: not a whole number")
    return int(word)
