import itertools
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.classroom import Go, alphabeta, by_value, gamma_weights, go_estimate, minimax
from haengma.policy import MoveEvaluator
from haengma.rules import Board, Colour, is_self_atari
from haengma.search import Limits, Searcher, Techniques
from haengma.value import StateEvaluator
from tests.support import after, random_board

EXACT = {"pruning": False, "filters": False}


WON = 1000


class GoWithProofs(Go):
    """The compiled search ranks a finished win above any estimate."""

    def score(self):
        return super().score() + WON * np.sign(super().score())


def picked(model, board, techniques):
    return list(Searcher(model, techniques).priors(board))


@pytest.mark.parametrize("seed", range(8))
def test_alpha_beta_equals_minimax_whatever_the_order_and_the_table(nine, seed):
    board = random_board(4, 4, seed, 3 + seed, komi=0.5)
    value = minimax(GoWithProofs(board), depth=3, evaluate=go_estimate).value
    outcome = round(value / WON)
    lead = value - WON * outcome
    for ordering, table in itertools.product([False, True], repeat=2):
        searcher = Searcher(nine, Techniques.textbook(ordering=ordering, table=table, **EXACT))
        result = searcher.search(board, Limits(depth=3))
        assert (result.score, result.proven) == (pytest.approx(lead, abs=0.01), outcome != 0)


@pytest.mark.parametrize("ordering", [False, True])
def test_it_enters_as_many_nodes_as_the_classrooms_alpha_beta(nine, ordering):
    def rounded_estimate(state):
        return round(100 * go_estimate(state)) / 100

    board, order = random_board(5, 5, 1, 8), by_value(gamma_weights(nine)) if ordering else None
    plain = [alphabeta(Go(board), depth=d, evaluate=rounded_estimate, order=order) for d in (1, 2)]
    searcher = Searcher(nine, Techniques.textbook(ordering=ordering, table=False, **EXACT))
    result = searcher.search(board, Limits(depth=2))
    assert (result.move, result.score) == (plain[1].move, plain[1].value)
    assert result.nodes == plain[0].nodes + plain[1].nodes


def test_ordering_the_table_and_pruning_each_save_nodes(nine, games):
    def nodes(**techniques):
        searcher = Searcher(nine, Techniques.textbook(**techniques))
        return sum(searcher.search(game.board(25), Limits(depth=4)).nodes for game in games[:2])

    plain = nodes(ordering=False, table=False, pruning=False)
    assert plain > nodes(table=False, pruning=False) > nodes(pruning=False) > nodes()


@pytest.mark.parametrize(
    ("width", "height", "value"), [(1, 1, 0), (2, 1, 0), (3, 1, 3), (4, 1, 4), (2, 2, 1)]
)
def test_an_exact_search_proves_the_published_values(nine, width, height, value):
    searcher = Searcher(nine, Techniques.textbook(**EXACT))
    for komi, black_wins in ((value - 0.5, True), (value + 0.5, False)):
        result = searcher.search(Board(width, height, komi=komi), Limits(nodes=10**7))
        assert (result.proven, result.score > 0) == (True, black_wins)


@pytest.mark.parametrize(("pruning", "filters"), [(True, True), (True, False), (False, True)])
def test_a_search_that_may_leave_moves_out_claims_no_proof(nine, pruning, filters):
    searcher = Searcher(nine, Techniques.textbook(pruning=pruning, filters=filters, mass=1))
    result = searcher.search(Board(3, 1, komi=0.5), Limits(depth=12))
    assert (result.move, result.score, result.proven) == ("B1", 2.5, False)


@given(seed=st.integers(0, 999), moves=st.integers(15, 50))
def test_pruning_never_cuts_a_capture_or_an_escape(nine, seed, moves):
    board = random_board(7, 7, seed, moves)
    kept = picked(nine, board, Techniques.textbook(max_moves=1, filters=False))
    urgent = set()
    for colour in Colour:
        for stone in board.stones(colour):
            liberty, *others = board.liberties(stone)
            is_futile = colour == board.to_move and is_self_atari(board, liberty)
            if not others and board.is_legal(liberty) and not is_futile:
                urgent.add(liberty)
    assert set(kept) == urgent | {nine.rank_moves(board)[0].vertex}


def test_pruning_keeps_moves_by_rank_and_by_mass(nine):
    board = after(Board(9), "E5 C4")
    ranked = nine.rank_moves(board)
    order = [move.vertex for move in ranked]
    assert picked(nine, board, Techniques.textbook(max_moves=4, mass=1, filters=False)) == order[:4]
    mass = sum(move.probability for move in ranked[:2]) + 1e-6
    assert (
        picked(nine, board, Techniques.textbook(max_moves=50, mass=mass, filters=False))
        == order[:3]
    )


def test_filters_leave_out_own_eyes_and_safe_territory(nine):
    board = Board.from_diagram("""
        . . X . O . O .
        X X X . O O O O
        . X X . O . . O
    """)
    assert set(picked(nine, board, Techniques.textbook(pruning=False))) == {"D1", "D2", "D3"}


def test_limits(nine):
    searcher, board = Searcher(nine), after(Board(9), "E5 C4")
    assert searcher.search(board, Limits(depth=3)).depth == 3
    by_nodes = searcher.search(board, Limits(nodes=500))
    assert by_nodes.nodes == 500
    assert by_nodes == searcher.search(board, Limits(nodes=500))
    assert board.is_legal(searcher.search(board, Limits(nodes=1)).move)
    threads = threading.active_count()
    assert board.is_legal(searcher.search(board, Limits(seconds=0.02, depth=64)).move)
    assert threading.active_count() <= threads
    assert len(board.moves) == 2


@pytest.mark.parametrize(
    "limits", [{"seconds": -1}, {"seconds": float("nan")}, {"nodes": 0}, {"depth": 65}]
)
def test_bad_limits_are_refused(limits):
    with pytest.raises(HaengmaError, match="must be"):
        Limits(**limits)


def test_the_evaluators_may_be_given_by_name(tmp_path):
    board, limits = after(Board(9), "E5 C3"), Limits(evaluations=30)
    loaded = Searcher(MoveEvaluator.load("playout"), value=StateEvaluator.load("network"))
    by_name = Searcher("playout", value="network")
    assert by_name.search(board, limits) == loaded.search(board, limits)
    with pytest.raises((HaengmaError, FileNotFoundError), match="missing"):
        Searcher("playout", value=tmp_path / "missing.hgm")
