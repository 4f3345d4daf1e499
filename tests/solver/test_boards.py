"""Exact scores, against published values and against a search that takes no short cut."""

import random

import pytest
from sgfmill import sgf, sgf_grammar

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.solver import ProofTechniques, Solver

RULES = ["positional", "situational", "long-cycle"]
SWITCHES = list(vars(ProofTechniques()))
BY_THE_RULES = {"benson": False, "decomposition": False}


@pytest.fixture(scope="module")
def solver():
    return Solver()


def exhaustive(board, rule, past, low, high):
    """Plain alpha-beta. `past` has each earlier position, its mover, and the move made there."""
    area, here, mover = board.width * board.height, str(board), board.to_move
    if board.is_over():
        return int(board.score())
    for index in reversed(range(len(past)) if rule == "long-cycle" else ()):
        if past[index][:2] == (here, mover):
            passes = [colour for _, colour, move in past[index:] if move == "pass"]
            surplus = passes.count(Colour.BLACK) - passes.count(Colour.WHITE)
            return area * ((surplus > 0) - (surplus < 0))
    for move in ["pass", *board.legal_moves()]:
        board.play(move)
        value = exhaustive(board, rule, [*past, (here, mover, move)], low, high)
        board.undo()
        low, high = (max(low, value), high) if mover == Colour.BLACK else (low, min(high, value))
        if low >= high:
            break
    return low if mover == Colour.BLACK else high


def random_game(size, rule, chooser, most_moves):
    """A board with a past, in which no cycle has ended the game; and that past."""
    board, past = Board(*size, komi=0, ko="basic" if rule == "long-cycle" else rule), []
    for _ in range(chooser.randrange(most_moves + 1)):
        move, seen = chooser.choice(["pass", *board.legal_moves() * 2]), (str(board), board.to_move)
        board.play(move)
        is_cycle = (str(board), board.to_move) in [each[:2] for each in past]
        if board.is_over() or (rule == "long-cycle" and is_cycle):
            board.undo()
        else:
            past.append((*seen, move))
    return board, past


@pytest.mark.parametrize(
    ("size", "rule", "value"),
    [
        *(((n, 1), "positional", value) for n, value in enumerate([0, 0, 3, 4, 0, 1, 2], 1)),
        ((2, 2), "positional", 1),
        ((3, 3), "positional", 9),
        ((2, 2), "long-cycle", 0),
        ((2, 3), "long-cycle", 0),
        ((2, 4), "long-cycle", 8),
        ((3, 4), "long-cycle", 4),
    ],
)
def test_published_values(solver, size, rule, value):
    solution = solver.solve(Board(*size), ko=rule, nodes=1_500_000)
    assert (solution.proven, solution.value) == (True, value)


@pytest.mark.parametrize("values", [[-5, 0, 0, 0, -5], [-6, 1, -1, -1, 1, -6]])
def test_published_values_of_first_moves(solver, values):
    board, found = Board(len(values), 1), {}
    for move in board.legal_moves():
        board.play(move)
        found[move] = solver.solve(board).value
        board.undo()
    assert list(found.values()) == values
    best = {move for move in found if found[move] == max(values)}
    assert set(solver.solve(board).best_moves) - {"pass"} == best


@pytest.mark.parametrize("off", [[], SWITCHES, *([name] for name in SWITCHES)], ids=str)
def test_equals_exhaustive_search(off):
    solver, chooser = Solver(ProofTechniques(**dict.fromkeys(off, False))), random.Random(str(off))
    for rule in RULES * (2 if off else 8):
        size = chooser.choice([(3, 1), (4, 1), (1, 4), (2, 2)])
        board, past = random_game(size, rule, chooser, 12)
        solution = solver.solve(board, ko=rule)
        assert solution.value == exhaustive(board, rule, past, -4, 4), (rule, board.moves)
        for move in solution.best_moves:
            seen = (str(board), board.to_move, move)
            board.play(move)
            assert solution.value == exhaustive(board, rule, [*past, seen], -4, 4)
            board.undo()


@pytest.mark.parametrize("rule", RULES)
def test_safe_points_change_no_value(solver, rule):
    """These boards have room for two eyes, and are too large for exhaustive search."""
    plain, chooser, compared = Solver(ProofTechniques(**BY_THE_RULES)), random.Random(rule), 0
    for _ in range(8):
        board, _ = random_game(chooser.choice([(3, 3), (4, 2), (6, 1)]), rule, chooser, 14)
        slow, quick = (each.solve(board, ko=rule, nodes=20_000) for each in (plain, solver))
        assert max(slow.low, quick.low) <= min(slow.high, quick.high), board.moves
        compared += slow.proven and quick.proven
    assert compared >= 4


def test_the_past_changes_the_value(solver):
    """The stones are the same, but after these moves superko forbids Black's best line."""
    chooser, differences = random.Random(1), 0
    for _ in range(12):
        board, past = random_game((2, 2), "positional", chooser, 20)
        fresh = Board.from_diagram(str(board), board.to_move, komi=0)
        assert solver.solve(board).value == exhaustive(board, "positional", past, -4, 4)
        differences += solver.solve(board).value != solver.solve(fresh).value
    assert differences > 0


def test_knowledge_saves_nodes(solver):
    def nodes(**off):
        return Solver(ProofTechniques(**off)).solve(Board(3), nodes=200_000).nodes

    assert nodes() < min(nodes(ordering=False), nodes(miai=False), nodes(symmetry=False))
    assert nodes(miai=False, decomposition=False) < nodes(**BY_THE_RULES)


def test_the_main_line_keeps_the_value(solver):
    board = Board(4, 3, ko="situational")
    solution = solver.solve(board, ko="long-cycle", nodes=300_000)
    assert len(solution.line) > 4
    for move in solution.line:
        board.play(move)
    assert solver.solve(board, ko="long-cycle", nodes=50_000).value == solution.value == 4


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"nodes": 3000}, {"seconds": 0}])
@pytest.mark.parametrize("size", [4, 9])
def test_a_guess_is_no_proof(solver, limit, size):
    solution = solver.solve(Board(size), **limit)
    assert (solution.proven, solution.value, solution.best_moves) == (False, None, ())
    assert solution.low <= solution.estimate <= solution.high
    assert solution.low < solution.high
    assert solution.nodes <= limit.get("nodes", 0)
    assert Board(size).is_legal(solution.move)


def test_a_finished_game_is_counted(solver):
    board = Board(3)
    for move in ["A1", "pass", "pass"]:
        board.play(move)
    solution = solver.solve(board)
    assert (solution.value, solution.move) == (9, "pass")


def test_the_proof_answers_every_move():
    """Without short cuts, each branch is played out by the rules to a count that is good enough."""
    solver = Solver(ProofTechniques(symmetry=False, **BY_THE_RULES))
    board = Board(2, komi=0)
    records = sgf_grammar.parse_sgf_collection(solver.proof(board, 1).encode())

    def walk(node, prover):
        if board.is_over():
            return [board.score()]
        moves = {child.get_move()[1]: child for child in node}
        if not moves:
            assert any(word in node.get("C") for word in ("elsewhere", "decided"))
            return [board.score()] * ("decided" in node.get("C"))
        assert len(moves) == (1 if board.to_move == prover else len(board.legal_moves()) + 1)
        scores = []
        for point, child in moves.items():
            board.play("pass" if point is None else f"{'AB'[point[1]]}{point[0] + 1}")
            scores += walk(child, prover)
            board.undo()
        return scores

    blacks, whites = (sgf.Sgf_game.from_coarse_game_tree(each).get_root() for each in records)
    assert min(walk(blacks, Colour.BLACK)) == 1 == max(walk(whites, Colour.WHITE))
    with pytest.raises(HaengmaError, match="not 2"):
        solver.proof(board, 2)


def test_basic_ko_has_no_value(solver):
    with pytest.raises(HaengmaError, match="long-cycle, not 'basic'"):
        solver.solve(Board(2, ko="basic"))


@pytest.mark.parametrize("size", [(1, 1), (1, 25), (25, 25)])
def test_a_proof_on_an_odd_board_keeps_within_its_bounds(size):
    solution = Solver().solve(board := Board(*size), nodes=300)
    assert -size[0] * size[1] <= solution.low <= solution.high <= size[0] * size[1]
    assert board.is_legal(solution.move)
