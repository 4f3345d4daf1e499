import math
import re

import numpy as np
import pytest

from haengma import HaengmaError
from haengma.explaining import themes
from haengma.explaining.explainer import Explainer
from haengma.features import GROUPS, load_groups
from haengma.features.inputs import SCALES
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.attribution import Attribution
from haengma.rules import Board, Colour
from haengma.rules.board import point_of
from haengma.text import two_figures
from tests.support import HANE

VERTEX = r"\b[A-HJ-Z][0-9]{1,2}\b"


@pytest.fixture(scope="module", params=["best", "linear", "coulom", "playout"])
def shipped(request):
    return MoveEvaluator.load(request.param, 9)


def positions(games):
    for number, game in enumerate(games[:8]):
        yield game.board(1 + number * game.move_count // 7)


def all_explained(model, board):
    ranked = model.rank_moves(board)
    explainer = Explainer(model.model, board, ranked)
    return [explainer.explain(move.vertex) for move in ranked]


def test_every_built_in_feature_has_a_theme():
    scales = {scale.name for group in GROUPS.values() for scale in group.scales}
    marked = {name for name, group in GROUPS.items() if not group.scales}
    assert {*scales, *marked, *SCALES} - set(themes.THEMES_OF) == set()


def test_the_themes_multiply_to_the_probability(shipped, games):
    for board in positions(games):
        moves = all_explained(shipped, board)
        constants = [math.prod(t.factor for t in move.themes) / move.probability for move in moves]
        assert constants == pytest.approx([constants[0]] * len(moves), rel=1e-6)
        assert all(1 <= len(move.themes) <= 7 for move in moves)


def test_the_shares_add_up_to_the_log_strength(everything, games):
    for board in positions(games):
        attribution = Attribution(everything.model, board)
        for move in everything.rank_moves(board):
            if move.vertex != "pass":
                total = sum(attribution.log_factors(point_of(board, move.vertex)).values())
                assert total + attribution.average == pytest.approx(
                    math.log(move.strength), abs=1e-4
                )


def test_a_scale_gets_only_what_depends_on_it(games):
    """All the gammas are 1, but for those of `place` on the third line."""
    model, board = MoveEvaluator.load("linear", 9).model, games[0].board(10)
    gammas, features = np.ones_like(model.gammas), model.extractor.features_of("place")
    gammas[features] = [4 if name.startswith("3/") else 1 for name in GROUPS["place"].levels]
    vertex = next(each for each in ("E3", "D3", "F3", "C5") if not board[each])
    shares = Attribution(model._replace(gammas=gammas), board).log_factors(point_of(board, vertex))
    assert {name for name, share in shares.items() if abs(share) > 1e-6} == {"line"}


def test_a_text_names_its_points_and_no_bucket_or_absence(shipped, games):
    for board in positions(games):
        for move in all_explained(shipped, board)[:10]:
            for theme in move.themes:
                assert set(re.findall(VERTEX, theme.text)) <= set(theme.points)
                assert not re.search(r"[0-9]-[0-9.]+%|\b(no|not|none|nothing)\b", theme.text)
            assert move.summary.count(". ") == 0


def test_an_escape_is_explained_by_its_tactics():
    board = Board.from_diagram("""
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . X . . . .
        . . . X O . . . .
        . . O . . . . . .
        . . . . . . . . .
        . . . . . . . . .
    """)
    board.play("F4", Colour.BLACK)
    model = MoveEvaluator.load("coulom", 9)
    escape, elsewhere = (model.explain_move(board, vertex) for vertex in ("e3", "G8"))
    by_name = {each.theme: each for each in escape.themes}
    assert (escape.rank, escape.name) == (1, "escape")
    assert by_name["tactics"].text == "E3 brings the white stone at E4 out of atari."
    assert by_name["tactics"].factor > 2
    assert "the atari at F4" in by_name["answering the last move"].text
    assert "tactics" not in [each.theme for each in elsewhere.themes]
    ratio = two_figures(escape.probability / elsewhere.probability)
    assert escape.why_ahead_of(elsewhere).startswith(f"E3 is {ratio} times as likely as G8.")
    with pytest.raises(HaengmaError, match="may not play E4: the point is occupied"):
        model.explain_move(board, "E4")
    contrast = escape.contrast_with(elsewhere)
    assert contrast.split(": ")[0].lower() in map(themes.title_of, by_name)


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (3, 3), (25, 4)])
def test_odd_boards_are_explained(shipped, size):
    board = Board(*size)
    board.play("pass")
    moves = {move.vertex: move for move in all_explained(shipped, board)}
    assert moves["pass"].summary == "White passes too, which ends the game."


def test_a_users_group_is_a_theme(games):
    (group,) = load_groups(HANE)
    model = train(games[:30], Recipe(added=[group.name], without=["pattern"], held_out=0))
    found = [
        t for board in positions(games) for move in all_explained(model, board) for t in move.themes
    ]
    texts = [each.text for each in found if each.theme == "your own features"]
    assert texts
    assert all(any(words in text for words in group.levels.values()) for text in texts)


@pytest.mark.parametrize(("factor", "text"), [(1234.5, "1,234"), (12.34, "12"), (0.01234, "0.012")])
def test_a_factor_has_two_figures(factor, text):
    assert two_figures(factor) == text
