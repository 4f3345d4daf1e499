import json
import math

import pytest

from haengma.policy import MoveEvaluator
from haengma.study.comparison import compare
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
    assert "patterns differ" in cli("compare", model_file, "coulom", "--size", 9)
    assert json.loads(cli("compare", model_file, model_file, "--json"))["features"] == []


def test_whole_boards_are_paired_too(best):
    shapes = best.patterns.shapes
    assert len(shapes.boards) > 0
    assert shapes.numbers_of(shapes).tolist() == list(range(1, len(shapes) + 1))
    assert not MoveEvaluator.load("playout", 9).patterns.shapes.numbers_of(shapes)[-1]
