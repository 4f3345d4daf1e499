import pytest

from haengma.rules import Board, Colour
from haengma.rules.board import point_of
from haengma.rules.nets import is_net

BLACK, WHITE = Colour

OPEN = """
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . X . . . . . .
    . . X O . . . . .
    . . . X X . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def nets(board, move):
    """Whether Black's move nets D4. Reading must leave the board as it was."""
    before = str(board), board.moves, board.to_move
    found = is_net(board.state, point_of(board, "D4"), point_of(board, move))
    assert (str(board), board.moves, board.to_move) == before
    return found


def test_a_net_holds_where_the_ladder_is_broken():
    assert nets(Board.from_diagram(OPEN), "E5")
    assert nets(Board.from_diagram(OPEN).with_stones(["G7", "H7", "G8"], WHITE), "E5")


def test_a_block_with_three_liberties_is_netted():
    board = Board.from_diagram("""
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . X . . . . . .
        . . X O . . . . .
        . . X O . . . . .
        . . . X X X . . .
        . . . . . . . . .
        . . . . . . . . .
    """)
    assert nets(board, "E6")


@pytest.mark.parametrize("move", ["D5", "E4", "F6", "B2"])
def test_an_atari_or_a_far_move_is_no_net(move):
    assert not nets(Board.from_diagram(OPEN), move)


def test_a_friend_outside_breaks_it():
    assert not nets(Board.from_diagram(OPEN).with_stones(["F4"], WHITE), "E5")


def test_so_does_a_wall_that_is_short_of_liberties():
    assert not nets(Board.from_diagram(OPEN).with_stones(["C3", "D2", "E2"], WHITE), "E5")


def test_a_stone_that_is_lost_already_is_not_netted_again():
    assert not nets(Board.from_diagram(OPEN).with_stones(["E5"], BLACK), "F4")
