"""Records as servers and editors really write them."""

import json
from pathlib import Path

import pytest

from haengma.rules import Colour
from tests.support import read, vertices

FOLDER = Path(__file__).with_name("untidy")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
MOVES = ";B[pd];W[dp];B[pp];W[dd]"


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_fault(name, cli):
    lines = [json.loads(line) for line in cli("games", FOLDER / name, "--json").splitlines()]
    for line, wanted in zip(lines, EXPECTED[name]["games"], strict=True):
        line["skipped"] = "skipped" in line
        assert {key: line[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("headers", "komi"),
    [
        ("KM[6.50]", 6.5),
        ("KM[550]", 5.5),
        ("KM[750]", 7.5),
        ("KM[65]", 6.5),
        ("KM[3.75]", 7.5),
        ("KM[275]RU[Chinese]", 5.5),
        ("KM[50]AP[foxwq]", 0.5),
        ("KM[50]", 50),
        ("KM[-5.5]", -5.5),
        ("KM[6目半]", 6.5),
        ("KM[６．５]", 6.5),  # noqa: RUF001
        ("KM[0]", 0),
        ("KM[nan]", None),
    ],
)
def test_komi(tmp_path, headers, komi):
    assert read(tmp_path, f"(;{headers}{MOVES})")[0][0].komi == komi


@pytest.mark.parametrize(
    ("headers", "komi"),
    [
        ("HA[0]RU[Japanese]AP[GNU Go:3.8]AP[foxwq]", 6.5),
        ("RU[Chinese]AP[foxwq]", 7.5),
        ("HA[0]AP[GNU Go:3.8]TC[3]TT[30]", 6.5),
        ("HA[0]AP[GNU Go:3.8]", 0),
        ("HA[1]AP[foxwq]", 0),
        ("HA[2]AP[foxwq];AB[cc][qq]", 0),
        ("HA[0]AP[foxwq];AB[cc][qq]", 0),
    ],
)
def test_fox_writes_no_komi_for_an_even_game(tmp_path, headers, komi):
    (game,), _ = read(tmp_path, f"(;KM[0]{headers};W[jj]{MOVES})")
    assert (game.komi, [note[:9] for note in game.notes]) == (komi, ["komi: Fox"] * bool(komi))


@pytest.mark.parametrize(
    ("winner", "results"),
    [
        (
            Colour.BLACK,
            ["b+r", "B+", "Black wins by 3.5", "White resigns", "Noir gagne", "흑 3집반승"],
        ),
        (
            Colour.WHITE,
            ["W+T", "Weiß gewinnt", "白1目半勝ち", "黑超时负", "Blancas ganan", "백 시간승"],
        ),
        (None, ["0", "Draw", "Void", "?", "Both lose", "和棋", "Bye"]),
    ],
)
def test_results_in_words(tmp_path, winner, results):
    games, _ = read(tmp_path, "".join(f"(;RE[{result}]{MOVES})" for result in results))
    assert {game.result: game.winner for game in games} == dict.fromkeys(results, winner)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2017-05-23,24", "2017-05-23"),
        ("2017年5月23日", "2017-05-23"),
        ("20170523", "2017-05-23"),
        ("2017/5", "2017-05"),
        ("9-10-2000", "2000"),
        ("23/05/2017", "2017-05-23"),
        ("5.23.2017", "2017-05-23"),
        ("Tuesday 23. 5. 2017", "2017-05-23"),
        ("二〇一七年五月二十三日", "2017-05-23"),
        ("September 14, 2003", "2003-09-14"),
        ("Sept. 14th-15th, 2003", "2003-09-14"),
        ("14-15 September 2003", "2003-09-14"),
        ("September 30 - October 1, 2003", "2003-09-30"),
        ("4-SEP-2003", "2003-09-04"),
        ("2003 Sep 4", "2003-09-04"),
        ("the 1st of May 2003", "2003-05-01"),
        ("Sun Sep 14 12:30:00 2003", "2003-09-14"),
        ("14. März 2003", "2003-03-14"),
        ("1er août 2003", "2003-08-01"),
        ("14 de enero de 2003", "2003-01-14"),
        ("14 сентября 2003", "2003-09-14"),
        ("Round 2, September 2003", "2003-09"),
        ("February 30, 2003", "2003"),
        ("Summer 1850", "1850"),
        ("spring", None),
    ],
)
def test_dates(tmp_path, text, date):
    assert read(tmp_path, f"(;DT[{text}]{MOVES})")[0][0].date == date


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\r", " \t"])
def test_line_ends(tmp_path, end):
    (game,), _ = read(tmp_path, "(~;~SZ~[9]~PB[a]~;B[aa]~;~W~[b~b]~)~".replace("~", end))
    assert (game.black, vertices(game), game.notes) == ("a", "A9 B8", ())


def test_a_file_cut_anywhere_keeps_its_whole_moves_and_invents_none(tmp_path):
    text = f"(;GM[1]SZ[19]{MOVES}C[a comment];B[cc])"
    for length in range(text.index(";B"), len(text)):
        (game,), _ = read(tmp_path, text[:length])
        whole = sum(move in text[:length] for move in ("[pd]", "[dp]", "[pp]", "[dd]", "[cc]"))
        assert vertices(game).split() == ["Q16", "D4", "Q4", "D16", "C17"][:whole]
        assert game.notes[0].startswith("cut short")


def test_a_game_that_was_never_closed_does_not_swallow_the_next(tmp_path):
    games, _ = read(tmp_path, f"(;GM[1]{MOVES}\n(;GM[1]SZ[9];B[aa])")
    assert [(game.width, game.move_count) for game in games] == [(19, 4), (9, 1)]


@pytest.mark.parametrize(
    "damaged", [r";B[aa]C[C:\];W[bb]", ";B[aa]C[oops;W[bb]", ";B[aa;W[bb]", ";B[aa]);W[bb]"]
)
def test_a_lost_bracket_or_a_stray_parenthesis_costs_no_move(tmp_path, damaged):
    (game,), _ = read(tmp_path, f"(;SZ[9]{damaged};B[cc])")
    assert vertices(game) == "A9 B8 C7"
    assert game.notes[0].startswith("syntax")


@pytest.mark.parametrize("comment", [";B[dd", ";W[dd", r";B[dd\];W[ee\]"])
def test_a_comment_that_ends_like_a_move_stays_text(tmp_path, comment):
    (game,), _ = read(tmp_path, f"(;SZ[9];B[aa]C[{comment}];W[bb])")
    assert (vertices(game), game.notes) == ("A9 B8", ())


def test_an_illegal_move_ends_the_game_and_is_named(tmp_path):
    (game,), _ = read(tmp_path, f"(;{MOVES};B[dp];W[aa])")
    assert game.move_count == 4
    assert "move 5, Black D4 (the point is occupied)" in game.notes[0]


def test_superko_is_not_enforced(tmp_path):
    (game,), _ = read(tmp_path, "(;SZ[3:1];B[];W[aa];B[ca];W[];B[ba];W[aa])")
    assert (game.move_count, game.notes) == (6, ())


def test_handicap_stones_with_passes_between_them_are_setup(tmp_path):
    (game,), _ = read(tmp_path, "(;HA[3];B[pd];W[];B[dp];W[];B[pp];W[dd])")
    assert (len(game.setup), vertices(game)) == (3, "D16")
