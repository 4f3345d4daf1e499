"""An archive that was cut into numbered files, such as `games.7z.001` and `games.7z.002`."""

import bisect
import io
import itertools
import re
from pathlib import Path
from typing import Any, NamedTuple

from haengma.records.archives.formats import ARCHIVE_ENDINGS

_NAME = re.compile(rf"(.*\.(?:{ARCHIVE_ENDINGS})\.)(0?[0-9]{{3}})", re.IGNORECASE | re.DOTALL)


class Volume(NamedTuple):
    """A volume's path, taken apart. They count from 1."""

    stem: str
    number: int
    digits: int

    def sibling(self, number: int) -> str:
        """The path of another volume of the same archive."""
        return f"{self.stem}{number:0{self.digits}}"


def volume_of(path: str) -> Volume | None:
    """Which volume a path names, if any."""
    match = _NAME.fullmatch(path) if path[-3:].isdecimal() else None
    return Volume(match[1], int(match[2]), len(match[2])) if match and int(match[2]) else None


def without_later_volumes(paths: list[str]) -> list[str]:
    """The paths, less those that will be read together with a first volume among them."""
    given = set(paths)
    return [
        path
        for path in paths
        if not ((volume := volume_of(path)) and volume.number > 1 and volume.sibling(1) in given)
    ]


class Joined(io.RawIOBase):
    """The volumes from the first up to any gap, as one file. None is held open."""

    def __init__(self, first: Volume) -> None:
        later = (Path(first.sibling(number)) for number in itertools.count(2))
        self.paths = [Path(first.sibling(1)), *itertools.takewhile(Path.is_file, later)]
        self._starts = [0, *itertools.accumulate(path.stat().st_size for path in self.paths)]
        self._position = 0

    def readable(self) -> bool:
        """Always."""
        return True

    def seekable(self) -> bool:
        """Always."""
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """Move as in any file."""
        position = offset + (0, self._position, self._starts[-1])[whence]
        if position < 0:
            raise OSError("cannot seek to before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        """Read no further than the end of one volume."""
        index = bisect.bisect_right(self._starts, self._position) - 1
        if index == len(self.paths):
            return 0
        with self.paths[index].open("rb") as file:
            file.seek(self._position - self._starts[index])
            size = file.readinto(buffer)
        self._position += size
        return size
