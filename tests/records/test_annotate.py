from pathlib import Path

import pytest
from sgfmill import sgf

from haengma.records import read_game, read_games, to_sgf
from haengma.records.annotate import annotated
from haengma.records.reader import sgf_text_of
from haengma.records.writer import Variation
from haengma.rules import Colour, Move
from tests.support import read

UNTIDY = sorted(Path(__file__).with_name("untidy").glob("*.sgf"))


OTHER = Variation(Move(Colour.BLACK, "A1"), "try")


def annotate(tmp_path, data, comments, variations=None):
    (game, *_), _ = read(tmp_path, data)
    return annotated(sgf_text_of(str(tmp_path / "game.sgf"), game), game, comments, variations)


def test_comments_and_variations_stay_as_they_are(tmp_path):
    record = "(;SZ[9]C[a;b];B[ee];C[first]W[cc]TR[aa](;B[gg];W[cg]C[x\\]])(;B[dd]C[other]))"
    comments = {0: "root", 1: "one]", 2: "two", 3: "three\\", 4: "four"}
    assert annotate(tmp_path, record, comments).decode() == (
        "(;SZ[9]C[a;b\n\nroot];B[ee]C[one\\]];C[first\n\ntwo]W[cc]TR[aa]"
        "(;B[gg]C[three\\\\];W[cg]C[x\\]\n\nfour])(;B[dd]C[other]))\n"
    )


@pytest.mark.parametrize(
    ("record", "moves", "expected"),
    [
        (";B[ee];W[cc]C[a)];B[gg])", (1, 3), "(;B[ee];W[cc]C[a)](;B[gg])@)@)"),
        (";B[ee](;W[cc];B[gg])(;W[dd]))", (2, 3), ";B[ee](;W[cc](;B[gg])@)@(;W[dd]))"),
        (";B[ee];W[cc](;B[gg])(;B[dd]))", (2,), ";B[ee](;W[cc](;B[gg])(;B[dd]))@)"),
        ("B[ee];W[cc])", (1,), "B[ee];W[cc])"),
    ],
)
def test_a_variation_is_a_sibling_of_its_move(tmp_path, record, moves, expected):
    result = annotate(tmp_path, f"(;SZ[9]{record}", {}, dict.fromkeys(moves, OTHER))
    assert result.decode() == f"(;SZ[9]{expected}\n".replace("@", "(;B[ai]C[try])")


def test_a_handicap_that_is_written_as_moves_shifts_nothing(tmp_path):
    result = annotate(tmp_path, "(;SZ[9]HA[2];B[cc];B[gg];W[ee];B[])", {1: "one", 2: "two"})
    assert result.endswith(b"W[ee]C[one];B[]C[two])\n")


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GBK", "UTF-16"])
def test_the_text_survives_in_any_encoding(tmp_path, encoding):
    result = annotate(tmp_path, f"(;CA[{encoding}]SZ[9];B[ee]C[中央])".encode(encoding), {1: "new"})
    assert sgf.Sgf_game.from_bytes(result).get_last_node().get("C") == "中央\n\nnew"


@pytest.mark.parametrize("path", UNTIDY, ids=lambda path: path.stem)
def test_an_untidy_record_is_still_the_same_game(path, tmp_path):
    for game in read_games(path):
        comments = dict.fromkeys(range(game.move_count + 1), "noted")
        variations = dict.fromkeys(range(1, game.move_count + 1, 3), OTHER)
        result = annotated(sgf_text_of(str(path), game), game, comments, variations)
        (tmp_path / "out.sgf").write_bytes(result)
        assert to_sgf(read_game(tmp_path / "out.sgf")) == to_sgf(game)
        assert result.count(b"noted") == len(comments)
