import numpy as np
import pytest

from haengma import HaengmaError, storage
from haengma.learning.temporal_difference import fit_linear
from haengma.player import final_status
from haengma.policy import MoveEvaluator
from haengma.rules import Board, Colour
from haengma.value import StateEvaluator
from tests.support import FINISHED, SEKI, after, mirror_image, random_board, turned

KINDS = ["network", "linear", "playouts", "influence"]
SAFE = """
    . X . X O . O
    X X X X O O O
    O . X X O . O
"""


@pytest.mark.parametrize("kind", KINDS)
def test_a_finished_game_is_counted(kind):
    board = after(Board.from_diagram(FINISHED), "pass pass")
    found = StateEvaluator.load(kind, 9).assess(board)
    assert (found.score, found.win_probability) == (board.score(), 0)
    assert (found.ownership["A1"], found.ownership["A9"], found.ownership["B7"]) == (1, 0, -1)


@pytest.mark.parametrize("kind", ["network", "linear"])
@pytest.mark.parametrize("mover", Colour)
def test_benson_safe_points_are_exact(kind, mover):
    found = StateEvaluator.load(kind, 9).assess(Board.from_diagram(SAFE, mover, komi=2.5))
    assert (found.score, found.ownership["A1"], found.ownership["F1"]) == (0.5, 1, -1)
    assert found.win_probability > 0.99


@pytest.mark.parametrize("kind", ["network", "linear"])
def test_turning_the_board_and_swapping_the_colours_changes_nothing(kind):
    value, board = StateEvaluator.load(kind, 9), random_board(9, 9, 4, 31)
    image = mirror_image(board, 5)
    image.komi = -board.komi
    found, other = value.assess(board), value.assess(image)
    assert other.score == pytest.approx(-found.score, abs=0.01)
    assert other.ownership[turned("C4", 9, 5)] == pytest.approx(-found.ownership["C4"], abs=0.001)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [(1, 1), (9, 9), (25, 3), (25, 25)])
def test_komi_moves_the_score_and_the_chance_on_any_board(kind, size):
    value, board = StateEvaluator.load(kind, size), random_board(*size, 1, 1)
    before = value.assess(board)
    board.komi = -3.5
    now = value.assess(board)
    assert now.score == pytest.approx(before.score + 11)
    assert 0 <= before.win_probability < now.win_probability <= 1


@pytest.mark.parametrize("kind", ["network", "playouts"])
def test_ownership_knows_a_dead_stone(kind):
    ownership = StateEvaluator.load(kind, 9).assess(Board.from_diagram(FINISHED)).ownership
    assert ownership["B7"] > 0.5 > -0.5 > ownership["H3"]


def test_the_final_status_takes_off_dead_stones_under_either_scoring():
    board = Board.from_diagram(FINISHED, komi=0.5)
    by_area, by_territory = final_status(board), final_status(board, "territory")
    assert (by_area.dead, by_area.seki, by_area.is_settled) == ({"B7", "H3"}, set(), True)
    assert (by_area.score, by_territory.score) == (45 - 36 - 0.5, (31 + 1) - (23 + 1) - 0.5)
    assert not final_status(after(Board(9), "E5 C3")).is_settled


def test_the_final_status_knows_a_seki():
    status = final_status(Board.from_diagram(SEKI))
    assert (status.dead, status.is_settled) == (set(), True)
    assert status.seki == {"B1", "C1", "D1", "F1", "A2", "B2", "C2", "D2", "E2", "F2"}


def test_temporal_differences_learn_who_is_ahead(games, tmp_path):
    value = fit_linear(games[:100])
    value.save(tmp_path / "linear.hgm")
    again = StateEvaluator.load(tmp_path / "linear.hgm")
    boards = [game.board(game.move_count * 3 // 4) for game in games[100:]]
    assert [again.assess(each) for each in boards] == [value.assess(each) for each in boards]
    ends = [game.board(game.move_count - 4) for game in games[100:]]
    scores = [(value.assess(end).score, end.score()) for end in ends]
    assert np.corrcoef(np.transpose(scores))[0, 1] > 0.7


@pytest.mark.parametrize(
    ("arrays", "about", "message"),
    [
        ({}, {"weights": 12}, "number of weights"),
        ({}, {"kind": "oracle"}, "number of weights"),
        ({}, {"value": 3}, "malformed"),
        ({"value.weights": lambda old: old[1:]}, {}, "wrong form"),
        ({"value.weights": lambda old: old * np.float32("nan")}, {}, "weight is impossible"),
        ({"value.calibration": lambda old: old[:, 1:]}, {}, "wrong form"),
        ({"value.calibration": lambda old: -old}, {}, "calibration is impossible"),
        ({}, {"architecture": "pooled-resnet-32"}, "number of weights"),
        ({}, {"architecture": "rearranged"}, "unknown architecture 'rearranged'"),
    ],
)
def test_a_damaged_file_is_refused(network, tmp_path, arrays, about, message):
    network.save(path := tmp_path / "value.hgm")
    file = storage.load(path)
    changed = {name: change(file.arrays[name]) for name, change in arrays.items()}
    storage.save(path, file.arrays | changed, file.metadata | about)
    with pytest.raises(HaengmaError, match=message):
        StateEvaluator.load(path)


def test_a_file_names_its_architecture(network, tmp_path):
    network.save(tmp_path / "value.hgm")
    assert storage.load(tmp_path / "value.hgm").metadata["architecture"] == "pooled-resnet-64"


def test_one_kind_of_file_is_not_taken_for_the_other(network, model_file, tmp_path):
    network.save(tmp_path / "value.hgm")
    with pytest.raises(HaengmaError, match="holds a state evaluator"):
        MoveEvaluator.load(tmp_path / "value.hgm")
    with pytest.raises(HaengmaError, match="no state evaluator"):
        StateEvaluator.load(model_file)


@pytest.mark.parametrize("size", [9, 19])
def test_a_shipped_network_credits_its_teacher(size):
    assert "KataGo" in StateEvaluator.load("network", size).metadata["teachers"][0]
