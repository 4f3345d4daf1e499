"""The value of an SGF property: where its bytes end, and the text or the points that it holds.

A value *as written* is in Unicode, but still has its escapes. So a colon that parts a label from
its point stays apart from one in the label, in a property that Haengma knows nothing about too.
"""

import functools
import re
from collections.abc import Iterator

from haengma.records.encodings import DOUBLE_BYTE_LEADS
from haengma.rules.grid import COLUMN_LETTERS

NAME = rb"[A-Z][A-Za-z]{0,63}+\s*+\["
# What follows a `]` that really ends a value.
SEQUEL = rb"\s*+(?:\[|\)|\Z|%b|;\s*+(?:[;()]|\Z|%b)|\(\s*+(?:;|%b))" % (NAME, NAME, NAME)

_ESCAPE = re.compile(r"\\(?:\r\n?|\n\r?|(.))", re.DOTALL)
_NOT_ESCAPED = re.compile(r"(\\.)|[\\\]]", re.DOTALL)
_LIKE_A_PROPERTY = re.compile(r"(?<=[A-Za-z])\[(?=[^\[\]]*+\Z)")
_LINE_BREAK = re.compile(r"\r\n?|\n\r")
_RECTANGLE = re.compile(rb"([a-z])([a-z])(?::([a-z])([a-z]))?")
_VERTEX = re.compile(rb"([A-HJ-Z])([0-9]{1,2})")


@functools.cache
def value_pattern(encoding: str) -> re.Pattern[bytes]:
    """Matches a value's bytes up to the first `]` that is neither escaped nor in a character."""
    leads = DOUBLE_BYTE_LEADS.get(encoding)
    if not leads:
        return re.compile(rb"(?:[^\]\\]++|\\.)*+", re.DOTALL)
    # Some editors escape a character's second byte and some do not; and a name that was cut
    # short can end in half a character. What follows tells which it is.
    end = rb"(?=%b)(?![^\[\]]{0,999}+\])" % SEQUEL
    second = rb"(?:\\\\(?!\](?!%b))|\\\](?!%b)|\](?!%b)|[^\]])?" % (end, end, SEQUEL)
    return re.compile(rb"(?:[^\]\\%b]++|\\.|[%b]%b)*+" % (leads, leads, second), re.DOTALL)


def decoded(value: bytes, encoding: str, errors: str = "replace") -> str:
    """A value as written. An escape or a soft line break inside a character is dropped."""
    if b"\\" in value and encoding == "utf-8":
        value = re.sub(rb"(?<=[\x80-\xff])\\[\r\n]{0,2}(?=[\x80-\xbf])", b"", value)
    elif b"\\" in value and (leads := DOUBLE_BYTE_LEADS.get(encoding)):
        value = re.sub(rb"(?s)([%b])(?:\\([\\\]])|(.))" % leads, rb"\1\2\3", value)
    return value.decode(encoding, errors)


def well_formed(value: str) -> str:
    """A value as written, with the escapes that its writer forgot.

    If it ends like `;W[gd`, that bracket is escaped too, or it might pass for a swallowed move.
    """
    value = _NOT_ESCAPED.sub(lambda found: found[1] or f"\\{found[0]}", value)
    return _LIKE_A_PROPERTY.sub(r"\\[", value)


def text_of(value: str) -> str:
    """What a value says, without its escapes."""
    return _LINE_BREAK.sub("\n", _ESCAPE.sub(r"\1", value))


def escaped(text: str) -> str:
    """Text as a value."""
    return well_formed(text.replace("\\", "\\\\"))


def standard_point(value: bytes, height: int) -> bytes:
    """SGF's spelling of a point that is written like `D4`, or of a `pass`. Any other stays."""
    if (vertex := _VERTEX.fullmatch(value.upper())) and 0 <= height - int(vertex[2]) < 26:
        return letters_at(COLUMN_LETTERS.index(vertex[1].decode()), height - int(vertex[2]))
    return b"" if value.lower() == b"pass" else value


def listed_points(value: bytes) -> list[bytes]:
    """Some programs put several points in one value."""
    return value.replace(b",", b" ").split()


def letters_at(column: int, row: int) -> bytes:
    """A point as SGF writes it. Rows count from the top, and both count from 0."""
    return bytes([ord("a") + column, ord("a") + row])


def letters_in(value: bytes) -> Iterator[bytes]:
    """Each point of a rectangle such as `aa:cc`. Any other value is taken for one point."""
    if corners := _RECTANGLE.fullmatch(value):
        left, right = sorted(corners[1] + (corners[3] or corners[1]))
        top, bottom = sorted(corners[2] + (corners[4] or corners[2]))
        yield from (bytes([x, y]) for x in range(left, right + 1) for y in range(top, bottom + 1))
    else:
        yield value
