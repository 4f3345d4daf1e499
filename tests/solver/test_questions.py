"""Which question a problem is taken to ask, and how a pupil's moves are judged."""

import dataclasses
import json

import pytest

from haengma.errors import HaengmaError
from haengma.records import Game, to_sgf
from haengma.rules import Colour
from haengma.solver import Question, Solver
from tests.solver.test_life import BENT_FOUR, FOUR, SIX, THREE, corner

BLACK, WHITE = Colour
NODES = 60_000
# The two inner blocks have three liberties each.
RACE = "XXXOOO/X.OX.O/X.OX.O/X.OX.O"
# White's outer stones are safe, and the three inner ones can join them at E1.
CONNECTION = ".XXXXX.../.X...XOOO/.XXXXXO../.XOOXOO../.X.O.O..."
# White has two eyes at the left. Only the tail is in danger.
TAIL = "XXXXXXXXX./OOOOOXXXX./.O.OO.OOX./OOOOOXO.X."
TWO = "XXXXXX.XXXXXXX/OOOOXXXXOOOOOX/...OXX.XO...OX"


@pytest.fixture(scope="module")
def solver():
    return Solver()


@pytest.mark.parametrize(
    ("rows", "mover", "kind", "stone", "move"),
    [
        (THREE, BLACK, "kill", "A2", "B1"),
        (THREE, WHITE, "live", "A2", "B1"),
        (CONNECTION, WHITE, "connect", "C2", "E1"),
        (TAIL, WHITE, "rescue", "G2", "F2"),
    ],
)
def test_the_question_is_the_one_that_depends_on_who_moves(solver, rows, mover, kind, stone, move):
    found = solver.solve_problem(corner(rows, mover), nodes=NODES)
    assert (found.question.kind, found.move, found.proven) == (kind, move, True)
    assert stone in found.question.stones
    assert found.questions[0] == found.question
    assert len({each.text for each in found.questions}) == len(found.questions)
    assert "pass" not in found.best_moves


@pytest.mark.parametrize("mover", Colour)
def test_a_race_is_won_by_whoever_moves(solver, mover):
    found = solver.solve_problem(corner(RACE, mover), nodes=NODES)
    assert (found.question.kind, found.value, found.proven) == ("race", 1, True)


def test_another_question_can_be_chosen_even_after_a_trip_through_json(solver):
    board = corner(TWO)
    first = solver.solve_problem(board, nodes=NODES)
    other = Question(**json.loads(json.dumps(dataclasses.asdict(first.questions[1]))))
    second = solver.solve_problem(board, question=other, nodes=NODES)
    assert {first.move, second.move} == {"B1", "L1"}
    assert first.proven
    assert second.proven
    with pytest.raises(HaengmaError, match="or else a goal"):
        solver.solve_problem(board, question=other, goal="kill")
    with pytest.raises(HaengmaError, match="no stone"):
        solver.solve_problem(corner("XO"), question=other)


def test_the_command_says_how_to_ask_the_other_question(cli, tmp_path):
    (file := tmp_path / "two.sgf").write_text(to_sgf(Game.from_board(corner(TWO))))
    shown = cli("solve", file, "--nodes", NODES)
    assert shown.startswith("Black to kill White's group at J1.")
    assert "--target D1" in shown
    assert "after B1, White dies" in cli("solve", file, "--nodes", NODES, "--target", "D1")
    assert "differ in colour" in cli("solve", file, "--target", "D1,A3", status=1)
    assert "no stone on B1" in cli("solve", file, "--target", "D1,B1", status=1)


@pytest.mark.parametrize(
    ("rows", "moves", "verdict", "outcome"),
    [
        (THREE, ["B1"], "right", "dies"),
        (THREE, ["A1"], "wrong", "lives"),
        (THREE, ["K10"], "wrong", "lives"),
        (THREE, ["pass"], "wrong", "lives"),
        (SIX, ["B2"], "right", "dies"),
        (SIX, ["B2", "B1", "A1"], "wrong", "lives"),
        (BENT_FOUR, ["B1"], "right", "ko"),
        (FOUR, ["B1"], "unknown", None),
    ],
)
def test_a_move_is_judged(solver, rows, moves, verdict, outcome):
    board = corner(rows)
    found = solver.judge(board, solver.solve_problem(board, nodes=30_000), moves, nodes=NODES)
    assert (found.verdict, found.outcome) == (verdict, outcome)
    for move in (*moves, *found.line):
        board.play(move)


def test_the_judge_answers_a_wrong_move_and_ends_a_solved_problem(solver):
    board = corner(THREE)
    solution = solver.solve_problem(board, nodes=30_000)
    assert solver.judge(board, solution, ["C1"], nodes=NODES).reply == "B1"
    assert solver.judge(board, solution, ["B1"], nodes=NODES).text.endswith("is solved.")
    for moves, message in ((["B1", "A1"], "in turn"), (["A2"], "occupied"), (["Z9"], "Z9")):
        with pytest.raises(HaengmaError, match=message):
            solver.judge(board, solution, moves)


def test_no_move_is_called_wrong_by_a_guess(solver):
    board = corner(SIX)
    guess = solver.solve_problem(board, target="A3", nodes=5)
    assert solver.judge(board, guess, ["A1"], nodes=NODES).verdict == "unknown"
    assert solver.judge(board, guess, ["B2"], nodes=NODES).verdict == "right"


def test_a_kill_that_only_the_frame_allows_is_not_called_right(solver):
    board = corner("XXXXXXX./OOOOO.X./........")
    solution = solver.solve_problem(board, nodes=NODES)
    assert solution.outcome == "dies"
    verdicts = [solver.judge(board, solution, ["F2"], nodes=nodes).verdict for nodes in (300, 3000)]
    assert "right" not in verdicts


def test_a_group_lives_by_giving_up_its_largest_block(solver):
    rows = "....XX..../...XOOXX../..X.OXO.../..XOO.OXX./X.X.O..OX./...X......"
    found = solver.solve_problem(corner(rows, WHITE), nodes=200_000)
    assert (found.proven, found.outcome, found.move) == (True, "lives", "G1")
    assert "G3" in found.group


def test_a_proof_is_withdrawn_if_the_wall_that_it_assumes_can_be_captured(solver):
    board = corner("XXXXXXXX/OOOOOOOX/.OXXXXOX/OOXXX.OX", WHITE)
    question = solver.solve_problem(board, target="A3", nodes=NODES).question
    wrong = dataclasses.replace(question, surrounding=(*question.surrounding, "C1"))
    found = solver.solve_problem(board, question=wrong, nodes=NODES)
    assert (found.proven, found.move) == (False, "F1")
