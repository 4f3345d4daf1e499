"""Each released name of a technique is still taken, and still has its effect.

It may be an alias of a newer name, so signatures and `dataclasses.fields` are not looked at.
"""

import dataclasses
import json

import pytest
from haengma.evaluation import MoveEvaluator, StateEvaluator

from haengma.records import read_game
from haengma.rules import Board
from haengma.search import Limits, Searcher, Techniques
from haengma.solver import ProofTechniques, Solver

pytestmark = pytest.mark.usefixtures("files")

# By name: its default, its tuned value, and a change of that.
SEARCH = {
    "ordering": (True, True, False),
    "table": (True, True, False),
    "pruning": (True, True, False),
    "filters": (True, True, False),
    "max_moves": (2, 14, 3),
    "mass": (0.5, 0.995, 0.7),
    "null_windows": (False, True, False),
    "aspiration": (False, False, True),
    "killers": (False, False, True),
    "history": (False, False, True),
    "symmetry": (False, True, False),
    "memo": (False, True, False),
    "advice": (False, True, False),
    "fractional": (False, True, False),
    "re_search": (False, True, False),
    "quiescence": (False, False, True),
    "toll": (0.0, 0.15, 5.0),
    "caution": (0.0, 0.5, 4.0),
    "ko_toll": (0.0, 0.0, 10.0),
}
PROOF = [
    *("ordering", "advice", "killers", "history", "table", "look_ahead", "peeking"),
    *("scouting", "trusting", "symmetry", "benson", "miai", "eye_spaces"),
]
EVALUATORS = "--model", "coulom.hgm", "--value", "value-network.hgm"
KO = """
    . . . . .
    . X O . .
    X O . O .
    . X O . .
    . . . . .
"""


def as_flag(name, setting):
    words = ("off", "on")[setting] if isinstance(setting, bool) else setting
    return "--techniques", f"{name}={words}"


def search(techniques, board):
    model, value = MoveEvaluator.load("coulom.hgm"), StateEvaluator.load("value-network.hgm")
    return Searcher(model, techniques, value=value).search(board, Limits(nodes=400))


@pytest.mark.parametrize("name", SEARCH)
def test_a_technique_of_the_search(name):
    default, _, change = SEARCH[name]
    tuned = {each: value for each, (_, value, _) in SEARCH.items()}
    assert getattr(Techniques(), name) == default
    ways = [
        Techniques.tuned(**{name: change}),
        dataclasses.replace(Techniques.tuned(), **{name: change}),
        Techniques(**tuned | {name: change}),
    ]
    assert [getattr(each, name) for each in ways] == [change] * 3
    assert ways[0] == ways[1] != Techniques.tuned(**{name: tuned[name]})
    assert ways[2] == dataclasses.replace(Techniques(**tuned), **{name: change})
    boards = Board.from_diagram(KO), Board(3), read_game("games.sgf", 22).board(30)
    assert any(search(ways[2], each) != search(Techniques(**tuned), each) for each in boards)


@pytest.mark.parametrize("name", SEARCH)
def test_the_players_take_it(cli, name):
    change = SEARCH[name][-1]
    options = *EVALUATORS, "--nodes", 400, *as_flag(name, change)
    replies = cli("gtp", *options, typed="boardsize 5\nhaengma-line\n")
    line = replies.partition("VAR")[2].splitlines()[0].split()[1::2]
    assert tuple(line) == search(Techniques.tuned(**{name: change}), Board(5)).line
    game = cli("play", *options, "--size", 5, "--json", typed="resign\n")
    assert json.loads(game)["winner"] == "W"


def proofs(techniques):
    solver = Solver(techniques, model="coulom.hgm", value="value-network.hgm")
    yield solver.solve(Board(3, komi=0), ko="long-cycle", nodes=5000)
    yield solver.solve(Board(4, 3, komi=0), ko="long-cycle", nodes=20_000)
    corner = ".......\n" * 2 + "XXXXX..\nOOOOX..\n" + "...OX..\n" * 2
    yield solver.solve_problem(Board.from_diagram(corner), nodes=20_000)


@pytest.mark.parametrize("name", PROOF)
def test_a_technique_of_the_solver(cli, name):
    usual, without = ProofTechniques(**{name: True}), ProofTechniques(**{name: False})
    assert getattr(ProofTechniques(), name)
    assert (getattr(usual, name), getattr(without, name)) == (True, False)
    assert dataclasses.replace(usual, **{name: False}) == without
    assert any(one != other for one, other in zip(proofs(usual), proofs(without), strict=True))
    options = "--size", 3, "--ko", "long-cycle", "--nodes", 5000, *as_flag(name, False)
    found = json.loads(cli("solve", *EVALUATORS, *options, "--json"))
    assert found["nodes"] == next(proofs(without)).nodes
