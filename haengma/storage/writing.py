"""The one way in which a file is written: whole or not at all, and never over another's work."""

import contextlib
import itertools
import logging
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from haengma.errors import HaengmaError
from haengma.stopping import stopping_tidily
from haengma.storage.holding import let_go_of, stamp_of

PathLike = str | os.PathLike[str]

_SECONDS_ABANDONED = 24 * 3600  # since a temporary file was last written to
_PAUSES = (0, 0.02, 0.1, 0.4, 1)  # in seconds, before each try to replace a file


class Claim:
    """A path, with the right to replace what is there now, and then what is written by this claim.

    Make it before you decide that the file may go. A write that later finds anything else there is
    refused, and with `saves_aside` what it wrote gets another name.
    """

    def __init__(self, path: PathLike, saves_aside: bool = False) -> None:
        require_writable(path)
        self.path, self.saves_aside, self.stamp = os.fspath(path), saves_aside, stamp_of(path)
        _remove_abandoned(_real(path).parent)

    @classmethod
    def of(cls, path: PathLike) -> "Claim":
        """A new one, unless the path is a claim already."""
        return path if isinstance(path, Claim) else cls(path)

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path

    def holds(self) -> bool:
        """Whether nothing is there that somebody else has written since the claim was made."""
        return stamp_of(self.path) in (self.stamp, None)

    def remove(self) -> None:
        """Delete the file, if the claim still holds."""
        if self.holds():
            _real(self.path).unlink(missing_ok=True)


_claims: dict[Path, Claim] = {}


@contextlib.contextmanager
def claimed(path: PathLike) -> Iterator[Claim]:
    """Claim an output, so that meanwhile every write to that name goes by the claim."""
    name = Path(path).absolute()
    claim = _claims[name] = Claim(path, saves_aside=True)
    try:
        yield claim
    finally:
        _claims.pop(name, None)


@contextlib.contextmanager
def locked(path: PathLike, wait: bool = False) -> Iterator[None]:
    """Keep other runs from a file that is read and then rewritten. They `wait`, or are refused."""
    import filelock  # which is slow to import

    require_writable(path)
    number = zlib.crc32(os.fsencode(os.path.normcase(_real(path).name)))
    marker = _real(path).with_name(f".haengma-{number:08x}.lock")
    lock = filelock.FileLock(marker)
    with stopping_tidily():
        with naming_failures(path):
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                if not wait:
                    raise HaengmaError(f"{path} is in use by another run of Haengma") from None
                logging.getLogger(__name__).info("waiting for another run to finish with %s", path)
                lock.acquire()
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows refuses, and there the library removes it
                marker.unlink()
            lock.release()


def require_writable(path: PathLike) -> None:
    """Refuse now an output path that would fail only after the work is done."""
    target = _real(path)
    with naming_failures(path):
        if os.fspath(path).endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
            raise HaengmaError(f"cannot write {path}: it is not a regular file")
        if not target.parent.is_dir():
            raise HaengmaError(f"cannot write {path}: its folder does not exist")
        if not os.access(target.parent, os.W_OK):
            raise HaengmaError(f"cannot write {path}: permission denied")
        if target.exists() and not os.access(target, os.W_OK):
            raise HaengmaError(f"will not replace {path}: it is read-only")


@contextlib.contextmanager
def naming_failures(path: PathLike) -> Iterator[None]:
    """The system's error, such as a full disk, would name a temporary file or none."""
    try:
        yield
    except OSError as error:
        raise HaengmaError(f"cannot write {path}: {error.strerror or error}") from None


def write_atomically(path: PathLike, data: bytes | Iterable[bytes]) -> int:
    """Replace a file in one step, and return its size. It holds either the old data or the new.

    If the path is a `Claim`, or is `claimed`, that is checked at the last moment.
    """
    require_writable(path)
    claim = path if isinstance(path, Claim) else _claims.get(Path(path).absolute())
    temporary = _real(path).with_name(f".haengma-{secrets.token_hex(4)}.tmp")
    with stopping_tidily(), naming_failures(path):
        try:
            with temporary.open("xb") as file:
                with contextlib.suppress(OSError):  # there may be no old file, or no modes
                    shutil.copymode(path, temporary)
                size = sum(map(file.write, [data] if isinstance(data, bytes) else data))
                file.flush()
                os.fsync(file.fileno())
            _put_in_place(temporary, path, claim)
        finally:
            temporary.unlink(missing_ok=True)
    return size


def _put_in_place(temporary: Path, path: PathLike, claim: Claim | None) -> None:
    target, written = _real(path), stamp_of(temporary)
    try:
        obstacle = None if _add(temporary, target) else _replace(temporary, target, claim)
        written = written if obstacle else stamp_of(target)  # a file server may set the time anew
    finally:
        if claim and stamp_of(target) == written:  # even if Ctrl-C came right after the rename
            claim.stamp = written
    if obstacle and claim and claim.saves_aside:
        aside = next(name for name in names_like(Path(path)) if _add(temporary, name))
        obstacle += f". The result is in {aside}"
    if obstacle:
        raise HaengmaError(f"did not replace {path}: {obstacle}")


def _add(temporary: Path, target: Path) -> bool:
    """Give the file a name if that is free. Unlike a rename, a link can never replace anything."""
    try:
        target.hardlink_to(temporary)
    except (OSError, NotImplementedError):
        if os.path.lexists(target):
            return False
        temporary.rename(target)  # this file system has no links
    return True


def _replace(temporary: Path, target: Path, claim: Claim | None) -> str | None:
    """Returns what has prevented it, if anything has."""
    let_go_of(target)
    for pause in _PAUSES:
        time.sleep(pause)
        if claim and not claim.holds():
            return "something else has written it meanwhile"
        with contextlib.suppress(PermissionError):  # on Windows, a virus scanner may be reading it
            temporary.replace(target)
            return None
    return "another program has it open, or it belongs to another user"


def names_like(path: Path) -> Iterator[Path]:
    """The path, and then others for when it is taken: `game.sgf`, `game-2.sgf` and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


def _real(path: PathLike) -> Path:
    return Path(os.path.realpath(path))


def _remove_abandoned(folder: Path) -> None:
    """A power cut or SIGKILL leaves a temporary file behind."""
    for file in folder.glob(f".haengma-{'[0-9a-f]' * 8}.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - file.stat().st_mtime > _SECONDS_ABANDONED:
                file.unlink()
