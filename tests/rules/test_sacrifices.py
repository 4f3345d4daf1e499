import pytest

from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import BLACK, NO_POINT, vertex_of
from haengma.rules.sacrifices import is_throw_in, snapback_victim

SNAPBACK = """
    . . . . . .
    X X X X . .
    X O O O X .
    X O . . X .
"""
WITH_A_LIBERTY_OUTSIDE = """
    . . . . . .
    X X X . . .
    X O O O X .
    X O . . X .
"""
# White answers by taking E1 and E2, and has liberties to spare.
WITH_A_WEAK_WALL = """
    . . . . . . .
    X X X X O . .
    X O O O X O .
    X O . . X O .
"""
FALSE_EYE = """
    . . . . . .
    . X O O O .
    . O . . O .
"""
REAL_EYE = """
    . . . . . .
    . O O O O .
    . O . . O .
"""


def read(rule, diagram, move):
    board = Board.from_diagram(diagram)
    before = str(board), board.moves, board.to_move
    answer = rule(board.state, point_of(board, move), BLACK)
    assert (str(board), board.moves, board.to_move) == before
    return answer


def test_a_snapback_names_its_victim():
    assert vertex_of(read(snapback_victim, SNAPBACK, "C1")) == "D2"


@pytest.mark.parametrize(
    ("diagram", "move"),
    [(SNAPBACK, "D1"), (WITH_A_LIBERTY_OUTSIDE, "C1"), (WITH_A_WEAK_WALL, "C1")],
)
def test_what_is_no_snapback(diagram, move):
    assert read(snapback_victim, diagram, move) == NO_POINT


@pytest.mark.parametrize(
    ("diagram", "move", "expected"),
    [
        (FALSE_EYE, "C1", True),
        (WITH_A_LIBERTY_OUTSIDE, "C1", True),
        (REAL_EYE, "C1", False),
        (FALSE_EYE, "F1", False),
        (SNAPBACK, "D1", False),
        (". .", "A1", False),
    ],
)
def test_throw_in(diagram, move, expected):
    assert read(is_throw_in, diagram, move) == expected


def test_a_stone_that_captures_is_no_sacrifice():
    assert not read(is_throw_in, ". O X .\n. X . .\n. . . .", "A3")
