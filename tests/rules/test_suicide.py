"""A record's rules may allow suicide, though a board never offers it as a move."""

import pickle

import numpy as np

from haengma.rules import Board, Colour, moves
from haengma.rules.board import point_of

BEFORE = """
X . O .
O O . .
. . . .
"""


def after_suicide():
    board = Board.from_diagram(BEFORE)
    moves.play(board.state, point_of(board, "B3"), Colour.BLACK)
    return board


def test_a_suicide_takes_the_block_off_and_undo_puts_it_back():
    board, before = after_suicide(), Board.from_diagram(BEFORE)
    cleared = before.with_stones(["A3"], None)
    assert np.array_equal(board.stone_array(), cleared.stone_array())
    assert (board.state.hash, board.state.stone_count) == (cleared.state.hash, 3)
    assert pickle.loads(pickle.dumps(board)) == board
    board.undo()
    assert board == before
    assert board.state.stone_count == 4


def test_superko_remembers_the_stones_of_a_suicide():
    board = after_suicide()
    assert not board.is_legal("A3", Colour.BLACK)
    assert "A3" not in board.legal_moves(Colour.BLACK)
    assert "B3" in board.legal_moves(Colour.BLACK)
