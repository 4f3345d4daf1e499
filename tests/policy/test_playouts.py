import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.policy import MoveEvaluator, Playouts, Recipe, train
from haengma.policy.move_evaluator import legal_strengths
from haengma.rules import Board, is_simple_eye
from tests.support import after, random_board


@pytest.fixture(scope="module")
def playout():
    return MoveEvaluator.load("playout", 9)


def allowed(model, board):
    """The probabilities that the whole extractor gives, among the moves that a playout makes."""
    strengths = {
        vertex: strength
        for vertex, strength in legal_strengths(model, board).items()
        if vertex != "pass" and not is_simple_eye(board, vertex, board.to_move)
    }
    total = sum(strengths.values())
    return {vertex: strength / total for vertex, strength in strengths.items()} or {"pass": 1}


def check_every_move(model, board, seed):
    before, result = str(board), Playouts(model, seed=seed).play(board)
    assert str(board) == before
    for vertex, probability in zip(result.moves, result.probabilities, strict=True):
        assert probability == pytest.approx(allowed(model, board)[vertex], rel=1e-4)
        board.play(vertex)
    assert board.is_over() or len(result.moves) == 3 * board.width * board.height
    assert board.score() == result.score


@given(width=st.integers(1, 7), height=st.integers(1, 7), seed=st.integers(0, 999))
def test_incremental_probabilities_equal_the_models(playout, width, height, seed):
    check_every_move(playout, random_board(width, height, seed, 1 + seed % 9, ko="basic"), seed)


@pytest.mark.parametrize("size", [(25, 4), (4, 25)])
def test_so_they_do_on_a_long_board_with_groups_left_out(games, size):
    model = train(games[:9], Recipe(preset="playout", without=["pattern", "reply"], epochs=1))
    check_every_move(model, Board(*size, ko="basic"), 0)


def test_moves_are_drawn_as_often_as_their_probabilities_say(playout):
    board, playouts = after(Board(4, ko="basic"), "B2 B3"), Playouts(playout, seed=1)
    first = [playouts.play(board).moves[0] for _ in range(1500)]
    for vertex, probability in allowed(playout, board).items():
        assert first.count(vertex) / 1500 == pytest.approx(probability, abs=0.04)


def test_scores_repeat_by_seed_and_start_from_the_same_position():
    board, one_by_one = after(Board(9), "E5"), Playouts(size=9, seed=3)
    scores = Playouts(size=9, seed=3).scores(board, 8)
    assert scores == [one_by_one.play(board).score for _ in range(8)]
    assert len(set(scores)) > 3


def test_a_model_that_reads_the_whole_board_is_refused(model):
    with pytest.raises(HaengmaError, match="preset playout"):
        Playouts(model)
