"""Priors and a value in one call, and state evaluators of the user's."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from haengma import HaengmaError
from haengma.features import toolkit
from haengma.player import Player
from haengma.rules import Board, Colour
from haengma.search import Limits, PolicyValue, Searcher, Techniques
from haengma.search.move_filter import sensible_mask
from haengma.value import StateEvaluator
from tests.support import FINISHED, after, random_play


@pytest.fixture(scope="module")
def shipped():
    return PolicyValue()


def test_the_priors_and_the_value_are_the_searchs(shipped, network):
    board = after(Board(9), "E5 C3 G4")
    priors, chance, score = PolicyValue(filters=True).evaluate(board)
    searched = Player(techniques={"symmetry": False}).searcher(board).priors(board)
    assert {move: priors[board.index_of(move)] for move in searched} == pytest.approx(
        searched, 0.01
    )
    blacks = network.values(board, symmetries=1)
    assert (chance, score) == pytest.approx((1 - blacks.win_probability, -blacks.score))
    assert shipped.uses_policy_head(board)


def test_another_models_priors_are_its_own_even_under_superko(nine):
    own, filtered = PolicyValue(nine), PolicyValue(nine, filters=True)
    for board in random_play(Board(3), seed=5, moves=60):
        assert own.evaluate(board).priors == pytest.approx(nine.probabilities(board))
        priors = filtered.evaluate(board).priors
        assert priors.sum() == pytest.approx(1)
        assert not priors[:-1][~(sensible_mask(board) & board.legal_mask())[:-1].astype(bool)].any()
    board = Board(9)
    assert not own.uses_policy_head(board)
    assert PolicyValue(nine, policy_head=True).evaluate(board).priors != pytest.approx(
        nine.probabilities(board)
    )


def test_a_finished_game_is_counted(shipped):
    board = after(Board.from_diagram(FINISHED, Colour.WHITE), "pass pass")
    assert shipped.evaluate(board)[1:] == (float(board.score() < 0), -board.score())


def test_threads_and_pickles(shipped):
    boards = [board.copy() for board in random_play(Board(9), seed=1, moves=12)]
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(pickle.loads(pickle.dumps(shipped)).evaluate, boards))
    for board, (priors, _, score) in zip(boards, found, strict=True):
        assert priors == pytest.approx(shipped.evaluate(board).priors)
        assert score == shipped.evaluate(board).score


def stones_ahead(board):
    return len(board.stones(board.to_move)) - len(board.stones(board.to_move.opponent))


@numba.njit
def compiled_stones_ahead(board):
    lead = 0
    for point in toolkit.points(board):
        side = toolkit.side(board, point)
        lead += int(side == toolkit.OWN) - int(side == toolkit.ENEMY)
    return lead


def minimax(board, depth):
    sign = 1 if board.to_move == Colour.BLACK else -1
    if board.is_over():
        return sign * board.score()
    if depth == 0:
        return stones_ahead(board) - sign * board.komi
    best = -np.inf
    for move in [*board.legal_moves(), "pass"]:
        board.play(move)
        best = max(best, -minimax(board, depth - 1))
        board.undo()
    return best


@pytest.mark.parametrize("function", [stones_ahead, compiled_stones_ahead])
def test_a_search_with_a_function_equals_minimax(nine, function):
    board = after(Board(4, komi=0.5), "B2 B1 C1 A2 D4")
    searcher = Searcher(nine, Techniques.textbook(pruning=False, mass=1), value=function)
    searcher = pickle.loads(pickle.dumps(searcher))
    assert searcher.search(board, Limits(depth=2), may_pass=False).score == minimax(board, 2)
    assert StateEvaluator.from_function(function).values(board).score == 0.5
    assert PolicyValue(nine, function).evaluate(board).score == -0.5


def test_a_function_gets_boards_of_its_own_and_only_real_ones(nine):
    seen, board = [], after(Board(9), "E5")
    player = Player(model=nine, value=lambda each: seen.append(each) or 0, limits=Limits(depth=3))
    player.choose_move(board)
    assert {(each.width, each.komi, each.moves[0].vertex) for each in seen} == {(9, 0, "E5")}
    assert len({each.position_key() for each in seen}) > 3


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda board: 1 / (len(board.moves) < 2), ZeroDivisionError, "division"),
        (lambda board: None, HaengmaError, "finite number, not None"),
        (lambda board: np.nan, HaengmaError, "finite number"),
        (numba.njit(lambda board: 1 // (board.width - 9)), HaengmaError, "raised an error"),
        (numba.njit(lambda board: board.score()), HaengmaError, "does not compile.*toolkit"),
        (numba.njit(lambda board, point: 1), HaengmaError, "only a board"),
        (numba.njit(lambda board: None), HaengmaError, "always give a number"),
        (42, HaengmaError, "a function is needed"),
    ],
)
def test_a_faulty_function_stops_the_search(nine, function, error, cause):
    with pytest.raises(error, match=cause):
        Searcher(nine, value=function).search(Board(9), Limits(depth=60))


def test_a_failure_is_reported_once_and_not_kept(nine):
    evaluator = PolicyValue(nine, lambda board: 1 / len(board.moves))
    with pytest.raises(ZeroDivisionError):
        evaluator.evaluate(Board(9))
    assert evaluator.evaluate(after(Board(9, komi=0), "E5")).score == 1
