"""Feature groups that are declared outside the package."""

import json
from pathlib import Path

import pytest

from haengma import HaengmaError
from haengma.features import catalogue, feature_group, load_groups, toolkit
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.rules import Board
from haengma.search import Limits, Searcher
from tests.support import HANE, after, gammas_of, levels_of, with_gammas


def model_with(name, games):
    return train(games[:3], Recipe(preset="playout", added=[name], epochs=1, held_out=0))


def test_the_example_is_fitted_listed_explained_and_searched_with(cli, archive, tmp_path):
    path, features = tmp_path / "hane.hgm", ["--features", HANE]
    cli("train", archive, "-o", path, "--limit", 40, "--radius", 3, *features)
    model, board = MoveEvaluator.load(path), after(Board(9), "E5 E4")
    found = {move: levels_of(model, board, move).get("hane") for move in ("D4", "F4", "E3", "D5")}
    assert found == {"D4": "one", "F4": "one", "E3": None, "D5": None}
    assert all(weight.played > 20 and weight.gamma != 1 for weight in model.weights("hane"))

    gammas = gammas_of(model).copy()
    for gamma, is_hane in ((1e6, True), (1e-6, False)):
        gammas[-2:] = gamma
        move = Searcher(with_gammas(model, gammas)).search(board, Limits(depth=2)).move
        assert (move in ("D4", "F4")) == is_hane

    assert "bends round one stone" in cli("weights", path, "--group", "hane", *features)
    (tmp_path / "game.sgf").write_text("(;SZ[9];B[ee];W[ef];B[df])")
    words = ["explain", tmp_path / "game.sgf", "--move", 3, "--model", path, "--json"]
    played = json.loads(cli(*words, *features))["played"]
    assert "hane" in [each["group"] for each in played["features"]]

    del catalogue._known["hane"]
    assert "needs the features 'hane'" in cli(*words, status=1)
    feature_group("hane", {"other": "is something else"})(lambda board, point: 0)
    assert "other levels" in cli(*words, status=1)


def test_a_group_added_to_a_model_is_not_held_by_the_prior_for_the_old_ones(games):
    start = train(games[:60], Recipe(preset="playout", held_out=0, epochs=2))
    for method in ("mm", "lbfgs", "sgd"):
        recipe = Recipe(added=["distance-before"], prior=1e6, held_out=0, method=method)
        model = train(games[60:70], recipe, start=start)
        assert gammas_of(model)[: len(gammas_of(start))] == pytest.approx(gammas_of(start), 1e-2)
        gammas = [weight.gamma for weight in model.weights("distance-before")]
        assert max(gammas) > 1.5 * min(gammas)


def test_a_file_imports_its_neighbour(tmp_path):
    (tmp_path / "beside.py").write_text("NAME = 'mine'")
    (tmp_path / "mine.py").write_bytes(
        b"\xef\xbb\xbffrom beside import NAME\r\nfrom haengma.features import feature_group\r\n"
        b"feature_group(NAME, {'a': 'is'})(lambda board, point: 0)\r\n"
    )
    assert [group.name for group in load_groups(tmp_path / "mine.py")] == ["mine"]


def test_the_toolkit(games):
    @feature_group("probe", {"right": "sees the board as it is"})
    def probe(board, point):
        last, own = toolkit.past_move(board, 1), point + toolkit.step(0, 1)
        far = toolkit.side(board, point + 10**9) == toolkit.side(board, -5) == toolkit.EDGE
        nothing = toolkit.liberties(board, point) + toolkit.stones(board, -1)
        return (
            toolkit.side(board, own) == toolkit.OWN
            and toolkit.side(board, last) == toolkit.ENEMY
            and (toolkit.liberties(board, own), toolkit.stones(board, last)) == (1, 2)
            and toolkit.block(board, last) == toolkit.block(board, last + toolkit.step(-1, 0))
            and (toolkit.line(board, point), toolkit.distance(point, last)) == (1, 5)
            and toolkit.is_self_atari(board, point)
            and toolkit.is_laddered(board, own)
            and not toolkit.is_eye(board, point)
            and far
            and nothing + toolkit.line(board, toolkit.past_move(board, -3)) == 0
        )

    model, board = model_with("probe", games), after(Board(9), "A3 A2 B2 pass C2")
    marked = [move for move in board.legal_moves() if "probe" in levels_of(model, board, move)]
    assert marked == ["A1"]


def divides_by_zero(board, point):
    return 1 // (point - point)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda board, point: 2, "level 2, which is not from 0 to 1, for A1 at move 1"),
        (lambda board, point: 1 if point else None, "always return a whole number"),
        (lambda board, point: board.is_legal(point), "no 'is_legal'.*toolkit"),
        (lambda board, point: divides_by_zero(board, point), "a helper needs"),
        (divides_by_zero, "raised an error"),
        (lambda board, point: Path(point), r"does not compile.*Path.*test_custom.py\", line"),
        (lambda board: 1, "must take a board and a point"),
    ],
)
def test_a_faulty_group_is_named(games, function, cause):
    feature_group("faulty", {"yes": "is"})(function)
    with pytest.raises(HaengmaError, match=f"'faulty'.*{cause}"):
        model_with("faulty", games)


@pytest.mark.parametrize(
    ("name", "levels", "cause"),
    [("a,b", {"x": "y"}, "name has"), ("ok", {}, "must map"), ("capture", {"x": "y"}, "is taken")],
)
def test_a_bad_declaration_is_refused(name, levels, cause):
    with pytest.raises(HaengmaError, match=cause):
        feature_group(name, levels)(divides_by_zero)
