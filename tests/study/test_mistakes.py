import json
import shlex

import pytest
from sgfmill import sgf

from haengma.records import Game, read_game, to_sgf
from haengma.rules import Board
from haengma.study.coach.game_review import review_game
from tests.support import HAENGMA, after, puppet, read

# With move 9, Black plays in a far corner, and leaves its two stones in the centre to be captured.
BLUNDER = "E5 E6 D5 D6 F4 F5 E3 C5 J1 D4"


@pytest.fixture
def blunder(tmp_path):
    (tmp_path / "game.sgf").write_text(to_sgf(Game.from_board(after(Board(9), BLUNDER))))
    return tmp_path / "game.sgf"


def test_a_blunder_is_the_worst_mistake(cli, blunder, tmp_path):
    review = json.loads(cli("review", blunder, "--top", 3, "-o", tmp_path / "out.sgf", "--json"))
    leads, (worst, *others) = review["leads"], review["mistakes"]
    assert (worst["move"], worst["colour"], worst["vertex"], len(leads)) == (9, "B", "J1", 10)
    assert all(worst["loss"] > each["loss"] > 0 for each in others)
    assert leads[7] - leads[8] == pytest.approx(worst["loss"], rel=0.5)
    assert worst["summary"].startswith(worst["better"] + " ")
    after(read_game(blunder).board(9), " ".join(worst["line"]))

    before = sgf.Sgf_game.from_bytes((tmp_path / "out.sgf").read_bytes()).get_main_sequence()[8]
    played, better = before
    assert (played.get_move()[1], worst["summary"] in played.get("C")) == ((0, 8), True)
    assert (better.get_move()[0], "points better" in better.get("C")) == ("b", True)
    assert "Move 9, Black J1" in cli("review", blunder, "--top", 1, "--rank", "3k")
    assert "only a rough guide on 9x9" in cli.errors


def test_the_leads_follow_the_records_komi_and_rules(nine, network, tmp_path):
    def first_lead(headers):
        (game,), _ = read(tmp_path, f"(;SZ[9]{headers}HA[3]AB[cc][gg][cg];W[gc])")
        return review_game(game, nine, network, top=0)["leads"][0]

    plain = first_lead("KM[0.5]RU[NZ]")
    assert first_lead("KM[10.5]RU[NZ]") == pytest.approx(plain - 10, abs=0.2)
    assert first_lead("KM[0.5]RU[Chinese]") == pytest.approx(plain - 3, abs=0.2)


def test_a_finished_game_is_counted(nine, network, tmp_path):
    wall = "AB[fa:fi][ad:ed][bb][db][bf:cg][di][ei]AW[ga:gi][ae:de][af:ai][df:dh][bi][ch:ci]"
    (game,), _ = read(tmp_path, f"(;SZ[9]KM[6.5]{wall};B[];W[])")
    lead = review_game(game, nine, network, top=0)["leads"][-1]
    assert lead == 54 - 27 - 6.5  # White's group in the corner is dead


def test_an_engine_judges_in_place_of_the_search(cli, blunder):
    engine = shlex.join([*HAENGMA, "gtp", "--evaluations", "8", "--no-resign"])
    review = json.loads(cli("review", blunder, "--top", 1, "--engine", engine, "--json"))
    assert (review["judge"], review["mistakes"][0]["vertex"]) == ("Haengma", "J1")


@pytest.mark.parametrize(
    ("engine", "message"), [(puppet(), "without a scoreLead"), ("no-such-engine", "cannot start")]
)
def test_an_engine_that_cannot_judge_is_named(cli, blunder, engine, message):
    assert message in cli("review", blunder, "--engine", engine, status=1)
