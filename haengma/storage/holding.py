"""A large file that stays open, and is read a part at a time.

It is not mapped into memory, because a program that then copied another file over it would crash
this one.
"""

import io
import os
import threading
import weakref
from pathlib import Path
from typing import BinaryIO

from haengma.errors import HaengmaError

Stamp = tuple[int, int]


def stamp_of(file: str | os.PathLike[str] | int) -> Stamp | None:
    """What changes when a file is written, or None if there is no such file."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_size, status.st_mtime_ns


class HeldFile:
    """It goes on giving the contents that it was opened with, even if another file takes its name.

    If those contents are overwritten, it says so. Threads may share it.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path, self._turn = path, threading.RLock()
        self._file: BinaryIO = Path(path).open("rb")  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.close)
        self._stamp = stamp_of(self._file.fileno())
        self.size = self._file.seek(0, os.SEEK_END)
        _held.add(self)

    def read_into(self, memory: memoryview, start: int) -> None:
        """Fill the memory with the bytes from `start` on."""
        with self._turn:
            self._file.seek(start)
            self._file.readinto(memory)  # type: ignore[attr-defined]
            self.require_unchanged()

    def require_unchanged(self) -> None:
        """Refuse to go on with a file that was overwritten."""
        with self._turn:
            if self._close.alive and stamp_of(self._file.fileno()) != self._stamp:
                raise HaengmaError(f"{self._path} was overwritten while it was open: start again")

    def let_go_of(self, path: Path) -> None:
        """If this is that file, take it into memory and close it."""
        with self._turn:
            descriptor = self._file.fileno() if self._close.alive else None
            if descriptor is not None and os.path.samestat(os.fstat(descriptor), path.stat()):
                self._file.seek(0)  # if it was overwritten, a checksum will tell
                self._file = io.BytesIO(self._file.read())
                self._close()


_held = weakref.WeakSet[HeldFile]()


def let_go_of(path: Path) -> None:
    """Close this file wherever this process holds it: Windows cannot replace an open file."""
    for each in list(_held):
        each.let_go_of(path)
