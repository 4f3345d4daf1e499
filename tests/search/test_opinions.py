"""Feedback and mixing."""

import itertools

from haengma.search import Limits, Searcher, Techniques
from haengma.search.opinions import least_to_reach, mixed
from haengma.search.scores import INFINITY


def test_a_widened_window_lets_through_the_very_scores_that_mix_into_the_window():
    for minimax, bound, static, size in itertools.product(*[range(-9, 10)] * 3, (2, 3, 7)):
        reaches = mixed(minimax, static, size) >= bound
        assert reaches == (minimax >= least_to_reach(bound, static, size))
    assert least_to_reach(INFINITY, -5, 2) == INFINITY
    assert least_to_reach(1 - INFINITY, 5, 2) - 1 == -INFINITY


def test_the_static_score_counts_for_less_as_the_tree_grows(nine, network, games):
    searcher, board = Searcher(nine, value=network), games[0].board(20)
    traces = [searcher.trace(board, Limits(depth=depth)) for depth in (2, 5)]
    small, large = (trace.tree.moves[0].searches[-1].opinions for trace in traces)
    assert 2 <= small < large
    assert traces[1].tree.opinions is None  # at the root it would change no choice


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
