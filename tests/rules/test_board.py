import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import boards

from haengma import HaengmaError
from haengma.rules import Board, Colour, IllegalMoveError
from haengma.rules.board import point_of
from tests.support import after, coordinates, random_board, random_play, vertex_at

BLACK, WHITE = Colour
seeds = st.integers(0, 10**6)

KO = """
    . X O .
    X O . O
    . X O .
"""


def test_blocks_and_liberties():
    board = Board.from_diagram("""
        X X O
        . X .
        O . .
    """)
    assert board.block("a3") == {"A3", "B3", "B2"}
    assert board.liberties("B2") == {"A2", "C2", "B1"}
    assert (board["C3"], board["C2"]) == (WHITE, None)


def test_capture_comes_before_suicide():
    board = Board.from_diagram("""
        . O X
        O X .
        . . .
    """)
    board.play("A3")
    assert board.stones(WHITE) == {"A2"}
    assert board.captures(BLACK) == 1


@pytest.mark.parametrize("diagram", [". O .\nO . .", ". X O\nO O ."])
def test_suicide_is_illegal(diagram):
    with pytest.raises(IllegalMoveError, match="suicide"):
        Board.from_diagram(diagram).play("A2")


@pytest.mark.parametrize("rule", ["basic", "positional", "situational"])
def test_a_ko_is_not_retaken_at_once(rule):
    board = after(Board.from_diagram(KO, ko=rule), "C2")
    assert not board.is_legal("B2")
    assert board.is_legal("B2", BLACK)


def test_passes_lift_basic_ko_only():
    assert after(Board.from_diagram(KO, ko="basic"), "C2 pass pass").is_legal("B2")
    assert not after(Board.from_diagram(KO), "C2 pass pass").is_legal("B2")


def test_situational_superko_allows_a_position_with_the_other_player_to_move():
    def board(rule):
        return after(Board(3, 1, ko=rule), "A1 C1 B1 C1")

    # A1 brings back `X . O`, in which it was Black's turn and would now be White's.
    assert board("situational").is_legal("A1")
    assert not board("positional").is_legal("A1")


@pytest.mark.parametrize(("width", "count"), [(1, 1), (2, 9), (3, 907)])
def test_number_of_games_under_positional_superko(width, count):
    """The counts are those of Tromp and Farnebäck."""

    def count_games(board):
        if board.is_over():
            return 1
        total = 0
        for vertex in [*board.legal_moves(), "pass"]:
            board.play(vertex)
            total += count_games(board)
            board.undo()
        return total

    assert count_games(Board(width, 1)) == count


def test_area_scoring_leaves_neutral_points_to_nobody():
    board = Board.from_diagram(". X . O . .\n. X . O . .", komi=0.5)
    assert board.score() == 4 - 6 - 0.5
    assert Board(5, komi=0).score() == 0


@given(size=st.integers(2, 9), seed=seeds)
def test_stones_and_score_agree_with_sgfmill(size, seed):
    board, oracle = random_board(size, size, seed, komi=0), boards.Board(size)
    for colour, vertex in board.moves:
        if vertex != "pass":
            oracle.play(*reversed(coordinates(vertex)), colour.letter.lower())
    theirs = {
        (side, vertex_at(column, row)) for side, (row, column) in oracle.list_occupied_points()
    }
    assert theirs == {(side.letter.lower(), at) for side in Colour for at in board.stones(side)}
    assert board.score() == oracle.area_score()


@given(width=st.integers(1, 7), height=st.integers(1, 7), seed=seeds)
def test_undo_restores_everything(width, height, seed):
    def snapshot(board):
        return str(board), board.to_move, board.legal_moves(), board.state.hash

    board = Board(width, height)
    past = [snapshot(each) for each in random_play(board, seed)]
    for before in reversed(past):
        board.undo()
        assert snapshot(board) == before


@given(width=st.integers(1, 8), height=st.integers(1, 8), seed=seeds, moves=st.integers(1, 90))
def test_liberty_counts_equal_a_recount(width, height, seed, moves):
    board = random_board(width, height, seed, moves)
    for stone in board.stones(BLACK) | board.stones(WHITE):
        anchor = board.state.block[point_of(board, stone)]
        assert board.state.liberties[anchor] == len(board.liberties(stone))


def test_the_largest_board_reaches_its_corners():
    board = after(Board(25), "Z25 Y25 A1 Z24")
    assert board.stones(BLACK) == {"A1"}
    assert len(board.legal_moves()) == 625 - 3 - 1


def test_a_copy_is_independent_and_has_the_history():
    board = after(Board.from_diagram(KO), "C2")
    twin = board.copy()
    assert not twin.is_legal("B2")
    twin.undo()
    assert (twin["B2"], board["B2"]) == (WHITE, None)


@given(seed=seeds)
def test_play_goes_on_in_a_copy_as_in_the_original(seed):
    board = random_board(5, 5, seed, 15)
    twin = board.copy()
    games = [[str(each) for each in random_play(start, seed)] for start in (board, twin)]
    assert games[0] == games[1]


def test_a_board_reads_its_own_diagram():
    board = random_board(11, 12, seed=1, moves=60)
    assert str(Board.from_diagram(str(board))) == str(board)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Board(26), "1x1 to 25x25"),
        (lambda: Board(9, 0), "1x1 to 25x25"),
        (lambda: Board(9, 7.5), "this one is 9x7.5"),
        (lambda: Board(ko="super"), "ko rule"),
        (lambda: Board(komi=float("nan")), "komi"),
        (lambda: Board(9).play("K1"), "off the 9x9 board"),
        (lambda: Board(9).play("I1"), "not a point"),
        (lambda: Board(9).stones("red"), "not a colour"),
        (lambda: Board(9).undo(), "no move"),
        (lambda: Board(9).liberties("A1"), "no stone"),
        (lambda: Board.from_diagram("X O"), "without liberties"),
        (lambda: Board.from_diagram(". .\n."), "one length"),
    ],
)
def test_bad_input_names_its_cause(action, message):
    with pytest.raises(HaengmaError, match=message):
        action()


def test_with_stones_gives_a_changed_copy():
    board = Board(3, 2)
    changed = board.with_stones(["A1", "b1"], Colour.WHITE).with_stones(["B1"], None)
    assert (board.stones(Colour.WHITE), changed.stones(Colour.WHITE)) == (set(), {"A1"})
    assert board.vertices() == ["A1", "B1", "C1", "A2", "B2", "C2"]
    with pytest.raises(HaengmaError, match="without liberties"):
        changed.with_stones(["B1", "A2"], Colour.BLACK)
