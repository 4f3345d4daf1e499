"""A shipped name without a size serves each board with the file that suits it."""

import pickle

import numpy as np
import pytest

from haengma import HaengmaError
from haengma.player import Player
from haengma.policy import MoveEvaluator, Playouts, Recipe, train
from haengma.records import Game
from haengma.rules import Board
from haengma.search import Limits, Searcher
from haengma.value import StateEvaluator
from tests.support import after, gammas_of


@pytest.fixture(scope="module")
def sizeless():
    return MoveEvaluator.load("playout")


@pytest.fixture(scope="module")
def sized():
    return {size: MoveEvaluator.load("playout", size) for size in (9, 19)}


@pytest.mark.parametrize("size", [9, 19])
def test_each_question_about_a_board(sizeless, sized, size):
    board, model = after(Board(size), "E5 C3"), sized[size]
    for each in (sizeless, pickle.loads(pickle.dumps(sizeless))):
        assert np.array_equal(each.probabilities(board), model.probabilities(board))
    assert sizeless.rank_moves(board, 3) == model.rank_moves(board, 3)
    assert sizeless.explain_move(board, "D4") == model.explain_move(board, "D4")
    assert sizeless.explain(board).explained == model.explain(board).explained
    assert Searcher(sizeless).priors(board) == Searcher(model).priors(board)
    assert Playouts(seed=1).play(board) == Playouts(model, seed=1).play(board)
    assert Player("greedy", model=sizeless)._candidates(board) == Player(
        "greedy", model=model
    )._candidates(board)


def test_a_size_holds_on_any_board(sized, sizeless):
    assert sized[19].for_size(9, 9) is sized[19]
    assert not np.allclose(sized[19].probabilities(Board(9)), sized[9].probabilities(Board(9)))
    assert sizeless.weights("pass") == sized[19].weights("pass")
    with pytest.raises(HaengmaError, match="a Board is needed"):
        sizeless.probabilities("E5")


def test_games(sizeless, sized, games):
    small, large = games[:3], [Game.from_board(after(Board(19), "Q16 D4 Q3"))]
    parts = sized[9].evaluate(small), sized[19].evaluate(large)
    whole = sizeless.evaluate(small + large)
    total = sum(each.log_evidence * each.positions for each in parts)
    assert whole.log_evidence * whole.positions == pytest.approx(total)
    assert sizeless.with_effects(small).checksum == sized[9].checksum
    recipe = Recipe(held_out=0, epochs=1)
    adapted = (train(small, recipe, start=start) for start in (sizeless, sized[9]))
    assert np.array_equal(*map(gammas_of, adapted))


@pytest.mark.parametrize("name", ["network", "linear", "playouts"])
def test_a_state_evaluator(name, nine):
    value = StateEvaluator.load(name)
    for size in (5, 9, 19):
        board, suited = after(Board(size), "C3"), StateEvaluator.load(name, size)
        assert value.assess(board, symmetries=1) == suited.assess(board, symmetries=1)
    board, limits = Board(9), Limits(evaluations=6)
    found = (
        Searcher(nine, value=each).search(board, limits) for each in (value, value.for_size(9, 9))
    )
    assert next(found) == next(found)
    assert StateEvaluator.load(name, 19).assess(board) != value.assess(board)
