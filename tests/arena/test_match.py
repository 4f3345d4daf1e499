import json
import shlex
import sys

import numpy as np
import pytest

from haengma import storage
from haengma.arena.rating import SequentialTest, elo_of, interval
from haengma.gtp.client import Client, Clients, EngineError
from haengma.records import read_game, read_games
from tests.support import HAENGMA, puppet


@pytest.fixture
def match(cli):
    def run(first, second, *more, games=2):
        options = ["--size", 3, "--komi", 0.5, "--opening-moves", 0, "--games", games, *more]
        return json.loads(cli("match", first, second, *options, "--json"))

    return run


def test_colours_alternate_and_the_games_are_kept(match, tmp_path):
    result = match(puppet("B2"), puppet(), "-o", tmp_path / "match")
    assert (result["wins"], result["wins_as_black"], result["elo"]) == (2, [1, 0], None)
    first, second = read_games(tmp_path / "match")
    assert (first.result, second.result) == ("B+8.5", "W+9.5")
    assert first.black == second.white == puppet("B2")


@pytest.mark.parametrize(
    ("script", "fault", "more"),
    [
        ("crash", "crashed", []),
        ("hang", "hung", ["--timeout", 2]),
        ("babble", "babbled", []),
        ("refuse", "refused", []),
        ("A1 A1", "illegal move", []),
        ("Z99", "illegal move", []),
        ("slow", "time", ["--clock", "0+1"]),
    ],
)
def test_an_engine_that_fails_loses_the_game_and_plays_the_next(match, script, fault, more):
    jobs = 2 if more else 1
    result = match(puppet("B2", "C3"), puppet(*script.split()), *more, "--jobs", jobs)
    assert (result["wins"], result["faults"]) == (2, [{}, {fault: 2}])


def test_a_resignation_is_no_fault(match, cli):
    assert match(puppet("resign"), puppet())["faults"] == [{}, {}]
    assert "Elo: at most" in cli("match", puppet("resign"), puppet(), "--games", 1)


@pytest.mark.parametrize(
    ("black", "white", "more", "result"),
    [
        (["dead=A1"], ["dead=a1"], [], "B+8.5"),
        (["dead=A1"], ["dead=A1"], ["--all-alive"], "W+0.5"),
        (["dead=A1", "cleanup=A2 B1"], [], [], "B+8.5"),
        (["dead=A1"], ["dead=B2"], [], "W+0.5"),
    ],
)
def test_dead_stones_are_agreed_on_or_played_out(match, tmp_path, black, white, more, result):
    match(puppet("B2", *black), puppet("A1", *white), "-o", tmp_path, *more, games=1)
    assert read_game(tmp_path / "game-0001.sgf").result == result


def test_a_game_that_does_not_end_is_a_draw(match):
    black, white = puppet("A1", *["B1", "A1", "A1"] * 30), puppet(*["B2", "A2", "B1"] * 30)
    result = match(black, white, "--size", 2, "--ko", "basic", games=1)
    assert (result["unfinished"], result["win_rate"]) == (1, 0.5)


def test_each_opening_is_new_and_is_played_twice(match, tmp_path):
    match(puppet(), puppet(), "--size", 9, "--opening-moves", 4, "-o", tmp_path, games=12)
    openings = [tuple(game.moves[:4]) for game in read_games(tmp_path)]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 6


def test_a_match_resumes_and_refuses_other_settings(match, cli, tmp_path):
    log, folder = tmp_path / "log", tmp_path / "match"
    engines = puppet("B2", f"log={log}"), puppet()
    match(*engines, "-o", folder, "--clock", "60+10/5")
    assert "time_settings 60 10 5" in log.read_text()
    assert "time_left B 60 0" in log.read_text()
    assert match(*engines, "-o", folder, "--clock", "60+10/5", games=5)["wins"] == 5
    assert log.read_text().count("clear_board") == 5
    assert "other settings (size" in cli("match", *engines, "-o", folder, status=1)
    (folder / "match.json").write_text("[")
    assert "damaged" in cli("match", *engines, "-o", folder, status=1)


def test_a_match_is_not_resumed_with_another_model(match, cli, tmp_path):
    model, folder = tmp_path / "model", tmp_path / "match"
    storage.save(model, {"weights": np.zeros(1)}, {})
    engines = puppet("B2", f"log={tmp_path / 'log'}", f"model={model}"), puppet()
    match(*engines, "-o", folder)
    storage.save(model, {"weights": np.ones(1)}, {})
    assert "the engines' files" in cli("match", *engines, "-o", folder, status=1)


def test_a_match_has_its_folder_to_itself_and_replaces_no_record(match, cli, tmp_path):
    engines = puppet("B2"), puppet()
    match(*engines, "-o", tmp_path, games=1)
    with storage.locked(tmp_path / "match.json"):
        assert "another run" in cli("match", *engines, "-o", tmp_path, status=1)
    (tmp_path / "game-0002.sgf").write_text("mine")
    match(*engines, "-o", tmp_path, games=2)
    assert (tmp_path / "game-0002.sgf").read_text() == "mine"
    assert (tmp_path / "game-0002-2.sgf").exists()


def test_a_clock_may_have_no_overtime(match):
    assert match(puppet("B2"), puppet(), "--clock", 300)["faults"] == [{}, {}]


def test_a_silent_engine_gets_a_hint(caplog, monkeypatch):
    monkeypatch.setattr("haengma.gtp.client._SECONDS_TO_HINT", 0)
    caplog.set_level("INFO", "haengma")
    with Clients() as clients, pytest.raises(EngineError, match="in time"):
        clients.start(shlex.join([HAENGMA[0], "-c", "input(); input()"])).ask("name", seconds=0.5)
    assert "not in GTP mode" in caplog.text


def test_a_sequential_test_stops_early(match):
    result = match(puppet("B2"), puppet(), "--sprt", "0,200", games=100)
    assert (result["games"], result["sprt"]["decision"]) == (8, "high")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["no-such-engine"], "cannot start"),
        (["'unclosed"], "cannot start"),
        ([""], "cannot start"),
        ([shlex.join([HAENGMA[0], "-c", "exit('no network')"])], "no network"),
        ([puppet(), "--games", 0], "number of games"),
        ([puppet(), "--clock", "soon"], "not a clock"),
        ([puppet(), "--sprt", "50,0"], "lower Elo first"),
        ([puppet(), "--komi", "nan"], "komi"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli("match", puppet(), *words, status=1)


def test_ratings():
    assert interval(85, 100) == pytest.approx((0.7672, 0.9069), abs=1e-4)
    assert (elo_of(0.5), elo_of(10 / 11), elo_of(1)) == (0, pytest.approx(400), None)
    decide = SequentialTest(0, 50).decision
    assert [decide(points, 400) for points in (200, 214, 230)] == ["low", None, "high"]


def test_a_real_game_against_gnu_go(cli, gnugo_path):
    ours = shlex.join([*HAENGMA, "gtp", "--level", "5"])
    theirs = f"{gnugo_path} --mode gtp --level 0 --chinese-rules --seed 1"
    result = json.loads(cli("match", ours, theirs, "--games", 1, "--json"))
    assert (result["wins"], result["faults"]) == (1, [{}, {}])


def test_an_engine_starts_from_a_list_of_arguments(tmp_path):
    script = tmp_path / "it's an engine.py"
    script.write_text("import sys\ninput()\nprint('=', sys.argv[1], end='\\n\\n')")
    with Client([sys.executable, str(script), 'a "b" c']) as engine:
        assert engine.ask("name") == 'a "b" c'
    assert engine.is_stopped
