import csv
import json
import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from haengma import Workers
from haengma.features.catalogue import PRESETS
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.policy.move_evaluator import legal_strengths
from haengma.records.corpus import Corpus
from haengma.rules import Board, Colour
from haengma.rules.diagram import rows_of
from haengma.study.weights.cmput455 import fit_squares
from haengma.study.weights.mm_format import mm_input
from tests.support import after, gammas_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "use_weights.py"
SLY = """
from haengma.features import feature_group

@feature_group("sly", {"sum": "=SUM(1,2)"})
def sly(board, point):
    'Every move.'
    return 1
"""


@pytest.fixture
def export(cli, tmp_path):
    def run(form, *words):
        cli("export", *words, "--format", form, "-o", tmp_path / form)
        return (tmp_path / form).read_text()

    return run


def table_in(text):
    addresses, weights = np.loadtxt(text.splitlines()).T
    assert addresses.tolist() == list(range(65536))
    return weights


def test_the_example_reproduces_the_probabilities_of_a_fit_of_squares(
    export, archive, games, tmp_path
):
    export("cmput455", "--games", archive, "--limit", 40)
    board = after(Board(7, 5), "C3 D3 D4 B1 A5 D2")
    words = [sys.executable, "-S", EXAMPLE, tmp_path / "cmput455", "/".join(rows_of(board.state))]
    lines = subprocess.run(words, capture_output=True, text=True, check=True).stdout.splitlines()
    strengths = legal_strengths(fit_squares(games[:40], Workers(1)), board)
    del strengths["pass"]
    expected = {
        vertex: strength / sum(strengths.values()) for vertex, strength in strengths.items()
    }
    assert {vertex: float(chance) for vertex, chance in map(str.split, lines)} == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("is_shipped", [True, False])
def test_whites_table_is_blacks_with_the_colours_swapped(export, model_file, is_shipped):
    source = ["best", "--size", 9] if is_shipped else [model_file]
    black, white = (table_in(export("cmput455", *source, "--colour", side)) for side in Colour)
    digits = np.arange(65536)[:, np.newaxis] >> 2 * np.arange(8) & 3
    assert np.array_equal(black, white[np.array([0, 2, 1, 3])[digits] @ 4 ** np.arange(8)])
    cut, bare_corner = 1 + 2 * 4 + 2 * 4**3, 3 * (1 + 4 + 4**2 + 4**3 + 4**5)
    assert black[cut] > 10 * black[bare_corner]
    assert black[-1] == 1


def test_mms_teams_and_the_weights_give_the_models_probabilities(
    export, model_file, archive, games
):
    header, *positions = export("mm", model_file, "--games", archive, "--limit", 1).split("#\n")
    rows = list(csv.DictReader(export("csv", model_file).splitlines()))
    weights = json.loads(export("json", model_file))["weights"]
    gammas = {int(row["id"]): float(row["gamma"]) for row in rows}
    assert gammas == {each["id"]: each["gamma"] for each in weights}

    total, count, *groups, end = header.splitlines()
    assert (int(count), end) == (len(groups), "!")
    assert total == f"! {sum(int(line.split()[0]) for line in groups)}"
    assert len(positions) == games[0].move_count
    winner, *teams = (
        math.prod(gammas.get(int(each), 1) for each in line.split())
        for line in positions[20].splitlines()
    )
    ranked = MoveEvaluator.load(model_file).rank_moves(games[0].board(21))
    played = next(move for move in ranked if move.vertex == games[0].moves[20].vertex)
    assert winner / sum(teams) == pytest.approx(played.probability)


def test_no_cell_can_run_as_a_formula(export, cli, archive, tmp_path):
    (tmp_path / "sly.py").write_text(SLY)
    cli(
        "train",
        archive,
        "--limit",
        3,
        "--features",
        tmp_path / "sly.py",
        "--held-out",
        0,
        "-o",
        tmp_path / "m",
    )
    rows = list(
        csv.reader(export("csv", tmp_path / "m", "--features", tmp_path / "sly.py").splitlines())
    )
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    assert rows[-1][7] == "'=SUM(1,2)"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--format mm -o out", "--games"),
        ("--format csv -o out --games g.sgf", "--games is for"),
        ("--format json -o out --colour white", "--colour is for"),
        ("m.hgm --format csv -o m.hgm", "also an input"),
        ("--format mm -o g.sgf --games g.sgf", "holds games"),
        ("--format cmput455 -o g.txt", "holds games"),
        ("--format csv -o - --json", "standard output"),
    ],
)
def test_bad_input(cli, tmp_path, monkeypatch, model, words, message):
    monkeypatch.chdir(tmp_path)
    model.save("m.hgm")
    Path("g.sgf").write_text("(;SZ[5];B[cc])")
    Path("g.txt").write_text("(;SZ[5];B[cc])", "utf-16")
    assert message in cli("export", *words.split(), status=1)


def test_the_notation_is_explained_by_a_row_that_is_there(export):
    first, *rows = csv.DictReader(export("csv", "playout").splitlines())
    assert first["notation"] == json.loads(export("json", "playout"))["notation"]
    assert not any(row["notation"] for row in rows)
    (row,) = (row for row in rows if row["diagram"] and f" {row['diagram']} " in first["notation"])
    assert row["name"] == "hane"


def test_an_export_reports_its_progress(export, cli, model_file):
    export("csv", model_file)
    assert "Writing weights" in cli.errors


def test_the_table_of_squares_is_said_to_be_for_go(export, cli):
    table_in(export("cmput455"))
    assert "not for NoGo" in cli.errors


def test_a_reader_without_haengma_rebuilds_a_model_of_patterns(export, games, tmp_path):
    others = [group.name for group in PRESETS["linear"].groups if group.name != "pattern"]
    fitted = train(games[:30], Recipe(preset="linear", without=others, held_out=0, epochs=2))
    gammas = gammas_of(fitted).copy()
    gammas[2::3] = 1  # such a pattern still hides the smaller ones
    unmet = fitted.evidence._replace(available=0 * fitted.evidence.available)
    model = MoveEvaluator(fitted.model._replace(gammas=gammas), unmet, {})
    model.save(tmp_path / "shapes.hgm")
    assert "left_out" in export("csv", tmp_path / "shapes.hgm")

    boards = [game.board(move) for game in games[27:33] for move in (1, 3, 11)]
    boards += [after(Board(7, 3), "C2 D2"), after(Board(19), "C3 Q16")]
    matches = (model.patterns.match(each, move) for each in boards for move in each.legal_moves())
    assert {3, 8, 72} <= {match.radius for match in matches if match}
    diagrams = ["/".join(rows_of(board.state)) for board in boards]
    words = [sys.executable, "-S", EXAMPLE.with_name("use_csv.py"), tmp_path / "csv", *diagrams]
    for board, line in zip(
        boards, subprocess.check_output(words, text=True).splitlines(), strict=True
    ):
        found = {move: float(chance) for move, chance in re.findall(r"(\S+)=(\S+)", line)}
        legal = [found[move] for move in (*board.legal_moves(), "pass")]
        expected = model.probabilities(board)[board.legal_mask()]
        assert np.divide(legal, sum(legal)) == pytest.approx(expected, rel=1e-6)


def test_an_export_says_how_to_use_it_and_what_it_leaves_out(
    export, cli, best, model_file, tmp_path
):
    best.save(tmp_path / "best.hgm")
    first = next(csv.DictReader(export("csv", tmp_path / "best.hgm").splitlines()))
    assert "the level unknown" in first["method"]
    assert first["left_out"] == "the network of interactions"
    assert "leaves out the network of interactions" in cli.errors
    assert json.loads(export("json", model_file))["left_out"] == []
    assert "leaves out" not in cli.errors

    words = "export", model_file, "--format", "cmput455", "-o", tmp_path / "table", "--json"
    groups, larger = json.loads(cli(*words))["left_out"]
    others = set(MoveEvaluator.load(model_file).groups) - {"pattern"}
    assert set(groups.removeprefix("the groups ").split(", ")) == others
    assert f"leaves out {groups}; {larger}" in cli.errors


def test_mm_says_how_many_positions_it_cannot_hold(games, caplog):
    text = b"".join(mm_input(MoveEvaluator.load("flat", 9).model.extractor, Corpus(games[:1])))
    left_out, positions = map(int, re.search(r"leaves out (\d+) of (\d+)", caplog.text).groups())
    assert positions - left_out == text.count(b"#") < left_out
