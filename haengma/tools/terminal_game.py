"""A game in the terminal, between a person and a player."""

import dataclasses
import sys

from haengma import storage
from haengma.errors import HaengmaError
from haengma.gtp.session import Session
from haengma.records import Game, to_sgf
from haengma.records.game import result_of, winner_of
from haengma.rules import Colour
from haengma.rules.board import in_board_order
from haengma.text import printable
from haengma.tools.display.console import show

_HELP = (
    "Type a point such as D4, or pass, undo, hint, resign or quit.\n"
    "Two passes end the game. Haengma then takes off the dead stones, and counts."
)
_LONGEST_LINE = 1000


class TerminalGame:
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
