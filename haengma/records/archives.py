"""Files, folders and archives, as a stream of the records in them. Nothing is unpacked to disk.

What a file is, is told by its first bytes. Its name only decides whether a file in a folder or
an archive is worth a complaint if it holds no game.
"""

import bz2
import functools
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from haengma.records.draft import UnreadableError
from haengma.records.game import Skipped
from haengma.records.limits import MAX_ARCHIVE_DEPTH, MAX_MEMBER_BYTES, MIB
from haengma.records.streams import Rewound, checked

STANDARD_INPUT = "-"

RECORD_NAME = re.compile(
    r"\.(sgfs?|gib|ngf|ug[fi]|zip|7z|tar|t?gz|t?bz2?|t?xz)$", flags=re.IGNORECASE
)
_HOUSEKEEPING = re.compile(r"(^|/)(__MACOSX/|\._|\.git/)")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_ZIP, _SEVEN_ZIP = (b"PK\3\4", b"PK\5\6"), b"7z\xbc\xaf\x27\x1c"
_TOO_LARGE = f"over a limit: it unpacks to more than {MAX_MEMBER_BYTES // MIB} MiB"


class Document(NamedTuple):
    """A file that is not an archive. Its stream is good until the next one is asked for."""

    source: str
    stream: Rewound
    is_expected: bool  # whether it was named by the user, or has the extension of a record


Found = Iterator[Document | Skipped]


def documents_in(path: str) -> Found:
    """Every document at a path, in a fixed order. One that cannot be opened is a `Skipped`."""
    if path == STANDARD_INPUT:
        yield from _guarded("<stdin>", _unpack("<stdin>", sys.stdin.buffer, True, 0))
    elif Path(path).is_dir():
        yield from _guarded(path, _folder(Path(path), set()))
    else:
        yield from _guarded(path, _file(path, is_expected=True))


def _guarded(source: str, found: Found) -> Found:
    """Let damage cost only the rest of the file that has it."""
    try:
        with checked():
            yield from found
    except UnreadableError as error:
        yield Skipped(source, str(error))


def _folder(folder: Path, visited: set[Path]) -> Found:
    visited.add(folder.resolve())
    for name in sorted(entry.name for entry in os.scandir(folder)):
        path = folder / name
        if _HOUSEKEEPING.search(name + "/"):
            continue
        if path.is_dir():
            if path.resolve() not in visited:  # links can lead in circles
                yield from _guarded(str(path), _folder(path, visited))
        elif path.is_file() or not path.exists():
            yield from _guarded(str(path), _file(str(path), bool(RECORD_NAME.search(name))))


def _file(path: str, is_expected: bool) -> Found:
    with Path(path).open("rb") as file:
        yield from _unpack(path, file, is_expected, 0)


def _unpack(source: str, file: IO[bytes], is_expected: bool, depth: int) -> Found:
    """The documents in one open file, which may be one itself."""
    if depth > MAX_ARCHIVE_DEPTH:
        raise UnreadableError(f"over a limit: archives nest over {MAX_ARCHIVE_DEPTH} deep")
    stream = Rewound(file)
    head = stream.head
    decompress = next(
        (how for magic, how in _DECOMPRESSORS.items() if head.startswith(magic)), None
    )
    if decompress:
        yield from _unpack(source, decompress(stream.as_file()), is_expected, depth + 1)
    elif head[257:262] == b"ustar":
        yield from _tar(source, stream.as_file(), depth)
    elif head.startswith((*_ZIP, _SEVEN_ZIP)):
        whole = file if depth == 0 and file.seekable() else _in_memory(stream)
        whole.seek(0)
        yield from (_zip if head.startswith(_ZIP) else _seven_zip)(source, whole, depth)
    else:
        yield Document(source, stream, is_expected)


def _in_memory(stream: Rewound) -> IO[bytes]:
    """Zip and 7z keep their index at the end, so they cannot be read as they arrive."""
    data = stream.read(MAX_MEMBER_BYTES + 1)
    if len(data) > MAX_MEMBER_BYTES:
        raise UnreadableError(_TOO_LARGE)
    return io.BytesIO(data)


def _member(
    archive: str, name: str, size: int, open_member: Callable[[], IO[bytes] | None], depth: int
) -> Found:
    def unpack() -> Found:
        if size > MAX_MEMBER_BYTES:
            raise UnreadableError(_TOO_LARGE)
        if file := open_member():
            yield from _unpack(source, file, bool(RECORD_NAME.search(name)), depth + 1)

    source = f"{archive}:{name}"
    if not _HOUSEKEEPING.search(name):
        yield from _guarded(source, unpack())


def _zip(source: str, file: IO[bytes], depth: int) -> Found:
    if not zipfile.is_zipfile(file):
        raise UnreadableError("damaged archive: its index is missing, as if it were cut short")
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            if info.flag_bits & 1:
                yield Skipped(f"{source}:{info.filename}", "encrypted: it needs a password")
            elif not info.is_dir():
                opener = functools.partial(archive.open, info)
                yield from _member(source, info.filename, info.file_size, opener, depth)


def _tar(source: str, file: IO[bytes], depth: int) -> Found:
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_StrictTarInfo) as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if info.isfile():
                opener = functools.partial(archive.extractfile, info)
                yield from _member(source, info.name, info.size, opener, depth)
    file.read(MIB)  # a compressor checks its sum at the very end


class _StrictTarInfo(tarfile.TarInfo):
    """Reports a damaged or missing header, which `tarfile` takes for the end of the archive."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Any:
        try:
            info = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise UnreadableError(f"damaged archive: {error}") from None
        if not info.isfile() and info.size > MIB:
            raise UnreadableError("over a limit: a member's header is longer than 1 MiB")
        return info


def _seven_zip(source: str, file: IO[bytes], depth: int) -> Found:
    from haengma.records.sevenzip import members  # py7zr is slow to import

    for name, size, data in members(file):
        yield from _member(source, name, size, functools.partial(io.BytesIO, data), depth)
