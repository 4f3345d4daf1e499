"""The members of a tar archive, as it streams past."""

import functools
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from haengma.records.archives.formats import Member
from haengma.records.draft import UnreadableError
from haengma.records.encodings import encoding_of
from haengma.records.limits import MIB

_SMALL = MIB // 16
# The header of an ordinary file with a short name. Of a game's time, `tarfile` would spend a
# seventh on the fields that are left out here.
_PLAIN_FILE = re.compile(
    rb"(?P<name>.{100}).{24}(?P<size>[0-7]{11})[\0 ].{12}"
    rb"(?P<sum>[0-7]{6})[\0 ]{2}0.{188}\0.{166}\Z",
    re.DOTALL,
)


def members(file: IO[bytes]) -> Iterator[Member]:
    """Each file in the archive. It can be opened until the next one is asked for."""
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_StrictTarInfo, encoding="utf-8") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if info.isfile():
                name = info.name.encode(errors="surrogateescape")
                opener = functools.partial(_open, archive, info)
                yield Member(name.decode(encoding_of(name), "replace"), info.size, opener)
    file.read(MIB)  # a compressor checks its sum at the very end


def _open(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes] | None:
    """A small file is read at once, which takes a fraction of the time of making a stream of it."""
    if info.size > _SMALL or info.issparse():
        return archive.extractfile(info)
    data = archive.fileobj.read(info.size)
    if len(data) < info.size:
        raise tarfile.ReadError("unexpected end of data")
    return io.BytesIO(data)


def _sum_of(header: bytes | bytearray) -> int:
    """With spaces for the checksum. Adler's lower half is the sum, unless that is huge."""
    return zlib.adler32(header[:148] + b" " * 8 + header[156:], 0) & 0xFFFF


class _StrictTarInfo(tarfile.TarInfo):
    """Reports a damaged or missing header, which `tarfile` takes for the end of the archive."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Any:
        if (plain := _PLAIN_FILE.match(buf)) and int(plain["sum"], 8) == _sum_of(buf):
            info = cls(plain["name"].partition(b"\0")[0].decode(encoding, errors))
            info.size = int(plain["size"], 8)
            return info
        try:
            info = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise UnreadableError(f"damaged archive: {error}") from None
        if not info.isfile() and info.size > MIB:
            raise UnreadableError("over a limit: a member's header is longer than 1 MiB")
        return info
