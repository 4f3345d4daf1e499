"""What is listed first is not noise."""

import json
import re

import numpy as np
import pytest
from scipy.stats import binomtest

from haengma import HaengmaError
from haengma.policy import train
from haengma.records import Selection, read_games
from haengma.study import PatternList
from haengma.study.weights.pattern_list import cores_of
from haengma.study.weights.pattern_ranking import AT_MOST, supported_effects, supported_rates


@pytest.mark.parametrize("sort", ["rate", "effect", "gamma"])
def test_luck_does_not_come_first(model, sort):
    patterns = PatternList(model)
    rows = [row | {"rate": row["played"] / row["available"]} for row in patterns.top(10**6)]
    naive = sorted(rows, key=lambda row: (-(row[sort] or 0), row["played"]))
    least = [min(row["played"] for row in first) for first in (naive[:5], patterns.top(5, sort))]
    assert least[0] < 5 < 8 <= least[1]
    assert rows[patterns.top(1, sort)[0]["index"]][sort] >= naive[len(rows) // 5][sort]


def test_a_rate_is_ranked_by_wilsons_interval(model):
    lows, highs = supported_rates(model.patterns), supported_rates(model.patterns, AT_MOST)
    for pattern in model.patterns[::200]:
        wilson = binomtest(pattern.played, pattern.available).proportion_ci(method="wilson")
        assert (lows[pattern.index], highs[pattern.index]) == pytest.approx(wilson, rel=1e-3)


def test_an_effect_is_never_ranked_above_its_interval(model):
    lows, highs = np.exp([supported_effects(model), supported_effects(model, AT_MOST)])
    for index in range(0, len(model.patterns), 50):
        low, high = model.pattern_weight(index).effect_interval
        assert lows[index] <= low * 1.0001 < high <= highs[index] * 1.0001


def test_the_first_ten_of_a_month_of_real_games(real_games):
    model = train(Selection().apply(read_games(real_games / "kgs-2006-02.zip")))
    for sort in ("rate", "effect", "gamma"):
        assert min(row["played"] for row in PatternList(model).top(10, sort)) >= 15


def test_min_played(cli, model, model_file):
    def listed(*words):
        return json.loads(cli(*words, "--top", 10**6, "--min-played", 100, "--json"))

    common = {each.index for each in model.patterns if each.played >= 100}
    assert {row["index"] for row in listed("patterns", model_file)["patterns"]} == common
    played = sorted(row["played"] for row in listed("weights", model_file)["weights"])
    assert played == sorted(each.played for each in model.weights() if each.played >= 100)
    shapes = listed("compare", model_file, "coulom")["shapes"]
    assert shapes and {row["pattern_indices"][0] for row in shapes} <= common
    page = cli("report", model_file, "--min-played", 100, "-o", "-")
    assert set(map(int, re.findall(r'"index": ?(\d+)', page))) == common


def test_an_unknown_order_is_refused(model):
    with pytest.raises(HaengmaError, match="sorted by one of"):
        PatternList(model).top(1, "size")


@pytest.mark.parametrize("sort", ["rate", "effect"])
def test_one_shape_does_not_fill_the_list_with_its_sizes(model, sort):
    patterns = PatternList(model)
    first = [row["index"] for row in patterns.top(10, sort)]
    assert len(set(cores_of(model.patterns)[first])) == 10
    assert len(patterns.top(10**6, sort)) == len(model.patterns)
