"""Effects: their definition, their error bars, and how they are stored."""

import math
from collections import defaultdict

import numpy as np
import pytest

from haengma import Workers, storage
from haengma.errors import HaengmaError
from haengma.features.catalogue import PRESETS
from haengma.patterns.database import up_to_radius
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.measuring.effects import Z_95
from haengma.records import read_games
from haengma.study.weights.comparison import effect_gaps, paired_features
from haengma.tools import SAMPLE
from tests.support import gammas_of, with_gammas


def odds(chances):
    return sum(chances) / (len(chances) - sum(chances))


def test_an_effect_is_the_odds_by_the_whole_model_over_those_by_chance(best, games):
    """A move makes its 3x3 pattern even where a larger one, or a whole board, matches too."""
    game, squares = games[3], up_to_radius(best.patterns, 3)
    indices = best.patterns.shapes.numbers_of(squares.shapes) - 1
    chances = defaultdict(list)
    for board in map(game.board, range(1, game.move_count + 1)):
        moves = best.rank_moves(board)
        for move in moves:
            keys = [(each.group, each.level) for each in move.features if not each.pattern]
            if square := move.vertex != "pass" and squares.match(board, move.vertex):
                keys.append(("pattern", f"#{indices[square.index]}"))
            for key in keys:
                chances[key].append((move.probability, 1 / len(moves)))

    measured = best.with_effects([game])
    effects = {(each.group, each.level): each.effect for each in measured.weights()}
    expected = {}
    for key in chances.keys() & effects.keys():
        by_model, by_chance = zip(*chances[key], strict=True)
        expected[key] = odds(by_model) / odds(by_chance)
    assert len(expected) > 1000
    assert {key: effects[key] for key in expected} == pytest.approx(expected, rel=0.01)
    assert {effects[key] for key in effects.keys() - chances.keys() if key[0] != "pattern"} == {
        None
    }


def test_a_model_without_opinions_has_effects_of_one_whatever_was_played(model, games):
    flat = with_gammas(model, np.ones_like(gammas_of(model))).with_effects(games[:20])
    assert {each.effect for each in flat.weights()} == {1, None}


def test_a_lone_gamma_is_about_its_own_effect(model, games):
    gammas = np.ones_like(gammas_of(model))
    gammas[model.model.extractor.features_of("capture")] = 3
    captures = with_gammas(model, gammas).with_effects(games).weights("capture")
    assert max(captures, key=lambda each: each.available).effect == pytest.approx(3, rel=0.15)


def test_the_intervals_cover_on_disjoint_games():
    games = list(read_games(SAMPLE))
    first, second = (train(games[part::4], Recipe(radius=5, held_out=0)) for part in (0, 1))
    pairs = np.concatenate([paired_features(first, second, name) for name in first.groups], axis=1)
    gaps, errors = effect_gaps(first.effects, second.effects, *pairs)
    scores = abs(gaps / errors)[~np.isnan(gaps)]
    assert len(scores) > 500
    assert np.mean(scores <= Z_95) > 0.92
    assert np.mean(scores <= Z_95 / 2) < 0.9, "they are far too wide"


def test_a_sample_agrees_with_all_the_positions_on_any_number_of_cores(model, games):
    one, two = (model.with_effects(games, positions=2000, workers=Workers(jobs)) for jobs in (1, 2))
    assert one.weights() == two.weights()
    assert one.metadata["effects"]["positions"] == pytest.approx(2000, rel=0.1)
    for sampled, whole in zip(one.weights("line"), model.weights("line"), strict=True):
        assert sampled.effect_error > whole.effect_error
        assert abs(math.log(sampled.effect / whole.effect)) < 3 * sampled.effect_error


def test_effects_are_saved_whole(best, tmp_path):
    best.save(tmp_path / "best.hgm")
    loaded = MoveEvaluator.load(tmp_path / "best.hgm")
    assert loaded.weights() == best.weights()
    assert np.array_equal(
        loaded.effects.of_gammas.logs, best.effects.of_gammas.logs, equal_nan=True
    )


@pytest.mark.parametrize("wrong", [np.nan, np.inf, 1000])
def test_an_impossible_effect_is_refused(model_file, tmp_path, wrong):
    file = storage.load(model_file)
    file.arrays["effects.whole"][0, 5] = wrong
    storage.save(tmp_path / "bad.hgm", file.arrays, file.metadata)
    with pytest.raises(HaengmaError, match="an effect is impossible"):
        MoveEvaluator.load(tmp_path / "bad.hgm")


@pytest.mark.parametrize("size", [9, 19])
def test_every_shipped_model_has_effects_of_its_own(size):
    effects = {MoveEvaluator.load(name, size).pattern_weight(1).effect for name in PRESETS}
    assert len(effects - {None}) >= len(PRESETS) - 1
    best, linear = (
        MoveEvaluator.load(name, size).weights("capture") for name in ("best", "linear")
    )
    assert [each.gamma for each in best] == [each.gamma for each in linear]
    assert [each.effect for each in best] != [each.effect for each in linear]
