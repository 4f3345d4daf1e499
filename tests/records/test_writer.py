"""What other programs need in order to score a game survives writing."""

import dataclasses

import pytest
from sgfmill import sgf

from haengma import HaengmaError
from haengma.records import Game, to_sgf
from haengma.rules import Board
from tests.support import after, read


def root_of(game):
    return sgf.Sgf_game.from_string(to_sgf(game)).get_root()


@pytest.mark.parametrize(
    ("record", "handicap"),
    [
        ("HA[2]AB[cc][cg];W[ee]", 2),
        ("HA[2]AB[cc][cg]", 2),
        ("HA[2];AB[cc][cg];W[ee]", 2),
        ("HA[3];B[cc];B[cg];B[gg];W[ee]", 3),
        ("HA[2]AB[cc];B[cg];W[ee]", 2),
        (";B[cc];B[cg];W[ee]", 2),
        ("HA[1];B[cc];W[ee]", 0),
        ("HA[2];B[cc];W[ee]", 0),
        ("AB[cc][cg]AW[gg];W[ee]", 0),
    ],
)
def test_handicap_and_rules_survive_writing(tmp_path, record, handicap):
    (game,), _ = read(tmp_path, f"(;SZ[9]RU[Chinese]{record})")
    (again,), _ = read(tmp_path, to_sgf(game))
    assert (game.handicap, game.rules) == (again.handicap, again.rules) == (handicap, "Chinese")
    assert root_of(game).has_property("HA") == bool(handicap)


def test_a_game_from_a_board_takes_handicap_and_rules():
    board = Board.from_diagram("X . .\n. . .\n. . X")
    root = root_of(Game.from_board(board, handicap=2, rules="AGA"))
    assert (root.get("HA"), root.get("RU")) == (2, "AGA")
    assert not {"HA", "RU"} & set(root_of(Game.from_board(board)).properties())
    with pytest.raises(HaengmaError, match="handicap"):
        Game.from_board(board, handicap=-1)


@pytest.mark.parametrize(
    ("standard", "results"),
    [
        ("W+R", ["White wins by resignation", "w+r", "Black resigns", "211手完, 白中押し勝ち"]),
        ("B+R", ["黑中盘胜", "흑 불계승", "Noir gagne par abandon", "B+Res."]),
        ("B+Resign", ["B+Resign"]),
        ("W+T", ["white wins by time", "黑超时负", "백 시간승", "Black lost on time"]),
        ("B+F", ["Black wins by forfeit", "黒不戦勝"]),
        ("B+3.5", ["Black wins by 3.5!", "B+3,5", "B + 3½", "250수 흑3집반승", "黒三目半勝ち"]),
        ("B+3.5", ["黑胜1又3/4子", "黑胜1¾子", "黑胜一又四分之三子", "Black won by 3 1/2 points"]),
        ("W+0.5", ["W+.5", "白半目勝ち", "백 반집승", "White wins by half a point"]),
        ("W+12", ["white 12 points win", "After 250 moves White wins by 12"]),
        ("B+", ["Black wins", "黑胜", "B+"]),
        ("0", ["Jigo", "draw", "和棋"]),
        ("Void", ["Unfinished", "Game suspended", "無勝負"]),
        ("?", ["Unknown", "X+"]),
    ],
)
def test_a_result_is_written_as_ff4_spells_it(standard, results):
    game = Game.from_board(Board(9))
    written = {text: root_of(dataclasses.replace(game, result=text)).get("RE") for text in results}
    assert written == dict.fromkeys(results, standard)


def test_a_result_that_is_not_understood_keeps_its_words():
    root = root_of(dataclasses.replace(Game.from_board(Board(9)), result="See the referee's note"))
    assert (root.get("RE"), root.get("GC")) == ("?", "Result: See the referee's note")


def test_one_move_is_not_plural():
    with pytest.raises(HaengmaError, match="has 1 move:"):
        Game.from_board(after(Board(9), "E5")).board(3)
