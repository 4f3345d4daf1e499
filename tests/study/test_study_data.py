"""What the commands show is there for a program to call."""

from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import rectangle
from haengma.study.archive.summary import summarise
from haengma.study.board.position import explain_position
from haengma.study.coach.game_review import review_game


def test_a_summary_counts_games_and_players(games):
    summary = summarise(iter(games))
    assert summary.moves == sum(game.move_count for game in games)
    assert summary.tallies["size"] == [("9x9", len(games))]
    assert summary.tallies["rank"] == [("not stated", 2 * len(games))]


def test_a_position_explains_the_played_move_wherever_it_ranks(nine, network):
    data = explain_position(Board(9), nine, network, top=2, played="A1")
    assert [move["rank"] for move in data["moves"]] == [1, 2]
    assert (data["played"]["vertex"], data["search"]) == ("A1", None)
    assert data["played"]["rank"] > 2


def test_a_review_has_the_greatest_surprises_first(games, nine, network):
    opening = Game.from_board(games[0].board(13))
    surprises = review_game(opening, nine, network, top=3)["surprises"]
    assert surprises[0]["surprise"] >= surprises[1]["surprise"] >= surprises[2]["surprise"]


def test_a_rectangle_is_given_by_any_two_corners():
    assert rectangle(Board(9), "J1:H2") == ["H1", "H2", "J1", "J2"]
