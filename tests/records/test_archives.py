import bz2
import gzip
import io
import lzma
import tarfile

import py7zr
import pytest

from haengma import HaengmaError, Workers
from haengma.records import limits, read_game, read_games, reader
from haengma.records.archives.formats import zstd
from haengma.records.archives.zips import zipfile
from tests.support import read, run_process, vertices

MEMBERS = {"a/one.sgf": b"(;SZ[9];B[aa])", "b/TWO.SGF": b"(;SZ[9];B[bb])", "notes.txt": b"hello"}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


def tarred(members, encoding="utf-8"):
    data = io.BytesIO()
    with tarfile.open(
        fileobj=data, mode="w", format=tarfile.GNU_FORMAT, encoding=encoding
    ) as archive:
        for name, contents in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(contents)
            archive.addfile(info, io.BytesIO(contents))
    return data.getvalue()


def seven_zipped(members):
    data = io.BytesIO()
    with py7zr.SevenZipFile(data, "w") as archive:
        for name, contents in members.items():
            archive.writestr(contents, name)
    return data.getvalue()


COLLECTION = MEMBERS["a/one.sgf"] + MEMBERS["b/TWO.SGF"]
ARCHIVES = {
    "games.zip": zipped(MEMBERS),
    "GAMES.7Z": seven_zipped(MEMBERS),
    "games.tar": tarred(MEMBERS),
    "games.tgz": gzip.compress(tarred(MEMBERS)),
    "games.tar.bz2": bz2.compress(tarred(MEMBERS)),
    "games.tar.xz": lzma.compress(tarred(MEMBERS)),
    "games.tar.zst": zstd.compress(tarred(MEMBERS)),
    "frames.sgf.zst": b"P*M\x18\0\0\0\0" + b"".join(map(zstd.compress, MEMBERS.values())),
    "zstd.zip": zipped(MEMBERS, zipfile.ZIP_ZSTANDARD),
    "games.sgf.lzma": lzma.compress(COLLECTION, lzma.FORMAT_ALONE),
    "games.sgf.gz": gzip.compress(COLLECTION),
    "games.sgf.xz": lzma.compress(COLLECTION),
    "nested.zip": zipped({"inner.tgz": gzip.compress(tarred(MEMBERS))}),
    "mac.zip": zipped(MEMBERS | {"__MACOSX/a/._one.sgf": b"\0\5\x16\7"}),
    "misnamed.sgf": zipped(MEMBERS),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_every_container_alone_and_in_a_folder(tmp_path, name):
    games, skips = read(tmp_path, ARCHIVES[name], name)
    assert (list(map(vertices, games)), skips) == (["A9", "B8"], [])
    assert [game.source for game in read_games(tmp_path)] == [game.source for game in games]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["games.zip", "games.tgz"])
def test_standard_input(name):
    result = run_process("games", "-", "--list", input=ARCHIVES[name], text=False)
    assert b"<stdin>:b/TWO.SGF" in result.stdout


def test_a_bad_member_costs_only_itself_and_is_named(tmp_path):
    games, skips = read(tmp_path, zipped({"bad.sgf": b"hello", **MEMBERS}), "games.zip")
    assert len(games) == 2
    assert [skip.source for skip in skips] == [f"{tmp_path / 'games.zip'}:bad.sgf"]


def test_an_archive_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path):
    data = tarred({f"{number}.sgf": COLLECTION for number in range(40)})
    games, skips = read(tmp_path, data[: 30 * 1024], "games.tar")
    assert len(games) >= 40
    assert skips[-1].reason.startswith("damaged archive")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("gbk", "棋谱/张三对李四.sgf"),
        ("cp932", "棋譜/本因坊戦の表.sgf"),
        ("cp949", "기보/이창호.sgf"),
        ("cp950", "棋譜/名人賽.sgf"),
        ("cp866", "Партии/финал.sgf"),
        ("cp437", "Müller-Größe.sgf"),
        ("utf-8", "棋谱/Zoë.sgf"),
    ],
)
def test_a_zip_whose_names_are_in_a_local_encoding(tmp_path, encoding, name):
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({stand_in: COLLECTION, "é.sgf": COLLECTION})
    games, _ = read(tmp_path, data.replace(stand_in.encode(), name.encode(encoding)))
    assert [game.source.rpartition(":")[2] for game in games[::2]] == [f"{name}#1", "é.sgf#1"]


def test_a_tar_whose_names_are_in_a_local_encoding(tmp_path):
    name = "棋谱/张三对李四.sgf"
    games, _ = read(tmp_path, tarred({name: COLLECTION}, encoding="gbk"))
    assert games[0].source.endswith(f":{name}#1")


def test_a_link_in_a_circle_is_followed_once(tmp_path):
    (tmp_path / "game.sgf").write_bytes(COLLECTION)
    (tmp_path / "again").symlink_to(tmp_path)
    assert len(list(read_games(tmp_path))) == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"hello", "not a game record"),
        (zipped({}), "no game"),
        (b"PK\3\4", "damaged"),
    ],
)
def test_a_file_without_games_is_an_error(tmp_path, data, message):
    with pytest.raises(HaengmaError, match=message):
        read(tmp_path, data)


def test_one_game_of_several(tmp_path):
    read(tmp_path, COLLECTION)
    assert vertices(read_game(tmp_path / "game.sgf", 2)) == "B8"
    with pytest.raises(HaengmaError, match="games 1 to 2"):
        read_game(tmp_path / "game.sgf", 3)


def test_several_processes_read_the_same_in_the_same_order(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_BATCH_BYTES", 1000)
    members = {f"{n}.sgf": b"(;SZ[%d];B[aa])" % (n % 30) for n in range(90)}
    members["40.sgf"] = b" " * limits.MIB + COLLECTION  # too large for a batch
    alone, skips = read(tmp_path, tarred(members), "games.tar")
    shared_skips = []
    shared = read_games(tmp_path, on_skip=shared_skips.append, workers=Workers(2))
    assert [(game.source, game.width) for game in shared] == [
        (game.source, game.width) for game in alone
    ]
    assert shared_skips == skips
    assert (len(alone), len(skips)) == (76, 15)


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else COLLECTION


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"(;C[" + b"x" * limits.MAX_RECORD_BYTES + b"])", "longer than 16 MiB"),
        (lambda: b"(;" + b";B[];W[]" * limits.MAX_STEPS + b")", "10,000 moves"),
        (lambda: b"(;" + b"AB[aa:ss]AE[aa:ss]" * 10**4 + b")", "10,000 moves"),
        (lambda: b"(;SZ[9]" + b"(;" * 10**6, "variations nest"),
        (lambda: gzip.compress(b" " * 2 * limits.MAX_RECORD_BYTES), "hold no game"),
        (lambda: nested(limits.MAX_ARCHIVE_DEPTH + 1), "archives nest"),
    ],
)
def test_input_past_a_limit_is_refused_and_costs_only_itself(tmp_path, make, message):
    (tmp_path / "a.sgf").write_bytes(make())
    (tmp_path / "b.sgf").write_bytes(COLLECTION)
    skips = []
    assert len(list(read_games(tmp_path, on_skip=skips.append))) == 2
    assert message in skips[0].reason


def test_a_member_that_is_too_large_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("huge.sgf", COLLECTION)
        archive.getinfo("huge.sgf").file_size = limits.MAX_MEMBER_BYTES + 1
    with pytest.raises(HaengmaError, match="more than 256 MiB"):
        list(read_games(tmp_path / "a.zip"))
