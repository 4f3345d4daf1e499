import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from haengma.errors import HaengmaError
from haengma.reading import Budget, Outcome, read
from haengma.rules import Board, Colour
from haengma.solver import Solver
from haengma.stopping import StoppedError, stopped_by
from tests.support import mirror_image, random_board, turned

BLACK, WHITE = Colour


def drawn(rows, size=9):
    """A board with these rows in its lower left corner."""
    rows = [row.ljust(size, ".") for row in rows.split("/")]
    return Board.from_diagram("\n".join(["." * size] * (size - len(rows)) + rows))


def at_end_of(board, line):
    board = board.copy()
    for colour, vertex in line:
        board.play(vertex, colour)
    return board


NET = "....OO/.O..OO/....../.X..../.XO.../..XX../......"
KO = ".XO/XO.O/.XO/...."
UNDER = "..OOO../XXXOXXX/......."
RUNNING_FIGHT = "..X../..O../....."
CAPTURES = {
    "an atari": (".X./XO./.X.", "B2", "C2"),
    "a ladder or a net": (".XO./..XX/..../....", "C4", "C5 D5"),
    "a net": (NET, "C3", "C4 D4 E4 D5 E5"),
    "a snapback": ("..XXXX.../.XOOXOOO./.X.O.O...", "C2", "E1"),
    "a throw-in and a squeeze": (".XXXXX.../.XOOOXOOO/.X...O...", "C2", "E1"),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_a_capture_has_its_move_and_a_line_that_takes_the_stones(name):
    rows, stone, moves = CAPTURES[name]
    board = drawn(rows)
    found = read(board, "capture", stone)
    assert (found.outcome, found.grade, found.colour) == (Outcome.SUCCESS, "read", BLACK)
    assert found.move in moves.split()
    assert set(found.stones) == board.block(stone)
    assert at_end_of(board, found.line)[stone] is None
    assert read(board, "rescue", stone, first=BLACK) == found.opposite()


def test_a_ladder_crosses_the_largest_board_unless_a_stone_breaks_it():
    board = drawn(".XO./..XX/..../....", 25)
    found = read(board, "capture", "C4", move="C5")
    assert found.succeeds
    assert len(found.line) > 70
    assert read(board.with_stones(["U22", "V22"], WHITE), "capture", "C4", move="C5").fails


def test_a_given_move_is_judged_and_starts_the_line():
    board = drawn(CAPTURES["a snapback"][0])
    assert read(board, "capture", "C2", move="e1").succeeds
    assert read(board, "rescue", "C2", move="E1").succeeds
    wrong = read(board, "capture", "C2", move="C1")
    assert (wrong.outcome, wrong.move) == (Outcome.FAILURE, None)
    assert wrong.line[:2] == ((BLACK, "C1"), (WHITE, "E1"))


def test_a_stone_that_is_taken_into_a_snapback_is_not_captured():
    board = drawn("XXX./OOOX/X.OX")
    assert read(board, "capture", "A1", move="B1").fails


def test_the_two_kinds_of_ko():
    board = drawn(KO)
    taking = read(board, "capture", "B3")
    assert (taking.outcome, taking.move, taking.is_ko) == (Outcome.GOOD_KO, "C3", True)
    assert read(board, "rescue", "B3", first=BLACK).outcome == Outcome.BAD_KO
    assert read(board, "rescue", "B3").succeeds
    board.play("C3", BLACK)
    assert read(board, "capture", "C3").outcome == Outcome.BAD_KO


def test_stones_in_seki_are_not_captured():
    board = drawn("OOOOOOO/XXXXXXO/.OOO.XO")
    assert read(board, "capture", "B1").fails
    assert read(board, "capture", "A2").fails


@pytest.mark.parametrize(
    ("rows", "stones", "joins", "cuts"),
    [
        ("..O../.X.X./.X.X./..O../.....", "B4 D4", True, False),
        ("..X.X/...../.....", "C3 E3", True, False),
        (UNDER, "C2 E2", True, True),
        ("X..O..X/...O.../...O.../...O.../...O...", "A5 G5", False, True),
        ("XX/..", "A2 B2", True, False),
    ],
    ids=["bamboo joint", "jump", "under the stones", "a wall between", "one block"],
)
def test_cutting_and_joining(rows, stones, joins, cuts):
    board, (one, other) = drawn(rows), stones.split()
    joining, cutting = read(board, "connection", one, other), read(board, "cut", one, other)
    assert (joining.succeeds, joining.fails) == (joins, not joins)
    assert (cutting.succeeds, cutting.fails) == (cuts, not cuts)
    assert read(board, "cut", other, one) == cutting
    if joins:
        assert other in at_end_of(board, joining.line).block(one)


def questions(board, chooser):
    for colour in Colour:
        if len(stones := sorted(board.stones(colour))) > 1:
            yield chooser.choice(["capture", "rescue"]), [chooser.choice(stones)]
            yield chooser.choice(["cut", "connection"]), chooser.sample(stones, 2)


@pytest.mark.parametrize("seed", range(12))
def test_symmetry_and_colour_change_nothing_and_a_line_can_be_played(seed):
    chooser, budget = random.Random(seed), Budget(300)
    for size in (5, 7, 9):
        board = random_board(size, size, seed, chooser.randrange(size * 2, size * size))
        before, symmetry = board.copy(), chooser.randrange(8)
        image = mirror_image(board, symmetry)
        for kind, stones in questions(board, chooser):
            found = read(board, kind, *stones, budget=budget)
            twin = read(image, kind, *(turned(at, size, symmetry) for at in stones), budget=budget)
            assert (twin.outcome, twin.guess, twin.nodes) == (
                found.outcome,
                found.guess,
                found.nodes,
            )
            assert found.nodes <= 300
            assert (found.grade is None) == (found.outcome == Outcome.UNKNOWN)
            at_end_of(board, found.line)
        assert board == before


def test_a_verdict_agrees_with_the_exact_solver():
    """Black's wall lives, so Black has the whole board just if White's block can be captured."""
    solver, verdicts = Solver(), []
    fillings = list(itertools.product(".XO", repeat=5))
    for filling in random.Random(0).sample(fillings, 24):
        rows = "X.X.X\nXXXXX\nOOOO{}\n{}{}{}{}X".format(*filling).replace("OOOOO", "OOOOX")
        for mover in Colour:
            try:
                board = Board.from_diagram(rows, mover)
            except HaengmaError:
                continue
            found = read(board, "capture", "A2", first=mover)
            if not found.is_ko and len(board.liberties("A2")) < 5:
                assert found.succeeds == (solver.solve(board).value == 20), (mover, rows)
                verdicts.append(found.outcome)
    assert min(verdicts.count(Outcome.SUCCESS), verdicts.count(Outcome.FAILURE)) >= 3


def test_a_question_that_is_not_settled_has_only_a_guess():
    for budget in (Budget(5), Budget(seconds=0)):
        found = read(drawn(RUNNING_FIGHT), "capture", "C2", budget=budget)
        assert (found.outcome, found.grade) == (Outcome.UNKNOWN, None)
        assert found.guess != Outcome.UNKNOWN
        assert not (found.succeeds or found.fails or found.is_ko)


def test_a_hopeless_question_is_answered_at_once():
    board = Board(19).with_stones(["D4", "D5", "Q16"], BLACK)
    for found in (read(board, "capture", "D4"), read(board, "connection", "D4", "Q16")):
        assert (found.outcome, found.nodes, found.move) == (Outcome.FAILURE, 0, None)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ("capture J9", {}, "no stone on J9"),
        ("capture pass", {}, "a pass is not a point"),
        ("capture Z9", {}, "off the 9x9 board"),
        ("cut C2 D2", {}, "C2 and D2 have different colours"),
        ("race C2 E2", {}, "have the same colour"),
        ("cut C2", {}, "names two stones, not 1"),
        ("tickle C2", {}, "the questions are capture, connection"),
        ("capture C2", {"move": "D2"}, "the point is occupied"),
        ("capture C2", {"first": "red"}, "not a colour"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(words, options, message):
    with pytest.raises(HaengmaError, match=message):
        read(drawn(UNDER), *words.split(), **options)


@pytest.mark.parametrize("limits", [{"nodes": 0}, {"nodes": 10**9}, {"seconds": -1}])
def test_a_budget_has_its_range(limits):
    with pytest.raises(HaengmaError, match="must be"):
        Budget(**limits)


def test_threads_share_a_board_and_can_be_stopped():
    board, budget, stop = drawn(RUNNING_FIGHT), Budget(1500), threading.Event()
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: read(board, "capture", "C2", budget=budget), range(8)))
    assert found == {read(board, "capture", "C2", budget=budget)}
    stop.set()
    with stopped_by(stop), pytest.raises(StoppedError):
        read(board, "capture", "C2")
