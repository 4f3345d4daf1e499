"""What GoGui, Sabaki and Lizzie say to an engine, and what they expect of it."""

import io
import os
import re
import threading

import pytest

from haengma.gtp.engine import Engine
from haengma.gtp.protocol import serve
from haengma.player import Player
from haengma.rules import Board
from haengma.search import Limits
from tests.support import after

INFO = re.compile(
    r"info move (\w+) visits [1-9]\d* winrate (\d+) prior (\d+) lcb \d+ order (\d+)"
    r" pv \1((?: \w+)*?)(?: (?=info)|$)"
)
PLAYER = Player(limits=Limits(nodes=100))


class Talk:
    """An engine at the far end of two pipes."""

    def __init__(self):
        (requests, asking), (hearing, replies) = os.pipe(), os.pipe()
        self._asking, self._hearing = os.fdopen(asking, "w"), os.fdopen(hearing)

        def run():
            with os.fdopen(requests, "rb") as reader, os.fdopen(replies, "w") as writer:
                serve(Engine(PLAYER, "positional").commands(), reader, writer)

        threading.Thread(target=run, daemon=True).start()

    def say(self, command):
        print(command, file=self._asking, flush=True)

    def line(self):
        return self._hearing.readline().removesuffix("\n")

    def reply(self):
        return list(iter(self.line, ""))

    def __call__(self, command):
        self.say(command)
        return self.reply()

    def hang_up(self):
        self._asking.close()
        with self._hearing:
            return self._hearing.read()


@pytest.fixture
def talk():
    talk = Talk()
    yield talk
    if not talk._asking.closed:
        talk.hang_up()


def candidates(line, board):
    """The moves of an `info` line, which must be whole and legal."""
    found = list(INFO.finditer(line))
    assert "".join(each[0] for each in found) == line
    for order, each in enumerate(found):
        assert (int(each[4]), int(each[2]) <= 10_000, int(each[3]) <= 10_000) == (order, True, True)
        after(board.copy(), each[1] + each[5])
    return [each[1] for each in found]


def test_lizzie_numbers_its_commands_and_names_no_colour(talk):
    for number, command in enumerate(
        ["name", "version", "boardsize 9", "komi 7.5", "play B E5"], 1
    ):
        assert talk(f"{number} {command}")[0].startswith(f"={number}")
    talk.say("6 lz-analyze 1")
    assert talk.line() == "=6"
    while len(candidates(talk.line(), after(Board(9), "E5"))) < 3:
        pass
    talk.say("7 play W C3")
    assert all(line.startswith("info") for line in talk.reply())
    assert talk.reply() == ["=7 "]
    talk.say("8 lz-analyze 10")
    assert talk.line() == "=8"
    assert talk.hang_up().endswith("\n\n")


def test_sabaki_names_the_colour_and_lets_the_engine_move(talk):
    assert {"lz-analyze", "lz-genmove_analyze"} <= set(talk("list_commands"))
    for command in ("boardsize 9", "clear_board", "komi 7.5"):
        talk(command)
    talk.say("lz-analyze W 50")
    assert talk.line() == "="
    assert candidates(talk.line(), Board(9))
    talk.say("protocol_version")
    talk.reply()
    assert talk.reply() == ["= 2"]
    first, *infos, last = talk("lz-genmove_analyze W 50")
    assert (first, all(candidates(line, Board(9)) for line in infos), len(infos) > 0) == (
        "=",
        True,
        True,
    )
    assert talk("list_stones w") == [last.replace("play", "=")]


@pytest.mark.parametrize("words", ["red 10", "b -1", "10 10", "b 10 avoid b A1 1", "b ²"])
def test_a_malformed_analysis_gets_a_question_mark(talk, words):
    assert talk(f"3 lz-analyze {words}")[0].startswith("?3 ")


def test_every_entry_of_goguis_menu_answers_in_its_type():
    def ask(command):
        written = io.StringIO()
        serve(commands, io.BytesIO(command.encode()), written)
        assert written.getvalue().startswith("= ")
        assert written.getvalue().count("\n\n") == 1
        return written.getvalue()[2:].strip()

    commands = Engine(PLAYER, "positional").commands()
    ask("boardsize 7")
    for vertex in ("A2", "B2", "C2", "D2", "B1", "D1"):
        ask(f"play b {vertex}")
    answers = {}
    for entry in ask("gogui-analyze_commands").splitlines():
        kind, label, command = entry.split("/")
        answers[label] = ask(command.replace("%p", "e5"))
        keywords = {line.split()[0] for line in answers[label].splitlines()}
        assert kind == "string" or keywords <= {"COLOR", "LABEL", "INFLUENCE", "VAR", "TEXT"}
    assert re.match(r"COLOR #[0-9a-f]{6} A1 C1\n", answers["Eyes"])
    assert "A1 A2 B1 B2 C1 C2 D1 D2" in answers["Safe Stones and Territory"]
    assert answers["Ownership"].startswith("INFLUENCE A1 1.00 B1 1.00")
    assert answers["Principal Line"].startswith("VAR w ")
    assert answers["Features of a Point"].startswith("E5: ")
    assert "\nLABEL " in answers["Move Probabilities"]
