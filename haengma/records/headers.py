"""What a record's headers mean, in the many ways that servers and editors write them."""

import datetime
import re
import unicodedata

from haengma.records.draft import UnreadableError
from haengma.rules import Colour
from haengma.rules.grid import MAX_SIZE

_SIZE = re.compile(r"([0-9]{1,4})(?:\s*[:x]\s*([0-9]{1,4}))?")
_KOMI = re.compile(r"(-?[0-9]{1,4})?(?:[.,]([0-9]{1,9}))?(?<=[0-9])(?![0-9])")
_HALF = re.compile("半|반|1\u20442|1/2")

_COLOUR_WORDS = {
    Colour.BLACK: r"black|schwarz|noir|negr[ao]s?|nero|zwart|ч[её]рн|黑|黒|흑",
    Colour.WHITE: r"white|wei(?:ß|ss)|blanc|bianco|\bwit\b|бел|白|백",
}
_COLOUR = re.compile("|".join(f"(?P<{side.name}>{words})" for side, words in _COLOUR_WORDS.items()))
_WINS = re.compile(r"\bwins?\b|\bwon\b|gewinnt|siegt|gagne|gana|vince|wint|побед|выигр|胜|勝|승")
_LOSES = re.compile(
    r"\blos[et]|resign(?:s|ed)|forfeit(?:s|ed)|timed out|verliert|gibt auf|abandonne|perd|pierde"
    r"|проигр|сда|负|負|输|輸|败|敗|超时|投了|패"
)
_NO_WINNER = re.compile(r"draw|jigo|void|both|和棋|持碁|무승부|无胜负|無勝負")

_YEAR_FIRST = re.compile(
    r"(?<![0-9])([12][0-9]{3})(?:[-/.年년] ?([0-9]{1,2})(?![0-9])(?:[-/.月월] ?([0-9]{1,2}))?"
    r"|([01][0-9])([0-3][0-9]))?(?![0-9])"
)
_YEAR_LAST = re.compile(r"(?<![0-9])([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([12][0-9]{3})(?![0-9])")

_NUMERALS = {"初": "1", **{numeral: str(n) for n, numeral in enumerate("一二三四五六七八九", 1)}}
_RANK = re.compile(r"(?<![0-9])(p?)([0-9]{1,2})[ -]?(dp|p|d|k|段|단|级|級|급)")
_RATING = re.compile(r"(?<![0-9])[0-9]{3,4}(?![0-9])")


def parse_size(text: str) -> tuple[int, int]:
    """Width and height. A record that names no size is 19x19."""
    match = _SIZE.fullmatch(_plain(text) or "19")
    if not match:
        raise UnreadableError(f"board size: {text[:20]!r} is not one")
    width, height = int(match[1]), int(match[2] or match[1])
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE):
        raise UnreadableError(
            f"board size: {width}x{height} is outside 1x1 to {MAX_SIZE}x{MAX_SIZE}"
        )
    return width, height


def parse_komi(text: str, is_fox: bool, is_chinese: bool) -> float | None:
    """Komi in points. It may be written times 10 or 100, or in stones, which are two points."""
    text = _plain(text.replace("½", " 1/2"))
    match = _KOMI.search(_HALF.sub("", text))
    if not match:
        return 0.5 if _HALF.search(text) else None
    komi = float(f"{match[1] or 0}.{match[2] or (5 if _HALF.search(text) else 0)}")
    if match[2] is None and komi % 25 == 0 and (abs(komi) >= 200 or is_fox):
        komi /= 100
        if is_chinese and 2 <= komi <= 4:
            return 2 * komi
    elif match[2] is None and komi in (45, 55, 65, 75):
        komi /= 10
    is_in_stones = komi % 0.5 == 0.25 and abs(komi) < 4
    return 2 * komi if is_in_stones else komi


def parse_winner(text: str) -> Colour | None:
    """Who won, by a result such as `B+R`, `White wins by 3.5` or `黑中盘胜`."""
    text = _plain(text)
    if match := re.match(r"([bw])\s*(?:\+|$|wins?\b)", text):
        return Colour.BLACK if match[1] == "b" else Colour.WHITE
    if _NO_WINNER.search(text):
        return None
    for verdict in (_WINS, _LOSES):
        if found := verdict.search(text):
            # The colour that a verdict is about stands last before it, or else first after it.
            before = list(_COLOUR.finditer(text, 0, found.start()))
            subject = before[-1] if before else _COLOUR.search(text)
            if subject:
                colour = Colour[str(subject.lastgroup)]
                return colour if verdict is _WINS else colour.opponent
    subject = _COLOUR.match(text)
    if subject and re.match(r"\s*(?:$|\+|by\b|[0-9]|中押)", text[subject.end() :]):
        return Colour[str(subject.lastgroup)]
    return None


def parse_date(text: str) -> str | None:
    """The first date, as 2024-05-31, 2024-05 or 2024. Of `9-10-2000` only the year is certain."""
    text = _plain(text)
    if year_last := _YEAR_LAST.match(text):
        smaller, larger = sorted(map(int, year_last.group(1, 2)))
        if larger > 12 or larger == smaller:
            text = f"{year_last[3]}-{smaller}-{larger}"
    match = _YEAR_FIRST.search(text)
    if not match:
        return None
    year, month, day = int(match[1]), match[2] or match[4], match[3] or match[5]
    try:
        date = datetime.date(year, int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return str(year)
    return date if day else date[:7] if month else date[:4]


def parse_rank(text: str) -> str | None:
    """A rank as `12k`, `3d` or `9p`, from text such as `3 dan`, `九段` or `9p, Meijin`."""
    match = _RANK.search("".join(_NUMERALS.get(letter, letter) for letter in _plain(text)))
    if not match or int(match[2]) == 0:
        return None
    if match[3] in "k级級급":
        return f"{int(match[2])}k"
    return f"{int(match[2])}{'p' if match[1] or 'p' in match[3] else 'd'}"


def parse_rating(text: str) -> int | None:
    """A rating such as 2200, where a server writes one in place of a rank."""
    match = _RATING.search(_plain(text))
    return int(match[0]) if match else None


def split_name(text: str) -> tuple[str, str]:
    """A name and the rank or rating that follows it in parentheses, as in `kim (2D)`."""
    match = re.fullmatch(r"(.*?) ?\(([^()]{1,8})\)", text)
    if match and (parse_rank(match[2]) or parse_rating(match[2])):
        return match[1], match[2]
    return text, ""


def _plain(text: str) -> str:
    """Lower case, with full-width digits and signs made ordinary."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip().lower()
