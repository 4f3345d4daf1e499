"""What a problem's file says of its moves, in the ways that authors mark them."""

import pytest

from haengma.records.trees.problems import problem_starts
from haengma.records.trees.solutions import FileSolution
from haengma.rules import Colour
from tests.records.test_tree import tree_in

SETUP = "(;SZ[9]AB[ag:eg]AW[ah:dh]"


@pytest.mark.parametrize(
    ("lines", "verdicts"),
    [
        ("(;B[ai];W[bi])(;B[bi];W[ai];B[ci]C[Correct. It dies])", [False, True]),
        (
            "(;B[ai]C[Also correct.])(;B[bi]C[Almost correct])(;B[ci]C[Incorrect])",
            [True, False, False],
        ),
        ("(;B[ai]C[Right side first?])(;B[bi];W[ai]C[Well done RIGHT])", [False, True]),
        ("(;B[ai]C[不正解])(;B[bi]N[正解];W[ai])(;B[ci]TE[1])", [False, True, True]),
        ("(;B[ai])(;B[bi];C[Correct])", [False, True]),
        ("(;B[ai];W[bi])(;B[bi])", [True, None]),
        (
            "(;B[ai];W[bi]C[Wrong: it lives])(;B[bi])(;B[ci]WV[])(;B[di])",
            [False, True, False, None],
        ),
        ("(;B[ai]HG[try])(;B[bi]C[Correct])(;B[ci]HG[try]C[Correct])", [None, True, True]),
        ("(;B[ai]HG[try])", [None]),
    ],
)
def test_first_moves(lines, verdicts):
    root = tree_in(f"{SETUP}{lines})").root
    assert list(map(FileSolution(root, Colour.BLACK).is_right, root.children)) == verdicts


def test_the_reply_leads_on_to_a_correct_line_and_the_last_mark_ends_it():
    root = tree_in(f"{SETUP};B[bi](;W[ei];B[fi])(;W[ai];B[ci]C[Correct];W[di];B[ei]))").root
    solution, (first,) = FileSolution(root, Colour.BLACK), root.children
    aside, reply = first.children
    assert (solution.next_move(first), solution.is_right(aside.children[0])) == (reply, None)
    assert (solution.is_end(first), solution.is_end(reply.children[0])) == (False, True)


@pytest.mark.parametrize(
    ("record", "starts"),
    [
        (f"{SETUP};B[];W[bi])", [1]),
        (f"{SETUP}(;B[];W[bi])(;B[bi]))", [0]),
        (f"{SETUP};PL[W];W[bi])", [1]),
        ("(;SZ[9](;AB[aa]AW[bb];B[cc])(;AB[dd]AW[ee]))", [1, 3]),
        (f"{SETUP}RE[B+R];B[bi])", []),
        ("(;SZ[9]AB[cc][gg];W[ee])", []),
    ],
)
def test_where_problems_start(record, starts):
    tree = tree_in(record)
    nodes = [node for node, _ in tree.walk()]
    assert list(map(nodes.index, problem_starts(tree))) == starts
