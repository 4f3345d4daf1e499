"""A model's probabilities as arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.policy import MoveEvaluator
from haengma.rules import Board
from tests.support import after, random_play, unruly_play

sides = st.integers(1, 6)


def test_they_are_those_that_evaluate_scores(best, games):
    logarithms = []
    for number, (_, vertex) in enumerate(games[0].moves, 1):
        board = games[0].board(number)
        if vertex != "pass":
            logarithms.append(np.log(best.probabilities(board)[board.index_of(vertex)]))
    assert np.mean(logarithms) == pytest.approx(best.evaluate(games[:1]).log_evidence, abs=1e-5)


@given(width=sides, height=sides, seed=st.integers(0, 999))
def test_what_was_asked_before_makes_no_difference(best, width, height, seed):
    for step, board in enumerate(unruly_play(Board(width, height), seed, 40)):
        found = best.probabilities(board)
        assert found.sum() == pytest.approx(1)
        assert (found > 0).tolist() == board.legal_mask().tolist()
        if step % 13 == 0:
            fresh = MoveEvaluator(best.model, best.evidence, {})
            assert found.tolist() == fresh.probabilities(board).tolist()


@pytest.mark.parametrize(("ko", "is_legal"), [("basic", True), ("positional", False)])
def test_a_move_that_superko_forbids_has_0(nine, ko, is_legal):
    board = after(Board.from_diagram(". X O .\nX O . O\n. X O .", ko=ko), "C2 pass pass")
    assert (nine.probabilities(board)[board.index_of("B2")] > 0) == is_legal


def test_an_array_is_the_callers_to_keep(nine):
    first = nine.probabilities(Board(9))
    kept = first.copy()
    nine.probabilities(after(Board(9), "E5"))
    assert first.tolist() == kept.tolist()


def test_a_batch_has_a_row_for_each_board(nine):
    boards = [board.copy() for board in random_play(Board(7, 5), 0, 10)]
    rows = [nine.probabilities(board).tolist() for board in boards]
    assert nine.batch_probabilities(boards).tolist() == rows
    assert nine.batch_probabilities(random_play(Board(7, 5), 0, 10)).tolist() == rows
    assert nine.batch_probabilities([]).shape == (0, 0)


def test_what_is_not_a_board_or_a_batch_is_refused(nine):
    with pytest.raises(HaengmaError, match="a Board is needed, not a list"):
        nine.probabilities([Board(9)])
    with pytest.raises(HaengmaError, match="list of boards, not a Board"):
        nine.batch_probabilities(Board(9))
    with pytest.raises(HaengmaError, match="first is 9x9, and the one at index 1 is 5x9"):
        nine.batch_probabilities([Board(9), Board(5, 9)])


def test_the_top_moves_are_the_first_of_them_all(best, games):
    board = games[0].board(20)
    ranked, found = best.rank_moves(board), best.probabilities(board)
    assert [move.probability for move in ranked] == sorted(found[found > 0], reverse=True)
    assert all(found[board.index_of(move.vertex)] == move.probability for move in ranked)
    for top in (0, 3, 1000):
        assert best.rank_moves(board, top=top) == ranked[:top]
    with pytest.raises(HaengmaError, match="at least 0"):
        best.rank_moves(board, top=-1)
