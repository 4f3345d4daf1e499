"""The members of a 7z archive, one at a time.

py7zr pushes data at its caller, and readers pull. A thread and a short queue join the two.
"""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator
from typing import IO

import py7zr
from py7zr.io import Py7zBytesIO, Py7zIO, WriterFactory

from haengma.records.draft import UnreadableError
from haengma.records.limits import MAX_MEMBER_BYTES

Member = tuple[str, int, bytes]


def members(file: IO[bytes]) -> Iterator[Member]:
    """Each member's name, size and contents. One that is over the limit has no contents."""
    try:
        archive = py7zr.SevenZipFile(file)
        if archive.needs_password():
            raise py7zr.PasswordRequired
    except py7zr.PasswordRequired:
        raise UnreadableError("encrypted: it needs a password") from None
    with archive:
        sizes = {info.filename: info.uncompressed for info in archive.list()}
        wanted = [name for name, size in sizes.items() if size <= MAX_MEMBER_BYTES]
        yield from ((name, size, b"") for name, size in sizes.items() if size > MAX_MEMBER_BYTES)
        if wanted:
            yield from _unpacked(archive, None if len(wanted) == len(sizes) else wanted)


def _unpacked(archive: py7zr.SevenZipFile, names: list[str] | None) -> Iterator[Member]:
    ready: queue.Queue[Member | Exception | None] = queue.Queue(maxsize=1)
    abandoned = threading.Event()

    def hand_over(member: Member) -> None:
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
    def __init__(self, hand_over: Callable[[Member], None]) -> None:
        self._hand_over = hand_over

    def create(self, filename: str) -> Py7zIO:
        hand_over = self._hand_over

        class Buffer(Py7zBytesIO):
            def close(self) -> None:
                self.seek(0)
                hand_over((filename, self.size(), self.read()))

        return Buffer(filename, MAX_MEMBER_BYTES)
