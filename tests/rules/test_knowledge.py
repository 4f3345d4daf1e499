import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma.rules import (
    Board,
    Colour,
    is_exact_eye,
    is_in_ladder,
    is_self_atari,
    is_simple_eye,
    safe_territory,
    unconditionally_alive,
)
from tests.support import random_board, random_play

BLACK, WHITE = Colour


@pytest.mark.parametrize(
    ("diagram", "vertex", "is_eye"),
    [
        (". . . .\nO X . .\nX . X .\n. X . .", "B2", True),
        (". . . .\nO X . .\nX . X .\n. X O .", "B2", False),
        (". . .\n. X .\nX . X", "B1", True),
        (". . .\nO X .\nX . X\n", "B1", False),
        (". . .\nX . .\n. X .", "A1", True),
        (". . .\nX O .\n. X .", "A1", False),
        (". . .\nX . .\n. O .", "A1", False),
        (".", "A1", False),
    ],
)
def test_simple_eye(diagram, vertex, is_eye):
    board = Board.from_diagram(diagram)
    assert is_simple_eye(board, vertex, BLACK) == is_eye
    assert not is_simple_eye(board, vertex, WHITE)


def test_an_eye_that_looks_false_is_exact_if_its_block_joins_up_far_away():
    board = Board.from_diagram("""
        X X X X .
        X . . X .
        X O . X .
        . X X X .
    """)
    assert is_exact_eye(board, "A1", BLACK)
    assert not is_simple_eye(board, "A1", BLACK)
    assert not is_exact_eye(Board.from_diagram("X . .\n. X ."), "A1", BLACK)


def test_a_capture_can_lift_self_atari():
    assert is_self_atari(Board.from_diagram(". . .\nO . .\n. . ."), "A1")
    assert not is_self_atari(Board.from_diagram("X . .\nO X .\n. . ."), "A1")


@given(seed=st.integers(0, 10**6), moves=st.integers(5, 60))
def test_self_atari_is_what_playing_the_move_shows(seed, moves):
    board = random_board(6, 5, seed, moves)
    for vertex in board.legal_moves():
        said = is_self_atari(board, vertex)
        board.play(vertex)
        assert said == (len(board.liberties(vertex)) == 1)
        board.undo()


LADDER = """
    . . . . . . . .
    . . . . . . {} .
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .
    . X O . . . . .
    . . X X . . . .
    . . . . . . . .
"""


@pytest.mark.parametrize(("far_stone", "is_caught"), [(".", True), ("O", False), ("X", True)])
def test_a_ladder_depends_on_what_is_in_its_path(far_stone, is_caught):
    board = Board.from_diagram(LADDER.format(far_stone))
    before = str(board)
    assert is_in_ladder(board, "C3") == is_caught
    assert str(board) == before


def test_a_ladder_that_turns_at_stones_is_read_to_its_end():
    """It takes over 80 moves, and with its side branches over 170 ataris."""
    black, white = "B3 C2 C4 D2 V22 V23 Z20 Z21", "C3 T24 V21 V25 W24 Y19 Z24"
    board = Board(25).with_stones(black.split(), BLACK).with_stones(white.split(), WHITE)
    assert is_in_ladder(board, "C3")
    assert not is_in_ladder(board.with_stones(["V22", "V23"], None), "C3")


def test_a_block_escapes_a_ladder_by_capturing():
    board = Board.from_diagram("""
        . . . . . . .
        . . . . . . .
        . O X . . . .
        O X O . . . .
        . . X X . . .
        . . . . . . .
    """)
    assert not is_in_ladder(board, "C3")


def test_two_eyes_are_safe_and_one_is_not():
    two = Board.from_diagram(". . . . .\nX X X X .\n. X . X .")
    assert unconditionally_alive(two, BLACK) == two.stones(BLACK)
    one = Board.from_diagram(". . . . .\n. . . . .\nX X X . .\n. . X . .")
    assert unconditionally_alive(one, BLACK) == set()


def test_safe_territory_holds_dead_stones_but_not_room_to_live():
    board = Board.from_diagram("""
        . . . . . . .
        . . . . . . .
        . . . . . . .
        X X X X X X X
        . O . X . X X
    """)
    assert safe_territory(board, BLACK) == {"A1", "B1", "C1", "E1"}
    assert safe_territory(board, "black") == safe_territory(board, BLACK)
    assert safe_territory(board, WHITE) == set()


def test_a_region_is_safe_with_one_point_away_from_its_wall_but_not_with_two():
    one = Board.from_diagram(". X . X . .\nX X X X X .")
    assert safe_territory(one, BLACK) == {"A2", "C2", "E2", "F2", "F1"}
    assert safe_territory(one.with_stones(["E1"], None), BLACK) == {"A2", "C2"}


def capturable(board, defender):
    """The stones that some run of the attacker's moves takes, while the defender passes."""
    stones, lost, seen = board.stones(defender), set(), set()

    def attack():
        if board.state.hash not in seen:
            seen.add(board.state.hash)
            lost.update(stones - board.stones(defender))
            for vertex in board.legal_moves(defender.opponent):
                board.play(vertex, defender.opponent)
                attack()
                board.undo()

    attack()
    return lost


@pytest.mark.parametrize("size", [(3, 3), (4, 3), (5, 2), (7, 1)])
def test_benson_finds_exactly_the_stones_that_brute_force_cannot_capture(size):
    safe_stones = 0
    for seed in range(12):
        for played in random_play(Board(*size), seed):
            if played.state.stone_count >= size[0] * size[1] // 2:
                board = Board.from_diagram(str(played), ko="basic")
                for colour in Colour:
                    alive = unconditionally_alive(board, colour)
                    assert alive == board.stones(colour) - capturable(board, colour), str(board)
                    safe_stones += len(alive)
    assert safe_stones > 20
