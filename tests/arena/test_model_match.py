"""`compare --play`, and the model `flat` wherever a model goes."""

import json

import numpy as np
import pytest

from haengma import HaengmaError
from haengma.arena.model_match import engine_for
from haengma.features import load_groups
from haengma.policy import MoveEvaluator, Recipe, train
from tests.support import HANE, gammas_of


def test_compare_adds_a_match_on_the_models_own_board(cli, model_file):
    words = "compare", model_file, "flat", "--json", "--jobs", 1
    assert "match" not in json.loads(cli(*words))
    match = json.loads(cli(*words, "--play", 2, "--evaluations", 8))["match"]
    assert (match["games"], match["size"], match["faults"]) == (2, [9, 9], [{}, {}])
    assert match["interval"][0] < 0.5 < match["win_rate"]
    assert all("policy_head=off" in engine for engine in match["engines"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--play 0", "number of games"),
        ("--play 2 --evaluations 0", "number of evaluations"),
        ("--evaluations 8", "add --play"),
        ("--min-played -1", "times played"),
    ],
)
def test_bad_options(cli, words, cause):
    assert cause in cli("compare", "flat", "flat", *words.split(), status=1)


def test_each_model_gets_its_own_version_of_a_group(games, tmp_path):
    files = {"old": str(HANE), "new": str(tmp_path / "new.py")}
    (tmp_path / "new.py").write_text(HANE.read_text().replace("== OWN", "== ENEMY"))
    for name, file in files.items():
        load_groups(file)
        train(games[:2], Recipe(radius=3, added="hane", held_out=0)).save(tmp_path / name)
    for name, file in files.items():
        command = engine_for(str(tmp_path / name), list(files.values()), 8)
        assert [word for word in command if "--features" in word] == [f"--features={file}"]
    with pytest.raises(HaengmaError, match="had other code"):
        engine_for(str(tmp_path / "old"), [files["new"]], 8)


@pytest.mark.parametrize(
    "line",
    [
        "weights flat",
        "patterns flat --sort effect",
        "report flat -o -",
        "export flat --format json -o -",
        "explain {games} --move 9 --model flat --details",
        "solve --size 2 --model flat",
    ],
)
def test_flat_is_taken_wherever_a_model_is(cli, archive, line):
    assert cli(*(word.format(games=archive) for word in line.split()))


def test_flat_predicts_by_chance_and_is_where_a_fit_starts(games):
    flat, game = MoveEvaluator.load("flat"), games[0]
    stones = [number for number, move in game.choices.items() if move.vertex != "pass"]
    chances = [1 / game.board(number).legal_mask().sum() for number in stones]
    assert flat.evaluate([game]).log_evidence == pytest.approx(np.log(chances).mean())
    fits = (train(games[:3], Recipe(radius=3), start=start) for start in (flat, None))
    assert np.array_equal(*map(gammas_of, fits))
