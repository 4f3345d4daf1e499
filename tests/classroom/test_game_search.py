import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.classroom import (
    Go,
    TicTacToe,
    UniformTree,
    alphabeta,
    boolean_negamax,
    by_rollouts,
    by_value,
    iterative_deepening,
    minimax,
    one_ply,
)
from haengma.rules import Board


@st.composite
def trees(draw):
    """Their leaves often tie."""
    branching, depth = draw(st.integers(1, 3)), draw(st.integers(1, 4))
    count = branching**depth
    leaves = draw(st.lists(st.integers(-3, 3), min_size=count, max_size=count))
    return UniformTree(branching, depth, leaves)


def value_after(state, move):
    state.play(move)
    value = -minimax(state).value
    state.undo()
    return value


def leaves_of_strategy(state, node, is_maxs):
    """MAX's scores at the ends of a proof tree, which must answer every move of the other side."""
    if state.is_over():
        return [state.score() * (1 if node.is_max else -1)]
    moves = [child.move for child in node.children]
    assert len(moves) == 1 if node.is_max == is_maxs else moves == list(state.moves())
    scores = []
    for child in node.children:
        state.play(child.move)
        scores += leaves_of_strategy(state, child, is_maxs)
        state.undo()
    return scores


@given(trees(), st.integers(-4, 3), st.integers(1, 4))
def test_all_the_searches_agree(tree, alpha, width):
    plain, pruned = minimax(tree), alphabeta(tree)
    assert pruned.value == plain.value == value_after(tree, pruned.move)
    assert (pruned.move, pruned.nodes <= plain.nodes) == (plain.move, True)
    assert boolean_negamax(tree).value == (plain.value > 0)
    assert boolean_negamax(tree, at_least=alpha).value == (plain.value >= alpha)
    beta = alpha + width
    assert alphabeta(tree, alpha, beta).value == min(max(plain.value, alpha), beta)
    assert list(iterative_deepening(tree))[-1].value == plain.value


@given(trees(), st.integers(-3, 3))
def test_a_proof_tree_is_a_whole_strategy(tree, target):
    for search in (minimax, alphabeta):
        result = search(tree, trace=True)
        assert result.tree.size() == result.nodes
        assert min(leaves_of_strategy(tree, result.tree.proof(), True)) == result.value
    for result in (
        boolean_negamax(tree, target, trace=True),
        alphabeta(tree, target - 1, target, trace=True),
    ):
        succeeds = result.move is not None
        scores = leaves_of_strategy(tree, result.tree.proof(), succeeds)
        assert all((score >= target) == succeeds for score in scores)


@given(trees())
def test_every_bound_in_a_drawn_tree_is_true(tree):
    def check(node):
        truth = minimax(tree).value * (1 if node.is_max else -1)
        holds = {"=": truth == node.value, ">=": truth >= node.value, "<=": truth <= node.value}
        assert holds[node.relation]
        for child in node.children:
            tree.play(child.move)
            check(child)
            tree.undo()

    check(alphabeta(tree, trace=True).tree)


@pytest.mark.parametrize(("b", "d"), [(1, 3), (2, 1), (2, 6), (3, 5), (4, 4), (5, 3)])
def test_perfect_ordering_visits_knuth_and_moores_leaves(b, d):
    tree, perfect = UniformTree(b, d, seed=b), by_value(one_ply(lambda state: minimax(state).value))
    wanted = b ** math.ceil(d / 2) + b ** math.floor(d / 2) - 1
    assert alphabeta(tree, order=perfect).leaves == wanted
    assert minimax(tree).leaves == b**d


def test_tic_tac_toe_is_a_draw():
    assert (alphabeta(TicTacToe()).value, boolean_negamax(TicTacToe()).value) == (0, False)
    assert alphabeta(TicTacToe(4, 1)).value == 1


def test_tromps_two_by_two():
    result = alphabeta(Go(Board(2, komi=0), pass_first=True), -4, 4)
    assert (result.value, result.nodes - result.leaves) == (1, 1446)


def test_a_depth_limit_uses_the_evaluation_and_is_not_exact():
    result = alphabeta(TicTacToe(), depth=1, evaluate=lambda state: -(state.key()[5] == "X"))
    assert (result.value, result.move, result.nodes, result.is_exact) == (1, 5, 10, False)
    deepening = list(iterative_deepening(TicTacToe(4, 1, 0), depth=2))
    assert [each.is_exact for each in deepening] == [False, False]


def test_a_pruned_search_ends_but_is_not_exact():
    *_, last = iterative_deepening(TicTacToe(), order=lambda state: state.moves()[:1])
    assert (last.value, last.has_met_horizon, last.is_exact) == (1, False, False)


def test_a_search_that_fails_leaves_the_state_as_it_was():
    state = TicTacToe(4)
    with pytest.raises(ZeroDivisionError):
        minimax(state, depth=3, evaluate=lambda _: 1 / 0)
    assert state.key() == "....X...."
    endless = Go(Board(2, ko="basic"))
    with pytest.raises(HaengmaError, match="give a depth"):
        minimax(endless)
    assert endless.board.moves == []


def test_rollouts_give_the_mean_score_for_the_mover():
    tree = UniformTree(2, 3, [8, 0, 0, 0, 0, 0, 0, -4])
    assert by_rollouts(count=2000)(tree) == pytest.approx(0.5, abs=0.25)
    tree.play(0)
    assert by_rollouts(lambda state: {0: 1, 1: 0}, count=1)(tree) == -8
    with pytest.raises(HaengmaError, match="not negative"):
        by_rollouts(lambda state: {0: -1, 1: 2})(tree)


def test_one_ply_sees_a_win_that_the_evaluator_does_not():
    values = one_ply(lambda state: 0.5)(TicTacToe(0, 3, 1, 4))
    assert values == {2: 1, 5: -0.5, 6: -0.5, 7: -0.5, 8: -0.5}
