"""`deep`: the gammas of `best`, corrected by a network that sees the whole board."""

import json
import math
import pickle

import numpy as np
import pytest

from haengma import HaengmaError, storage
from haengma.explaining.themes import MOST_THEMES, WHOLE_BOARD
from haengma.policy import MoveEvaluator
from haengma.policy.model.head import Head, row_counts
from haengma.rules import Board
from tests.support import after, random_board


@pytest.fixture(scope="module")
def deep():
    return MoveEvaluator.load("deep", 9)


def test_it_multiplies_the_probabilities_of_best_and_leaves_the_pass(deep, games):
    best = MoveEvaluator.load("best", 9)
    for board in (games[0].board(move) for move in (1, 15, 50)):
        before = {move.vertex: move for move in best.rank_moves(board)}
        after = {move.vertex: move for move in deep.rank_moves(board)}
        for vertex, move in after.items():
            assert move.probability == pytest.approx(before[vertex].probability * move.correction)
            assert move.interaction == pytest.approx(before[vertex].interaction)
        assert after["pass"].correction == 1
        assert np.ptp([move.correction for move in after.values()]) > 0.5


def test_the_correction_is_a_theme_and_the_factors_still_multiply(deep, games):
    board = games[1].board(24)
    ranked, constants = deep.rank_moves(board, 12), []
    for rated, move in zip(ranked, deep.explain(board, 12).explained, strict=True):
        factors = {theme.theme: theme.factor for theme in move.themes}
        assert len(factors) <= MOST_THEMES and factors[WHOLE_BOARD] == rated.correction
        constants.append(math.prod(factors.values()) / move.probability)
    assert constants == pytest.approx([constants[0]] * 12)


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (3, 7), (25, 25)])
def test_it_rates_any_board(deep, size):
    for board in (Board(*size), random_board(*size, 1, 30), after(Board(*size), "pass")):
        probabilities = deep.probabilities(board)
        assert probabilities.sum() == pytest.approx(1)
        assert np.array_equal(probabilities > 0, board.legal_mask())


def test_a_copy_and_a_file_hold_all_of_it(deep, games, tmp_path):
    deep.save(tmp_path / "deep.hgm")
    board = games[2].board(30)
    for again in (MoveEvaluator.load(tmp_path / "deep.hgm"), pickle.loads(pickle.dumps(deep))):
        assert np.array_equal(again.probabilities(board), deep.probabilities(board))


@pytest.mark.parametrize(
    ("arrays", "about", "message"),
    [
        ({"correction.weights": lambda old: old[1:]}, {}, "network is impossible"),
        ({"correction.hints": lambda old: old[1:]}, {}, "wrong form"),
        ({"correction.hints": lambda old: old * np.float32("nan")}, {}, "weight is impossible"),
        ({"correction.calibration": lambda old: -old}, {}, "calibration is impossible"),
        ({}, {"correction": "transformer"}, "unknown architecture"),
    ],
)
def test_a_damaged_network_is_refused(deep, model, tmp_path, arrays, about, message):
    small = model.model._replace(correction=deep.model.correction)
    MoveEvaluator(small, model.evidence, {}).save(path := tmp_path / "deep.hgm")
    file = storage.load(path)
    changed = {name: change(file.arrays[name]) for name, change in arrays.items()}
    storage.save(path, file.arrays | changed, file.metadata | about)
    with pytest.raises(HaengmaError, match=message):
        MoveEvaluator.load(path)


@pytest.mark.parametrize(
    ("change", "groups", "message"),
    [
        (lambda old: old[1:], ["line"], "wrong form"),
        (lambda old: old * np.float32("nan"), ["line"], "weight is impossible"),
        (lambda old: old, ["rescue"], "head has impossible inputs"),
        (lambda old: old, [], "head has impossible inputs"),
    ],
)
def test_a_damaged_head_is_refused(deep, model, tmp_path, change, groups, message):
    rows = sum(row_counts(["line"], model.model.extractor, 64))
    head = Head(("line",), np.ones((rows, 64), np.float32))
    small = model.model._replace(correction=deep.model.correction._replace(head=head))
    MoveEvaluator(small, model.evidence, {}).save(path := tmp_path / "deep.hgm")
    assert MoveEvaluator.load(path).model.correction.head.groups == ("line",)
    file = storage.load(path)
    arrays = file.arrays | {"correction.head": change(head.weights)}
    storage.save(path, arrays, file.metadata | {"head_groups": groups})
    with pytest.raises(HaengmaError, match=message):
        MoveEvaluator.load(path)


def test_on_19x19_it_has_the_gammas_of_best_and_those_of_reading():
    best, deep = (MoveEvaluator.load(name, 19) for name in ("best", "deep"))
    assert deep.groups == [*best.groups, "rescue", "catch", "threat", "exposure"]
    assert deep.weights("capture") == best.weights("capture")
    effects = {each.level: each.effect for each in deep.weights("rescue")}
    assert effects["none/4+"] < 1 < effects["4+/none"] < effects["4+/4+"]


def test_the_commands_show_the_networks_part(cli, archive):
    words = "explain", archive, "--move", 20, "--model", "deep"
    assert "The whole board: " in cli(*words)
    assert "leaves the move's chance as it was" in cli(*words)
    assert "whole-board network multiplies that by" in cli(*words, "--details")
    assert json.loads(cli(*words, "--json"))["moves"][0]["correction"] != 1
    assert "from the whole board" in cli("weights", "deep", "--size", 9, "--group", "pass")


def test_the_words_on_the_whole_board_agree_with_its_factor(deep, games):
    board, said = games[0].board(20), set()
    for move in deep.explain(board, 81).explained:
        for theme in move.themes:
            if theme.theme == WHOLE_BOARD and move.vertex != "pass":
                assert (" fall" if theme.factor > 1 else " rise") not in theme.text
                said |= {"rises", "falls"} & set(theme.text.split())
    assert said == {"rises", "falls"}
