from pathlib import Path

import pytest
from sgfmill import sgf

from haengma import HaengmaError
from haengma.records import read_games, to_sgf
from haengma.records.tree import GameInfo, GameTree, Node, open_record

UNTIDY = sorted(Path(__file__).with_name("untidy").glob("*.sgf"))
RECORD = (
    "(;SZ[9]KM[6.5]PB[a\\]b]EV[Cup]AB[aa:ab]C[root];W[ee]C[two\nlines]TR[ee]"
    "(;B[cc];W[])(;B[gg](;W[hh])(;AE[aa]AW[ia]PL[B];B[dd])))"
)


def test_variations_comments_and_marks_survive():
    tree = open_record("game", RECORD.encode()).tree
    assert [node.parent for node in tree.nodes] == [None, 0, 1, 2, 1, 4, 4, 6]
    assert (tree.nodes[0].setup, tree.nodes[0].turn) == ({"A9": "B", "A8": "B"}, "W")
    assert [move.vertex for move in tree.game().moves] == ["E5", "C7", "pass"]
    assert open_record("again", tree.to_sgf().encode()).tree == tree
    root = sgf.Sgf_game.from_string(tree.to_sgf()).get_root()
    assert (root.get("PB"), root.get("EV"), root[0].get("C")) == ("a]b", "Cup", "two\nlines")
    assert (root[0].get("TR"), len(root[0][1])) == ({(4, 4)}, 2)


@pytest.mark.parametrize(
    ("record", "parents"),
    [
        ("(SZ[9];B[ee](;W[cc])(;W[gg]))", [None, 0, 1, 1]),
        ("(;SZ[9]AB[aa,bb](;W[cc])(;W[gg]))", [None, 0, 0]),
        ("(;SZ[9](;AB[aa];W[cc])(;AB[bb];W[gg]))", [None, 0, 1, 0, 3]),
    ],
    ids=["no first semicolon", "commas", "a setup in each branch"],
)
def test_an_unusual_record_keeps_its_variations(record, parents):
    assert [node.parent for node in open_record("game", record.encode()).tree.nodes] == parents


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GBK", "UTF-16"])
def test_a_comment_is_read_in_any_encoding(encoding):
    data = f"(;CA[{encoding}]SZ[9];B[ee]C[中央])".encode(encoding)
    assert open_record("game", data).tree.nodes[1].comment == "中央"


@pytest.mark.parametrize("path", UNTIDY, ids=lambda path: path.stem)
def test_an_untidy_record_has_the_main_line_that_the_reader_finds(path):
    for game in list(read_games(path))[:1]:
        found = open_record(path.name, path.read_bytes()).tree.game()
        assert (found.moves, set(found.setup), found.black) == (
            game.moves,
            set(game.setup),
            game.black,
        )


def test_one_game_of_a_collection_is_opened(games):
    data = "".join(map(to_sgf, games[:3])).encode()
    record = open_record("three", data, 2)
    assert (record.games, record.tree.game().moves) == (3, games[1].moves)
    with pytest.raises(HaengmaError, match="1 to 3, not 4"):
        open_record("three", data, 4)


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([Node(), Node(2), Node(0)], "after its parent"),
        ([Node(), Node(0, ("B", "A1")), Node(1, ("W", "A1"))], "White may not play A1"),
        ([Node(setup={"A1": "B", "A2": "W", "B1": "W"})], "without liberties"),
        ([Node(setup={"pass": "B"})], "cannot be set up"),
        ([Node(move=("B", "Z9"))], "off the 9x9 board"),
    ],
)
def test_an_impossible_tree_is_refused(nodes, message):
    with pytest.raises(HaengmaError, match=message):
        GameTree(GameInfo(9, 9), nodes).game()
