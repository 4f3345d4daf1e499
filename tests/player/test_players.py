import pytest

from haengma.player import Player, final_status
from haengma.rules import Board, Colour
from haengma.search import Clock, Limits
from haengma.search.clock import limits_within
from tests.support import FINISHED, SEKI, after

SETTLED = """
    . X O . O
    X X O O O
    . X O . O
"""


SEARCHER = Player(limits=Limits(nodes=200))


def player(name, seed=0):
    return SEARCHER if name == "search" else Player(name, seed=seed)


def play_out(board, black, white):
    """`Board.play` refuses an illegal move, so these games test legality too."""
    while not board.is_over():
        assert len(board.moves) < 40 * board.width * board.height
        board.play((black if board.to_move == Colour.BLACK else white).choose_move(board))
    return board


@pytest.mark.parametrize("name", ["search", "greedy", "sample", "go1"])
@pytest.mark.parametrize("size", [(1, 1), (2, 1), (2, 2), (3, 3), (7, 2), (7, 7)])
def test_games_end(name, size):
    assert play_out(Board(*size), player(name), player(name, 1)).is_over()


@pytest.mark.parametrize("name", ["search", "greedy", "sample", "go1"])
def test_a_settled_position_is_passed_in(name):
    assert player(name).choose_move(Board.from_diagram(SETTLED)) == "pass"


def test_go0_fills_its_own_eyes():
    assert player("go0").choose_move(Board.from_diagram(SETTLED)) in ("A1", "A3")


@pytest.mark.parametrize("name", ["search", "greedy", "sample"])
def test_a_pass_is_answered_with_a_pass_only_by_the_winner(name):
    assert player(name).choose_move(after(Board(9), "E5 pass")) == "pass"
    assert player(name).choose_move(after(Board(9), "E5 C3 G7 pass")) != "pass"


@pytest.mark.parametrize("name", ["search", "greedy"])
def test_dead_stones_are_captured_if_the_count_needs_it(name):
    board = Board.from_diagram(
        """
        . X . X O . O
        X X X X O O O
        O . . X O . O
        """,
        komi=0.5,
    )
    assert board.score() < 1
    assert play_out(board, player(name), player(name)).score() == 12 - 9 - 0.5


def test_a_seed_repeats_a_game():
    first, again, other = (
        play_out(Board(5), player("sample", seed), player("go1", seed)).moves for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_search_beats_greedy_from_both_sides():
    searcher = Player(limits=Limits(evaluations=100))
    assert final_status(play_out(Board(9), searcher, player("greedy"))).score > 0
    assert final_status(play_out(Board(9), player("greedy"), searcher)).score < 0


@pytest.mark.parametrize("opening", ["E5 C3", "D5 F5", "F6 D4"])
def test_a_player_without_hope_plays_for_points(opening):
    """Only Black believes in the large komi, so that White plays its best."""
    searcher, board = Player(limits=Limits(evaluations=100)), after(Board(9), opening)
    while not board.is_over():
        board.komi = 60.5 if board.to_move == Colour.BLACK else 7.5
        board.play(searcher.choose_move(board))
    assert final_status(board).score + board.komi > -20


def test_by_area_a_win_does_not_rest_on_which_stones_a_referee_calls_dead():
    board = Board.from_diagram(FINISHED, Colour.WHITE, komi=6.5)
    assert board.score() < 0 < final_status(board).score
    while not board.is_over():
        board.play("pass" if board.to_move == Colour.WHITE else SEARCHER.choose_move(board))
    assert board.score() > 0 < final_status(board).score


def test_by_territory_it_leaves_dead_stones_but_for_a_cleanup():
    board = Board.from_diagram(FINISHED, komi=4.5)
    by_territory = Player(limits=Limits(nodes=200), scoring="territory")
    assert by_territory.choose_move(board) == "pass"
    while (move := by_territory.choose_move(board, cleanup=True)) != "pass":
        after(board, f"{move} pass")
    assert board["B7"] is None


@pytest.mark.parametrize("colour", Colour)
def test_a_cleanup_leaves_a_seki_alone(colour):
    assert SEARCHER.choose_move(Board.from_diagram(SEKI, colour), cleanup=True) == "pass"


def test_it_resigns_only_if_asked_to_and_only_late():
    quitter, board = Player(limits=Limits(nodes=200), resigns=True), Board(9, komi=70)
    assert quitter.choose_move(board) != "resign"
    while len(board.moves) < 40:
        board.play(SEARCHER.choose_move(board))
    assert quitter.choose_move(board) == "resign" != SEARCHER.choose_move(board)
    board.komi = -70
    assert quitter.choose_move(board) != "resign"


def test_a_clock_takes_the_place_of_the_default_second_and_cuts_a_given_limit():
    board, long, short = Board(9), Clock(0, 30), Clock(0, 1)
    assert limits_within(None, long, board) == Limits(seconds=long.allowance(board))
    given = Player(limits=Limits(seconds=2, nodes=9))
    assert limits_within(given.limits, long, board) == Limits(seconds=2, nodes=9)
    assert limits_within(given.limits, short, board) == Limits(
        seconds=short.allowance(board), nodes=9
    )
    assert board.is_legal(Player().choose_move(board, Clock(0.001)))


def test_a_move_takes_at_most_a_minute_unless_the_limits_ask_for_more():
    week, board = Clock(7 * 86_400), Board(19)
    assert limits_within(Limits(nodes=9), week, board) == Limits(seconds=60, nodes=9)
    assert limits_within(Limits(seconds=300), week, board) == Limits(seconds=300)


def test_a_function_chooses_on_a_copy_unless_a_pass_wins():
    def last_point(board):
        board.play(board.legal_moves()[-1])
        return board.moves[-1].vertex

    player, board = Player.from_function(last_point), Board(3, komi=0)
    assert (player.choose_move(board), board.moves) == ("C3", [])
    assert player.choose_move(after(board, "B2 pass")) == "pass"
