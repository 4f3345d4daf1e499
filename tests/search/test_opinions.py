"""Feedback and mixing."""

import itertools
import math

import pytest

from haengma.rules import Board
from haengma.search import Limits, Searcher, Techniques
from haengma.search.opinion_table import recall, remember
from haengma.search.opinions import WHOLE, least_to_reach, mixed, paced
from haengma.search.scores import INFINITY
from haengma.search.stack import Search
from haengma.search.transposition_table import new_table
from tests.support import after


def test_a_widened_window_lets_through_the_very_scores_that_mix_into_the_window():
    shares = 1, 333, 857, WHOLE
    for minimax, bound, others, share in itertools.product(*[range(-9, 10)] * 3, shares):
        reaches = mixed(minimax, others, share) >= bound
        assert reaches == (minimax >= least_to_reach(bound, others, share))
    assert least_to_reach(INFINITY, -5, 500) == INFINITY
    assert least_to_reach(1 - INFINITY, 5, 500) - 1 == -INFINITY


def test_the_other_opinions_are_the_static_score_and_the_moves_that_were_tried(nine, games):
    """Black's lead is 0 wherever White is to move, and 3 wherever Black is."""
    for_points = Techniques.player(risk_aversion=0, win_share=0, prior_penalty=0, feedback=0)
    searcher = Searcher(nine, for_points, value=lambda board: 3.0 * (board.to_move == 1))
    board = after(Board(9, komi=0), "E5 C3")
    first, later = (searcher.trace(board, Limits(depth=depth)).tree for depth in (1, 4))
    assert first.share is later.share is None  # at the root it would change no choice
    reply = next(move.searches[0] for move in first.moves if move.searches[0].moves)
    assert (reply.others, reply.share) == (0, 0.667)
    assert -3 < later.moves[0].searches[-1].others < 0


def test_no_position_is_searched_much_deeper_than_the_time_before():
    assert paced(400, 9, 120) == 170
    assert paced(130, 9, 120) == 130
    assert paced(400, 0, 0) == 100
    assert paced(40, 1, 0) == 0


def test_a_large_opinion_outlasts_small_ones_but_not_its_search():
    search, opinions = Search.blank(), new_table(2)
    boards, node = (
        [after(Board(5), move).state for move in ("A1", "B2", "C3", "D4")],
        search.stack[0],
    )
    for board, size in zip(boards, (1, 900, 2, 3), strict=True):
        node["subtree"], node["deepest"] = size, 6400
        remember(board, search, opinions, node, -size)
    found = [recall(board, search, opinions) for board in boards]
    assert found == [(0, 0, 0), (900, 6400, -900), (0, 0, 0), (3, 6400, -3)]
    search.table_salt += 1 << 32
    for board in boards[2:]:
        remember(board, search, opinions, node, 7)
    assert [recall(board, search, opinions)[2] for board in boards] == [0, 0, 7, 7]


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_share_of_the_score_is_for_the_win(nine, share):
    techniques = Techniques.textbook(win_share=share)
    searcher = Searcher(nine, techniques, value=lambda board: 500.0 * (3 - 2 * board.to_move))
    root = searcher.trace(Board(9, komi=0), Limits(depth=1)).tree
    assert math.isclose(root.score, (1 - share) * 500 + share * 4)


def test_feedback_orders_the_moves_by_their_priors_and_their_scores(nine, network, games):
    def is_in_order_of_priors(game, feedback):
        searcher = Searcher(nine, Techniques.player(feedback=feedback, table=False), value=network)
        root = searcher.trace(game.board(20), Limits(depth=4)).tree
        priors = [move.probability for move in root.moves if move.searches]
        return all(later < 1.02 * earlier for earlier, later in itertools.pairwise(priors))

    assert all(is_in_order_of_priors(game, 0) for game in games[:4])
    assert not all(is_in_order_of_priors(game, 0.75) for game in games[:4])


def test_with_feedback_a_move_that_was_tried_stays_in_the_tree(nine, network, games):
    searcher = Searcher(nine, Techniques.player(feedback=5), value=network)
    for game in games[:4]:
        early, late = (
            {move.vertex for move in trace.tree.moves if move.searches}
            for trace in (searcher.trace(game.board(20), Limits(depth=depth)) for depth in (2, 4))
        )
        assert early <= late
