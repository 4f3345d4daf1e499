import dataclasses
import errno
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
import safetensors.numpy

from haengma import HaengmaError
from haengma.records import index_file, read_games, to_sgf
from haengma.records.index import GameIndex, save_index
from haengma.rules import Colour
from haengma.study.archive import indexing
from haengma.study.archive.indexing import index_games

UNTIDY = Path(__file__).parents[1] / "records" / "untidy"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(indexing, "GAMES_PER_BLOCK", 32)


@pytest.fixture
def dated(games, tmp_path):
    """An archive with names, dates, results, other sizes, and a duplicate."""
    changed = [
        dataclasses.replace(game, black=f"P{number % 3}", date=str(2000 + number % 20))
        for number, game in enumerate([*games, games[0], *read_games(UNTIDY)])
    ]
    (path := tmp_path / "dated.sgf").write_text("".join(map(to_sgf, changed)))
    return path


def fields(game):
    return {**vars(game), "steps": game.steps.tolist()}


def test_an_index_gives_back_every_game_as_it_was_read(tmp_path):
    games = list(read_games(UNTIDY))
    index_games(games, tmp_path / "g.hgi")
    assert list(map(fields, read_games(tmp_path / "g.hgi"))) == list(map(fields, games))
    assert any(type(game.winner) is Colour for game in read_games(tmp_path / "g.hgi"))
    assert "0.times" in safetensors.numpy.load_file(tmp_path / "g.hgi")


@pytest.mark.parametrize("shape", [".../XO./OX.", "....#/.X..#/....#/#####", "X?o"])
@pytest.mark.parametrize(
    "filters", ["", "--player p1 --since 2005", "--limit 40", "--keep-duplicates"]
)
def test_an_index_answers_as_a_scan_does(cli, dated, tmp_path, shape, filters, monkeypatch):
    cli("index", dated, "-o", tmp_path / "g.hgi", "--keep-duplicates")
    monkeypatch.setattr(indexing, "GAMES_PER_BLOCK", 50)
    scan, indexed = (
        json.loads(cli("find", shape, source, "--json", "--top", 99, *filters.split()))
        for source in (dated, tmp_path / "g.hgi")
    )
    assert scan == indexed
    assert scan["continuations"][0]["years"][0] >= (2005 if "since" in filters else 2000)


def test_a_region_of_a_record_is_looked_up(cli, tmp_path):
    (tmp_path / "g.sgf").write_text(
        "(;DT[1999]RE[W+R];B[pd];W[qc];B[pc])(;DT[2021]RE[B+R];B[dp];W[cq];B[cp];W[pp])(;B[pd];W[dd])"
    )
    words = ["find", tmp_path / "g.sgf", tmp_path / "g.sgf", "--move", 3, "--region", "T19:O14"]
    found = json.loads(cli(*words, "--json"))
    assert (found["shape"][0], found["shape"][3], found["matching_games"]) == (
        "#######",
        "...O..#",
        2,
    )
    (block,) = found["continuations"]
    assert block["vertex"] in ("Q17", "R16")
    assert [block[key] for key in ("name", "times", "win_rate", "years")] == [
        "block",
        2,
        0.5,
        [1999, 2021],
    ]
    assert "1999 to 2021" in cli(*words)
    assert json.loads(cli(*words[:4], 2, "--json"))["matching_games"] == 3
    assert "off the 19x19 board" in cli(*words[:-1], "A1:Z9", status=1)


def test_games_are_added_and_none_is_lost(cli, games, tmp_path):
    for name, some in (("a", games[:70]), ("b", games[60:])):
        (tmp_path / name).write_text("".join(map(to_sgf, some)))
    path = tmp_path / "g.hgi"
    first = json.loads(cli("index", tmp_path / "a", "-o", path, "--json"))
    positions = sum(game.move_count for game in games[:70])
    assert [first[key] for key in ("games", "positions", "bytes")] == [
        70,
        positions,
        path.stat().st_size,
    ]
    before = path.read_bytes()
    cli("index", tmp_path / "a", "-o", path)
    assert "60 of its games would be lost" in cli("index", tmp_path / "b", "-o", path, status=1)
    assert "it holds games" in cli("harvest", tmp_path / "a", "-o", path, status=1)
    assert path.read_bytes() == before
    for words in (["--add"], [path]):
        assert (
            json.loads(cli("index", tmp_path / "b", *words, "-o", path, "--json"))["games"] == 120
        )
    assert [game.moves for game in read_games(path)] == [game.moves for game in games]
    assert "120 games" in cli("games", path)
    assert "move 5" in cli("explain", path, "--game", 99, "--move", 5, "--model", "coulom")
    assert "index of games" in cli("weights", path, status=1)


def test_two_additions_at_once_both_count(games, tmp_path, caplog):
    path, has_begun = tmp_path / "g.hgi", threading.Event()
    caplog.set_level("INFO", "haengma")

    def slowly():
        has_begun.set()
        while "waiting for another run" not in caplog.text and not second.done():
            os.sched_yield()
        yield from games[:10]

    with ThreadPoolExecutor(1) as thread:
        second = thread.submit(
            lambda: has_begun.wait() and index_games(games[10:20], path, add=True)
        )
        index_games(slowly(), path, add=True)
    assert [game.moves for game in second.result().games()] == [game.moves for game in games[:20]]
    assert [each.name for each in tmp_path.iterdir()] == ["g.hgi"]


@pytest.mark.parametrize("header", [{"black": "Pine"}, {"date": "2020"}, {"komi": 0.5}])
def test_a_game_that_differs_only_in_a_header_is_not_lost(games, tmp_path, header):
    path, twin = tmp_path / "g.hgi", dataclasses.replace(games[0], **header)
    index_games([games[0], twin], path)
    with pytest.raises(HaengmaError, match="1 of its games would be lost"):
        index_games(games[:1], path)
    assert len(index_games([dataclasses.replace(twin, source="moved"), *games[:2]], path)) == 3


def test_a_game_that_has_gained_a_header_is_not_lost(games, tmp_path):
    path, ranked = tmp_path / "g.hgi", dataclasses.replace(games[0], black_rank="9p")
    index_games(games[:2], path)
    assert index_games([ranked, games[1]], path).game(0).black_rank == "9p"
    index_games([ranked, *games[:2]], path)
    with pytest.raises(HaengmaError, match="1 of its games would be lost"):
        index_games([ranked, games[1]], path)


def test_an_addition_says_what_it_has_added(cli, archive, tmp_path):
    words = "index", archive, "-o", tmp_path / "g.hgi", "--add", "--limit"
    assert json.loads(cli(*words, 3, "--json"))["added"] == 3
    assert "Added 2 games: the index already had the moves of 3 games." in cli(*words, 5)
    assert "Nothing was added" in cli(*words, 5)


def test_only_an_index_gives_way_to_an_index(games, archive, tmp_path):
    path = shutil.copy(archive, tmp_path / "notes")
    with pytest.raises(HaengmaError, match="will not replace"):
        index_games(games[:1], path)
    assert path.read_bytes() == archive.read_bytes()


def test_a_full_disk_names_the_index(cli, archive, tmp_path, monkeypatch):
    if not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    cli("index", archive, "-o", path := tmp_path / "g.hgi", "--limit", 3)
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: Path("/dev/full").open("wb"))  # noqa: SIM115
    message = cli("index", archive, "-o", path, "--add", status=1)
    assert message.endswith(f"cannot write {path}: {os.strerror(errno.ENOSPC)}")
    assert len(GameIndex.open(path)) == 3


@pytest.mark.parametrize("was_read", [False, True])
@pytest.mark.parametrize("other", [slice(1), slice(9, 99)])
def test_an_index_that_is_overwritten_while_open_gives_an_error(games, tmp_path, other, was_read):
    live = index_games(games[:40], tmp_path / "live.hgi")
    if was_read:
        live.game(39)
    index_games(games[other], tmp_path / "other.hgi")
    shutil.copyfile(tmp_path / "other.hgi", tmp_path / "live.hgi")
    with pytest.raises(HaengmaError, match=r"live\.hgi was overwritten while it was open"):
        live.game(39)


def test_an_open_index_goes_on_when_another_takes_its_name(games, tmp_path):
    live = index_games(games[:40], tmp_path / "live.hgi")
    index_games(games[40:50], tmp_path / "other.hgi")
    (tmp_path / "other.hgi").replace(tmp_path / "live.hgi")
    assert live.game(39).moves == games[39].moves


@pytest.mark.parametrize("add", [False, True])
def test_an_index_is_neither_open_nor_mapped_when_it_is_replaced(games, tmp_path, monkeypatch, add):
    """Windows would refuse."""

    def replace(source, target, replace=os.replace):
        process = psutil.Process()
        assert str(target) not in [
            each.path for each in process.open_files() + process.memory_maps()
        ]
        replace(source, target)

    old = index_games(games[:40], tmp_path / "g.hgi")
    monkeypatch.setattr(os, "replace", replace)
    assert len(index_games(games[:50], tmp_path / "g.hgi", add=add)) == 50
    assert old.game(39).moves == games[39].moves


def test_damage_anywhere_is_noticed(games, tmp_path):
    index_games(games[:40], path := tmp_path / "g.hgi")
    sound = path.read_bytes()
    for place in np.linspace(64, len(sound) - 1, 60).astype(int):
        for data in (sound[:place], sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :]):
            (bad := tmp_path / f"{place}-{len(data)}.hgi").write_bytes(data)
            with pytest.raises(HaengmaError, match=r"damaged|upgrade"):
                list(read_games(bad))


def test_a_made_up_game_is_refused(games, tmp_path):
    index = index_games(games[:2], tmp_path / "g.hgi")
    block = index.block(0)._replace(changes=index.block(0).changes | 0x7C00)
    save_index(tmp_path / "bad.hgi", [block], dict(index.about))
    with pytest.raises(HaengmaError, match="a game in it is impossible"):
        GameIndex.open(tmp_path / "bad.hgi").game(0)


def test_the_format_has_the_number_of_its_layout(games, tmp_path):
    """If this fails because a `Game` has another field, the index needs a new format."""
    index = index_games(games[:1], tmp_path / "g.hgi")
    assert (index.about["format"], len(json.loads(index.block(0).headers.tobytes()))) == (2, 14)


def test_a_later_format_asks_for_an_upgrade(games, tmp_path, monkeypatch):
    index_games(games[:2], tmp_path / "g.hgi")
    monkeypatch.setattr(index_file, "FORMAT_VERSION", 1)
    with pytest.raises(HaengmaError, match="upgrade Haengma"):
        GameIndex.open(tmp_path / "g.hgi")
