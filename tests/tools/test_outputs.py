"""No command destroys one of its inputs, and `-` is standard output for text."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from haengma import shipped, storage
from haengma.records import read_game, read_games
from tests.support import HANE


@pytest.fixture
def folder(tmp_path, monkeypatch, archive, model, model_file):
    monkeypatch.chdir(tmp_path)
    shutil.copy(archive, "games.sgf")
    shutil.copy(model_file, "model")
    shutil.copy(shipped.locate_value("network", 9, 9), "value")
    shutil.copy(HANE, "hane.py")
    model.patterns.save("patterns")
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "export playout --format csv --features hane.py -o hane.py",
        "export model --format json -o ./model",
        "report --features hane.py -o hane.py",
        "explain games.sgf --features hane.py --svg hane.py",
        "explain games.sgf --value value --svg value",
        "train games.sgf --features hane.py -o hane.py",
        "train games.sgf --start model -o model",
        "train games.sgf --patterns patterns -o patterns",
        "train-value games.sgf --kind network --start value -o value",
    ],
)
def test_an_input_is_never_the_output(cli, folder, line):
    before = Path(line.split()[-1]).read_bytes()
    assert "it is also an input" in cli(*line.split(), status=1)
    assert Path(line.split()[-1]).read_bytes() == before


def test_a_link_to_an_input_is_that_input(cli, folder):
    Path("link.html").symlink_to("hane.py")
    words = ["review", "games.sgf", "--features", "hane.py", "-o", "link.html"]
    assert "it is also an input" in cli(*words, status=1)


@pytest.mark.parametrize(
    "line",
    [
        "harvest games.sgf -o -",
        "train games.sgf -o -",
        "train-value games.sgf -o -",
        "selfplay --samples -",
        "match a b -o -",
        "tour -o -",
        "improve -",
        "export model --format csv -o - --json",
        "review games.sgf -o - --json",
    ],
)
def test_only_text_goes_to_standard_output(cli, folder, line):
    assert "standard output" in cli(*line.split(), status=1)
    assert not Path("-").exists()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export model --format csv -o", "out.csv"),
        ("report model -o", "out.html"),
        ("explain games.sgf --move 9 --model model --svg", "out.svg"),
        ("review games.sgf --model model --value influence -o", "out.sgf"),
        ("solve --size 2 -o", "out.sgf"),
        ("selfplay --size 5 --games 2 --evaluations 4 --seed 1 -o", "out.sgf"),
        ("play --player go1 --colour white --seed 1 -o", "out.sgf"),
    ],
)
def test_standard_output_gets_what_a_file_would(cli, folder, line, name):
    cli(*line.split(), name)
    assert cli(*line.split(), "-").encode() == Path(name).read_bytes()
    assert not Path("-").exists()


@pytest.mark.parametrize(
    ("scoring", "rules", "result"),
    [("area", "Chinese", "B+78.5"), ("territory", "Japanese", "B+78.5")],
)
def test_a_handicap_game_is_counted_as_its_record_says(
    cli, folder, monkeypatch, scoring, rules, result
):
    monkeypatch.setattr("haengma.player.Player.choose_move", lambda *_, **__: "pass")
    words = f"play --handicap 2 --player go1 --scoring {scoring} -o out.sgf --json".split()
    assert json.loads(cli(*words, typed="pass\n"))["result"] == result
    game = read_game("out.sgf")
    assert (game.handicap, game.rules, game.komi, game.result) == (2, rules, 0.5, result)
    assert {stone.vertex for stone in game.setup} == {"C3", "G7"}


def test_our_own_records_name_their_rules(cli, folder):
    cli(*["selfplay", "--size", "5", "--games", "1", "--evaluations", "4", "-o", "played.sgf"])
    cli(*["solve", "--size", "2", "-o", "proof.sgf"])
    assert {game.rules for game in read_games("played.sgf", "proof.sgf")} == {"Chinese"}


def test_a_solution_keeps_its_problems_handicap_and_rules(cli, folder):
    Path("in.sgf").write_text("(;SZ[9]HA[7]RU[AGA]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])")
    assert "RU[AGA]" in (text := cli("solve", "in.sgf", "--nodes", 5000, "-o", "-"))
    assert "HA[7]" in text


WRITERS = [
    "harvest games.sgf --limit 4 --jobs 1 -o out",
    "train games.sgf --limit 4 --jobs 1 --preset playout -o out",
    "train-value games.sgf --limit 2 --jobs 1 --epochs 1 -o out",
    "effects model games.sgf --limit 4 --jobs 1 -o out",
    "index games.sgf --limit 4 --jobs 1 -o out",
    "export model --format json -o out",
    "report model -o out",
    "explain games.sgf --move 9 --model model --svg out",
    "review short.sgf --model model --value influence --jobs 1 -o out.sgf",
    "review short.sgf --model model --value influence --jobs 1 -o out.html",
    "profile short.sgf --player Pine --jobs 1 -o out",
    "solve --size 2 -o out",
    "selfplay --size 5 --games 1 --evaluations 4 --jobs 1 -o out",
    "selfplay --size 5 --games 1 --evaluations 4 --jobs 1 --samples out",
    "play --player go1 --colour white -o out",
]
RECORD = "(;SZ[9]PB[Pine];B[ee];W[ce];B[eg];W[ec])"


@pytest.mark.parametrize("line", WRITERS)
def test_a_record_that_appears_at_the_output_is_kept(cli, folder, monkeypatch, line):
    """It comes when the command has only to rename its file."""
    Path("short.sgf").write_text(RECORD)
    out = Path(line.split()[-1])
    monkeypatch.setattr("os.fsync", lambda _: out.exists() or out.write_text(RECORD))
    assert f"did not replace {out}" in cli(*line.split(), status=1)
    assert out.read_text() == RECORD
    assert out.with_stem("out-2").stat().st_size
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("line", WRITERS[:8])
@pytest.mark.parametrize("metadata", [{"lessons": {}}, {"fit_of": {}}, {"question": {}}])
def test_samples_and_checkpoints_give_way_to_no_other_output(cli, folder, line, metadata):
    storage.save("out", {"a": np.zeros(1)}, metadata)
    assert "will not replace out: it is" in cli(*line.split(), status=1)


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_is_kept_whatever_its_name(cli, folder, packing):
    Path(shutil.make_archive("packed", packing, base_dir="games.sgf")).rename("backup")
    assert "it holds games" in cli("report", "model", "-o", "backup", status=1)


def test_a_game_in_a_mail_is_kept(cli, folder):
    Path("mail.txt").write_text(f"Subject: our game\n\n{RECORD}")
    assert "it holds games" in cli("report", "model", "-o", "mail.txt", status=1)


@pytest.mark.parametrize("line", [line for line in WRITERS[:11] if ".sgf" not in line[-4:]])
def test_a_command_replaces_what_it_wrote_before(cli, folder, line):
    Path("short.sgf").write_text(RECORD)
    cli(*line.split())
    os.utime(out := Path(line.split()[-1]), (0, 0))
    cli(*line.split())
    assert out.stat().st_mtime


def test_a_model_gives_way_only_to_a_model(cli, folder):
    assert "it is a model of moves" in cli("harvest", "games.sgf", "-o", "model", status=1)
    assert "it is a state evaluator" in cli("train", "games.sgf", "-o", "value", status=1)
    cli("harvest", "games.sgf", "--limit", 4, "-o", "patterns")
