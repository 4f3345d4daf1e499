"""The members of a zip archive, under the names that they were meant to have."""

import functools
import sys
from collections.abc import Iterator
from typing import IO

from haengma.records.archives.formats import Member, NoIndexError, unsupported
from haengma.records.draft import UnreadableError
from haengma.records.encodings import encoding_of

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # the same module, which can also unpack zstd

_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_METHODS = (0, 8, 12, 14, 93)  # stored, deflate, bzip2, LZMA and zstd
_UNSUPPORTED_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 95: "XZ", 98: "PPMd"}


def members(file: IO[bytes]) -> Iterator[Member]:
    """Each file in the archive."""
    if not zipfile.is_zipfile(file):
        raise NoIndexError
    with zipfile.ZipFile(file) as archive:
        infos = archive.infolist()
        encoding = encoding_of(b"\n".join(map(_legacy_name, infos)), "cp437")
        for info in infos:
            if not info.is_dir():
                name = _legacy_name(info).decode(encoding, "replace") or info.filename
                yield Member(name, info.file_size, functools.partial(_open, archive, info))


def _legacy_name(info: zipfile.ZipInfo) -> bytes:
    """The bytes of a name that is not ASCII, and that the archive does not also give in Unicode.

    They should be in code page 437, but Windows writes its own language's code page.
    """
    name = info.orig_filename
    if name.isascii() or info.flag_bits & _HAS_UTF8_NAME:
        return b""
    return name.encode("cp437") if info.filename == zipfile.ZipInfo(name).filename else b""


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _IS_ENCRYPTED:
        raise UnreadableError("encrypted: it needs a password")
    if (method := info.compress_type) not in _METHODS:
        raise unsupported(f"zip's method {_UNSUPPORTED_METHODS.get(method, method)}")
    return archive.open(info)
