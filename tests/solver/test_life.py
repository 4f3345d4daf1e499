"""Life and death, and the eye spaces."""

import json

import numpy as np
import pytest
from sgfmill import sgf

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import CELLS, SPACES
from haengma.records import Game, to_sgf
from haengma.rules import Board, Colour
from haengma.solver import ProofTechniques, Solver
from haengma.study.weights.eye_diagrams import eye_spaces
from recipes.eye_spaces.solving import solve_spaces

BLACK, WHITE = Colour.BLACK, Colour.WHITE
THREE = "XXXXXX/OOOOXX/...OXX"
FOUR = "XXXXXXX/OOOOOXX/....OXX"
BENT_FOUR = "XXXX../OOXXXX/.OOOXX/...OXX"
SIX = "XXXXXX/OOOOXX/...OXX/...OXX"
SEKI = "XXXXXXXX/OOOOOOXX/.XX..OXX"


@pytest.fixture(scope="module")
def solver():
    return Solver()


def corner(rows, to_move=BLACK, turn=lambda grid: grid):
    """A 19x19 board with these rows at the bottom left."""
    grid = np.full((19, 19), ".")
    for up, row in enumerate(reversed(rows.split("/"))):
        grid[18 - up, : len(row)] = list(row)
    return Board.from_diagram("\n".join(map("".join, turn(grid))), to_move)


@pytest.mark.parametrize(
    ("rows", "mover", "outcome", "value", "best"),
    [
        (THREE, BLACK, "dies", 1, {"B1"}),
        (THREE, WHITE, "lives", 1, {"B1"}),
        (BENT_FOUR, BLACK, "ko", 0, {"B1"}),
        (SIX, BLACK, "dies", 1, {"B2"}),
        (SEKI, BLACK, "seki", 0, {"D1"}),
    ],
)
def test_classic_shapes(solver, rows, mover, outcome, value, best):
    solution = solver.solve_problem(corner(rows, mover), nodes=30_000)
    assert (solution.proven, solution.outcome, solution.value) == (True, outcome, value)
    assert set(solution.best_moves) == best
    assert solution.goal == ("kill" if mover == BLACK else "live")
    assert solution.line[0] == solution.move
    assert all(each.outcome != outcome for each in solution.refutations)
    assert solution.refutations


def test_a_living_group_cannot_be_killed(solver):
    solution = solver.solve_problem(corner(FOUR), nodes=30_000)
    assert (solution.proven, solution.outcome, solution.value) == (True, "lives", 0)
    assert "pass" in solution.best_moves


@pytest.mark.parametrize(
    ("turn", "move"),
    [
        (np.fliplr, "S1"),
        (np.transpose, "T18"),
        (lambda grid: np.vectorize({"X": "O", "O": "X", ".": "."}.get)(np.flipud(grid)), "B19"),
    ],
)
def test_any_corner_and_colour(solver, turn, move):
    solution = solver.solve_problem(corner(THREE, BLACK, turn), nodes=30_000)
    assert (solution.proven, solution.value, solution.move) == (True, 1, move)


def test_options_choose_among_two_problems(solver):
    board = corner("XXXXXX......OOOOOOO/OOOOXX......OXXXXXO/...OXX......OX...XO")
    killed = solver.solve_problem(board, target="A2", nodes=30_000)
    saved = solver.solve_problem(board, target="P2", nodes=30_000)
    assert (killed.goal, killed.move, saved.goal, saved.move) == ("kill", "B1", "live", "Q1")
    region = [f"{column}{row}" for column in "ABCDE" for row in "123"]
    within = solver.solve_problem(board, goal="kill", region=region, nodes=30_000)
    assert (within.move, set(within.region)) == ("B1", set(region))


@pytest.mark.parametrize("rows", [BENT_FOUR, SIX, SEKI])
def test_knowledge_changes_no_outcome(solver, rows):
    plain = Solver(ProofTechniques(eye_spaces=False, miai=False))
    slow, quick = (each.solve_problem(corner(rows), nodes=60_000) for each in (plain, solver))
    assert (slow.proven, slow.outcome, slow.best_moves) == (True, quick.outcome, quick.best_moves)


def test_out_of_nodes_it_still_has_a_move(solver):
    board = corner(SIX)
    solution = solver.solve_problem(board, nodes=5)
    assert not solution.proven
    assert board.is_legal(solution.move)
    assert "Not proven" in solution.to_sgf(board)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "B1"}, "no stone on B1"),
        ({"target": "A2", "goal": "live"}, "cannot live"),
        ({"goal": "win"}, "kill or to live"),
        ({"target": "A2", "region": ["K10"]}, "outside the region"),
        ({"region": ["K10"]}, "no stones"),
        ({"region": ["A2"], "target": "A2"}, "make it larger"),
        ({"seconds": -1}, "seconds"),
    ],
)
def test_impossible_problems(solver, options, message):
    with pytest.raises(HaengmaError, match=message):
        solver.solve_problem(corner(THREE), **options)


def test_the_command_ignores_a_files_solution(cli, tmp_path):
    record = to_sgf(Game.from_board(corner(THREE))).replace("PL[B]", "").rstrip()[:-1]
    (tmp_path / "bare.sgf").write_text(record + ")")
    (tmp_path / "misled.sgf").write_text(record + "(;B[as]C[Correct];W[bs])(;B[bs]C[Wrong]))")
    bare, misled = (
        json.loads(cli("solve", tmp_path / name, "--nodes", 30_000, "--json"))
        for name in ("bare.sgf", "misled.sgf")
    )
    assert bare == misled
    assert (bare["proven"], bare["value"], bare["move"]) == (True, 1, "B1")

    shown = cli("solve", tmp_path / "bare.sgf", "--nodes", 30_000, "-o", tmp_path / "out.sgf")
    assert "after B1, White dies" in shown
    assert " 1 . 1 . O " in shown
    root = sgf.Sgf_game.from_bytes((tmp_path / "out.sgf").read_bytes()).get_root()
    assert root[0].get_move() == ("b", (0, 1))
    assert {child.get_move()[1] for child in root} >= {(0, 0), (0, 1), (0, 2)}
    assert "will not replace" in cli("solve", "--size", 2, "-o", tmp_path / "out.sgf", status=1)


def test_the_command_solves_for_white(cli, tmp_path):
    (tmp_path / "six.sgf").write_text("(;SZ[19]PL[W]AB[ap:ep][eq:es]AW[aq:dq][dr][ds])")
    found = json.loads(cli("solve", tmp_path / "six.sgf", "--nodes", 50_000, "--json"))
    assert (found["proven"], found["goal"], found["outcome"]) == (True, "live", "lives")


def test_a_dead_group_needs_no_move(cli, tmp_path):
    (tmp_path / "four.sgf").write_text("(;SZ[19]PL[B]AB[ap:dp][dq:ds]AW[aq:cq][cr][cs])")
    found = json.loads(cli("solve", tmp_path / "four.sgf", "--nodes", 50_000, "--json"))
    assert (found["outcome"], found["refutations"], found["best_moves"][-1]) == ("dies", [], "pass")


def test_the_command_scores_small_boards(cli, tmp_path):
    found = json.loads(cli("solve", "--size", "5x1", "--moves", "a1", "--json"))
    assert (found["proven"], found["value"], found["to_move"]) == (True, -5, "W")
    (tmp_path / "game.sgf").write_text("(;SZ[3];B[aa])")
    assert "White wins by 9" in cli("solve", tmp_path / "game.sgf", "-o", tmp_path / "proof.sgf")
    assert "at most -9" in (tmp_path / "proof.sgf").read_text()
    assert "KM[0.0]" in (tmp_path / "proof.sgf").read_text()
    unproven = cli("solve", "--size", 4, "--nodes", 50, "-o", tmp_path / "none.sgf")
    assert "Not proven" in unproven
    assert "draw" not in unproven
    assert not (tmp_path / "none.sgf").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a problem's file"),
        (["--size", 2, "--ko", "basic"], "long-cycle"),
        (["--size", 2, "--moves", "A1 A1"], "occupied"),
        (["--size", 2, "--move", 2], "needs a file"),
        (["--size", 2, "--techniques", "luck=on"], "the techniques are"),
        (["--size", 9, "--goal", "kill"], "no stones"),
        (["--size", 9, "--goal", "score", "--target", "A1"], "not for a score"),
    ],
)
def test_the_command_refuses(cli, words, message):
    assert message in cli("solve", *words, status=1)


def test_the_database_is_what_the_solver_finds():
    sizes = np.array([(key % (1 << CELLS)).bit_count() for key in SPACES[:, 0].tolist()])
    assert np.array_equal(solve_spaces(4), SPACES[sizes <= 4])


def test_the_database_has_the_textbooks_killing_shapes():
    """One and two points and the square four are dead; the last that can be killed has six."""
    centre = [each for each in eye_spaces() if each.place == "centre"]
    assert len(centre) == 1 + 1 + 2 + 5 + 12 + 35 + 107  # the polyominoes without a hole
    assert [each.points for each in centre if each.if_defended == "dies"] == [1, 2, 4]
    unsettled = [each for each in centre if each.if_attacked != each.if_defended]
    assert [(each.points, each.if_attacked) for each in unsettled] == [
        *((points, "dies") for points in (3, 3, 4, 5, 5, 6)),
        (7, "seki"),
    ]


def test_patterns_draws_eye_spaces(cli):
    assert "X . * . X" in cli("patterns", "eye-spaces", "--points", 3)
    found = json.loads(cli("patterns", "eye-spaces", "--points", 4, "--place", "corner", "--json"))
    assert "ko" in {each["if_attacked"] for each in found["spaces"]}
    assert "eye-spaces" in cli("patterns", "--points", 3, status=1)
