import itertools
import math
from collections import Counter
from dataclasses import fields
from fractions import Fraction

import pytest

from haengma import HaengmaError
from haengma.rules import Board
from haengma.search import Limits, Searcher, SearchResult, Techniques, recorder, tree
from haengma.search.stack import MAX_PLY
from tests.support import after, random_board

SETTINGS = {
    "player": Techniques.player(),
    "textbook": Techniques.textbook(max_moves=4, mass=0.9),
    "board order": Techniques.player(ordering=False),
    "everything": Techniques.player(aspiration=True, killers=True, history=True, quiescence=True),
}
ROUNDING = 1e-6


@pytest.fixture(params=SETTINGS)
def searcher(request, nine, network):
    return Searcher(nine, SETTINGS[request.param], value=network)


@pytest.fixture
def boards(games):
    """An opening, a fight, and tiny boards on which games end and positions come round again."""
    tiny = [random_board(3, 2, seed, seed, komi=0.5) for seed in range(2, 8)]
    return [Board(9), games[0].board(20), *(board for board in tiny if not board.is_over())]


def nodes_of(node):
    yield node
    for move in node.moves:
        for child in move.searches:
            yield from nodes_of(child)


def moves_of(root):
    return [move for node in nodes_of(root) for move in node.moves]


def worth(move):
    return -move.searches[-1].score - move.penalty


def mixed(node, minimax):
    return node.others + (minimax - node.others) * node.share if node.share else minimax


def window(node):
    return (
        -math.inf if node.alpha is None else node.alpha,
        math.inf if node.beta is None else node.beta,
    )


def window_of_moves(node):
    """The scores of a move that would be inside the window, once they are mixed."""
    alpha, beta = window(node)
    if not node.share:
        return alpha, beta
    others, share = round(100 * node.others), Fraction(round(1000 * node.share), 1000)

    def least_for(bound):
        return others + math.ceil((round(100 * bound) - others) / share)

    low = alpha if node.alpha is None else (least_for(alpha + 0.01) - 1) / 100
    return low, beta if node.beta is None else least_for(beta) / 100


def by_rule(node, rule):
    return {move.vertex for move in node.moves if move.skipped == rule}


def test_recording_changes_nothing(searcher, boards):
    for board, limits in itertools.product(boards, [Limits(depth=4), Limits(evaluations=90)]):
        plain, traced = searcher.search(board, limits), searcher.trace(board, limits, plies=3)
        assert {each.name: getattr(traced, each.name) for each in fields(SearchResult)} == vars(
            plain
        )
        assert searcher.search(board, limits) == plain


def test_the_tree_gives_the_searchs_move_and_obeys_negamax(searcher, boards):
    for board in boards:
        trace = searcher.trace(board, Limits(depth=4), plies=MAX_PLY)
        searched = [move for move in trace.tree.moves if move.searches]
        assert max(searched, key=lambda move: round(worth(move), 2)).vertex == trace.move
        for node in nodes_of(trace.tree):
            assert bool(node.moves) != bool(node.ending)
            scores = [worth(move) for move in node.moves if move.searches]
            if node.depth > 0 and scores:
                assert node.score == pytest.approx(mixed(node, max(scores)), abs=0.01 - ROUNDING)


def test_windows_nest_and_a_cutoff_is_the_first_to_pass_beta_by_the_margin(searcher, boards):
    margin = searcher.techniques.cutoff_margin
    for board in boards:
        for node in nodes_of(searcher.trace(board, Limits(depth=4), plies=MAX_PLY).tree):
            (alpha, beta), is_cut = window_of_moves(node), False
            for move in node.moves:
                assert bool(move.searches) == (move.skipped is None)
                assert not move.searches if is_cut else move.skipped != tree.CUTOFF
                for child in move.searches:
                    high, low = (-bound - move.penalty for bound in window(child))
                    assert alpha - ROUNDING <= low < high <= max(beta, alpha + 0.01) + ROUNDING
                    assert child.depth < node.depth
                    assert child.to_move != node.to_move
                if move.searches:
                    assert move.cutoff == (worth(move) >= beta + margin - ROUNDING)
                    alpha, is_cut = max(alpha, worth(move)), move.cutoff


@pytest.mark.parametrize("changes", [{}, {"quiescence": True}, {"evaluation_cache": True}])
def test_the_counts_grow_by_what_the_last_iteration_shows(nine, games, changes):
    searcher, board = (
        Searcher(nine, Techniques(max_moves=5, mass=0.9, **changes)),
        games[1].board(25),
    )
    before, trace = (searcher.trace(board, Limits(depth=depth), plies=MAX_PLY) for depth in (3, 4))
    nodes, moves = list(nodes_of(trace.tree)), moves_of(trace.tree)
    shown = {
        "nodes": len(nodes),
        "pruned": sum(move.is_pruned for move in moves),
        "beyond_horizon": sum(move.skipped == tree.QUIESCENCE for move in moves),
        "cutoffs": sum(move.cutoff for move in moves),
        "first_move_cutoffs": sum(node.moves[0].cutoff for node in nodes if node.moves),
    }
    assert {name: getattr(trace, name) - getattr(before, name) for name in shown} == shown
    assert 0 < shown["first_move_cutoffs"] < shown["cutoffs"] < shown["pruned"]


def test_every_legal_move_is_listed_with_the_models_probability(nine, network, games):
    board = games[0].board(20)
    root = Searcher(nine, Techniques.player(policy_head=False), value=network).trace(board).tree
    reply = root.moves[0].searches[-1]
    for node, position in [(root, board), (reply, after(board.copy(), root.moves[0].vertex))]:
        expected = {move.vertex: move.probability for move in nine.rank_moves(position)}
        listed = {move.vertex: move.gamma_probability for move in node.moves}
        assert listed == pytest.approx(expected)
        assert sum(move.probability for move in node.moves) == pytest.approx(1)
    assert not any(child.moves for move in reply.moves for child in move.searches)


def test_each_rule_is_named(nine):
    def root(**changes):
        return Searcher(nine, Techniques.textbook(**changes)).trace(Board(9), Limits(depth=1)).tree

    assert len(by_rule(root(max_moves=3, mass=1), tree.MOVE_COUNT)) == 81 - 3
    by_mass = root(max_moves=81, mass=0.9)
    kept = [move.probability for move in by_mass.moves if move.searches]
    assert sum(kept[:-1]) < 0.9 <= sum(kept)
    assert len(by_rule(by_mass, tree.MASS)) == 81 - len(kept)
    assert by_rule(by_mass, tree.MOVE_FILTER) == {"pass"}
    assert len(by_rule(root(symmetry=True), tree.SYMMETRY)) == 81 - 15
    fractional = root(pruning=False, fractional=True)
    unlikely = {
        move.vertex for move in fractional.moves[1:] if 0 < move.probability < math.exp(-1.5)
    }
    assert by_rule(fractional, tree.FRACTIONAL_DEPTH) == unlikely != set()


def test_superko_is_named(nine):
    exact = Searcher(nine, Techniques.textbook(pruning=False, filters=False))
    for board in (random_board(2, 2, seed, 6) for seed in range(20)):
        root = exact.trace(board, Limits(depth=2)).tree
        searched = {move.vertex for move in root.moves if move.searches}
        assert searched == {*board.legal_moves(), "pass"}
        if forbidden := by_rule(root, tree.SUPERKO):
            assert not any(map(board.is_legal, forbidden))
            return
    pytest.fail("no position had a move that only superko forbids")


def test_with_pruning_off_nothing_is_pruned(nine, network, games):
    def trace(**changes):
        searcher = Searcher(nine, Techniques.player(**changes), value=network)
        return searcher.trace(games[0].board(20), Limits(depth=2))

    usual, unpruned, full = trace(), trace(pruning=False), trace(pruning=False, fractional=False)
    assert usual.pruned > unpruned.pruned == 0
    assert not any(move.is_pruned for move in moves_of(unpruned.tree))
    assert (full.pruned, full.beyond_horizon) == (0, 0)
    assert {move.skipped for move in moves_of(full.tree)} == {None, tree.CUTOFF, tree.MOVE_FILTER}


def test_gamma_order_brings_the_cutoffs_forward(nine, network, games):
    counts = {True: Counter(), False: Counter()}
    for ordering, count in counts.items():
        searcher = Searcher(
            nine, Techniques.player(ordering=ordering, table=False, feedback=0), value=network
        )
        for game in games[:5]:
            trace = searcher.trace(game.board(12))
            chances = [move.probability for move in trace.tree.moves if move.searches]
            count["in order"] += chances == sorted(chances, reverse=True)
            count.update(first=trace.first_move_cutoffs, all=trace.cutoffs)
    ordered, unordered = counts.values()
    assert ordered["in order"] == 5 > unordered["in order"]
    assert ordered["first"] / ordered["all"] > unordered["first"] / unordered["all"]


def test_an_unfinished_iteration_is_not_shown(nine, games):
    searcher, board = Searcher(nine), games[0].board(20)
    whole = searcher.trace(board, Limits(depth=3))
    assert searcher.trace(board, Limits(nodes=whole.nodes + 3)).tree == whole.tree
    assert searcher.trace(board, Limits(nodes=1)).tree is None


def test_against_a_clock_the_cache_hides_no_pruned_move(nine, network, games):
    searcher, board = Searcher(nine, value=network), games[0].board(20)
    searcher.search(board, Limits(seconds=60, depth=4))
    assert searcher.trace(board, Limits(seconds=60, depth=4)) == searcher.trace(
        board, Limits(depth=4)
    )


@pytest.mark.parametrize("room", ["_MOST_EVENTS", "_MOST_PICKS"])
def test_a_tree_that_is_too_large_is_refused(nine, monkeypatch, room):
    searcher = Searcher(nine)
    monkeypatch.setattr(recorder, room, 2)
    with pytest.raises(HaengmaError, match="too large to record"):
        searcher.trace(Board(9))
    with pytest.raises(HaengmaError, match="plies must be 1 to 250"):
        searcher.trace(Board(9), plies=0)
    assert searcher.search(Board(9), Limits(depth=2)).depth == 2
