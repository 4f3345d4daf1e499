"""Files, folders and archives, as a stream of the records in them. Nothing is unpacked to disk.

What a file is, is told by its first bytes. Its name only decides whether a file in a folder or
an archive is worth a complaint if it holds no game.
"""

import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from haengma.records.archives import formats, tars, zips
from haengma.records.archives.formats import Member, NoIndexError
from haengma.records.archives.streams import Rewound, checked
from haengma.records.archives.volumes import Joined, Volume, volume_of, without_later_volumes
from haengma.records.draft import UnreadableError
from haengma.records.game import Skipped
from haengma.records.limits import MAX_ARCHIVE_DEPTH, MAX_MEMBER_BYTES, MIB

STANDARD_INPUT = "-"

RECORD_NAME = re.compile(
    rf"\.(sgfs?|gib|ngf|ug[fi]|({formats.ARCHIVE_ENDINGS})(\.0?[0-9]{{3}})?)$", flags=re.IGNORECASE
)
_HOUSEKEEPING = re.compile(r"(^|/)(__MACOSX/|\._|\.git/)")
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
    for name in without_later_volumes(sorted(entry.name for entry in os.scandir(folder))):
        path = folder / name
        if _HOUSEKEEPING.search(name + "/"):
            continue
        if path.is_dir():
            if path.resolve() not in visited:  # links can lead in circles
                yield from _guarded(str(path), _folder(path, visited))
        elif path.is_file() or not path.exists():
            yield from _guarded(str(path), _file(str(path), bool(RECORD_NAME.search(name))))


def _file(path: str, is_expected: bool) -> Found:
    if volume := volume_of(path):
        yield from _volumes(path, volume)
        return
    if path.lower().endswith(".zip") and Path(path[:-2] + "01").exists():
        raise formats.unsupported(formats.SPLIT_ZIP)
    with Path(path).open("rb") as file:
        yield from _unpack(path, file, is_expected, 0)


def _volumes(path: str, volume: Volume) -> Found:
    if volume.number > 1:
        first = Path(volume.sibling(1)).name
        raise UnreadableError(f"missing volume: the archive is read from its first volume, {first}")
    joined = Joined(volume)
    try:
        yield from _unpack(path, io.BufferedReader(joined), True, 0)
    except NoIndexError:
        following = Path(volume.sibling(len(joined.paths) + 1)).name
        raise UnreadableError(
            f"missing volume: {following} is not in the same folder, or a volume is cut short"
        ) from None


def _unpack(source: str, file: IO[bytes], is_expected: bool, depth: int) -> Found:
    """The documents in one open file, which may be one itself."""
    if depth > MAX_ARCHIVE_DEPTH:
        raise UnreadableError(f"over a limit: archives nest over {MAX_ARCHIVE_DEPTH} deep")
    stream = Rewound(file)
    head = stream.head
    if decompress := formats.decompressor_for(head):
        yield from _unpack(source, decompress(stream.as_file()), is_expected, depth + 1)
    elif head[257:262] == b"ustar":
        yield from _members(source, tars.members(stream.as_file()), depth)
    elif head.startswith((*formats.ZIP, formats.SEVEN_ZIP)):
        whole = file if depth == 0 and file.seekable() else _in_memory(stream)
        whole.seek(0)
        members = zips.members if head.startswith(formats.ZIP) else _seven_zip_members
        yield from _members(source, members(whole), depth)
    else:
        if head.startswith(formats.PROGRAM):  # any archive comes after the code that unpacks it
            stream.prepend(head := stream.read(MIB))
        formats.refuse_unsupported(source, head)
        yield Document(source, stream, is_expected)


def _in_memory(stream: Rewound) -> IO[bytes]:
    """Zip and 7z keep their index at the end, so they cannot be read as they arrive."""
    data = stream.read(MAX_MEMBER_BYTES + 1)
    if len(data) > MAX_MEMBER_BYTES:
        raise UnreadableError(_TOO_LARGE)
    return io.BytesIO(data)


def _members(archive: str, members: Iterator[Member], depth: int) -> Found:
    for member in members:
        if not _HOUSEKEEPING.search(member.name):
            source = f"{archive}:{member.name}"
            yield from _guarded(source, _member(source, member, depth))


def _member(source: str, member: Member, depth: int) -> Found:
    if member.size > MAX_MEMBER_BYTES:
        raise UnreadableError(_TOO_LARGE)
    volume = volume_of(member.name)
    try:
        if volume and volume.number > 1:
            raise NoIndexError
        if file := member.open():
            yield from _unpack(source, file, bool(RECORD_NAME.search(member.name)), depth + 1)
    except NoIndexError:
        if volume:
            raise formats.unsupported("volumes that are inside another archive") from None
        raise


def _seven_zip_members(file: IO[bytes]) -> Iterator[Member]:
    from haengma.records.archives.sevenzip import members  # py7zr is slow to import

    return members(file)
