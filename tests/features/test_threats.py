"""The groups that read ahead. Black is to move, after any moves that are given."""

import pytest

from haengma.rules import Board, Colour
from tests.support import after, levels_of

LADDER = """
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . X O . . . .
    . . X X . . .
    . . . . . . .
"""
CHASED = LADDER.translate(str.maketrans("XO", "OX"))
LOST = CHASED.replace(". . . . . . .\n    . O X", ". . O . . . .\n    . O X")


@pytest.mark.parametrize(
    ("diagram", "whites_move", "vertex", "group", "level"),
    [
        (LADDER, "", "C4", "catch", "1"),
        (LADDER, "", "G7", "catch", "none"),
        (LADDER.replace(". . X X", ". . . X"), "", "C2", "threat", "1"),
        (LADDER, "", "C4", "threat", "none"),
        (CHASED, "", "C4", "rescue", "1/none"),
        (CHASED.replace(". O X", ". . X"), "B3", "C4", "rescue", "1/1"),
        (CHASED.replace(". O X", ". . X"), "B3", "G7", "rescue", "none/1"),
        (CHASED, "A7", "G7", "rescue", "none/none"),
        (LOST, "", "D3", "rescue", "in vain/none"),
        (LOST, "", "D3", "exposure", "yes"),
        (CHASED, "", "C4", "exposure", "none"),
    ],
)
def test_level(everything, diagram, whites_move, vertex, group, level):
    board = Board.from_diagram(diagram, Colour.WHITE if whites_move else Colour.BLACK)
    assert levels_of(everything, after(board, whites_move), vertex)[group] == level
