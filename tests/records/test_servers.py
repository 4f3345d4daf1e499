from pathlib import Path

import pytest

from haengma.records import read_game
from haengma.records.parsers.servers import reader_for
from haengma.rules import Colour
from tests.support import read, vertices

GIB = r"""\HS
\[GAMEBLACKNAME=이창호 (2D)\]
\[GAMEWHITENAME=bo (5K)\]
\[GAMEDATE=2016- 3- 9\]
\[GAMEINFOMAIN=GBKIND:3,GRLT:1,ZIPSU:35,GONGJE:65\]
\HE
\GS
2 1 0
INI 0 1 {handicap} &4
STO 0 2 {first} 16 2
SKI 0 3
STO 0 4 {first} 2 16
\GE
"""
NGF = """A friendly game
19
bo          5K*
al          2D*
example
0
0
6
20160309 [10:00]
5
White wins by 3.5!
3
PMABBRDDR
PMACWAAAA
PMADBDRRD
"""
UGF = """[Header]
Size=19
Rule=JPN
Hdcp=2,0.5
PlayerB=al,2d,,
PlayerW=bo,5k,,
Winner=W,3.5
Date=2016/03/09,
CoordinateType=IGS
[Data]
DD,B1,0,0
PP,B1,0,0
QC,W1,1,0
YA,B1,2,0
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp949", "utf-16"])
def test_gib(tmp_path, encoding, end):
    text = GIB.format(handicap=0, first=1).replace("\n", end)
    (game,), _ = read(tmp_path, text.encode(encoding), "game.GIB")
    assert (game.black, game.black_rank, game.komi) == ("이창호", "2D", 6.5)
    assert (game.result, game.date, vertices(game)) == ("W+3.5", "2016-03-09", "R17 pass C3")


@pytest.mark.parametrize(
    ("tag", "komi", "result"),
    [("G65,W4,Z0", 6.5, "W+R"), ("G0,W0,Z40", 0, "B+4"), ("G-55,W255,Z0", -5.5, None)],
)
def test_a_gib_with_only_its_tag(tmp_path, tag, komi, result):
    line = rf"\[GAMETAG=S0,R0,D0,{tag},T30-3-1200,  C2016:03:26:17:29,I:al,G75,L:17\]"
    lines = [each for each in GIB.splitlines() if "GAMEDATE" not in each]
    text = "\n".join(line if "GAMEINFOMAIN" in each else each for each in lines)
    (game,), _ = read(tmp_path, text.format(handicap=0, first=1))
    assert (game.komi, game.result, game.date) == (komi, result, "2016-03-26")


def test_gib_handicap(tmp_path):
    (game,), _ = read(tmp_path, GIB.format(handicap=3, first=2), "game.gib")
    assert {stone.vertex for stone in game.setup} == {"Q16", "D4", "D16"}
    assert (game.handicap, game.moves[0].colour) == (3, Colour.WHITE)


def test_a_gib_that_is_cut_short_invents_no_move(tmp_path):
    text = GIB.format(handicap=0, first=1).removesuffix("6\n\\GE\n")
    assert vertices(read(tmp_path, text, "game.gib")[0][0]) == "R17 pass"


def test_ngf(tmp_path):
    (game,), _ = read(tmp_path, NGF, "game.ngf")
    assert (game.black, game.white, game.komi, game.winner) == ("al", "bo", 6.5, Colour.WHITE)
    assert (game.date, vertices(game)) == ("2016-03-09", "R17 pass C3")


def test_ugf(tmp_path):
    (game,), _ = read(tmp_path, UGF, "game.ugf")
    assert (game.black, game.white_rank, game.komi, game.result) == ("al", "5k", 0.5, "W+3.5")
    assert ({stone.vertex for stone in game.setup}, vertices(game)) == ({"D4", "Q16"}, "R3 pass")
    assert (game.handicap, game.rules) == (2, "Japanese")


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("comment-lines-first", ("Pine", "Maple", "B+2.5", 12)),
        ("plain-with-crypt-number", ("Pine", "Maple", "B+2.5", 12)),
        ("resignation", ("Pine", "Maple", "W+R", 14)),
        ("pair-go", ("Pine & Birch", "Maple & Alder", "B+2.5", 10)),
    ],
)
def test_ugf_as_it_is_found(name, facts):
    game = read_game(Path(__file__).with_name("samples") / f"ugf-{name}.ugf")
    assert (game.black, game.white, game.result, game.move_count, game.notes) == (*facts, ())


@pytest.mark.parametrize(
    ("winner", "result"),
    [
        ("b,c", "B+R"),
        ("B,T", "B+T"),
        ("W,F2", "W+F"),
        ("W,12.00", "W+12"),
        ("B,", "B+"),
        ("D,", "0"),
        ("N1,E", "Void"),
        ("P,", None),
    ],
)
def test_ugf_results(tmp_path, winner, result):
    (game,), _ = read(tmp_path, UGF.replace("W,3.5", winner))
    assert game.result == result


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[Header]", "\ufeff# one\r\n\r\n  # two [Header] (;\r\n[Header]"),
        ("[Data]", "# the moves\n[Data]\n# begin"),
        ("YA,B1,2,0", "YZ,MK,2,0\n.EndFig"),
        ("QC,W1,1,0", "QC,W2,1,0 '00:00:31"),
        ("PlayerB=", "PlayerB2=,,,\nBMemb1="),
        ("Size=19", "Size=19\nCrypt=0"),
    ],
)
def test_an_untidy_ugf_reads_like_a_clean_one(tmp_path, old, new):
    def facts(text):
        games, skips = read(tmp_path, text)
        return [(game.black, game.black_rank, game.moves, game.notes) for game in games] + skips

    assert facts(UGF.replace(old, new) * 2) == facts(UGF) * 2


@pytest.mark.parametrize("text", [GIB.format(handicap=0, first=1), UGF], ids=["gib", "ugf"])
def test_text_before_a_record_is_passed_over_unless_it_is_sgf(tmp_path, text):
    (plain,), _ = read(tmp_path, text)
    (mailed,), skips = read(tmp_path, f"Subject: our game (the second)\n\n; saved\n{text}")
    (quoting,), _ = read(tmp_path, f"Look:\n(;SZ[9];B[ee]C[\n{text.partition('=')[0]}=])")
    assert (mailed.moves, skips, quoting.width) == (plain.moves, [], 9)


def test_many_lines_of_comment_are_no_record():
    assert reader_for(b"# note\n" * 500) is None


def test_an_encrypted_ugf_is_refused(tmp_path):
    _, (skip,) = read(tmp_path, UGF + UGF.replace("Size=19", "Crypt=3051,CRYPT_UGF_FILE"))
    assert skip.reason.startswith("encrypted")


@pytest.mark.parametrize(
    "text", [GIB.format(handicap=0, first=1), NGF, UGF], ids=["gib", "ngf", "ugf"]
)
@pytest.mark.parametrize(
    ("change", "copies"),
    [
        (lambda text: text.replace("\n", "\r"), 1),
        (lambda text: text.replace("\n", "\r\r\n"), 1),
        (lambda text: f"\n{text}\n\n", 1),
        (lambda text: f"\ufeff{text}", 1),
        (lambda text: text * 3, 3),
        (lambda text: f"{text}\n{text}".replace("\n", "\r\n"), 2),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, change, copies):
    def facts(text):
        games, skips = read(tmp_path, text)
        return [(game.black, game.komi, game.moves, game.notes) for game in games] + skips

    assert facts(change(text)) == facts(text) * copies


def test_an_ngf_that_is_cut_short_says_so(tmp_path):
    (game,), _ = read(tmp_path, NGF[:-5])
    assert (vertices(game), game.notes) == (
        "R17 pass",
        ("cut short: it ends before move 3, which should be its last",),
    )


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (GIB.format(handicap=0, first=1), GIB.format(handicap=12, first=2)),
        (NGF, NGF.replace("example\n0", "example\n?")),
        (UGF, UGF.replace("Size=19", "Size=40")),
    ],
    ids=["gib", "ngf", "ugf"],
)
def test_a_bad_game_among_joined_ones_costs_only_itself(tmp_path, good, bad):
    games, skips = read(tmp_path, good + bad + good)
    assert ([game.source[-2:] for game in games], len(skips)) == (["#1", "#3"], 1)


@pytest.mark.parametrize(
    "text",
    [
        GIB.format(handicap=0, first=1).replace("\\GE\n", "SKI 0 5\n" * 10_050),
        NGF + "PMACWAAAA\n" * 10_050,
        UGF + "YA,B1,2,0\n" * 10_050,
    ],
    ids=["gib", "ngf", "ugf"],
)
def test_too_many_moves_are_refused(tmp_path, text):
    games, (skip,) = read(tmp_path, text)
    assert (games, "10,000 moves" in skip.reason) == ([], True)


@pytest.mark.parametrize("text", [GIB.format(handicap=0, first=1), UGF], ids=["gib", "ugf"])
def test_a_long_comment_before_a_record_hides_nothing(tmp_path, text):
    (clean,), _ = read(tmp_path, text, "clean.ugf")
    (game,), _ = read(tmp_path, "# a line of comment\n" * 5000 + text, "game.ugf")
    assert game.moves == clean.moves
