"""A fixed search enters the same positions as before.

The evaluators are frozen files, and neither is a network: those add float32 in an order that
depends on the processor. After a deliberate change of a search, copy the new figures from the
failures into `node_counts.json`.
"""

import json
from pathlib import Path

import pytest

from haengma.policy import MoveEvaluator
from haengma.records import read_game
from haengma.rules import Board
from haengma.search import Limits, Searcher, Techniques
from haengma.solver import Solver
from haengma.value import StateEvaluator

pytestmark = pytest.mark.usefixtures("files")

COUNTS = json.loads(Path(__file__).with_name("node_counts.json").read_text())
POSITIONS = {"opening": (21, 7), "middle": (22, 30), "ending": (23, 55)}  # game and move
SIX_IN_THE_CORNER = """
    . . . . . . .
    . . . . . . .
    X X X X X . .
    O O O O X . .
    . . . O X . .
    . . . O X . .
"""


def search(kind, position):
    model, board = MoveEvaluator.load("coulom.hgm"), board_of(*POSITIONS[position])
    if kind == "textbook":
        return Searcher(model, Techniques(max_moves=5, mass=0.9)).search(board, Limits(depth=6))
    searcher = Searcher(model, Techniques.player(), value=StateEvaluator.load("value-linear.hgm"))
    return searcher.search(board, Limits(depth=8))


def board_of(game, move):
    return read_game("games.sgf", game).board(move)


def prove(question):
    solver = Solver(model="coulom.hgm", value="value-linear.hgm")
    if question == "3x3":
        return solver.solve(Board(3), ko="long-cycle", nodes=10**6)
    return solver.solve_problem(Board.from_diagram(SIX_IN_THE_CORNER), nodes=10**6)


@pytest.mark.parametrize("position", POSITIONS)
@pytest.mark.parametrize("kind", ["textbook", "player"])
def test_a_search(kind, position):
    found = search(kind, position)
    figures = {"move": found.move, "nodes": found.nodes, "evaluations": found.evaluations}
    assert figures == COUNTS[f"{kind}, {position}"]


@pytest.mark.parametrize(("question", "value"), [("3x3", 9), ("six in the corner", 1)])
def test_a_proof(question, value):
    found = prove(question)
    assert (found.proven, found.value) == (True, value)
    assert {"move": found.move, "nodes": found.nodes} == COUNTS[f"proof, {question}"]
