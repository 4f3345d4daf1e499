"""What a search does with a drawn count, an opponent's ko, superko, and a limit that cuts it."""

import pytest

from haengma.rules import Board, Colour
from haengma.search import Clock, Limits, Searcher, Techniques
from haengma.search.move_filter import sensible_moves
from haengma.search.multi_pv import analyse
from tests.support import after

WHOLE = {"pruning": False, "filters": False}


@pytest.mark.parametrize(("komi", "may_pass"), [(0.5, True), (0, False), (-0.5, False)])
def test_a_pass_ends_an_open_game_for_a_win_and_not_for_a_draw(komi, may_pass):
    assert ("pass" in sensible_moves(after(Board(5, komi=komi), "pass"))) == may_pass


def test_the_opponent_pays_no_ko_penalty(nine):
    board = Board.from_diagram("X X O O\nX O . O\n. X O O\nX X O .", Colour.WHITE)
    no_defence = {(Colour.WHITE, vertex): 1 for vertex in board.legal_moves()}
    free, penalised = (
        Searcher(nine, Techniques.textbook(ko_penalty=penalty, **WHOLE)).search(
            board, Limits(depth=2), avoid=no_defence
        )
        for penalty in (0, 100)
    )
    assert free.line == penalised.line == ("pass", "C3")


@pytest.mark.parametrize(("width", "komi"), [(5, -1.5), (6, 0)])
def test_the_table_passes_on_no_score_that_superko_has_shaped(nine, width, komi):
    with_table, without = (
        Searcher(nine, Techniques.textbook(table=table, **WHOLE)).search(
            Board(width, 1, komi=komi), Limits(depth=8)
        )
        for table in (True, False)
    )
    assert with_table.score == without.score


def test_a_move_that_is_found_better_in_an_unfinished_iteration_is_played(nine, games):
    searcher, changes = Searcher(nine, Techniques.textbook(max_moves=8, mass=1)), 0
    for board in (game.board(20) for game in games[:10]):
        shallow, deep = (searcher.search(board, Limits(depth=depth)) for depth in (1, 2))
        cut = searcher.search(board, Limits(nodes=deep.nodes - 1))
        assert cut.depth == 1
        changes += shallow.move != cut.move == deep.move
    assert changes > 0


def test_every_candidate_of_an_analysis_has_the_movers_lead(nine):
    board = after(Board(9, komi=-50), "E5 C3")
    candidates = next(filter(None, analyse(Searcher(nine), board, {}, at_least=3)))
    assert len(candidates) >= 3
    assert all(each.lead > 0 and each.win_probability > 0.5 for each in candidates)


def test_a_clock_that_is_put_back_into_main_time_has_a_whole_period_again():
    clock = Clock(60, 30, 5)
    clock.set_left(4, 2)
    clock.set_left(1, 0)
    clock.spend(3)
    assert clock.for_gtp() == (28, 4)
