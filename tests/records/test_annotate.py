import re

import pytest
from sgfmill import sgf

from haengma import HaengmaError
from haengma.records import read_game
from haengma.records.reader import tree_of
from haengma.records.trees.annotate import annotated
from haengma.study.archive.indexing import index_games
from tests.records.test_tree import tree_in
from tests.support import read

OTHER = (["A1", "B1"], "try")
GAME = "(;SZ[9]C[mine];B[ee];W[cc]C[Haengma: I disagree](;B[gg])(;B[ai]))"
NOTES, LINES = {0: "root", 1: "one", 2: "two\nlines", 3: "three"}, {2: OTHER, 3: OTHER}
# As release 0.1.0 wrote it, and then with a note and a move of the user's.
UNMARKED = """(;SZ[9]C[mine

Haengma: The moves are judged by Haengma. Most points are lost at move 2.
Surprising is not the same as bad. It surprises it as much as a blunder.]
;B[ee]C[Haengma: Black leads by about 1.5.
The move is a surprise.
It had 1.0%, as choice 9.
The model expected D4, with 20%.
D4 is 20 times as likely as E5.
Shape: It is solid.
my own line]
(;W[cc]C[Haengma: Move 2, White C7, loses 3.5 points.
Better is A1 (hane), and then B1.
It bends.
White leads by about 0.5.])(;W[ai]C[Haengma: This is 3.5 points better. It bends.];B[bi]@))"""


def shown(record):
    """Without the marks, and on one line but for the breaks in comments."""
    text = re.sub(r"HG(\[[^]]*\])+", "", record.decode())
    return re.sub(r"(?<=[]();])\n+", "", text)


def test_comments_and_variations_stay_as_they_are():
    record = "(;SZ[9]C[a;b];B[ee];C[first]W[cc]TR[aa](;B[gg];W[cg]C[x\\]y])(;B[dd]C[other]))"
    notes = {0: "root", 1: "one]", 2: "two", 3: "three\\", 4: "four"}
    assert shown(annotated(tree_in(record), notes, {})).replace("Haengma: ", "") == (
        "(;SZ[9]C[a;b\n\nroot];B[ee]C[one\\]];C[first\n\ntwo]W[cc]TR[aa]"
        "(;B[gg]C[three\\\\];W[cg]C[x\\]y\n\nfour])(;B[dd]C[other]))"
    )


@pytest.mark.parametrize(
    ("record", "moves", "expected"),
    [
        (";B[ee];W[cc]C[a)];B[gg])", (1, 3), "(;B[ee];W[cc]C[a)](;B[gg])@)@)"),
        (";B[ee](;W[cc];B[gg])(;W[dd]))", (3,), ";B[ee](;W[cc](;B[gg])@)(;W[dd]))"),
        ("(;B[ee])(;B[ai]))", (1,), "(;B[ee])(;B[ai])@)"),
        ("B[ee];W[cc])", (1,), "B[ee];W[cc])"),
        ("HA[2];B[cc];B[gg];W[ee];B[])", (4,), "HA[2];B[cc];B[gg];W[ee](;B[])@)"),
    ],
)
def test_a_variation_is_a_sibling_of_its_move(record, moves, expected):
    result = annotated(tree_in(f"(;SZ[9]{record}"), {}, dict.fromkeys(moves, OTHER))
    assert shown(result) == f"(;SZ[9]{expected}".replace("@", "(;B[ai]C[Haengma: try];W[bi])")


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GBK", "Big5", "UTF-16"])
@pytest.mark.parametrize("text", ["中央", "成功表"])
def test_the_text_survives_in_any_encoding(encoding, text):
    tree = tree_in(f"(;CA[{encoding}]SZ[9];B[ee]C[{text}])".encode(encoding))
    node = sgf.Sgf_game.from_bytes(annotated(tree, {1: "×2"}, {})).get_last_node()
    assert node.get("C") == f"{text}\n\nHaengma: x2"


@pytest.mark.parametrize("name", ["李昌镐".encode("gbk"), b"\xe6\x9f\xaf\xe6\xb4?\xe4\xb8\xad"])
def test_bytes_of_an_unknown_encoding_stay(name):
    assert b"PB[%b]" % name in annotated(tree_in(b"(;PB[%b];B[ee])" % name), {1: "new"}, {})


def test_a_second_review_replaces_the_first():
    first = annotated(tree_in(GAME), NOTES, LINES)
    assert annotated(tree_in(first), NOTES, LINES) == first
    other = {1: "new"}, {1: OTHER}
    assert annotated(tree_in(first), *other) == annotated(tree_in(GAME), *other)
    assert shown(annotated(tree_in(first), {}, {})) == GAME


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("Haengma: one", "Haengma: one So what?", "B[ee]C[So what?]"),
        ("Haengma: one", "Before. Haengma: one\nAfter.", "B[ee]C[Before. \n\nAfter.]"),
        ("Haengma: one", "Haengma: not one", "B[ee]C[Haengma: not one]"),
        ("two\nlines", "t\\\nwo\r\nlines", "W[cc]C[Haengma: I disagree]"),
        ("W[bi]", "W[bi]TR[aa]", "(;B[ai];W[bi]TR[aa])"),
        ("B[bi]HG[line]", "B[bi]HG[line];W[ci]", "(;W[ai];B[bi];W[ci])"),
    ],
)
def test_what_the_user_adds_to_a_review_stays(old, new, kept):
    edited = annotated(tree_in(GAME), NOTES, LINES).decode().replace(old, new)
    assert kept in shown(annotated(tree_in(edited), {}, {}))
    again = annotated(tree_in(edited), NOTES, LINES)
    assert again.count(b"Haengma: try") == again.count(b"[bi]") == 2


def test_a_line_that_the_user_has_made_the_main_line_stays():
    tree = tree_in(annotated(tree_in("(;SZ[9];B[ee])"), {}, {1: OTHER}))
    tree.root.children.reverse()
    assert shown(annotated(tree, {}, {})) == "(;SZ[9](;B[ai];W[bi])(;B[ee]))"


@pytest.mark.parametrize(
    ("more", "end"), [("", ";W[cc])"), (";W[ci]", "(;W[cc])(;W[ai];B[bi];W[ci]))")]
)
def test_a_review_without_marks_is_known_by_its_wording(more, end):
    result = annotated(tree_in(UNMARKED.replace("@", more)), {}, {})
    assert shown(result) == f"(;SZ[9]C[mine];B[ee]C[my own line]{end}"


def test_a_game_from_an_index_has_the_numbers_of_its_file(tmp_path):
    games, _ = read(tmp_path, "(;SZ[9]HA[2];B[cc];B[gg];W[ee])")
    index_games(games, path := str(tmp_path / "games.hgi"))
    result = annotated(tree_of(path, read_game(path)), {3: "three"}, {})
    assert shown(result).endswith(";B[cc];B[gg];W[ee]C[Haengma: three])")


def test_notes_are_not_put_on_another_game_that_has_taken_the_files_place(tmp_path):
    (game,), _ = read(tmp_path, GAME)
    read(tmp_path, "(;SZ[9];B[aa])")
    with pytest.raises(HaengmaError, match="has changed"):
        tree_of(str(tmp_path / "game.sgf"), game)


def test_reviewing_twice_loses_and_repeats_nothing(cli, tmp_path):
    first, second, third = (tmp_path / f"{number}.sgf" for number in range(3))
    first.write_text("(;SZ[9];B[ee];W[cg];B[aa]C[not sure :-\\]\n;W[gd];B[ia];W[ec])")
    cli("review", first, "-o", second, "--jobs", 1)
    cli("review", second, "-o", third, "--jobs", 1)
    assert third.read_bytes() == second.read_bytes()
    nodes = sgf.Sgf_game.from_bytes(third.read_bytes()).get_main_sequence()
    assert (len(nodes), nodes[3].get("C")[:21]) == (7, "not sure :-\\\n\nHaengma")
    assert b"points better" in third.read_bytes()
