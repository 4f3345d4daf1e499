"""The members of a 7z archive, one at a time.

py7zr pushes data at its caller, and readers pull. A thread and a short queue join the two.
"""

import contextlib
import functools
import io
import queue
import struct
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, NoReturn

import py7zr
from py7zr.compressor import SupportedMethods
from py7zr.io import Py7zBytesIO, Py7zIO, WriterFactory

from haengma.records.archives.formats import Member, NoIndexError, unsupported
from haengma.records.draft import UnreadableError
from haengma.records.limits import MAX_MEMBER_BYTES

_Contents = tuple[str, bytes]

_START = struct.Struct("<12x2Q4x")  # the index's offset from the end of this, and its size
_UNSUPPORTED_METHODS = {
    b"\3\3\1\x1b": "BCJ2",
    b"\x0a": "ARM64",
    b"\x0b": "RISCV",
    b"\4\xf7\x11\4": "LZ4",
}


def members(file: IO[bytes]) -> Iterator[Member]:
    """Each file in the archive. Those that cannot be unpacked come first."""
    _require_index(file)
    try:
        archive = py7zr.SevenZipFile(file)
        if archive.needs_password():
            raise py7zr.PasswordRequired
    except py7zr.PasswordRequired:
        raise UnreadableError("encrypted: it needs a password") from None
    with archive:
        wanted = []
        for info in archive.files:
            method = _unsupported_method(info.folder.coders if info.folder else [])
            if method or info.uncompressed > MAX_MEMBER_BYTES:
                yield Member(info.filename, info.uncompressed, functools.partial(_refuse, method))
            else:
                wanted.append(info.filename)
        if wanted:
            names = None if len(wanted) == len(archive.files) else wanted
            for name, data in _unpacked(archive, names):
                yield Member(name, len(data), functools.partial(io.BytesIO, data))


def _require_index(file: IO[bytes]) -> None:
    offset, size = _START.unpack(file.read(_START.size).ljust(_START.size, b"\0"))
    if file.seek(0, io.SEEK_END) < _START.size + offset + size:
        raise NoIndexError
    file.seek(0)


def _unsupported_method(coders: list[dict[str, Any]]) -> str | None:
    for coder in coders:
        if SupportedMethods.get_filter_id(coder) is None:  # type: ignore[no-untyped-call]
            return _UNSUPPORTED_METHODS.get(coder["method"], coder["method"].hex())
    return None


def _refuse(method: str | None) -> NoReturn:
    """Stands in for opening a member. One that is only too large is never opened."""
    raise unsupported(f"7z's method {method}")


def _unpacked(archive: py7zr.SevenZipFile, names: list[str] | None) -> Iterator[_Contents]:
    ready: queue.Queue[_Contents | Exception | None] = queue.Queue(maxsize=1)
    abandoned = threading.Event()

    def hand_over(member: _Contents) -> None:
        if abandoned.is_set():
            raise InterruptedError
        ready.put(member)

    def unpack() -> None:
        try:
            archive.extract(targets=names, factory=_Factory(hand_over))
            ready.put(None)
        except Exception as error:
            ready.put(error)

    thread = threading.Thread(target=unpack, daemon=True)
    thread.start()
    try:
        while item := ready.get():
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        abandoned.set()
        while thread.is_alive() and threading.main_thread().is_alive():
            with contextlib.suppress(queue.Empty):
                ready.get(timeout=0.01)


class _Factory(WriterFactory):
    def __init__(self, hand_over: Callable[[_Contents], None]) -> None:
        self._hand_over = hand_over

    def create(self, filename: str) -> Py7zIO:
        hand_over = self._hand_over

        class Buffer(Py7zBytesIO):
            def close(self) -> None:
                self.seek(0)
                hand_over((filename, self.read()))

        return Buffer(filename, MAX_MEMBER_BYTES)
