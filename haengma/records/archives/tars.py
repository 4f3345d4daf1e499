"""The members of a tar archive, as it streams past."""

import functools
import tarfile
from collections.abc import Iterator
from typing import IO, Any

from haengma.records.archives.formats import Member
from haengma.records.draft import UnreadableError
from haengma.records.encodings import encoding_of
from haengma.records.limits import MIB


def members(file: IO[bytes]) -> Iterator[Member]:
    """Each file in the archive. It can be opened until the next one is asked for."""
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_StrictTarInfo, encoding="utf-8") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if info.isfile():
                name = info.name.encode(errors="surrogateescape")
                opener = functools.partial(archive.extractfile, info)
                yield Member(name.decode(encoding_of(name), "replace"), info.size, opener)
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
