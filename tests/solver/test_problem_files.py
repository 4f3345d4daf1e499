"""Problems as people save them, and proofs that must be true of the position in the file."""

import json

import pytest
from sgfmill import sgf

from haengma.records.parsers.sgf import parse
from haengma.records.trees.problems import problems_of

CORNER = "AW[oc:sc][oa][ob]AB[pb:sb][pa]"  # whoever plays S19 decides Black's life
OTHER = "AB[aq:eq][er][es]AW[ar:dr][ds]"


@pytest.fixture
def solve(cli, tmp_path):
    def run(record, *words):
        (tmp_path / "problem.sgf").write_text(record)
        return cli("solve", tmp_path / "problem.sgf", "--nodes", 200_000, *words)

    return run


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (f"(;SZ[19]{CORNER}PL[W](;AW[ra]LB[ra:1]C[Right])(;AW[qa]AB[ra]C[Wrong]))", []),
        (f"(;SZ[19]{CORNER};AW[ra]LB[ra:1])", []),
        (f"(;SZ[19]{CORNER}PL[W](;B[ra]C[If Black had the move])(;W[ra]C[Right]))", []),
        (f"(;SZ[19];{CORNER};PL[W])", []),
        (f"(;SZ[19]{CORNER}W[qa])", []),
        (f"(;SZ[19]{CORNER};B[](;W[ra]C[Right])(;W[qa];B[ra]))", []),
        (f"(;SZ[19]{CORNER}PL[B];B[tt];W[ra])", []),
        (f"(;SZ[19]{CORNER}B[];W[ra])", []),
        (f"(;SZ[19]{CORNER};B[])", []),
        (f"(;SZ[19]{CORNER};C[Kill it];B[pass];W[ra])", []),
        (f"(;SZ[19]{CORNER}(;B[];W[ra])(;W[qa]C[Wrong]))", []),
        (f"(;SZ[19]{CORNER};W[];B[];W[ra])", []),
        (f"(;SZ[19];B[];{CORNER};W[ra])", []),
        (f"(;SZ[19]{CORNER}(;W[];B[ra]C[Wrong])(;W[ra]C[Right]))", []),
        (f"(;SZ[19]{CORNER}C[see [1] and [2];AW[ra]LB[ra:1]", []),
        ("(;SZ[19];AW[oc:sc][oa][ob];AB[pb:sb][pa];W[qa])", []),
        (f"(;SZ[19](;{OTHER}PL[B];B[bs])(;{CORNER}PL[W];W[ra]))", ["--game", 2]),
        (f"(;SZ[19]{OTHER})(;SZ[19](;N[Part](;{OTHER})(;{CORNER};W[ra])))", ["--game", 3]),
    ],
)
def test_white_kills_however_the_file_is_saved(solve, record, words):
    found = json.loads(solve(record, *words, "--json"))
    assert (found["to_move"], found["goal"], found["move"]) == ("W", "kill", "S19")
    assert (found["proven"], found["outcome"]) == (True, "dies")


def test_a_pass_only_hands_over_the_move(solve):
    record = "(;SZ[19]AB[ap:ep][eq:es]AW[aq:dq][ar:dr][ds];B[](;W[bs]C[Correct])(;W[as];B[bs]))"
    found = json.loads(solve(record, "--json"))
    assert [found[key] for key in ("to_move", "move", "outcome")] == ["W", "B1", "lives"]


def test_a_first_line_that_disagrees_with_the_file_gets_a_note():
    def notes(line):
        draft = parse(f"(;SZ[19]{CORNER}PL[W];{line})".encode(), 0).finish()
        return next(problems_of(draft)).notes

    assert "the first line starts with Black" in notes("B[ra]")[0]
    assert notes("W[ra]") == []


def test_the_room_along_an_edge_counts(solve):
    found = json.loads(solve("(;SZ[13]PL[B]AB[bl:el][bm][cm]AW[ak:ik][il])", "--json"))
    assert (found["proven"], found["outcome"], found["move"]) == (True, "lives", "A2")


@pytest.mark.parametrize(("gap", "outcome"), [("AB[es]", "dies"), ("", "lives")])
def test_a_group_with_one_eye_is_not_dead_if_it_can_reach_a_friend(solve, gap, outcome):
    record = f"(;SZ[19]PL[W]{gap}AB[aq:eq][er]AW[ar:dr][ds][cs][gs][gr:kr][is][ks])"
    found = json.loads(solve(record.replace("[es]AB", "[es]"), "--target", "A2", "--json"))
    assert (found["proven"], found["outcome"]) == (True, outcome)


def test_a_kill_is_proven_though_the_group_can_crawl_out(solve):
    found = json.loads(solve("(;SZ[19]PL[W]AB[aq:eq][er]AW[ar:dr][ds][cs])", "--json"))
    assert (found["proven"], found["outcome"]) == (True, "dies")


def test_a_death_that_rests_on_the_frame_is_not_called_proven(solve):
    record = "(;SZ[19]PL[B]AB[aq:gq][gr]AW[ar:er])", "--target", "A2", "--nodes", 2500
    found = json.loads(solve(*record, "--json"))
    assert (found["proven"], found["holds_in_region"], found["outcome"]) == (False, True, "dies")
    assert "If the points marked , were Black's living stones" in solve(*record)


def test_the_assumption_stands_beside_the_result(solve):
    assert "assumes that the surrounding stones at E1 live" in solve(f"(;SZ[19]{OTHER}PL[B])")
    assert "assumes nothing" in solve(f"(;SZ[19]{OTHER}PL[W])")


def test_variations_answer_the_replies_and_refute_the_wrong_moves(solve):
    record = "(;SZ[19]PL[B]AB[ap:ep][eq:es]AW[aq:dq][dr][ds])"
    right, *wrong = sgf.Sgf_game.from_string(solve(record, "--variations")).get_root()

    def verdicts(node):
        return {each for child in node for each in verdicts(child)} or {node.get("C")}

    assert right.get_move() == ("b", (1, 1))
    assert len(right) >= 3
    assert verdicts(right) == {"Correct. Proven: White dies."}
    assert set().union(*map(verdicts, wrong)) == {"Wrong: White lives.", "Wrong: White is in ko."}
    assert all(len(each) == 1 for each in wrong)


@pytest.mark.parametrize(
    ("stones", "fate"),
    [
        ("AB[ar:cr][cs]AW[aq:dq][dr][ds]", "Black dies"),
        ("AW[ar:er][es]AB[aq:fq][fr][fs]", "White lives"),
    ],
)
def test_a_hopeless_problem_has_no_correct_move(stones, fate, cli, tmp_path):
    (tmp_path / "in.sgf").write_text(f"(;SZ[19]PL[B]{stones})")
    printed = cli("solve", tmp_path / "in.sgf", "-o", tmp_path / "out.sgf")
    assert f"whatever Black plays, {fate}" in printed
    assert "As good" not in printed
    assert "Correct" not in (tmp_path / "out.sgf").read_text()
