"""What `effects`, `weights` and `patterns` say of a pattern: its effect, its name, its number."""

import csv
import json
import re

import pytest
from scipy.stats import spearmanr

from haengma.policy import MoveEvaluator
from haengma.study.weights.pattern_list import cores_of
from haengma.study.weights.pattern_ranking import supported_effects


@pytest.fixture
def patterns(cli):
    return lambda *words: json.loads(cli("patterns", *words, "--json"))["patterns"]


@pytest.fixture
def old_file(model, tmp_path):
    MoveEvaluator(model.model, model.evidence, model.metadata).save(tmp_path / "old.hgm")
    return tmp_path / "old.hgm"


def test_the_default_models_effects_follow_how_readily_a_shape_is_played(patterns):
    common = [each for each in patterns("--radius", 3, "--top", 5000) if each["played"] >= 200]
    rates = [each["played"] / each["available"] for each in common]
    assert len(common) > 900
    assert spearmanr([each["effect"] for each in common], rates).statistic >= 0.85
    empty, hane = common[:2]
    assert (hane["name"], empty["name"]) == ("hane", None)
    assert empty["effect"] < 1 < 10 < hane["effect"]


def test_an_old_file_names_the_command_that_adds_effects(cli, old_file, archive, games, tmp_path):
    for command in ("weights", "patterns"):
        assert "`haengma effects " in cli(command, old_file)
        (first, *_) = json.loads(cli(command, old_file, "--json"))[command]
        assert (first["effect"], first["effect_error"]) == (None, None)
    assert "`haengma effects " in cli("patterns", old_file, "--sort", "effect", status=1)

    cli("effects", old_file, archive, "-o", tmp_path / "new.hgm")
    old, new = MoveEvaluator.load(old_file), MoveEvaluator.load(tmp_path / "new.hgm")
    assert (old.has_effects, new.has_effects) == (False, True)
    assert new.evaluate(games[:5]) == old.evaluate(games[:5])
    assert "Effect" in cli("weights", tmp_path / "new.hgm")


def test_measuring_on_another_board_gets_a_warning(cli, old_file, tmp_path):
    (tmp_path / "game.sgf").write_text("(;SZ[5];B[cc];W[cb])")
    cli("effects", old_file, tmp_path / "game.sgf", "-o", tmp_path / "new.hgm")
    assert "is for 9x9" in cli.errors


def test_a_pattern_has_one_number_everywhere(cli, patterns, model_file, archive, tmp_path):
    explained = json.loads(cli("explain", archive, "--move", 9, "--model", model_file, "--json"))
    (cited,) = (each for each in explained["moves"][0]["features"] if each["group"] == "pattern")
    number = cited["pattern_index"]
    assert re.search(rf"pattern {number}\b", cited["description"])

    (shown,) = patterns(model_file, "--id", number)
    listed = json.loads(cli("weights", model_file, "--group", "pattern", "--json"))["weights"]
    cli("export", model_file, "--format", "csv", "-o", tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    (row,) = (each for each in rows if each["pattern_index"] == str(number))
    assert cited in listed
    assert shown["index"] == number
    for key in ("effect", "effect_error", "gamma", "name"):
        assert shown[key] == cited[key]
        assert row[key] == str(cited[key] or "")
    assert row["diagram"].replace("?", "").split("/") == shown["diagram"].replace(" ", "").split()
    assert f"#{number}, radius" in cli("patterns", model_file, "--id", number)


@pytest.mark.parametrize(("typed", "name"), [("hane", "hane"), ("Knights-move", "knight's move")])
def test_patterns_are_chosen_by_name(patterns, model, model_file, typed, name):
    found = patterns(model_file, "--name", typed, "--sort", "effect", "--top", 10**6)
    everything = patterns(model_file, "--top", 10**6)
    assert len(found) == sum(each["name"] == name for each in everything) > 0
    assert {each["name"] for each in found} == {name}
    indices = [each["index"] for each in found]
    effects = supported_effects(model)[indices].tolist()
    shapes = len(set(cores_of(model.patterns)[indices]))
    for some in (effects[:shapes], effects[shapes:]):  # each shape once, and then its other sizes
        assert some == sorted(some, reverse=True)
    assert effects[0] == max(effects)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("patterns playout --name hanne", "did you mean hane"),
        ("patterns playout --name zzz", "the names are"),
        ("patterns playout --id 978", "must be 0 to 977, not 978"),
        ("patterns playout --id -1", "must be 0 to 977"),
        ("patterns playout --id 1 --name hane", "--id draws one pattern"),
        ("patterns eye-spaces --id 1", "are not for"),
        ("effects old.hgm game.sgf -o old.hgm", "also an input"),
        ("effects old.hgm game.sgf -o new.hgm --positions 0", "at least 1"),
        ("effects old.hgm passes.sgf -o new.hgm", "no stone is played"),
        ("effects game.sgf game.sgf -o new.hgm", "not a Haengma model"),
    ],
)
def test_bad_input(cli, old_file, monkeypatch, words, message):
    monkeypatch.chdir(old_file.parent)
    old_file.with_name("game.sgf").write_text("(;SZ[9];B[cc])")
    old_file.with_name("passes.sgf").write_text("(;SZ[9];B[];W[])")
    assert message in cli(*words.split(), status=1)
