"""A model and the code of its groups stay together."""

import json
import pickle

import pytest

from haengma import HaengmaError, storage
from haengma.features import GROUPS, catalogue, feature_group, load_groups
from haengma.features.code_digest import CodeReader, have_other_code
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.rules import Board
from tests.support import HANE

SOURCE = '''
import numba, numpy as np
from haengma.features import feature_group, toolkit
from haengma.features.toolkit import OWN as WANTED
import beside

TABLE = np.array([0, 1])
UNUSED = 3

@feature_group("mine", {"one": "is one", "two": "is two"})
def level(board, point):
    """Something."""
    return TABLE[helper(board, point)] + beside.far(point) * 1

@numba.njit
def helper(board, point, way=1):
    return int(toolkit.side(board, point + way) == WANTED)
'''
BESIDE = """
import numba
LIMIT = 5
@numba.njit
def far(point): return point > LIMIT
def other(): return 1
"""


def digest_of(folder, source=SOURCE, beside=BESIDE):
    folder.mkdir()
    (folder / "beside.py").write_text(beside)
    (folder / "mine.py").write_text(source)
    return load_groups(folder / "mine.py")[0].code()


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("Something.", "Something else.", False),
        ("    return TABLE[", "    # Why.\n\n    return (TABLE)[\n", False),
        ("def level(board, point):", "\n\ndef level(board: object,\n point: int) -> int:", False),
        ('"is two"', '"is the second"', False),
        ("UNUSED = 3", "UNUSED = 4", False),
        ("other(): return 1", "other(): return 2", False),
        ("OWN as", "ENEMY as", True),
        ("[0, 1]", "[1, 0]", True),
        ("point + way", "point - way", True),
        ("way=1", "way=0", True),
        ("* 1", "* 0", True),
        ("toolkit.side", "toolkit.stones", True),
        ("LIMIT = 5", "LIMIT = 6", True),
        ("point > LIMIT", "point < LIMIT", True),
    ],
)
def test_which_changes_matter(tmp_path, monkeypatch, old, new, matters):
    assert old in SOURCE + BESIDE
    changed = SOURCE.replace(old, new), BESIDE.replace(old, new)
    monkeypatch.setattr("haengma.features.custom.kernel_address", lambda group: 0)  # for speed
    before = digest_of(tmp_path / "before")
    assert have_other_code(before, digest_of(tmp_path / "after", *changed)) == matters


def test_the_digest_that_stored_models_hold_is_the_same_in_every_python_and_release():
    assert load_groups(HANE)[0].code() == "source:2a4fdf1b4e1e24c37d754a1fe7a5d584"


def test_a_function_without_source_is_known_by_its_bytecode():
    first, same, other = (
        CodeReader(eval(f"lambda board, point: {body}")).digest()
        for body in ("point % 2", "(point%2)  # odd", "point % 3")
    )
    assert first == same
    assert have_other_code(first, other)
    assert not have_other_code(first, "source:0")


@pytest.fixture(scope="module")
def hane_model(games, tmp_path_factory):
    load_groups(HANE)
    path = tmp_path_factory.mktemp("hane") / "hane.hgm"
    train(games[:10], Recipe(radius=3, added="hane", held_out=0)).save(path)
    del catalogue._known["hane"]
    return path


def test_edited_code_is_refused_and_a_new_comment_is_not(cli, archive, hane_model, tmp_path):
    file = tmp_path / "hane.py"
    words = "evaluate", archive, "--limit", 2, "--model", hane_model, "--features", file
    file.write_text(HANE.read_text().replace("    level = 0", "    level = 0  # none yet"))
    assert cli(*words)
    file.write_text(HANE.read_text().replace("== OWN", "== ENEMY"))
    assert "when the feature group 'hane' had other code" in cli(*words, status=1)
    assert "other code" in cli("gtp", "--model", hane_model, "--features", file, status=1)


def test_weights_are_read_without_the_code(cli, archive, hane_model, tmp_path):
    assert "bends round a longer block" in cli("weights", hane_model, "--group", "hane")
    assert "bends round a longer block" in cli("export", hane_model, "--format", "csv", "-o", "-")
    assert "Reaching diagonally" in cli("report", hane_model, "-o", "-")
    assert json.loads(cli("patterns", hane_model, "--json"))["patterns"]
    assert json.loads(cli("compare", hane_model, "coulom", "--size", 9, "--json"))["compared"]
    assert cli("export", hane_model, "--format", "cmput455", "-o", "-")
    for rating in (("report", hane_model), ("export", hane_model, "--format", "mm")):
        assert "needs the features 'hane'" in cli(*rating, "--games", archive, "-o", "-", status=1)


def test_a_model_without_its_code_rates_nothing_and_loses_nothing(hane_model, tmp_path):
    model = pickle.loads(pickle.dumps(MoveEvaluator.load(hane_model, weights_only=True)))
    with pytest.raises(HaengmaError, match="only for its weights"):
        model.probabilities(Board(9))
    model.save(tmp_path / "copy.hgm")
    assert (tmp_path / "copy.hgm").read_bytes() == hane_model.read_bytes()


def test_an_older_file_has_no_digest_and_still_opens(hane_model, tmp_path):
    file, path = storage.load(hane_model), tmp_path / "older.hgm"
    del file.metadata["own_groups"]
    storage.save(path, file.arrays, file.metadata)
    weights = MoveEvaluator.load(path, weights_only=True).weights("hane")
    assert [each.level for each in weights] == ["one", "head"]
    load_groups(HANE)
    assert MoveEvaluator.load(path).checksum == MoveEvaluator.load(hane_model).checksum


@pytest.mark.parametrize("entry", [3, ["words", ["too few"], None], ["words", [1, 2], None]])
def test_a_malformed_description_is_refused(hane_model, tmp_path, entry):
    file, path = storage.load(hane_model), tmp_path / "odd.hgm"
    storage.save(path, file.arrays, file.metadata | {"own_groups": {"hane": entry}})
    with pytest.raises(HaengmaError, match="damaged"):
        MoveEvaluator.load(path, weights_only=True)


def test_a_worker_with_other_code_is_noticed(hane_model):
    load_groups(HANE)
    sent = pickle.dumps(MoveEvaluator.load(hane_model).model)
    feature_group("hane", dict(GROUPS["hane"].levels))(lambda board, point: 0)
    with pytest.raises(HaengmaError, match="other code on a worker"):
        pickle.loads(sent)
