"""Sizes, komi and ranks, in the many ways that servers and editors write them."""

import functools
import re
import unicodedata

from haengma.records.draft import UnreadableError
from haengma.rules.grid import MAX_SIZE

_SIZE = re.compile(r"([0-9]{1,4})(?:\s*[:x]\s*([0-9]{1,4}))?")
_KOMI = re.compile(r"(-?[0-9]{1,4})?(?:[.,]([0-9]{1,9}))?(?<=[0-9])(?![0-9])")
HALF = re.compile("半|반|half|1\u20442|1/2")

_DIGITS = str.maketrans("\u3007零一二三四五六七八九", "00123456789")
_TENS = re.compile("([1-9]?)十([1-9]?)")
_PROFESSIONAL = re.compile("[职職][业業]|[专專][业業]|프로|プロ")
_RANK = re.compile(
    r"(?<![0-9])(p?)([0-9]{1,2})(?:[.,][0-9]{1,3}|st|nd|rd|th)?[ -]?"
    r"(?:(?P<kyu>k|级|級|급|кю)|(?P<professional>d?p)|d|段|단|дан)"
)
_RATING = re.compile(r"(?<![0-9])[0-9]{3,4}(?![0-9])")


@functools.lru_cache
def parse_size(text: str) -> tuple[int, int]:
    """Width and height. A record that names no size is 19x19."""
    match = _SIZE.fullmatch(plain(text) or "19")
    if not match:
        raise UnreadableError(f"board size: {text[:20]!r} is not one")
    width, height = int(match[1]), int(match[2] or match[1])
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE):
        raise UnreadableError(
            f"board size: {width}x{height} is outside 1x1 to {MAX_SIZE}x{MAX_SIZE}"
        )
    return width, height


@functools.lru_cache
def parse_komi(text: str, is_fox: bool, is_chinese: bool) -> float | None:
    """Komi in points. It may be written times 10 or 100, or in stones, which are two points."""
    text = plain(text)
    match = _KOMI.search(HALF.sub("", text))
    if not match:
        return 0.5 if HALF.search(text) else None
    komi = float(f"{match[1] or 0}.{match[2] or (5 if HALF.search(text) else 0)}")
    if match[2] is None and komi % 25 == 0 and (abs(komi) >= 200 or is_fox):
        komi /= 100
        if is_chinese and 2 <= komi <= 4:
            return 2 * komi
    elif match[2] is None and komi in (45, 55, 65, 75):
        komi /= 10
    is_in_stones = komi % 0.5 == 0.25 and abs(komi) < 4
    return 2 * komi if is_in_stones else komi


def parse_rank(text: str) -> str | None:
    """A rank as `12k`, `3d` or `9p`, from text such as `3 dan`, `14.3k`, `十二级` or `9p, Oza`."""
    match = _RANK.search(re.sub("[初초]", "1", with_digits(plain(text))))
    if not match or int(match[2]) == 0:
        return None
    if match["kyu"]:
        return f"{int(match[2])}k"
    is_professional = match[1] or match["professional"] or _PROFESSIONAL.search(text)
    return f"{int(match[2])}{'p' if is_professional else 'd'}"


def parse_rating(text: str) -> int | None:
    """A rating such as 2200, where a server writes one in place of a rank."""
    match = _RATING.search(plain(text))
    return int(match[0]) if match else None


def plain(text: str) -> str:
    """Lower case, with full-width digits and signs made ordinary."""
    if not text.isascii():  # a fraction must not be joined to the digit before it
        text = unicodedata.normalize("NFKC", re.sub("(?=[¼½¾])", " ", text))
    return text.strip().lower()


def with_digits(text: str) -> str:
    """Text with its Chinese numerals as digits: up to 99, or digit by digit as in a year."""
    if text.isascii():
        return text
    text = text.replace("廿", "二十").translate(_DIGITS)
    return _TENS.sub(lambda number: (number[1] or "1") + (number[2] or "0"), text)
