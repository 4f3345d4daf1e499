"""The reader and the writer, against sgfmill."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sgfmill import sgf

from haengma.records import Game, read_games, to_sgf
from haengma.rules import Board, Colour
from tests.support import after, random_board, read, vertex_at

texts = st.text(st.characters(exclude_categories=["Cs", "Cc", "Z"]) | st.sampled_from("[]\\;()"))


def moves_of(record):
    moves = [node.get_move() for node in record.get_main_sequence()]
    return [(side.upper(), vertex_at(at[1], at[0]) if at else "pass") for side, at in moves if side]


def our_moves(game):
    return [(colour.letter, vertex) for colour, vertex in game.moves]


@given(size=st.integers(2, 25), seed=st.integers(0, 999), name=texts, comment=texts)
def test_sgfmill_reads_what_we_write_as_we_do(tmp_path, size, seed, name, comment):
    game = Game.from_board(random_board(size, size, seed, 25), black=name)
    text = to_sgf(game, comment)
    (ours,), _ = read(tmp_path, text)
    theirs = sgf.Sgf_game.from_string(text)
    assert our_moves(ours) == moves_of(theirs) == our_moves(game)
    assert ours.black == theirs.get_player_name("b") == (name or None)


@given(st.lists(st.tuples(st.integers(0, 99), texts), max_size=40))
def test_the_main_line_of_any_tree_is_sgfmills(tmp_path, growth):
    record = sgf.Sgf_game(19)
    nodes = [(record.get_root(), 0)]
    for number, (choice, comment) in enumerate(growth):
        parent, depth = nodes[-1 - choice % min(3, len(nodes))]
        node = parent.new_child()
        node.set_move("bw"[depth % 2], (2 * (number // 9), 2 * (number % 9)))
        node.set("C", comment)
        nodes.append((node, depth + 1))
    (game,), _ = read(tmp_path, record.serialise())
    assert our_moves(game) == moves_of(record)


def test_setup_and_turn_survive_writing(tmp_path):
    board = Board.from_diagram("X . .\n. O .", Colour.WHITE, komi=-2)
    for position in (board.copy(), after(board, "C1 pass")):
        (game,), _ = read(tmp_path, to_sgf(Game.from_board(position)))
        again = game.board()
        assert (str(again), again.to_move, again.komi) == (str(position), position.to_move, -2)


def test_a_variation_at_every_move_needs_no_recursion(tmp_path):
    (game,), _ = read(tmp_path, "(;SZ[9]" + "(;B[](;W[]" * 4000 + ")" * 8001)
    assert game.move_count == 8000


@pytest.mark.parametrize("name", ["pro19-valid.zip", "kgs-2006-01.zip", "thirteen.zip", "wild.zip"])
def test_real_games_agree_with_sgfmill(real_games, name):
    path, compared = real_games / name, 0
    with zipfile.ZipFile(path) as archive:
        for game in read_games(path):
            member = game.source.removeprefix(f"{path}:").removesuffix("#1")
            try:
                record = sgf.Sgf_game.from_bytes(archive.read(member), override_encoding="latin-1")
                theirs = moves_of(record)
            except (KeyError, ValueError):
                continue
            if not any(note.startswith(("illegal", "handicap", "syntax")) for note in game.notes):
                assert (our_moves(game), game.width) == (theirs, record.get_size()), game.source
                compared += 1
    assert compared > 50


@pytest.mark.parametrize(
    ("name", "count", "causes"), [("wild.zip", 94, []), ("fox.7z", 497, ["handicap"] * 3)]
)
def test_wild_archives_lose_only_what_cannot_be_known(real_games, name, count, causes):
    skips = []
    assert len(list(read_games(real_games / name, on_skip=skips.append))) == count
    assert [skip.reason.partition(":")[0] for skip in skips] == causes
