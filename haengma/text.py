"""Small helpers for text that people read."""

import math
import re
from collections.abc import Iterable

_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")


def printable(text: object) -> str:
    """Text on one line, with its control characters spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def printable_lines(text: str) -> str:
    """The same, but its tabs and line breaks stay."""
    return re.sub("[^\t\n]+", lambda part: printable(part[0]), text.replace("\r\n", "\n"))


def legible(text: str) -> str:
    """Text without surrogates. The undecoded bytes that they stand for are read as UTF-8."""
    text = _STRAY_BYTES.sub(
        lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), text
    )
    return text.encode(errors="replace").decode()


def counted(number: int, noun: str) -> str:
    """`1 game`, or `2,500 games`."""
    return f"{number:,} {plural(noun, number)}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`A`, `A and B`, or `A, B and C`. There must be at least one."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def plural(noun: str, number: int) -> str:
    """`game` for one, and `games` for any other number."""
    return noun if number == 1 else f"{noun}s"


def two_figures(number: float) -> str:
    """A positive number to at least two figures, without an exponent."""
    return f"{number:,.{max(1 - math.floor(math.log10(number)), 0)}f}"
