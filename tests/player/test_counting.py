"""The arithmetic of a count: a seki's eyes, agreed dead stones, prisoners and komi."""

import pytest

from haengma.player import final_status
from haengma.player.counting import final_lead
from haengma.player.pass_and_resign import scored_by_area
from haengma.rules import Board, Colour
from tests.support import FINISHED, after

# White's block at the bottom is in seki with two of Black's, which have an eye each.
SEKI_WITH_EYES = """
    X X X X X X X X X
    X . X X . X X . X
    X X X X X X X X X
    O O O O X O O O O
    . O . O X O . O .
    O O O O X O O O O
    O O O X X X O O O
    X X X O O O X X X
    . X . O O O . X .
"""
ABOVE_A_SEKI = """
    O O O O X X X X X
    O . O O X X X . X
    O O O O X X X X X
    O . O O X X X . X
    O O O O X X X X X
    O O O O X X X X X
    O O O O X X X X X
    X X X X O O O O O
"""


def test_the_eyes_of_a_seki_are_area_but_no_territory():
    board = Board.from_diagram(SEKI_WITH_EYES, komi=0)
    stones = len(board.stones(Colour.BLACK)) - len(board.stones(Colour.WHITE))
    assert final_status(board, "area").score == stones + (3 + 2) - 4
    assert final_status(board, "territory").score == 3 - 4


def test_a_stone_that_is_agreed_to_be_dead_takes_its_block_with_it():
    board = Board.from_diagram(FINISHED, komi=0).with_stones(["B8"], Colour.WHITE)
    status = final_status(board, dead=["B7", "H3"])
    assert (status.dead, status.score) == ({"B7", "B8", "H3"}, 45 - 36)


@pytest.mark.parametrize("komi", [6.5, 7])
def test_an_estimate_is_rounded_to_a_result_that_the_komi_allows(komi):
    lead = final_lead(after(Board(9, komi=komi), "E5 C3"), "area")
    assert (lead + komi) % 1 == 0


def test_the_komi_that_turns_area_into_territory_allows_for_prisoners():
    board = after(Board(4, 2, komi=0.5), "A2 A1 B1 pass B2 pass pass")
    territory, prisoners = 5, 1
    assert scored_by_area(board, "territory").score() == territory + prisoners - 0.5


@pytest.mark.parametrize("row", [". . X . O . X . O", ". . X . O . . O O"])
def test_a_seki_may_have_eyes_of_two_liberties(row):
    board = Board.from_diagram(ABOVE_A_SEKI + row, komi=0)
    status = final_status(board, "territory", dead=["G1"] if board["G1"] else [])
    assert {"A2", "J2"} <= status.seki
    assert status.score == -len(status.dead)  # the walls' eyes cancel out
