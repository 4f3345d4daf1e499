"""The life of groups, and races."""

import random

import pytest

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import DIES, KO
from haengma.reading import Budget, Outcome, group_status, read
from haengma.rules import Board, Colour
from haengma.solver import Solver
from tests.solver.test_life import BENT_FOUR, FOUR, SEKI, SIX, THREE, corner
from tests.solver.test_life_by_brute_force import FIGHTS, Graph, positions
from tests.solver.test_questions import RACE
from tests.support import turned

BLACK, WHITE = Colour
SMALL = Budget(15_000)
# Seven stones on the second line, with a gap in the wall at either end.
OPEN = "XXXXXXXXXXX/XXOOOOOOOXX/..........."
SHARED_LIBERTIES = "XXXXOOO/XOOOXXO/XOO.XXO/XOO.XXO"


@pytest.mark.parametrize(
    ("rows", "stone", "status"),
    [
        (THREE, "A2", "unsettled"),
        (FOUR, "A2", "alive"),
        (SEKI, "A2", "alive"),
        (BENT_FOUR, "B2", "ko"),
        ("XXXXX/OOOXX/..OXX", "A2", "dead"),
        (OPEN, "C2", "unsettled"),
    ],
)
def test_a_status(rows, stone, status):
    board = corner(rows)
    found = group_status(board, stone, Budget(40_000))
    assert (found.status, found.grade) == (status, "read")
    assert board.block(stone) <= set(found.stones)
    for reading in (found.if_attacked, found.if_defended):
        after = board.copy()
        for colour, vertex in reading.line:
            after.play(vertex, colour)


def test_the_vital_point_is_found_and_a_given_move_is_judged():
    board = corner(SIX)
    assert read(board, "kill", "A3", budget=SMALL).move == "B2"
    assert read(board, "kill", "A3", move="A1", budget=SMALL).fails
    assert read(corner("XX/OX/.X"), "kill", "A2", move="A1").succeeds


def test_the_side_that_takes_the_ko_first_has_the_better_of_it():
    assert read(corner(BENT_FOUR), "kill", "B2", budget=SMALL).outcome == Outcome.GOOD_KO


@pytest.mark.parametrize(("own", "other"), [("D3", "C3"), ("C3", "D3")])
def test_an_even_race_goes_to_the_first(own, other):
    board = corner(RACE)
    assert read(board, "race", own, other, budget=SMALL).succeeds
    assert read(board, "race", own, other, first=board[other], budget=SMALL).fails


def test_two_shared_liberties_make_a_seki():
    assert read(corner(SHARED_LIBERTIES), "race", "B2", "F2", budget=SMALL).outcome == Outcome.SEKI


@pytest.mark.parametrize("symmetry", [1, 4, 6])
def test_symmetry_and_colour_change_nothing(symmetry):
    board, budget = corner(OPEN), Budget(6000)
    image = Board(19)
    for colour in Colour:
        stones = [turned(stone, 19, symmetry) for stone in board.stones(colour)]
        image = image.with_stones(stones, colour.opponent)
    found = read(board, "kill", "C2", budget=budget)
    again = read(image, "kill", turned("C2", 19, symmetry), budget=budget)
    assert (again.outcome, again.nodes, again.colour) == (found.outcome, found.nodes, WHITE)
    assert [move.vertex for move in again.line] == [
        turned(at, 19, symmetry) for _, at in found.line
    ]


def test_a_known_verdict_is_that_of_a_brute_force_analysis():
    diagram = FIGHTS["a wall with a weak end"]
    graph, known = Graph(diagram), 0
    fates = graph.fates()
    for board in random.Random(3).sample(list(positions(diagram)), 40):
        found = read(board, "life", graph.target, first=board.to_move, budget=Budget(5000))
        if found.grade:
            fate, known = fates[board.position_key()], known + 1
            assert (found.fails, found.is_ko) == (fate == DIES, fate == KO), (
                f"{board.to_move}\n{board}"
            )
    assert known > 30


def test_a_hopeless_question_ends_with_its_budget():
    board = Board(19).with_stones(["K10"], WHITE)
    found = read(board, "kill", "K10", budget=Budget(3000))
    assert (found.outcome, found.grade, found.guess) == (Outcome.UNKNOWN, None, Outcome.FAILURE)
    assert found.nodes <= 4000
    assert group_status(board, "K10", Budget(1)).status == "unknown"
    assert not read(board, "life", "K10", budget=Budget(seconds=0)).fails


def test_bad_questions_are_refused():
    with pytest.raises(HaengmaError, match="no stone on B1"):
        group_status(corner(THREE), "B1")
    with pytest.raises(HaengmaError, match="same colour"):
        read(corner(THREE), "race", "A2", "D1")


def test_a_race_is_won_by_the_side_that_wins_the_small_board():
    """Two blocks fill a board but for a few points, so the exact score tells which is captured."""
    solver, chooser, winners = Solver(), random.Random(5), set()
    for _ in range(12):
        rows = [list("XXXOOO") for _ in range(3)]
        for row, column in chooser.sample([(r, c) for r in (0, 2) for c in (0, 2, 3, 5)], 3):
            rows[row][column] = "."
        board = Board.from_diagram("\n".join(map("".join, rows)), chooser.choice(list(Colour)))
        found = read(board, "race", "B2", "E2", first=board.to_move, budget=Budget(5000))
        exact = solver.solve(board, ko="long-cycle", nodes=4000)
        if exact.proven and found.outcome in (Outcome.SUCCESS, Outcome.FAILURE):
            assert found.succeeds == (exact.value > 0), f"{board.to_move}\n{board}"
            winners.add(found.succeeds)
    assert winners == {True, False}
