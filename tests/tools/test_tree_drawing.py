import re

import pytest

from haengma.rules import Board
from haengma.search import Limits, Searcher, SearchTrace, Techniques, TreeMove, TreeNode, tree
from haengma.tools.display.tree_drawing import draw_trace


def node(to_move, depth, alpha, beta, score, *moves, ending=None, table_move=None):
    return TreeNode(to_move, depth, alpha, beta, score, ending, table_move, moves)


def drawn(root, move="A1"):
    counts = {"pruned": 1200, "beyond_horizon": 5, "cutoffs": 4, "first_move_cutoffs": 3}
    return draw_trace(SearchTrace(move, 0, False, 2, 9, (move,), 0.5, 7, tree=root, **counts))


REFUTATION = TreeMove("C3", 0.8, 0.7, cutoff=True, searches=(node("B", 0, 1.5, 1.51, 0.25),))
ROOT = node(
    *("B", 2, None, None, 1),
    TreeMove("A1", 0.6, 0.5, searches=(node("W", 1.5, None, None, -1),)),
    TreeMove(
        *("B2", 0.3, 0.4),
        penalty=0.5,
        searches=(
            node("W", 0, -1.51, -1.5, -2),
            node("W", 1.5, -1.51, -1.5, -0.25, REFUTATION, TreeMove("A2", 0.2, 0.3, tree.CUTOFF)),
        ),
    ),
    TreeMove("C1", 0.004, 0.1, tree.MOVE_COUNT),
    TreeMove("pass", 0, 0.001, tree.MOVE_FILTER),
    table_move="A1",
)
PICTURE = """\
Move     Gammas  Prior  Penalty  Depth  Window  Score
B A1      50.0%  60.0%  0.00  1.50  -inf to +inf  +1.00  table's move, best
B B2      40.0%  30.0%  0.50  0.00  null +1.00  >= +1.50
  re-search                   1.50  null +1.00  <= -0.25
|  W C3   70.0%  80.0%  0.00  0.00  null -1.51  >= -0.25  CUT-OFF
|  1 cut off
1 pruned by move count: C1 0.40%
1 filtered out: pass"""


def test_each_row_is_from_the_view_of_the_moves_player():
    _, picture, _, counts = drawn(ROOT).split("\n\n")
    assert re.sub(" +", " ", picture) == re.sub(" +", " ", PICTURE)
    assert counts.endswith(
        "Pruned moves: 1,200. Beyond the horizon: 5.\nCut-offs: 4. First-move cut-offs: 3 (75%)."
    )


def test_it_says_when_the_tree_is_not_the_whole_story():
    assert "unfinished" not in drawn(ROOT)
    assert "It chose A1, but the unfinished one found B2 better." in " ".join(
        drawn(ROOT, "B2").split()
    )
    assert "there is no tree" in drawn(None)


@pytest.mark.parametrize("changes", [{}, {"ordering": False, "table": False, "fractional": False}])
def test_a_large_tree_fits_two_screens_and_keeps_its_best_move(nine, network, games, changes):
    searcher = Searcher(nine, Techniques.player(**changes), value=network)
    trace = searcher.trace(games[0].board(20), Limits(depth=3 if changes else 7))
    lines = draw_trace(trace).splitlines()
    assert len(lines) <= 66
    assert [line for line in lines if len(line) > 100] == []
    assert any(line.startswith(f"{trace.tree.to_move} {trace.move} ") for line in lines)


def test_a_proof_is_shown_as_one(nine):
    exact = Searcher(nine, Techniques.textbook(pruning=False, filters=False))
    text = draw_trace(exact.trace(Board(3, 1, komi=0), Limits(depth=20)))
    assert re.search(r"^B B1 .* won by 3 .*best$", text, re.M)
    assert re.search(r"^\|  W pass .* lost by 3", text, re.M)
