"""The tree searches and the notebook in `examples/`, run as a user runs them."""

import ast
import importlib
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

from haengma import Workers
from haengma.arena import Match
from tests.support import HAENGMA

EXAMPLES = Path(__file__).parents[1] / "examples"
PUCT = EXAMPLES / "puct.py"
MCTS, NOTEBOOK = EXAMPLES / "mcts.py", EXAMPLES / "from_games_to_explanations.ipynb"


@pytest.fixture
def notebook():
    return nbformat.read(NOTEBOOK, as_version=4)


def test_they_import_only_public_names(notebook):
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    for source in (MCTS.read_text("utf-8"), PUCT.read_text("utf-8"), "\n".join(cells)):
        imports = [each for each in ast.parse(source).body if isinstance(each, ast.ImportFrom)]
        ours = [each for each in imports if each.module.startswith("haengma")]
        assert ours
        for each in ours:
            public = importlib.import_module(each.module).__all__
            assert {alias.name for alias in each.names} <= set(public)


def test_the_tree_search_beats_greedy_with_the_same_model():
    search = [sys.executable, str(MCTS), "--model", "coulom", "--simulations", "300", "--seed", "1"]
    greedy = [*HAENGMA, "gtp", "--player", "greedy", "--model", "coulom"]
    results = Match((search, greedy)).play(8, Workers(jobs=1))
    assert sum(game.points for game in results) >= 6


def test_puct_beats_greedy_with_the_same_model():
    search = [sys.executable, str(PUCT), "--model", "playout", "--evaluations", "40"]
    greedy = [*HAENGMA, "gtp", "--player", "greedy", "--model", "playout"]
    results = Match((search, greedy)).play(6, Workers(jobs=1))
    assert {game.ending for game in results} <= {"count", "resignation"}
    assert sum(game.points for game in results) >= 5


def test_the_notebook_plots_and_explains(notebook, tmp_path):
    nbclient.execute(notebook, cwd=tmp_path, timeout=1200)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("image/png"), kinds.count("image/svg+xml")) == (3, 1)
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    assert "first choice" in printed
    assert not [output for output in outputs if output.get("name") == "stderr"]
