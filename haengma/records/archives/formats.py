"""Which kinds of archive there are, how each is known, and which of them cannot be unpacked."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from haengma.records.draft import UnreadableError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZIP, SEVEN_ZIP = (b"PK\3\4", b"PK\5\6"), b"7z\xbc\xaf\x27\x1c"
SPLIT_ZIP = "a zip in volumes named .z01, .z02 and so on"
PROGRAM = b"MZ"  # for Windows; it may be an archive that unpacks itself

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh": bz2.open,
    rb"\xfd7zXZ\0|\x5d\0\0[^\0]|\x5d\0\0\0[^\0]": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_COMPRESSED = re.compile(b"(%b)" % b")|(".join(_DECOMPRESSORS))
_UNSUPPORTED_SIGNATURES = {
    "rar": rb"Rar!\x1a\x07",
    SPLIT_ZIP: rb"PK\x07\x08",
    "LHA": rb"..-l[hz][0-9ds]-",
    "ALZ": rb"ALZ\x01",
    "EGG": rb"EGGA\x00\x01",
    "cab": rb"MSCF\0{4}",
    "StuffIt": rb"SIT!|StuffIt \(c\)",
    "cpio": rb"07070[127][0-9A-Fa-f]{64}",
    "LZ4": rb"\x04\x22\x4d\x18|\x02\x21\x4c\x18",
    "lzip": rb"LZIP\x01",
    "lzop": rb"\x89LZO\0",
    "compress (.Z)": rb"\x1f\x9d",
}
_UNSUPPORTED = re.compile(b"(%b)" % b")|(".join(_UNSUPPORTED_SIGNATURES.values()), re.DOTALL)
_UNSUPPORTED_ENDINGS = {"br": "Brotli", "iso": "ISO 9660", "dmg": "DMG", "arj": "ARJ", "ace": "ACE"}
_EMBEDDED = re.compile(rb"PK\x03\x04[\x0a-\x3f]\0|%b|Rar!\x1a\x07" % SEVEN_ZIP)

ARCHIVE_ENDINGS = r"zipx?|7z|tar|t?gz|t?bz2?|t?xz|t?zstd?|lzma|rar|lzh|lha|alz|lz4"


class Member(NamedTuple):
    """A file in an archive. `open` raises UnreadableError if this one cannot be unpacked."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def decompressor_for(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    """What opens a file that begins like this, if it is compressed."""
    match = _COMPRESSED.match(head)
    return match and list(_DECOMPRESSORS.values())[(match.lastindex or 0) - 1]


def refuse_unsupported(name: str, head: bytes) -> None:
    """Raise if a file's first bytes, or else its name, show an archive that cannot be unpacked."""
    if match := _UNSUPPORTED.match(head):
        raise unsupported(list(_UNSUPPORTED_SIGNATURES)[(match.lastindex or 0) - 1])
    if head.startswith(PROGRAM) and _EMBEDDED.search(head):
        raise unsupported("a self-extracting archive")
    _, dot, ending = name.rpartition(".")
    if dot and ending.lower() in _UNSUPPORTED_ENDINGS and not head.lstrip().startswith(b"("):
        raise unsupported(_UNSUPPORTED_ENDINGS[ending.lower()])


def unsupported(what: str) -> UnreadableError:
    """The refusal of an archive that may well be sound."""
    return UnreadableError(
        f"unsupported archive: Haengma cannot unpack {what};"
        " unpack it with another program, such as 7-Zip, and give the folder"
    )


class NoIndexError(UnreadableError):
    """A zip or 7z lacks its end, where its index is."""

    def __init__(self) -> None:
        super().__init__("damaged archive: its index is missing, as if it were cut short")
