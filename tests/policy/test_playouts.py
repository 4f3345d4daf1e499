import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.features import feature_group, load_groups, toolkit
from haengma.policy import MoveEvaluator, Playouts, Recipe, train
from haengma.policy.move_evaluator import legal_strengths
from haengma.rules import Board, is_simple_eye
from tests.support import HANE, after, gammas_of, random_board, with_gammas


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


def check_frequencies(model, board):
    playouts = Playouts(model, seed=1)
    first = [playouts.play(board).moves[0] for _ in range(1500)]
    for vertex, probability in allowed(model, board).items():
        assert first.count(vertex) / 1500 == pytest.approx(probability, abs=0.04)


def test_moves_are_drawn_as_often_as_their_probabilities_say(playout):
    check_frequencies(playout, after(Board(4, ko="basic"), "B2 B3"))


def test_scores_repeat_by_seed_and_start_from_the_same_position():
    board, one_by_one = after(Board(9), "E5"), Playouts(size=9, seed=3)
    scores = Playouts(size=9, seed=3).scores(board, 8)
    assert scores == [one_by_one.play(board).score for _ in range(8)]
    assert len(set(scores)) > 3


def with_own_groups(games, gammas):
    """A model with the example's two levels of hane, and a group that looks across the board."""
    load_groups(HANE)

    @feature_group("mirror", {"yes": "is as far from the last move as from the one before"})
    def mirror(board, point):
        last, before = toolkit.past_move(board, 1), toolkit.past_move(board, 2)
        return toolkit.distance(point, last) == toolkit.distance(point, before)

    model = train(games[:9], Recipe(preset="playout", added=["hane", "mirror"], epochs=1))
    changed = gammas_of(model).copy()
    changed[[-4, -3, -1]] = gammas
    return with_gammas(model, changed)


# With the second, nearly every proposal is rejected, and so every point is asked about.
@pytest.mark.parametrize("gammas", [(3, 0.2, 5), (0.5, 1e5, 20)])
def test_a_users_groups_have_their_full_say(games, gammas):
    model = with_own_groups(games, gammas)
    for seed in range(3):
        check_every_move(model, Board(6, 5, ko="basic"), seed)
    check_frequencies(model, after(Board(4, ko="basic"), "B2 B3"))
    one_by_one = Playouts(model, seed=3)
    scores = [one_by_one.play(Board(7)).score for _ in range(8)]
    assert Playouts(model, seed=3).scores(Board(7), 8) == scores


def test_a_users_group_that_fails_in_a_playout_is_named(games):
    @feature_group("narrow", {"yes": "is"})
    def narrow(board, point):
        return 7 if toolkit.line(board, point) > 5 else 0

    playouts = Playouts(train(games[:3], Recipe(preset="playout", added=["narrow"], epochs=1)))
    with pytest.raises(HaengmaError, match="'narrow' gave the level 7"):
        playouts.scores(Board(13), 1)
    assert len(playouts.scores(Board(9), 2)) == 2


def test_what_a_playout_cannot_keep_up_is_named(games, best):
    model = train(games[:3], Recipe(preset="playout", added=["distance-before"], epochs=1))
    with pytest.raises(HaengmaError, match=r"the group 'distance-before', which .* preset playout"):
        Playouts(model)
    with pytest.raises(HaengmaError, match=r"'pattern', whose radius .*; nor the interactions"):
        Playouts(best)
