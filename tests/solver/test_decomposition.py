"""Decomposition search, against a proof that takes the whole board as one."""

import random

import numpy as np
import pytest

from haengma.kernels import signed
from haengma.policy import MoveEvaluator
from haengma.rules import Board, Colour
from haengma.solver import ProofTechniques, Solver
from haengma.solver.proof_settings import Budget
from haengma.solver.score.decomposition import holds
from haengma.solver.score.proof_search import ProofSearch
from haengma.solver.score.region_table import Region, key_of
from haengma.solver.score.shortcuts import takes_every_region
from haengma.value import StateEvaluator


@pytest.fixture(scope="module")
def prover():
    model, value = MoveEvaluator.load("playout", 5), StateEvaluator.load("network", 5)
    return ProofSearch(model, value, ProofTechniques(decomposition=False), 2**14)


def region_of(diagram):
    """The chain is drawn with #, our other stones with X, and theirs with O."""
    marks = "".join(reversed(diagram.split()))
    sets = (
        sum(1 << at for at, mark in enumerate(marks) if mark in kind) for kind in (".XO", "X", "O")
    )
    return Region(*sets)


def eyes_of(prover, diagram, jumps=2):
    """The most that the points outside the chain are worth, or None if they do not hold."""
    rows = diagram.split()
    prover.open(Board(len(rows[0]), len(rows)), "positional")
    local, region = prover.proof.local, region_of(diagram)
    local.nodes, local.most_nodes = 0, 10**6
    held = [e for e in range(3) if holds(local, prover.proofs.regions, region, e, signed(jumps))]
    return max(held, default=None)


@pytest.mark.parametrize(
    ("diagram", "eyes"),
    [
        ("##### #...#", 1),  # straight three
        ("###### #....#", 2),  # straight four
        ("#### #..# #..#", 1),  # square four
        ("##### .#.##", 2),
        ("##### ...## ...## #####", 2),  # rectangular six on the side
        ("###### #.OO.#", 1),  # taking them leaves two points, or three with a stone inside
        ("##### OOOO# .O.O#", None),  # they live
        ("##### ..... ..... .....", None),  # they have room to
    ],
)
def test_known_shapes(prover, diagram, eyes):
    assert eyes_of(prover, diagram) == eyes


def test_a_capture_from_inside_takes_a_jump(prover):
    diagram = "###### OOOOO# O.XOO#"
    assert eyes_of(prover, diagram, jumps=0) is None
    assert eyes_of(prover, diagram) is not None


def test_only_mirror_images_share_a_key(prover):
    prover.open(Board(3), "positional")
    chooser, images_by_key = random.Random(0), {}
    for _ in range(300):
        grid = np.array(chooser.choices("#.XO", [4, 4, 1, 1], k=9)).reshape(3, 3)
        turned = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
        diagrams = frozenset(" ".join(map("".join, each)) for each in turned)
        keys = {key_of(prover.proof.local.keys, region_of(each), 1) for each in diagrams}
        assert len(keys) == 1
        assert images_by_key.setdefault(keys.pop(), diagrams) == diagrams


def lopsided_game(size, rule, chooser):
    """Black to move, after a game in which White has often passed."""
    board = Board(*size, komi=0, ko="situational" if rule == "long-cycle" else rule)
    for _ in range(chooser.randrange(2, size[0] * size[1] * 3 // 4)):
        for passes in (0, 0.3):
            moves = board.legal_moves()
            board.play(chooser.choice(moves) if moves and chooser.random() >= passes else "pass")
    return board


@pytest.mark.parametrize("rule", ["positional", "situational", "long-cycle"])
def test_each_win_is_one_without_it(prover, rule):
    chooser, confirmed, search = random.Random(rule), 0, prover.thread.search
    for _ in range(150):
        board = lopsided_game(
            chooser.choice([(4, 4), (5, 3), (4, 3), (7, 2), (8, 1)]), rule, chooser
        )
        prover.open(board, rule)
        search.nodes, search.max_nodes, state = 0, 10**6, prover.board.state
        if not prover.is_finished() and takes_every_region(
            state, search, prover.proof, prover.proofs
        ):
            answers = []
            with prover.after(int(prover.proof.steps[state.move_count].move)):
                prover.work(
                    lambda a=answers: a.append(prover.reaches(prover.best)), Budget(None, 20_000)
                )
            assert all(answers), board.moves
            confirmed += len(answers)
    assert confirmed >= 20


def test_it_saves_nodes_on_5x5():
    board = Board(5)
    for move in ["C3", "C4", "D4", "A1", "B4", "D2", "B2", "D1", "D3", "E3"]:
        board.play(move)
    assert board.to_move == Colour.BLACK
    quick = Solver().solve(board, ko="long-cycle", nodes=30_000)
    slow = Solver(ProofTechniques(decomposition=False)).solve(
        board, ko="long-cycle", nodes=quick.nodes
    )
    assert (quick.value, slow.proven) == (25, False)
