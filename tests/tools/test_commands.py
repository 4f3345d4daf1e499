import json
import math
import subprocess

import pytest

from haengma.policy import MoveEvaluator
from haengma.records import read_game
from haengma.study.weights.pattern_ranking import supported_gammas
from haengma.tools import SAMPLE
from tests.support import HAENGMA, run_process, vertices

MIXED = """
    (;SZ[9]PB[Al]BR[3d]DT[2016]RE[B+R]KM[650];B[cc];W[dd])
    (;SZ[9];B[gg];W[ff])
    (;SZ[99])
    (;SZ[19]DT[2018]WR[2250];B[cc];W[cc])
"""


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "mixed.sgf").write_text(MIXED)
    return tmp_path / "mixed.sgf"


def test_games_summarises_and_names_its_skips(cli, mixed):
    summary = " ".join(cli("games", mixed).split())
    assert "2 games (2 repaired); 1 skipped, 1 duplicate left out." in summary
    for row in (
        "9x9 1",
        "3d 1",
        "2200+ 1",
        "2016 1",
        "Black won 1",
        "illegal move 1",
        "board size 1",
    ):
        assert row in summary
    assert "mixed.sgf#3: board size" in cli.errors


def test_games_as_json_follows_the_filters(cli, mixed):
    lines = list(map(json.loads, cli("games", mixed, "--size", "9", "--json").splitlines()))
    assert [line.get("duplicate") for line in lines] == [False, True, None]
    assert lines[0].items() >= {"komi": 6.5, "moves": 2, "black": "Al", "winner": "B"}.items()


def test_harvest_counts_what_it_read(cli, mixed, tmp_path):
    data = json.loads(cli("harvest", mixed, "-o", tmp_path / "p.hgm", "--radius", 3, "--json"))
    wanted = {"games": 2, "skipped": 1, "duplicates": 1, "positions": 3, "patterns": 1}
    assert data.items() >= wanted.items()
    (pattern,) = json.loads(cli("patterns", tmp_path / "p.hgm", "--json"))["patterns"]
    assert (pattern["diagram"], pattern["played"]) == (". . .\n. * .\n. . .", 2)
    assert "no gammas" in cli("weights", tmp_path / "p.hgm", status=1)


def test_train_on_given_patterns_then_evaluate(cli, archive, tmp_path):
    patterns, model = tmp_path / "patterns.hgm", tmp_path / "model.hgm"
    count = json.loads(cli("harvest", archive, "-o", patterns, "--radius", 4, "--json"))["patterns"]
    assert "held out" in cli("train", archive, "-o", model, "--patterns", patterns)
    assert len(MoveEvaluator.load(model).patterns) == count
    assert {path.name for path in tmp_path.iterdir()} == {"patterns.hgm", "model.hgm"}
    scores = json.loads(cli("evaluate", archive, "--model", model, "--limit", 10, "--json"))
    assert scores["games"] == 10
    assert 0.2 < scores["top1"] < scores["top5"] < scores["top10"] < scores["top20"] <= 1


def test_evaluate_gives_intervals_phases_calibration_and_survival(cli, archive):
    words = ["evaluate", archive, "--limit", 10, "--max-moves", 5, "--mass", 1]
    data = json.loads(cli(*words, "--json"))
    low, high = data["intervals"]["top1"]
    assert low < data["top1"] < high < data["top5"] < data["survival"] < 1
    assert sum(phase["positions"] for phase in data["phases"].values()) == data["positions"]
    played = sum(band["moves"] * band["played"] for band in data["calibration"])
    assert played == pytest.approx(data["positions"])
    text = cli(*words)
    assert all(part in text for part in ("95% from", "endgame", "70% to 80%", "Pruning to 5 moves"))


def test_train_leaves_out_groups_and_reports_their_worth(cli, archive, tmp_path):
    words = ["train", archive, "-o", tmp_path / "m.hgm", "--preset", "playout", "--epochs", 2]
    text = cli(*words, "--without", "reply,answer", "--with", "line", "--worth")
    groups = MoveEvaluator.load(tmp_path / "m.hgm").groups
    assert groups == ["pass", "nearness", "neighbourhood", "pattern", "line"]
    assert sorted(line.split()[0] for line in text.splitlines()[-5:]) == sorted(groups)


def test_train_starts_from_the_shipped_model_for_the_board(cli, archive, tmp_path):
    words = ["train", archive, "-o", tmp_path / "m.hgm", "--limit", 20, "--valid", SAMPLE]
    assert "every game is also" in cli(*words, status=1)
    text = cli(*words[:-2], "--start", "playout")
    assert "the model it started from" in text
    start, adapted = MoveEvaluator.load("playout", 9), MoveEvaluator.load(tmp_path / "m.hgm")
    assert list(adapted.patterns) == list(start.patterns)


def test_whole_boards_are_drawn(cli, archive, tmp_path):
    cli("harvest", archive, "-o", tmp_path / "p.hgm", "--radius", 3, "--whole-boards")
    text = cli("patterns", tmp_path / "p.hgm", "--radius", 72, "--top", 1)
    assert all(part in text for part in ("whole board", "later", ". " * 8 + "."))


def test_a_killed_fit_leaves_the_old_model_and_resumes(cli, tmp_path):
    model, words = tmp_path / "model.hgm", ["train", SAMPLE, "--limit", "300", "-o"]
    model.write_text("old")
    with subprocess.Popen([*HAENGMA, *words, model], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Counting features" in line)
        process.kill()
    assert model.read_text() == "old"
    cli(*words, model, "--resume")
    assert "Finding shapes" not in cli.errors
    cli(*words, tmp_path / "unbroken.hgm")
    assert model.read_bytes() == (tmp_path / "unbroken.hgm").read_bytes()


def test_weights(cli):
    table = cli("weights", "coulom", "--size", 9)
    assert all(word in table for word in ("Gamma", "Elo", "self-atari", "recapture"))
    weights = json.loads(cli("weights", "linear", "--group", "capture", "--json"))["weights"]
    assert [weight["group"] for weight in weights] == ["capture"] * 5
    assert weights[0]["elo"] == pytest.approx(400 * math.log10(weights[0]["gamma"]))
    assert "Hardly anybody passes" in cli("weights", "--group", "pass")
    assert "anybody" not in table


def test_patterns_are_sorted_as_asked(cli, model, model_file):
    shown = json.loads(cli("patterns", model_file, "--sort", "gamma", "--radius", 5, "--json"))
    gammas = supported_gammas(model)[[pattern["index"] for pattern in shown["patterns"]]].tolist()
    assert gammas == sorted(gammas, reverse=True)
    assert [pattern["radius"] for pattern in shown["patterns"]] == [5] * 12


@pytest.mark.parametrize("model", ["coulom", "best"])
def test_explain_accounts_for_each_move(cli, archive, games, model):
    words = ["explain", archive, "--game", 2, "--move", 9, "--depth", 2, "--model", model]
    data = json.loads(cli(*words, "--json"))
    assert (data["played"]["vertex"], data["to_move"]) == (games[1].moves[8].vertex, "B")
    assert (len(data["moves"]), data["search"]["depth"]) == (5, 2)
    for move in data["moves"]:
        gammas = [each["gamma"] for each in move["features"]]
        shares = [each["factor"] for each in move["interactions"]]
        assert math.prod(gammas + shares) == pytest.approx(move["strength"], rel=1e-4)
        assert bool(shares) == (model == "best")
    assert ("Interactions multiply" in cli(*words, "--details")) == (model == "best")


def test_explain_shows_what_the_rules_know(cli, tmp_path):
    (tmp_path / "alive.sgf").write_text("(;SZ[5]AB[ad:dd][be][de])")
    text = cli("explain", tmp_path / "alive.sgf")
    assert "Safe stones: Black B1 D1 A2 B2 C2 D2" in text
    assert "Eyes: Black A1 C1" in text


def test_play(cli, tmp_path):
    typed = "undo\nz9\nc3\nundo\nhint\nB2\nb2\nresign\n"
    words = ["play", "--size", 5, "--player", "greedy", "-o", tmp_path / "game.sgf"]
    text = cli(*words, typed=typed)
    for line in ("no move to take back", "off the 5x5", "would choose", "occupied", "wins: W+R"):
        assert line in text
    game = read_game(tmp_path / "game.sgf")
    assert (vertices(game)[:2], game.move_count, game.result) == ("B2", 2, "W+R")


def test_play_to_the_count(cli):
    outcome = json.loads(cli("play", "--colour", "white", "--nodes", 50, "--json", typed="pass\n"))
    assert (outcome["moves"][1:], outcome["result"]) == (["pass", "pass"], "B+73.5")


def test_tour_of_ones_own_games(cli, archive, tmp_path):
    steps = json.loads(cli("tour", archive, "-o", tmp_path / "kept", "--json"))
    assert steps["train"]["held_out"]["top1"] > 0.1
    assert steps["search"]["search"]["depth"] > 2
    assert "in use" in cli("tour", archive, "-o", tmp_path / "kept", status=1)


def test_count(cli):
    data = json.loads(cli("count", "tictactoe", "--legal", "--symmetry", "--json"))
    assert (data["total"], data["by_depth"][:3], data["games"]) == (765, [1, 3, 12], 26_830)
    data = json.loads(cli("count", "go", "--size", "2x1", "--legal", "--speed", 2, "--json"))
    assert (data["total"], data["by_depth"], data["games"]) == (5, [1, 4], 9)
    assert (data["tree"][:2], data["branching"][0], data["seconds"][:2]) == ([1, 3], 3, [0.5, 2])
    assert "1.74e+172 positions" in cli("count", "go", "--size", 19)


def test_puzzle(cli):
    data = json.loads(cli("puzzle", "1,4,2\r\n3,0,5\r\n6,7,8", "--algorithm", "astar", "--json"))
    assert (data["moves"], data["estimate"]) == ([4, 1], 2)
    assert "is admissible and consistent" in cli("puzzle", 1, 0, 2, 3, "--check")
    assert "too many positions" in cli("puzzle", *range(16), "--check", status=1)


def test_text_from_a_record_stays_text(cli, tmp_path):
    (tmp_path / "[red]a.sgf").write_text("(;PB[\x1b[2J\\]]PW[[bold\\]:smile:];B[aa])")
    assert r"\x1b[2J] - [bold]:smile:" in cli("games", tmp_path, "--list")
    assert "[red]a.sgf" in cli("explain", tmp_path, "--top", 0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("games missing.sgf", "missing.sgf: no such file"),
        ("games empty", "the file is empty"),
        ("harvest text -o out", "not a game record"),
        ("harvest mixed.sgf -o mixed.sgf", "holds games"),
        ("harvest . -o mixed.sgf", "holds games"),
        ("play -o mixed.sgf", "will not replace"),
        ("harvest mixed.sgf -o nowhere/out", "folder does not exist"),
        ("harvest mixed.sgf -o out --size 13", "filtered out (size)"),
        ("harvest mixed.sgf -o out --size big", "not a board size"),
        ("harvest mixed.sgf -o out --jobs 0", "number of jobs"),
        ("train mixed.sgf -o out --preset deep", "preset is one of"),
        ("train mixed.sgf -o out --patterns text", "not a Haengma model"),
        ("train mixed.sgf -o out --moves-of nobody", "filtered out (player)"),
        ("train mixed.sgf -o out --without shape", "no feature group 'shape'"),
        ("train mixed.sgf -o out --without ladder", "cannot leave out"),
        ("train mixed.sgf -o out --method newton", "method is one of"),
        ("train mixed.sgf -o out --prior nan", "prior's strength"),
        ("train mixed.sgf -o out --epochs 0", "number of epochs"),
        ("train mixed.sgf -o out --worth --held-out 0", "there are none"),
        ("train mixed.sgf -o out --start cut.hgm", "damaged"),
        ("train mixed.sgf -o out --start playout --radius 3", "keeps that model's patterns"),
        ("train mixed.sgf -o out --start playout --preset best", "cannot start one of"),
        ("train mixed.sgf -o out --start best --without capture", "network to start from needs"),
        ("train mixed.sgf -o out --with cut --without cut", "both added and left out"),
        ("train mixed.sgf -o out --valid missing", "missing: no such file"),
        ("train mixed.sgf -o out --features text", "text, line 1: NameError"),
        ("train mixed.sgf -o out --features empty", "declares no group"),
        ("train mixed.sgf -o text --features text", "declares features"),
        ("evaluate mixed.sgf --mass 2", "probability mass"),
        ("patterns --radius 72 playout", "no whole boards"),
        ("evaluate mixed.sgf --model empty", "empty is empty"),
        ("evaluate mixed.sgf --model best-ever", "shipped models are"),
        ("weights cut.hgm", "damaged"),
        ("weights --group shape", "no group 'shape'"),
        ("patterns mixed.sgf", "not a Haengma model"),
        ("explain mixed.sgf --move 9", "from 1 to 3"),
        ("gtp --model cut.hgm", "damaged"),
        ("gtp --player me", "player is one of"),
        ("gtp --ko super", "ko rule"),
        ("play --size 26", "25x25"),
        ("count tictactoe --size 4", "played on 3x3"),
        ("count go --size 9 --legal", "a side is at most 5"),
        ("count go --size 5 --legal --symmetry", "at most 20 points"),
        ("count go --size 19 --depth 9", "must be 0 to 2"),
        ("count go --speed 0", "the speed"),
        ("puzzle 0 2 1 3 4 5 6 7 8", "unsolvable"),
        ("puzzle 0 1 2 3 4", "not 5"),
        ("puzzle 0 1 1 3", "2 is missing"),
        ("puzzle 0 1 x 3", "'x' is not a tile"),
        ("puzzle 0 1 2 3 --heuristic luck", "heuristic is one of"),
        ("puzzle 0 1 2 3 --algorithm bfs", "algorithm is one of"),
        ("tour empty", "the file is empty"),
    ],
)
def test_bad_input_gets_one_line(cli, mixed, model_file, monkeypatch, words, cause):
    monkeypatch.chdir(mixed.parent)
    files = {"empty": b"", "text": b"hello", "cut.hgm": model_file.read_bytes()[:-9]}
    for name, data in files.items():
        (mixed.parent / name).write_bytes(data)
    line = cli(*words.split(), status=1)
    assert line.startswith("haengma: error: ")
    assert cause in line
    assert {path.name for path in mixed.parent.iterdir()} == {*files, "mixed.sgf"}


def test_an_error_in_a_real_process_is_one_line_too(tmp_path):
    result = run_process("evaluate", tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


def test_evaluate_scores_one_players_moves(cli, model_file, tmp_path):
    path = tmp_path / "games.sgf"
    path.write_text(
        "(;SZ[9]PB[Al]PW[Bo];B[cc];W[dd];B[ee])(;SZ[9]PB[Cy]PW[Al];B[ce];W[ge];B[eg])"
        "(;SZ[9]PB[Bo]PW[Cy];B[ee];W[cc])"
    )
    data = json.loads(cli("evaluate", path, "--model", model_file, "--moves-of", "al", "--json"))
    assert (data["games"], data["positions"]) == (2, 3)


def test_a_shape_that_never_occurs_is_said_so_plainly(cli, mixed):
    assert "The shape does not occur in these games." in cli("find", "XXX/OOO", mixed)


def test_the_count_of_a_finished_game_says_that_no_stone_is_taken_as_dead(cli, tmp_path):
    path = tmp_path / "game.sgf"
    path.write_text("(;SZ[9]KM[7];B[ee];W[aa];B[];W[])")
    text = " ".join(cli("explain", path, "--move", 5, "--top", 80).split())
    assert "If every stone on the board is alive, White leads by 7.0" in text
    assert "Black passes again, as the game is over." in text


def test_an_explanation_is_short_unless_details_are_asked_for(cli, tmp_path):
    path = tmp_path / "games.sgf"
    path.write_text("(;PB[Al]PW[Bo];B[pd];W[dp];B[cq];W[dq];B[cp];W[ss])(;B[pp])")
    text = cli("explain", path, "--move", 6)
    assert "holds several games. This is game 1, Al against Bo; --game N" in cli.errors
    assert len(text.splitlines()) <= 70
    assert "Gamma" not in text
    data = json.loads(cli("explain", path, "--move", 6, "--json"))
    first, second = (move["vertex"] for move in data["moves"][:2])
    assert [each.split(". ")[0].split()[-1] for each in data["comparisons"]] == [second, "T1"]
    assert all(each.startswith(first) and each in text for each in data["comparisons"])
    assert all(each["text"] in text for each in data["played"]["themes"])
    assert "Gamma" in cli("explain", path, "--move", 6, "--details")
