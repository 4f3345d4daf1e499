"""`haengma play`: a game in the terminal."""

import contextlib
import dataclasses
import sys
from typing import Annotated

from typer import Option

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.gtp.session import Session
from haengma.records import Game, to_sgf
from haengma.records.game import result_of, winner_of
from haengma.rules import Board, Colour
from haengma.rules.board import in_board_order
from haengma.rules.grid import parse_colour
from haengma.rules.handicap import free_handicap
from haengma.rules.rule_sets import CHINESE, JAPANESE
from haengma.study.board.playing import usual_komi
from haengma.text import printable
from haengma.tools.display.console import show, write_json
from haengma.tools.options.common import (
    STANDARD_OUTPUT,
    BoardSize,
    Json,
    Side,
    option,
    output_option,
    parse_size,
)
from haengma.tools.options.outputs import require_new, write_text
from haengma.tools.options.players import LimitOptions, PlayerOptions, Ponder
from haengma.tools.options.ranked_models import warn_of_size

_HELP = (
    "Type a point such as D4, or pass, undo, hint, resign or quit.\n"
    "Two passes end the game. Haengma then takes off the dead stones, and counts."
)
_LONGEST_LINE = 1000


def run(
    options: PlayerOptions,
    search: LimitOptions,
    size: BoardSize = "9",
    colour: Annotated[Side, Option(help="Choose your stones.", case_sensitive=False)] = "black",
    handicap: Annotated[int, option("Let Black start with this many stones.", "N")] = 0,
    komi: Annotated[
        float | None,
        option(
            "Give White this many points. The default is 7.5, or 0.5 with a handicap.", "POINTS"
        ),
    ] = None,
    output: Annotated[
        str | None, output_option("Save the game as a new SGF file, or - for standard output.")
    ] = None,
    ponder: Ponder = False,
    json: Json = False,
) -> None:
    """With no limit given, the search takes one second a move. A handicap of 1 lets Black
    move first with almost no komi. Under area scoring, White gets a point for each handicap stone.
    """
    require_new(output)
    width, height = parse_size(size)
    require_range("the handicap", handicap, 0, width * height - 1)
    komi = usual_komi(handicap) if komi is None else komi
    session = Session(options.make_player(search.limits()), options.ko, False, ponder)
    if options.rank is not None and options.model is None:
        warn_of_size((width, height))
    session.rules = CHINESE if options.scoring == "area" else JAPANESE
    session.start(Board(width, height, komi=komi, ko=options.ko))
    if handicap >= 2:
        session.place_handicap(free_handicap(width, height, handicap))
    is_piped = output == STANDARD_OUTPUT
    game = _TerminalGame(session, parse_colour(colour), None if is_piped else output)
    with contextlib.redirect_stdout(sys.stderr if json or is_piped else sys.stdout):
        try:
            game.run()
        except KeyboardInterrupt:
            print()  # to leave the prompt's line
            raise
        finally:
            session.stop_pondering()
    if is_piped:
        write_text(STANDARD_OUTPUT, to_sgf(game.record()).encode())
    if json:
        record = game.record()
        moves = [move.vertex for move in record.moves]
        winner = record.winner and record.winner.letter
        write_json({"moves": moves, "result": record.result, "winner": winner})


class _TerminalGame:
    """A person and a player at one board."""

    def __init__(self, session: Session, person: Colour, output: str | None) -> None:
        self._session, self._person, self._output = session, person, output
        self._board, self._player = session.board, session.player
        self._resigned: Colour | None = None
        self._has_left = False

    def run(self) -> None:
        """Take turns until the game ends. Its record is saved after every turn."""
        stones = "X" if self._person == Colour.BLACK else "O"
        show(f"You are {self._person} ({stones}). Komi is {self._board.komi:g}.")
        if points := self._session.position().komi - self._board.komi:
            show(f"White also gets {points:g} points for the handicap stones.")
        show(_HELP)
        while not (self._board.is_over() or self._resigned or self._has_left):
            if self._board.to_move == self._person:
                show("", str(self._board))
                self._persons_turn()
            else:
                self._players_turn()
            if self._output is not None:
                storage.write_atomically(self._output, to_sgf(self.record()).encode())
        if self._board.is_over():
            dead = in_board_order(self._board, self._session.final_status().dead)
            show("", str(self._board), *([f"Dead: {' '.join(dead)}."] if dead else []))
        show(self._result())

    def record(self) -> Game:
        """The game so far."""
        names = {
            self._person: "",
            self._person.opponent: f"Haengma {self._player.rank or self._player.name}",
        }
        game = Game.from_board(
            self._board,
            black=names[Colour.BLACK],
            white=names[Colour.WHITE],
            handicap=self._session.handicap,
            rules=self._session.rules.name,
        )
        if self._resigned:
            winner = self._resigned.opponent
            return dataclasses.replace(game, winner=winner, result=f"{winner.letter}+R")
        if self._board.is_over():
            lead = self._session.final_status().score
            return dataclasses.replace(game, winner=winner_of(lead), result=result_of(lead))
        return game

    def _players_turn(self) -> None:
        vertex = self._session.move(self._person.opponent)
        if vertex == "resign":
            self._resigned = self._person.opponent
        words = {"pass": "passes", "resign": "resigns"}.get(vertex, f"plays {vertex}")
        show(f"Haengma {words}.")

    def _persons_turn(self) -> None:
        """Ask until an answer changes the game."""
        while True:
            print(f"{self._person}> ", end="", flush=True)
            self._session.ponder()
            line = sys.stdin.buffer.readline(_LONGEST_LINE).decode(errors="replace")
            self._session.stop_pondering()
            word = line.strip().lower() if line else "quit"
            try:
                if word in ("", "help", "?"):
                    show(_HELP)
                elif word == "hint":
                    hint = self._player.choose_move(self._session.position())
                    show(f"Haengma would choose {hint}.")
                else:
                    return self._obey(word)
            except HaengmaError as error:
                show(printable(error))

    def _obey(self, word: str) -> None:
        if word in ("quit", "exit", "q"):
            self._has_left = True
        elif word == "resign":
            self._resigned = self._person
        elif word == "undo":
            if len(self._board.moves) < 2:
                raise HaengmaError("you have no move to take back")
            self._board.undo()
            self._board.undo()
        else:
            self._board.play(word)

    def _result(self) -> str:
        game = self.record()
        if game.result is None:
            return "\nThe game is left unfinished."
        if game.winner is None:
            return "The game is a draw."
        return f"{'You win' if game.winner == self._person else 'Haengma wins'}: {game.result}."
