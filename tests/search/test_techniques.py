"""The techniques that the textbook's search lacks."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from haengma.rules import Board, Colour, is_in_ladder
from haengma.search import Limits, Searcher, Techniques
from haengma.search.stack import PLY
from haengma.search.transposition_table import key_of
from haengma.value import StateEvaluator
from tests.support import after, random_board

WHOLE = {"pruning": False, "filters": False}
SAVINGS = ["null_windows", "aspiration", "killers", "history", "symmetry", "evaluation_cache"]


@pytest.mark.parametrize("switched_on", [*([name] for name in SAVINGS), SAVINGS], ids="+".join)
def test_a_saving_changes_the_cost_and_not_the_value(nine, switched_on):
    boards = [random_board(4, 4, seed, seed) for seed in range(1, 6)] + [Board(4)]
    plain, thrifty = (
        [searcher.search(board, Limits(depth=4)) for board in boards]
        for searcher in (
            Searcher(nine, Techniques.textbook(**WHOLE)),
            Searcher(nine, Techniques.textbook(**WHOLE, **dict.fromkeys(switched_on, True))),
        )
    )
    assert [each.score for each in thrifty] == [each.score for each in plain]
    assert sum(each.evaluations for each in thrifty) != sum(each.evaluations for each in plain)


def test_quiescence_cures_the_horizon_effect(nine):
    """Black's stones are caught in a ladder. Running only pushes their loss over the horizon."""
    board = Board.from_diagram("""
        . . . . . . . . .
        . . X . . X . . .
        . . . . . . . . .
        . . X . . . . . .
        . . . . . . . . .
        . O O O . . . . .
        O X X X . . . . .
        . O O O O . . X .
        . . . . . . . . .
    """)
    blind, quiet = (
        Searcher(nine, Techniques.textbook(max_moves=1, quiescence=on)).search(
            board, Limits(depth=1)
        )
        for on in (False, True)
    )
    assert is_in_ladder(board, "D3")
    assert blind.move == "E3" != quiet.move
    assert blind.score > quiet.score + 2


def test_symmetry_leaves_one_of_each_set_of_mirror_images(nine):
    def root_moves(board):
        searcher = Searcher(nine, Techniques.textbook(symmetry=True, **WHOLE))
        return searcher.search(board, Limits(depth=1)).nodes - 2  # the root, and the pass

    assert root_moves(Board(9)) == 15
    assert root_moves(Board(4, 3)) == 4
    assert root_moves(after(Board(5), "B2")) == 14
    assert root_moves(after(Board(5), "B1")) == 24


def test_a_move_costs_minus_the_log_of_its_probability(nine):
    board = after(Board(9), "E5 C4")
    techniques = Techniques.textbook(
        fractional=True, evaluation_cache=True, max_moves=9, mass=1, filters=False
    )
    with Searcher(nine, techniques)._borrow(board) as threads:
        thread = threads.first
        thread.find_move(board, Limits(depth=1))
        costs = sorted(thread.search.stack[0].moves["cost"][:9])[:5]
        searched = len({line[0] for line in thread.sampled_lines() if line})
    chances = [move.probability for move in nine.rank_moves(board)]
    assert costs == [round(-PLY * math.log(chance)) for chance in chances[:5]]
    assert searched == sum(cost <= 1.5 * PLY for cost in costs) < len(costs)


def test_a_high_prior_penalty_leaves_only_the_likeliest_move(nine, games):
    boards, limits = [game.board(20) for game in games[:8]], Limits(depth=2)
    likeliest = [nine.rank_moves(board)[0].vertex for board in boards]
    for prior_penalty, obeys in ((0, False), (100, True)):
        searcher = Searcher(
            nine,
            Techniques.textbook(max_moves=9, mass=1, filters=False, prior_penalty=prior_penalty),
        )
        assert ([searcher.search(board, limits).move for board in boards] == likeliest) == obeys


def test_the_table_tells_a_ko_a_pass_and_the_mover_apart():
    ko = after(Board(4), "B3 C3 A2 B2 B1 C1 pass D2 C2")
    same_stones = Board.from_diagram(str(ko), Colour.WHITE)
    blacks_turn = Board.from_diagram(str(ko), Colour.BLACK)
    passed = after(Board.from_diagram(str(ko), Colour.BLACK), "pass")
    assert len({key_of(each.state) for each in (ko, same_stones, blacks_turn, passed)}) == 4
    assert key_of(after(Board(9), "A1 B2 C3").state) == key_of(after(Board(9), "C3 B2 A1").state)


@pytest.mark.parametrize("ko", ["positional", "situational"])
def test_with_the_evaluation_cache_no_line_repeats_a_position(nine, ko):
    searcher = Searcher(
        nine, Techniques.textbook(evaluation_cache=True, null_windows=True, **WHOLE)
    )
    board = Board(2, ko=ko, komi=0.5)
    for _ in range(12):
        line = searcher.search(board, Limits(depth=9, seconds=60), may_pass=False).line
        assert len(after(board.copy(), " ".join(line)).moves) == len(board.moves) + len(line)
        board.play(line[0])


@pytest.mark.parametrize("kind", ["network", "linear", "playouts", "influence"])
def test_every_state_evaluator_takes_a_large_group(nine, kind):
    board = Board.from_diagram("""
        . . . . . . .
        . X X X X O .
        X O O O O X O
        X O O O O X O
        . X X X . X O
        . . . . X O .
        . . . . . O .
    """)
    searcher = Searcher(nine, value=StateEvaluator.load(kind, 7))
    result = searcher.search(board, Limits(evaluations=150))
    assert (result.move, result.win_probability > 0.5, result.score > 0) == ("E3", True, True)


def test_the_players_search_repeats_itself_even_in_threads(nine, network, games):
    searcher, limits = Searcher(nine, value=network), Limits(evaluations=120)
    boards = [game.board(15) for game in games[:3]] * 2
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda board: searcher.search(board, limits), boards))
    assert results == [searcher.search(board, limits) for board in boards]
    assert {result.evaluations for result in results} == {120}


def test_a_ko_penalty_keeps_the_first_player_from_a_ko(nine):
    board = Board.from_diagram("X X O O\nX O . O\n. X O O\nX X O .", Colour.BLACK)
    moves = [
        Searcher(nine, Techniques.textbook(ko_penalty=prior_penalty, **WHOLE))
        .search(board, Limits(depth=1))
        .move
        for prior_penalty in (0, 100)
    ]
    assert moves[0] == "C3" != moves[1]


def test_each_constructor_says_which_search_it_starts_from():
    assert Techniques.textbook(killers=True) == Techniques(killers=True)
    textbook, player = vars(Techniques.textbook()), vars(Techniques.player())
    assert sum(textbook[name] != player[name] for name in textbook) == 16


@pytest.mark.parametrize("size", [(1, 1), (1, 25), (25, 2), (25, 25)])
@pytest.mark.parametrize("moves", [0, 400])
def test_the_search_finds_a_legal_move_on_odd_boards(nine, network, size, moves):
    board = random_board(*size, seed=1, moves=moves) if moves else Board(*size)
    techniques = Techniques.player(quiescence=True, killers=True, history=True)
    result = Searcher(nine, techniques, value=network).search(board, Limits(evaluations=40))
    assert board.is_legal(result.move)
