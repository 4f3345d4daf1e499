"""The user's engine: a scripted one, our own, and KataGo with the settings that it comes with."""

import os
import statistics
import sys
from pathlib import Path

import pytest

from haengma.errors import HaengmaError
from haengma.records import read_game
from haengma.study.analysts import GLANCE, Position, engine_analyst, lead_in
from tests.support import HAENGMA, read

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS / "records" / "samples"


def leads(game, command, first=1):
    """Black's, in each position."""
    with engine_analyst(list(map(str, command))) as analyst:
        return [lead_in(game, number, analyst) for number in range(first, game.last_number + 2)]


def reporter(*words):
    return [sys.executable, "-S", TESTS / "gtp" / "reporter.py", *words]


@pytest.fixture
def game_of(tmp_path):
    return lambda text: read(tmp_path, f"(;{text})")[0][0]


@pytest.mark.parametrize("side", ["MOVER", "BLACK", "WHITE"])
@pytest.mark.parametrize(("komi", "lead"), [(0.5, 7.5), (6.75, 1.25), (-60, 68)])
def test_leads_are_blacks_whoever_the_engine_reports_for(game_of, side, komi, lead):
    game = game_of(f"SZ[9]RU[Chinese]KM[{komi}]HA[2]AB[gc][cg];W[ee];B[eg]")
    assert leads(game, reporter(side)) == [lead] * 3


def test_an_engine_that_takes_no_rules_counts_area(game_of):
    game = game_of("SZ[9]RU[Japanese]KM[0.5]HA[2]AB[gc][cg];W[ee]")
    assert leads(game, reporter("MOVER")) == [9.5, 9.5]
    assert leads(game, reporter("MOVER", "stubborn")) == [8, 8]


def test_an_engine_that_ignores_komi_is_refused(game_of):
    with pytest.raises(HaengmaError, match="take ignoreGTPAndForceKomi out"):
        leads(game_of("SZ[9];B[ee]"), reporter("MOVER", "forced"))


def test_our_own_engine_judges_a_rectangle(game_of):
    game = game_of("SZ[9:7]RU[Japanese]KM[6.75]HA[2]AB[cc][ge];W[ed]")
    with engine_analyst([*HAENGMA, "gtp", "--evaluations", "8"]) as analyst:
        found = analyst.analyse(Position.of(game), GLANCE)
    assert found.lead > 0
    assert game.board().is_legal(found.line[0])


@pytest.fixture
def katago(tmp_path, monkeypatch):
    """Its command, with a small network and few visits, and any further settings."""
    if not (folder := os.environ.get("HAENGMA_KATAGO")):
        pytest.skip("KataGo is not installed: set HAENGMA_KATAGO")
    monkeypatch.chdir(tmp_path)  # for its logs
    network, settings = (
        next(Path(folder).rglob(name)) for name in ("g170-b6c96-*.bin.gz", "gtp_example.cfg")
    )
    command = [Path(folder, "bin", "katago"), "gtp", "-config", settings, "-model", network]
    return lambda more="maxVisits=10": [*command, "-override-config", more]


def test_katago_gives_four_stones_their_worth(katago, game_of):
    game = game_of("RU[Japanese]KM[0.5]HA[4]AB[dd][pd][dp][pp];W[qf]")
    assert leads(game, katago()) == pytest.approx([46, 48], abs=5)


@pytest.mark.parametrize(
    ("setting", "margin"),
    [
        ("maxVisits=1", 3),
        ("maxVisits=10,reportAnalysisWinratesAs=BLACK", 1.6),
        ("maxVisits=10,reportAnalysisWinratesAs=WHITE,playoutDoublingAdvantage=3", 1.6),
        ("maxVisits=10,rules=japanese", 1.6),
    ],
)
def test_katagos_settings_do_not_bias_it(katago, setting, margin):
    """No seed makes an analysis repeat, as the clock ends it. So a bias is judged by the mean.

    Each margin is about five standard deviations.
    """
    found = leads(read_game(SAMPLES / "engine-reports-for-black.sgf"), katago(setting))
    assert statistics.mean(found) == pytest.approx(14.4, abs=margin)
    assert found == pytest.approx([14.4] * 9, abs=8)


def test_katago_counts_by_the_games_rules(katago, game_of):
    game = read_game(SAMPLES / "japanese-half-point-white.sgf")
    *playing, end = leads(game, katago("maxVisits=40"), first=46)
    assert (statistics.mean(playing), end) == (pytest.approx(-0.5, abs=0.5), -0.5)
    assert len(leads(read_game(SAMPLES / "suicide-under-nz.sgf"), katago(), first=7)) == 7
    assert leads(game_of("SZ[9:7]KM[6.75]HA[2]AB[cc][ge];W[ed]"), katago())[0] > 0


@pytest.mark.parametrize("side", ["BLACK", "WHITE", "MOVER"])
def test_the_side_is_told_by_the_win_rate(game_of, side):
    game = game_of("SZ[9]RU[Chinese]KM[7.5];B[ee];W[cc]")
    assert leads(game, reporter(side, "rash")) == [2.5] * 3


def test_the_suicide_of_one_stone_is_not_sent(game_of):
    game = game_of("SZ[9]RU[NZ]KM[7];B[ha];W[cc];B[ib];W[ia];B[gg]")
    assert leads(game, reporter("MOVER")) == [3] * 6
