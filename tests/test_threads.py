"""Threads may share a board that none of them changes, and any evaluator or player."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from haengma import rules, shipped
from haengma.patterns import describe_move
from haengma.player import Player, final_status
from haengma.policy import MoveEvaluator, Playouts
from haengma.rules import Board, Colour
from haengma.search import Limits, Searcher
from haengma.solver import Solver
from haengma.value import StateEvaluator
from tests.support import after

THREADS = 4
# It has a ko, ladders, self-ataris and eyes, and so every question has moves to try.
FIGHT = """
    . O . X . . . . .
    O O X X . . X . .
    . O X . . X O . .
    O X X . . . X . .
    . . . . . . . . .
    . X O . . . O . .
    X O . O . O X . .
    . X O . . . O . X
    . . . . . . . X .
"""


@pytest.fixture
def board():
    return after(Board.from_diagram(FIGHT), "C3 E5 E6")


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def for_points(question, *more):
    return lambda board: [question(board, each, *more) for each in board.vertices()]


def for_moves(question):
    return lambda board: [question(board, each) for each in board.legal_moves()]


def for_stones(question):
    return lambda board: [question(board, each) for each in board.vertices() if board[each]]


def best():
    return MoveEvaluator.load("best", 9)


def asking(make, question):
    """The question is put to one object, which is made first."""

    def prepared():
        shared = make()
        return lambda board: question(shared, board)

    return prepared


def plain(question):
    return lambda: question


QUESTIONS = {
    "is_legal": plain(for_points(Board.is_legal)),
    "legal_moves": plain(Board.legal_moves),
    "liberties": plain(for_stones(Board.liberties)),
    "score": plain(Board.score),
    "pickle": plain(pickle.dumps),
    "is_self_atari": plain(for_points(rules.is_self_atari)),
    "is_exact_eye": plain(for_points(rules.is_exact_eye, Colour.WHITE)),
    "is_in_ladder": plain(for_stones(rules.is_in_ladder)),
    "safe_territory": plain(lambda board: rules.safe_territory(board, Colour.WHITE)),
    "describe_move": plain(for_moves(describe_move)),
    "final_status": plain(final_status),
    "rank_moves": asking(best, MoveEvaluator.rank_moves),
    "explain": asking(best, MoveEvaluator.explain),
    "interactions": asking(best, lambda model, board: model.interactions(board, "B3")),
    "match": asking(best, lambda model, board: model.patterns.match(board, "B3")),
    **{
        kind: asking(lambda kind=kind: StateEvaluator.load(kind, 9), StateEvaluator.assess)
        for kind in shipped.VALUES
    },
    "priors": asking(lambda: Searcher(best()), Searcher.priors),
    "greedy": asking(lambda: Player("greedy"), Player.choose_move),
    "search": asking(lambda: Player(limits=Limits(evaluations=20)), Player.choose_move),
    "solve": asking(Solver, lambda solver, board: solver.solve(board, nodes=1).proven),
}


def memory_of(board):
    """With the room for later moves, where a move that was tried and undone leaves its trace."""
    return bytes(board.state.data)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_writes_nothing_and_gives_every_thread_one_answer(name, board):
    ask = QUESTIONS[name]()
    board.state.history["point"][len(board.moves) :] = -1
    before = memory_of(board)
    with ThreadPoolExecutor(THREADS) as pool:
        answers = list(pool.map(ask, [board] * 3 * THREADS))
    assert answers == [ask(board.copy())] * len(answers)
    assert memory_of(board) == before


def test_an_evaluator_serves_threads_that_are_in_different_games(games):
    model, boards = best(), [game.board(30) for game in games[:5]]
    expected = model.batch_probabilities(boards)
    with ThreadPoolExecutor(THREADS) as pool:
        found = list(pool.map(model.probabilities, boards * 1000))
    assert np.array_equal(found, np.tile(expected, (1000, 1)))


def test_shared_playouts_are_legal_games(board):
    playouts, before = Playouts(size=9), memory_of(board)
    with ThreadPoolExecutor(THREADS) as pool:
        for playout in pool.map(playouts.play, [board] * 200):
            end = board.copy()
            for vertex in playout.moves:
                end.play(vertex, ko="basic")
            assert end.score() == playout.score
    assert memory_of(board) == before
