"""Where one game of a file ends, and the next begins."""

import gzip

import pytest

from haengma import HaengmaError
from haengma.records import limits
from haengma.records.parsers import collection
from tests.support import read, vertices

PASSES = ";B[];W[]"
OVER_A_LIMIT = {
    "deep": (lambda: "(;SZ[9]" + "(;C[(]" * 20_050 + ")" * 20_051, "variations nest"),
    "deep and never closed": (lambda: "(;SZ[9]" + "(;" * 20_050, "variations nest"),
    "many moves": (lambda: f"(;{PASSES * 5001}(;B[aa])(;B[bb]))", "10,000 moves"),
    "long comment": (lambda: "(;C[" + r"(;GM[1\]\\)" * 1_600_000 + "](;B[aa]))", "than 16 MiB"),
    "many variations": (lambda: "(;SZ[9]" + "(;B[aa]C[:-)])" * 1_300_000 + ")", "than 16 MiB"),
}


@pytest.mark.parametrize("name", OVER_A_LIMIT)
def test_a_game_over_a_limit_costs_only_itself(tmp_path, name):
    make, message = OVER_A_LIMIT[name]
    games, (skip,) = read(tmp_path, f"(;B[aa]){make()}\n(;GM[1];B[bb])(;B[cc])")
    assert list(map(vertices, games)) == ["A19", "B18", "C17"]
    assert [each.source[-2:] for each in (skip, *games)] == ["#2", "#1", "#3", "#4"]
    assert message in skip.reason


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_the_end_is_found_wherever_the_pieces_are_cut(tmp_path, monkeypatch, size):
    monkeypatch.setattr(collection, "_SCAN_BYTES", size)
    monkeypatch.setattr("haengma.records.parsers.sgf.MAX_NESTING", 2)
    games, skips = read(tmp_path, r"(;(;(;C[\\\])(;GM[1\]\\])(;B[aa]))(;B[cc]))(;B[bb])")
    assert (list(map(vertices, games)), len(skips)) == (["B18"], 1)


def test_a_refused_game_may_end_in_a_byte_that_looks_like_a_backslash(tmp_path):
    games, skips = read(tmp_path, f"(;{PASSES * 5001}C[成功])(;B[bb])".encode("big5"))
    assert (list(map(vertices, games)), len(skips)) == (["B18"], 1)


def test_a_long_game_within_the_limit_is_read(tmp_path):
    long = f"(;B[aa]C[{'x' * (limits.MAX_RECORD_BYTES - 20)}];W[bb])"
    games, skips = read(tmp_path, long * 2)
    assert (list(map(vertices, games)), skips) == (["A19 B18"] * 2, [])


def test_the_end_of_a_game_is_not_looked_for_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "MAX_SKIPPED_BYTES", limits.MAX_RECORD_BYTES)
    with pytest.raises(HaengmaError, match="rest of the file is not read"):
        read(tmp_path, gzip.compress(b"(;C[" + b"x" * 20 * limits.MIB, 1))


@pytest.mark.parametrize(
    "record",
    [
        ";B[ee];W[cc](;PB[A]PW[B]B[gg];W[cg])(;PB[C]PW[D]B[gc];W[cg])",
        ";B[ee];W[cc](;EV[x]PB[A];B[gg];W[cg])(;EV[y]PB[C];B[gc])(;DT[2003]PW[E];B[gd])",
        "PB[A];B[ee];W[cc](;GN[as played]B[gg];W[cg])(;GN[better]B[gc])",
    ],
)
def test_game_information_in_a_variation_starts_no_game(tmp_path, record):
    (game,), _ = read(tmp_path, f"(;FF[4]GM[1]SZ[9]{record})")
    assert (game.width, game.black, vertices(game), game.notes) == (9, "A", "E5 C7 G3 C3", ())


@pytest.mark.parametrize(
    "variations",
    [
        "(;W[jj]EV[one]DT[2001-02-03];B[jd])(;GN[two]PW[y]W[jd];B[jj];W[dj])",
        "(;PW[y]W[jj];B[jd])(;PB[z]PW[y];W[jd]C[(;PB[a\\] :-)])(;PB[z];W[aa])",
        ";W[jj](;B[jd])(;SZ[13]PB[z];B[aa](;W[bb])(;W[cc]))(;AP[merged]B[bb])",
    ],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_a_variation_may_name_other_players_if_the_game_is_closed(tmp_path, variations, copies):
    games, _ = read(tmp_path, f"(;FF[4]GM[1]SZ[13]PB[x];B[dd]{variations})\n" * copies)
    found = [(game.width, vertices(game), game.notes) for game in games]
    assert found == [(13, "D10 K4 K10", ())] * copies


def test_the_end_of_such_a_game_is_found_beyond_what_has_been_read(tmp_path):
    record = f"(;PB[x];B[dd](;W[jj])(;PW[y]W[jd]C[{'x' * 9000}]))"
    games, _ = read(tmp_path, " " * (limits.MIB - 5000) + record)
    assert list(map(vertices, games)) == ["D16 K10"]


@pytest.mark.parametrize("start", ["GM[1]", "PB[x]"])
def test_games_that_all_lack_their_last_parenthesis_stay_apart(tmp_path, start):
    games, _ = read(tmp_path, f"(;{start};B[aa];W[bb]\n" * 5)
    assert list(map(vertices, games)) == ["A19 B18"] * 5


@pytest.mark.parametrize("end", [";W[bb]", "(;W[bb])(;W[cc])"])
def test_new_players_start_a_game_after_one_that_was_never_closed(tmp_path, end):
    games, _ = read(tmp_path, f"(;EV[x]PB[A];B[aa]{end}\n(;EV[x]RO[2]PB[C];B[dd])")
    assert [(game.black, game.move_count) for game in games] == [("A", 2), ("C", 1)]


@pytest.mark.parametrize(
    ("tree", "note"),
    [
        (f"{PASSES}(;B[aa]C[undo])({PASSES * 4})", "3, but a branch at move 3 goes on to move 10"),
        (f"{PASSES * 99}(;B[aa])({PASSES * 15})", "at move 199 goes on to move 228"),
        (f"{PASSES * 99}(;B[aa])({PASSES * 6})", None),
        (f"({PASSES})(;B[aa](;W[bb])(;W[cc]{PASSES * 3}))", "at move 1 goes on to move 8"),
        (f"{PASSES}(;B[aa])({PASSES * 2})", None),
        (f"{PASSES}({PASSES * 10})({PASSES * 14})", None),
        (f"AB[cc]AW[dd](;B[aa])({PASSES * 9})", None),
    ],
    ids=["undo", "late undo", "commentary", "nested", "a few more", "both long", "problem"],
)
def test_a_much_longer_variation_is_noted(tmp_path, tree, note):
    (game,), _ = read(tmp_path, f"(;SZ[9]{tree})")
    assert [each.endswith(note) for each in game.notes] == ([True] if note else [])
