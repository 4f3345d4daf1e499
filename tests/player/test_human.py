import pytest

from haengma import HaengmaError
from haengma.player import Player, final_status
from haengma.rules import Board
from tests.support import after


def test_a_game_is_played_to_a_settled_end():
    board, players = Board(9), [Player("human", rank=rank, seed=1) for rank in ("5k", "7d")]
    while not board.is_over():
        board.play(players[len(board.moves) % 2].choose_move(board))
    assert 20 < len(board.moves) < 160
    assert final_status(board).is_settled


def test_the_moves_vary_but_none_is_absurd():
    player, board = Player("human", rank="5k", seed=0), after(Board(19), "Q16 D4 Q4")
    moves = {player.choose_move(board) for _ in range(40)}
    assert len(moves) > 1
    assert not any(move[0] in "ABST" or int(move[1:]) in (1, 2, 18, 19) for move in moves)


def test_the_commands_take_a_rank(cli):
    assert "= " in cli("gtp", "--rank", "2d", typed="boardsize 9\ngenmove b\n").splitlines()[2]
    assert "Haengma plays" in cli("play", "--rank", "15k", typed="E5\nquit\n")
    assert "outside the ranks" not in cli.errors
    cli("gtp", "--rank", "25k", typed="genmove b\n")
    assert "25k is outside the ranks that the model was fitted on, 20k to 9d" in cli.errors
    assert "give it alone" in cli("play", "--rank", "5k", "--level", 2, status=1)
    assert "neither a rank" in cli("gtp", "--rank", "strong", status=1)


@pytest.mark.parametrize("settings", [{"name": "human"}, {"rank": "3k"}])
def test_only_the_human_player_has_a_rank(settings):
    with pytest.raises(HaengmaError, match="needs a rank"):
        Player(**settings)
