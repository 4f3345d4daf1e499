"""The work on a game: its changes, the states of a game against Haengma, and the shelf."""

import contextlib
import lzma
import random
import sqlite3
from pathlib import Path

import pytest

from haengma import HaengmaError
from haengma.player import Player
from haengma.records import read_game
from haengma.records.record_files import RecordFile, files_around
from haengma.rules import Board, Colour
from haengma.study.board import counting, editing, playing, shelf
from haengma.study.board.files import open_files, saved_file, start
from haengma.study.board.tree_views import position_data, work_data

STORED = Path(__file__).with_name("work-1.sqlite.xz")


@pytest.fixture
def kept(tmp_path):
    return shelf.Shelf(tmp_path / "data")


@pytest.fixture
def opened(kept):
    return lambda record: open_files(kept, [RecordFile("a.sgf", record.encode())])


def text_of(work):
    return work.editor.tree.to_sgf().replace("\n", "")


def test_every_change_is_undone_and_redone_even_after_it_was_stored(kept, opened):
    work, _ = opened("(;SZ[5]RE[B+R]XX[y];B[aa]C[one](;W[bb];B[cc])(;W[cc]TR[aa]))")
    chance, texts = random.Random(1), [text_of(work)]
    changes = [
        lambda work, at, vertex: editing.play(work, at, vertex),
        lambda work, at, vertex: editing.play(work, at, vertex, Colour.WHITE),
        lambda work, at, vertex: editing.set_up(
            work, at, {vertex: chance.randrange(3)}, Colour.BLACK
        ),
        lambda work, at, vertex: editing.comment(work, at, vertex, "other"),
        lambda work, at, vertex: editing.promote(work, at),
        lambda work, at, vertex: editing.delete(work, at),
    ]
    for _ in range(120):
        with kept.changing(work.id) as work:
            at, before = chance.choice(list(work_data(work)["nodes"])), text_of(work)
            try:
                chance.choice(changes)(work, at, chance.choice("ABC") + chance.choice("345"))
            except HaengmaError:
                assert text_of(work) == before
            texts[len(work.editor.done) :] = [text_of(work)]
    work = kept.read(work.id)
    assert len(texts) > 50
    for step, expected in ((work.editor.undo, texts[-2::-1]), (work.editor.redo, texts[1:])):
        for text in expected:
            assert (step() in work.editor, text_of(work)) == (True, text)


def test_a_move_after_a_finished_game_is_a_variation(opened):
    work, _ = opened(record := "(;SZ[9]RE[B+R];B[aa])")
    added = editing.play(work, 1, "E5")
    assert work.played(work.line_through(0)).game.move_count == 1
    editing.delete(work, added)
    assert text_of(work) == record


@pytest.mark.parametrize(
    ("record", "node", "turn"),
    [
        (";AB[aa][bb];W[cc];B[dd]", 1, "W"),
        ("B[aa];W[cc]", 0, "B"),
        ("AB[aa]AW[bb];B[];W[cc]", 1, "W"),
        ("HA[2];B[cc];B[gg];W[ee]", 2, "W"),
        ("HA[2];B[cc];W[];B[gg];W[ee]", 3, "W"),
    ],
)
def test_a_record_opens_where_play_begins(opened, record, node, turn):
    work, at = opened(f"(;SZ[9]{record})")
    assert (at, position_data(work, at)["to_move"]) == (node, turn)


def test_comments_past_an_illegal_move_can_be_read_but_no_move_is_added_there(opened):
    work, _ = opened("(;SZ[9];B[ee];W[ee];B[cc]C[later])")
    position = position_data(work, 3)
    assert (position["comment"], "".join(position["rows"]).count("X")) == ("later", 1)
    assert "move 2, White E5" in position["fault"]
    with pytest.raises(HaengmaError, match="illegal move"):
        editing.play(work, 3, "A1")


def play_in_turn(work, at, *vertices):
    for vertex in vertices:
        is_persons = position_data(work, at)["to_move"] == "B"
        at = playing.play(work, at, vertex, is_persons)
    return at


def test_a_move_that_is_taken_back_stays_and_the_game_is_the_main_line(kept):
    work = start(kept, playing.new_game(9, 9))
    at = play_in_turn(work, playing.begin(work, 0, "B", "Kim", 1, None), "A1", "E5")
    at = play_in_turn(work, playing.take_back(work, at), "C3", "resign")
    assert text_of(work).endswith("RE[B+R](;B[cg])(;B[ai];W[ee]))")
    at = play_in_turn(work, playing.take_back(work, at), "G7", "A9", "resign")
    assert "RE[B+R](;B[cg])(;B[ai];W[ee])(;B[gc];W[aa]C[A game against" in text_of(work)


def test_after_two_passes_the_person_moves_first_and_the_result_waits(kept):
    work = start(kept, playing.new_game(9, 9))
    at = play_in_turn(work, playing.begin(work, 0, "B", "Kim", 1, None), "E5", "pass", "pass")
    assert (work.editor.state.state, work.header("RE")) == ("counting", "")
    at = playing.resume(work, playing.accept(work, "B+73.5"))
    assert (work.editor.state.state, work.header("RE")) == ("playing", "")
    assert position_data(work, at)["to_move"] == "B"


@pytest.mark.parametrize("name", ["sample", "greedy"])
def test_a_weak_level_passes_when_the_game_is_over_and_not_before(opened, name):
    searcher = Player().searcher(Board(9))
    walls = "(;SZ[9]KM[7.5]AB[ea:ei][da:di][bb][bh][ha]AW[fa:fi][hc][hg][ae];B[])"
    for record, passes in ((walls, True), ("(;SZ[9]KM[-5];B[ee];W[cc];B[])", False)):
        work, _ = opened(record)
        game = work.game_at(len(list(work.editor.tree.walk())) - 1)
        assert (playing.engines_move(game, Player(name, seed=1), searcher) == "pass") == passes


@pytest.mark.parametrize("rules", ["Chinese", "Japanese"])
def test_the_totals_make_the_score_whatever_is_marked_dead(opened, rules):
    work, _ = opened(f"(;SZ[9]RU[{rules}]KM[6.5]AB[ea:ei][ha][hc]AW[fa:fi][bb])")
    game = work.game_at(0)
    assert counting.toggled(game, None, "H7") == {"B8"}
    for dead in (None, {"B8"}, counting.toggled(game, None, "E1")):
        count = counting.final_count(game, dead)
        black, white = (sum(count["parts"][side].values()) for side in "BW")
        assert black - white == count["score"]


def test_only_records_that_were_just_looked_at_make_way(kept, opened):
    work, _ = opened("(;SZ[9])")
    with kept.changing(work.id) as edited:
        editing.play(edited, 0, "E5")
    for number in range(shelf.MOST_UNTOUCHED + 3):
        opened(f"(;SZ[9]C[{number}])")
    assert len(kept.recent()) == shelf.MOST_UNTOUCHED + 1
    assert "B[ee]" in saved_file(kept, work.id)[1]


def test_a_folder_is_opened_with_the_game_that_was_asked_for(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.sgf").write_text(f"(;SZ[9]PB[{name}];B[ee])")
    files, number = files_around(str(tmp_path), read_game(tmp_path, 2))
    assert ([each.name for each in files], number) == (["a.sgf", "b.sgf", "c.sgf"], 2)


def test_work_of_the_first_format_opens_whole(tmp_path):
    (tmp_path / "work.sqlite").write_bytes(lzma.decompress(STORED.read_bytes()))
    kept = shelf.Shelf(tmp_path)
    game, problem = kept.read(1), kept.read(2)
    assert (game.editor.state.result, game.remarks.reviews[0].sides) == ("W+R", "B")
    assert all(each in saved_file(kept, 1)[1] for each in ("PB[Kim]", "中央", "Haengma: "))
    assert (game.editor.undo(), game.header("RE")) == (4, "")
    assert position_data(problem, 2)["problem"]["verdict"].kind == "wrong"
    assert len(work_data(problem)["nodes"]) == 3


def test_a_file_that_is_damaged_or_from_a_later_release_is_named_and_left_alone(kept):
    with contextlib.closing(sqlite3.connect(kept.path)) as tables:
        tables.execute("PRAGMA user_version = 2")
    for data, cause in (
        (kept.path.read_bytes(), "a later release"),
        (b"?" * 999, "not a database"),
    ):
        kept.path.write_bytes(data)
        with pytest.raises(HaengmaError, match=f"work.sqlite: .*{cause}.*HAENGMA_DATA"):
            shelf.Shelf(kept.path.parent)
        assert kept.path.read_bytes() == data
