"""A record has one count and one numbering, whichever command is asked."""

import json
import re
from pathlib import Path

import pytest
from sgfmill import sgf

from haengma.records import read_game
from haengma.records.game import result_of
from haengma.study.archive.finder import find_shape
from haengma.study.archive.indexing import index_in_memory
from haengma.study.archive.look_up import Query
from haengma.study.board.counting import final_count
from haengma.study.board.position_views import overview
from haengma.study.coach.game_review import review_game
from tests.gtp.test_gtp import replies

SAMPLES = Path(__file__).parents[1] / "records" / "samples"
HALF_POINT = SAMPLES / "japanese-half-point-white.sgf"
PLACED = SAMPLES / "review-numbers-handicap-as-moves.sgf"


def changed(tmp_path, path, old, new):
    assert old in path.read_text()
    (tmp_path / path.name).write_text(path.read_text().replace(old, new))
    return tmp_path / path.name


@pytest.mark.parametrize(
    ("name", "old", "new", "lead"),
    [
        ("japanese-half-point-white.sgf", "", "", -0.5),
        ("japanese-half-point-white.sgf", "KM[4.5]", "KM[4]", 0),
        ("japanese-half-point-white.sgf", "Japanese", "cn", 0.5),
        ("handicap-without-km.sgf", "", "", 19),
        ("handicap-without-km.sgf", "RU[Japanese]HA[2]", "", 19),
        ("rules-spelt-jp.sgf", "", "", 33.5),
        ("rules-spelt-jp.sgf", "JP", "AGA (Area)", 34.5),
        ("rules-spelt-jp.sgf", "AB[cc][gc][cg]", ";B[cc];B[gc];B[cg]", 33.5),
        ("wbaduk-handicap-counted.ngf", "", "", 19),
    ],
)
def test_every_count_is_the_same(tmp_path, nine, network, name, old, new, lead):
    game = read_game(path := changed(tmp_path, SAMPLES / name, old, new))
    assert review_game(game, nine, network, top=0)["leads"][-1] == lead
    assert replies(f"loadsgf {path}\nfinal_score")[-1] == f"= {result_of(lead)}"
    assert final_count(game)["score"] == overview(game, nine, network)["lead"] == lead


def test_the_last_moves_that_a_record_leaves_out_are_played(tmp_path, nine, network):
    whole = (SAMPLES / "handicap-without-km.sgf").read_text()
    (path := tmp_path / "game.sgf").write_text(whole.partition(";B[fd]")[0] + ")")
    game = read_game(path)
    assert final_count(game)["score"] < 15  # a border is still open
    lead = review_game(game, nine, network, top=0)["leads"][-1]
    assert lead == pytest.approx(19, abs=1)
    assert replies(f"loadsgf {path}\nfinal_score")[-1] == f"= {result_of(lead)}"


def test_a_record_that_stops_early_is_estimated_whatever_its_result(nine, network):
    game = read_game(path := SAMPLES / "ugf-pair-go.ugf")
    lead = review_game(game, nine, network, top=0)["leads"][-1]
    assert lead == pytest.approx(overview(game, nine, network)["lead"], abs=5)
    assert replies(f"loadsgf {path}\nfinal_score")[-1] == f"= {result_of(lead)}"


def test_an_index_follows_a_suicide():
    game = read_game(SAMPLES / "suicide-under-nz.sgf")
    index = index_in_memory("", [game])
    assert index.game(0).moves == game.moves
    for number in range(2, 14):
        found = find_shape(Query.of(game.board(number)).shape, index)
        assert [each.move for each in found.examples] == [number - 1]


def test_review_says_what_it_assumed(cli):
    said = cli("review", SAMPLES / "handicap-without-km.sgf", "--top", 0)
    assert "so 0 is assumed, as this is a handicap game" in said
    assert "At the end, Black leads by about 19.0." in said


def test_a_loaded_records_rules_last_until_the_next_game(tmp_path):
    one_stone = "boardsize 2\nkomi 0\nplay b A1\nfinal_score"
    assert replies(f"loadsgf {HALF_POINT}\n{one_stone}")[-1] == replies(one_stone)[-1]
    assert replies(f"kgs-rules chinese\nloadsgf {HALF_POINT}\nfinal_score")[-1] == "= W+0.5"
    assert replies(f"loadsgf {HALF_POINT}\nkgs-rules chinese\nfinal_score")[-1] == "= B+0.5"
    unnamed = changed(tmp_path, HALF_POINT, "RU[Japanese]", "")
    assert replies(f"kgs-rules chinese\nloadsgf {unnamed}\nfinal_score")[-1] == "= B+0.5"


def test_gtp_takes_a_suicide_only_under_rules_that_allow_it():
    script = f"loadsgf {SAMPLES / 'suicide-under-nz.sgf'} 7\nplay b B9\ncaptures w\nundo"
    found = replies(f"{script}\nkgs-rules chinese\nplay b B9")
    assert found == ["= black", "=", "= 2", "=", "=", "? illegal move"]


def test_review_numbers_moves_as_the_file_does(cli, tmp_path):
    outputs = "-o", tmp_path / "out.sgf", "-o", tmp_path / "out.html"
    review = json.loads(cli("review", PLACED, "--top", 1, *outputs, "--json"))
    (worst,), (surprise,) = review["mistakes"], review["surprises"]
    assert (worst["move"], worst["vertex"], surprise["move"]) == (11, "A9", 11)
    assert review["moves"] == len(review["leads"]) == 11
    nodes = sgf.Sgf_game.from_bytes((tmp_path / "out.sgf").read_bytes()).get_main_sequence()
    assert "Move 11, Black A9" in nodes[11].get("C")
    played = re.findall(r'"played": ?"(\w+)"', (tmp_path / "out.html").read_text())
    assert (played[0], played[10:]) == ("C7", ["A9"])


def test_a_game_with_a_suicide_is_reviewed_whole(cli, tmp_path):
    words = "review", SAMPLES / "suicide-under-nz.sgf", "--top", 1, "-o", tmp_path / "out.html"
    assert len(json.loads(cli(*words, "--json"))["leads"]) == 12
    assert "It is a suicide" in (tmp_path / "out.html").read_text()
