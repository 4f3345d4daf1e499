"""A game's rules, komi, handicap and move numbers, as they are settled from its record."""

from pathlib import Path

import pytest

from haengma.errors import HaengmaError
from haengma.records import read_game, to_sgf
from haengma.records.corpus import Corpus
from haengma.records.headers.results import stated_lead
from haengma.records.headers.rule_names import parse_rules
from haengma.rules import Colour
from tests.support import read

SAMPLES = Path(__file__).with_name("samples")
EVEN, THREE_STONES = ";B[ee];W[cc]", "AB[cc][gc][cg];W[ee]"
SPELLINGS = {
    "Japanese": "JP|JPN|jp|Japanese rules|Japan|JAPANESE (1989)|日本|日本ルール|일본룰|japanisch"
    "|Japonaise|японские|Territory|\uff2a\uff30",
    "Korean": "Korean|KR|한국|韩国规则|coréenne",
    "Chinese": "cn|CHN|Chinese|chinese-kgs|chinese_ogs|中国|中國規則|중국|Chinese (area)|数子法",
    "AGA": "AGA (Area)|AGA (Territory)|A.G.A.|aga|bga|French|American",
    "Ing": "GOE|Ing|Ing Goe|Ing's SST|应氏",
    "New Zealand": "NZ|new_zealand|New Zealand",
    "Tromp-Taylor": "tromp-taylor|Tromp Taylor|TT",
    None: "|Uchikomi|Pair go|Free handicap placement|W gives komi|Beijing|teaching|stone-scoring",
}


@pytest.fixture
def game_of(tmp_path):
    def game(text):
        (found,), _ = read(tmp_path, f"(;SZ[9]{text})")
        return found

    return game


@pytest.mark.parametrize("name", SPELLINGS)
def test_rules_are_known_by_any_spelling(name):
    found = {text: parse_rules(text) for text in SPELLINGS[name].split("|")}
    assert {text: rules and rules.name for text, rules in found.items()} == dict.fromkeys(
        found, name
    )


@pytest.mark.parametrize(
    ("text", "scoring", "points", "suicide"),
    [
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", "territory", 0, False),
        ("koPOSITIONALscoreAREAtaxNONEsui1", "area", 0, True),
        ("koSIMPLEscoreAREAtaxNONEsui0whbNfpok1", "area", 4, False),
        ("koSITUATIONALscoreAREAtaxNONEsui0whbN-1", "area", 3, False),
        ('{"scoring": "AREA", "suicide": true, "whiteHandicapBonus": "0"}', "area", 0, True),
    ],
)
def test_katagos_rules_are_read_part_by_part(text, scoring, points, suicide):
    rules = parse_rules(text)
    assert (rules.scoring, rules.handicap_points(4), rules.allows_suicide) == (
        scoring,
        points,
        suicide,
    )


@pytest.mark.parametrize(
    ("text", "scoring", "komi", "points", "assumed"),
    [
        (f"RU[Japanese]KM[6.5]{EVEN}", "territory", 6.5, 0, ""),
        (f"RU[Chinese]KM[0.5]HA[3]{THREE_STONES}", "area", 0.5, 3, ""),
        (f"RU[AGA]KM[0.5]HA[3]{THREE_STONES}", "area", 0.5, 2, ""),
        (f"RU[Japanese]HA[3]{THREE_STONES}", "territory", 0, 0, "komi"),
        (f"RU[Chinese]{THREE_STONES}", "area", 0, 3, "komi"),
        ("RU[Chinese]KM[];B[cc];B[gg];W[ee]", "area", 0, 2, "komi"),
        (f"RU[Japanese]HA[1]{EVEN}", "territory", 0, 0, ""),
        (f"DT[1846-09-11]{EVEN}", "territory", 0, 0, "rules komi"),
        (f"DT[1941]RE[W+0.5]{EVEN}", "territory", 4.5, 0, "rules komi"),
        (f"DT[1965]RE[B+3]{EVEN}", "territory", 0, 0, "rules komi"),
        (f"DT[1990]RE[B+R]{EVEN}", "territory", 5.5, 0, "rules komi"),
        (f"DT[2020]RU[Chinese]{EVEN}", "area", 7.5, 0, "komi"),
        (f"RU[NZ]{EVEN}", "area", 7, 0, "komi"),
        (f"KM[6.5]{EVEN}", "territory", 6.5, 0, "rules"),
        (f"KM[7.5]RU[house rules]{EVEN}", "area", 7.5, 0, "rules"),
        (f"KM[7.5]PC[IGS-PandaNet]{EVEN}", "territory", 7.5, 0, "rules"),
        (f"KM[6.5]AP[GoQuest]{EVEN}", "area", 6.5, 0, "rules"),
        ("KM[6.5]AB[aa]AW[cc];B[ee]", "area", 6.5, 0, "rules"),
        (f"KM[7]RU[koSIMPLEscoreAREAtaxALLsui0]{EVEN}", "area", 7, 0, "rules"),
        (EVEN, "area", 7.5, 0, "rules komi"),
    ],
)
def test_what_is_assumed_is_said(game_of, text, scoring, komi, points, assumed):
    game = game_of(text)
    assert (game.rule_set.scoring, game.board().komi) == (scoring, komi)
    assert game.position().komi == komi + points
    assert [each.split(":")[0] for each in game.assumptions] == assumed.split()


def test_a_servers_way_of_counting_survives_writing(tmp_path):
    text = (SAMPLES / "wbaduk-handicap-counted.ngf").read_text().replace("2\n0\n0\n", "2\n0\n7\n")
    (game,), _ = read(tmp_path, text)
    (again,), _ = read(tmp_path, to_sgf(game))
    assert (game.komi, game.rules, game.rule_set.scoring) == (7, None, "territory")
    assert again.rule_set == game.rule_set


@pytest.mark.parametrize(
    ("result", "lead"),
    [
        ("W+3.5", -3.5),
        ("黑胜1又3/4子", 3.5),
        ("W+3.25", -6.5),
        ("Jigo", 0),
        ("B+0.0", None),
        ("B+R", None),
    ],
)
def test_the_lead_that_a_result_states(result, lead):
    assert stated_lead(result) == lead


def test_prisoners_outlast_a_setup(game_of):
    game = game_of("RU[Japanese]KM[6.5];B[ba];W[aa];B[ab];AW[ee];W[ff]")
    assert (game.position(3).komi, game.position().komi) == (6.5, 5.5)


@pytest.mark.parametrize("rules", ["NZ", "GOE", "Tromp-Taylor", "koSIMPLEscoreAREAtaxNONEsui1"])
def test_suicide_is_played_where_the_rules_allow_it(tmp_path, rules):
    (game,), _ = read(tmp_path, (SAMPLES / "suicide-under-nz.sgf").read_text().replace("NZ", rules))
    end = game.board()
    assert (game.move_count, game.notes, end["A9"], end["B9"]) == (12, (), None, None)
    assert (end.captures(Colour.BLACK), end.captures(Colour.WHITE)) == (0, 2)
    assert (7 in game.choices, len(game.choices), Corpus([game]).stones) == (False, 11, 11)


@pytest.mark.parametrize("rules", ["Japanese", "Chinese", "AGA", ""])
def test_suicide_ends_the_game_elsewhere(tmp_path, rules):
    (game,), _ = read(tmp_path, (SAMPLES / "suicide-under-nz.sgf").read_text().replace("NZ", rules))
    assert (game.move_count, game.notes[0][:20]) == (6, "illegal move: move 7")


def test_positions_go_by_the_files_numbers():
    game = read_game(SAMPLES / "review-numbers-handicap-as-moves.sgf")
    stones = [game.position(number).state.stone_count for number in range(1, 13)]
    assert (stones, list(game.choices)) == (list(range(12)), list(range(4, 12)))
    with pytest.raises(HaengmaError, match="has 11 moves: ask for a number from 1 to 12, not 13"):
        game.position(13)


def test_a_repair_names_the_files_number(game_of):
    game = game_of("HA[2];B[cc];W[];B[gg];W[ee];B[ee]")
    assert game.notes[-1].startswith("illegal move: move 5, Black E5")
