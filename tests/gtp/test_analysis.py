"""What GoGui, Sabaki and Lizzie say to an engine, and what they expect of it."""

import io
import os
import re
import threading

import numpy as np
import pytest

from haengma import __version__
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


@pytest.mark.parametrize(
    "words",
    ["red 10", "b -1", "b w", "b ²", "avoid b A1", "allow b Z9 1", "minmoves", "ownership 1"],
)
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


def infos(line):
    """Each candidate's keys and values, and its line under `pv`."""
    parts = (
        part.split(" pv ") for part in re.split(" rootInfo| ownership", line)[0].split("info ")[1:]
    )
    return [dict(zip(*[iter(keys.split())] * 2, strict=True), pv=pv.split()) for keys, pv in parts]


def analysis(talk, command, lines=1):
    talk.say(command)
    assert talk.line() == "="
    seen = [talk.line() for _ in range(lines)]
    talk.say("stop")
    talk.reply()
    assert talk.reply() == ["= "]
    return seen


def set_up(talk, size, moves):
    talk(f"boardsize {size}")
    for number, vertex in enumerate(moves.split()):
        talk(f"play {'bw'[number % 2]} {vertex}")


def test_lizzie_reads_a_version_of_leela_zero_that_it_accepts(talk):
    (reply,) = talk("2 version")
    assert int(reply.split(" ")[1].split(".")[1]) >= 15
    assert __version__ in reply


def test_the_mean_that_lizzie_takes_is_the_best_moves_win_rate(talk):
    set_up(talk, 9, "E5 E4 D4 C3 F4")
    totals = []
    for found in map(infos, analysis(talk, "lz-analyze w minmoves 20 interval 0", lines=30)):
        visits, rates = ([int(each[key]) for each in found] for key in ("visits", "winrate"))
        assert len(found) >= 20
        assert (visits[0], rates[0]) == (max(visits), max(rates))
        assert np.average(rates, weights=visits) == pytest.approx(rates[0], abs=120)
        totals.append(sum(visits))
    assert max(rates) - min(rates) > 1000
    assert totals == sorted(set(totals))  # Lizzie ignores a report whose total has not grown


@pytest.mark.parametrize("command", ["lz-analyze", "kata-analyze"])
def test_avoid_and_allow_hold_for_their_plies(talk, command):
    set_up(talk, 9, "E5 E4 D4 C3 F4")
    (line,) = analysis(talk, f"{command} avoid w e3,D3:D2 1 minmoves 90 interval 10")
    moves = {each["move"] for each in infos(line)}
    assert moves - {"pass"} == set(after(Board(9), "E5 E4 D4 C3 F4").legal_moves()) - {
        "E3",
        "D3",
        "D2",
    }
    *_, line = analysis(talk, f"{command} 0 allow b B8,C8 2 allow w A1,J9 1 minmoves 2", lines=20)
    assert {each["move"] for each in infos(line)} == {"A1", "J9"}
    assert {each["pv"][1] for each in infos(line) if each["pv"][1:]} <= {"B8", "C8"}
    assert any(each["pv"][1:] for each in infos(line))
    assert len(infos(analysis(talk, f"{command} maxmoves 2 minmoves 5")[0])) == 2
    assert talk(f"{command.replace('analyze', 'genmove_analyze')} w allow w H8 1")[-1] == "play H8"


@pytest.mark.parametrize(("colour", "sign"), [("b", 1), ("w", -1)])
def test_katagos_format_has_the_movers_lead_and_ownership_from_the_top_left(talk, colour, sign):
    set_up(talk, "7 6", "")
    for column in "ABCDEFG":
        talk(f"play b {column}3")
        talk(f"play w {column}2")
    talk("komi 0.5")
    (line,) = analysis(
        talk, f"kata-analyze {colour} 7.000000000000001 rootInfo true ownership true"
    )
    best, ownership = infos(line)[0], sign * np.array(line.split(" ownership ")[1].split(), float)
    assert sign * float(best["scoreLead"]) > 5
    assert sign * (float(best["winrate"]) - 0.5) > 0.3
    assert ownership.shape == (42,)
    assert ownership[:7].mean() > 0.5 > ownership[-7:].mean()
    assert f"rootInfo visits {best['visits']} " in line
    assert "ownership" not in analysis(talk, "kata-analyze ownership false")[0]
