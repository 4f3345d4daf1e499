import json
import math

import pytest

from haengma.policy import MoveEvaluator, Recipe, train
from haengma.study.weights.comparison import compare
from tests.support import gammas_of, with_gammas


def changed(model, group, factor, levels=slice(1, None)):
    gammas, index = gammas_of(model).copy(), model.groups.index(group)
    gammas[slice(*model.model.extractor.offsets[index : index + 2])][levels] *= factor
    return with_gammas(model, gammas)


@pytest.mark.parametrize("group", ["distance", "pattern"])
def test_a_groups_free_scale_is_no_difference(nine, group):
    found = compare(nine, changed(nine, group, 10), 10)
    assert (found.features, found.shapes, found.scales[group]) == ([], [], pytest.approx(400))


def test_a_group_that_few_moves_have_has_no_free_scale(nine):
    (found,) = compare(nine, changed(nine, "self-atari", 10), 10).features
    assert (found.first.group, found.elo) == ("self-atari", pytest.approx(400))


def test_a_real_difference_stands_out_from_a_free_scale(nine):
    other = changed(changed(nine, "pattern", 3), "pattern", 0.1, 9)
    (found,) = compare(nine, other, 10).shapes
    assert (found.first.pattern.index, found.elo) == (7, pytest.approx(-400))
    assert found.error == pytest.approx(math.sqrt(2) * found.first.elo_error)


def test_shapes_are_paired_by_their_stones(nine, model, cli, model_file):
    shapes = compare(model, nine, 20).shapes
    assert any(each.first.pattern.index != each.second.pattern.index for each in shapes)
    for each in shapes:
        assert sorted(each.first.pattern._stones) == sorted(each.second.pattern._stones)
    assert json.loads(cli("compare", model_file, model_file, "--json"))["features"] == []


def test_whole_boards_are_paired_too(best):
    shapes = best.patterns.shapes
    assert len(shapes.boards) > 0
    assert shapes.numbers_of(shapes).tolist() == list(range(1, len(shapes) + 1))
    assert not MoveEvaluator.load("playout", 9).patterns.shapes.numbers_of(shapes)[-1]


def test_effects_show_a_changed_taste_and_not_a_free_scale(model, games):
    other = changed(changed(model, "distance", 10), "self-atari", 8).with_effects(games)
    found = compare(model, other, 3)
    assert (found.by, found.features[0].first.group) == ("effect", "self-atari")
    assert 3 < found.features[0].effect < 12
    assert not compare(model, changed(model, "pattern", 1).with_effects(games), 3).features


def test_other_presets_have_nearly_the_same_effects_and_other_gammas():
    found = compare(MoveEvaluator.load("coulom"), MoveEvaluator.load("best"), 10**6)
    common = [each for each in found.shapes if each.first.pattern.played > 50_000]
    assert all(abs(math.log(each.effect)) < 0.2 for each in common)
    assert max(abs(each.elo) for each in common) > 200


def test_listing_nothing_still_counts_the_differences(cli, model_file):
    words = "compare", model_file, "coulom", "--size", 9, "--top", 0
    found = json.loads(cli(*words, "--json"))
    assert (found["features"], found["shapes"], found["different"] > 100) == ([], [], True)
    assert f"{found['different']:,} differ" in cli(*words)
    assert not cli.errors
    assert "No difference" in cli("compare", model_file, model_file, "--top", 0)


def test_models_of_different_boards_get_a_warning(cli, model_file):
    found = json.loads(cli("compare", model_file, "playout", "--size", 19, "--json"))
    assert (found["boards"], found["same_boards"]) == (["9x9", "19x19"], False)
    assert "is for 9x9 and playout for 19x19" in cli.errors


def test_without_effects_the_gammas_are_compared(cli, model, tmp_path):
    changed(model, "self-atari", 10).save(tmp_path / "old.hgm")
    text = cli("compare", tmp_path / "old.hgm", "coulom", "--size", 9)
    assert "patterns differ" in text
    assert "haengma effects" in cli.errors


def test_nested_patterns_of_the_same_moves_are_listed_once():
    shapes = compare(MoveEvaluator.load("coulom"), MoveEvaluator.load("best"), 8).shapes
    assert len({(each.first.effect, each.second.effect) for each in shapes}) == 8


def test_what_a_model_likes_on_little_evidence_comes_last(model, nine):
    keener = [
        (each.second if each.effect > 1 else each.first).pattern.played >= 20
        for each in compare(model, nine, 10**6).shapes
    ]
    assert keener == sorted(keener, reverse=True)
    assert keener[10] and not keener[-1]


def test_models_with_nothing_in_common_can_still_be_compared(cli, games, tmp_path):
    others = [name for name in MoveEvaluator.load("playout", 9).groups if name != "reply"]
    train(games[:2], Recipe(preset="playout", without=others, epochs=1)).save(tmp_path / "m.hgm")
    assert "no measured feature in common" in cli("compare", tmp_path / "m.hgm", "flat")
