"""Archives in volumes, and sound archives that cannot be unpacked."""

import base64

import pytest

from haengma import HaengmaError
from haengma.records import read_games
from haengma.records.archives.formats import zstd
from tests.records.test_archives import ARCHIVES, COLLECTION, zipped
from tests.support import read, vertices

# Two one-move games, packed by `7zz a -mf=BCJ2 m.7z a.sgf` and `7zz a -mf=off m.7z b.sgf`.
PARTLY_BCJ2 = base64.b64decode(
    "N3q8ryccAAQwiT1gkAAAAAAAAAAgAAAAAAAAALOKMekBAA0oO1NaWzldO0JbYmJdKQABAA0oO1NaWzldO0JbYWFd"
    "KQAAAAAAAAAAAAAAAAAAAAAAAIEzB66Oku8fJ+JOp6yDXu1pxeHGWukUfOy3AbBR3onDab+JeAIBcoEs6gGcI8CG"
    "XaVZJ8QspgRhWv9qtMzSogKKZri1dSo+C+eumh7PxY04B98viUj3sUvzIAAXBjMBCV0ABwsBAAEjAwEBBV0AEAAA"
    "DHoKAUy0jfcAAA=="
)


def with_method(method):
    data = bytearray(zipped({"a.sgf": COLLECTION}))
    data[8] = data[data.index(b"PK\1\2") + 10] = method
    return bytes(data)


def with_long_window():
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    return compressor.compress(COLLECTION) + compressor.flush()


UNSUPPORTED = {
    "rar": ("games.rar", b"Rar!\x1a\x07\1\0" + COLLECTION),
    "LHA": ("games", b"\x20\x5a-lh5-" + bytes(30)),
    "LZ4": ("games.tar.lz4", b"\x04\x22\x4d\x18" + bytes(30)),
    "Brotli": ("games.tar.br", b"\x1b\xff\x27"),
    "self-extracting": ("games.exe", b"MZ" + bytes(50_000) + ARCHIVES["games.zip"]),
    ".z01": ("games.z01", b"PK\7\x08" + ARCHIVES["games.zip"][:50]),
    "Deflate64": ("games.zip", with_method(9)),
    "PPMd": ("games.zip", with_method(98)),
    "window": ("games.zst", with_long_window()),
    "volumes": ("games.zip", zipped({"a.7z.001": ARCHIVES["GAMES.7Z"][:99]})),
}


@pytest.mark.parametrize("kind", UNSUPPORTED)
def test_an_archive_that_cannot_be_unpacked_is_named_with_what_to_do(tmp_path, kind):
    name, data = UNSUPPORTED[kind]
    with pytest.raises(HaengmaError, match="unsupported archive"):
        read(tmp_path, data, name)
    (tmp_path / "loose.sgf").write_bytes(COLLECTION)
    skips = []
    assert len(list(read_games(tmp_path, on_skip=skips.append))) == 2
    assert [kind in skip.reason and "unpack it with" in skip.reason for skip in skips] == [True]


def test_bcj2_costs_only_the_members_that_use_it(tmp_path):
    (game,), (skip,) = read(tmp_path, PARTLY_BCJ2)
    assert (vertices(game), skip.source[-6:]) == ("B8", ":a.sgf")
    assert skip.reason.startswith("unsupported archive") and "BCJ2" in skip.reason


def volumes(folder, name):
    data, paths = ARCHIVES[name], []
    for number, start in enumerate(range(0, len(data), 50), 1):
        paths.append(folder / f"[1] {name}.{number:03}")
        paths[-1].write_bytes(data[start : start + 50])
    return paths


@pytest.mark.parametrize("name", ["GAMES.7Z", "games.zip", "games.tgz"])
def test_volumes_are_read_once_however_they_are_given(tmp_path, name):
    paths = volumes(tmp_path, name)
    (tmp_path / f"[1] {name}.md5").write_text("not a volume")
    for given in ([tmp_path], paths[:1], paths):
        games = read_games(*given, on_skip=pytest.fail)
        assert list(map(vertices, games)) == ["A9", "B8"]


@pytest.mark.parametrize("name", ["GAMES.7Z", "games.zip"])
@pytest.mark.parametrize("index", [0, 1, -1])
def test_a_missing_volume_is_named(tmp_path, name, index):
    lost = volumes(tmp_path, name)[index]
    lost.unlink()
    with pytest.raises(HaengmaError, match=f"missing volume: .*{lost.name[4:]}"):
        list(read_games(tmp_path))


def test_numbered_records_are_not_volumes(tmp_path):
    for name in ("kisei.001", "kisei.002"):
        (tmp_path / name).write_bytes(COLLECTION)
    assert len({game.source.partition("#")[0] for game in read_games(tmp_path)}) == 2
