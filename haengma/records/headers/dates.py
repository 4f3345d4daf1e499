"""Dates, in the many ways that people write them."""

import datetime
import functools
import re

from haengma.records.headers.fields import plain, with_digits

_YEAR = r"(?<![0-9])([12][0-9]{3})"
_YEAR_FIRST = re.compile(
    _YEAR + r"(?:[-/.年년] ?([0-9]{1,2})(?![0-9])(?:[-/.月월] ?([0-9]{1,2}))?"
    r"|([01][0-9])([0-3][0-9]))?(?![0-9])"
)
_YEAR_LAST = re.compile(r"(?<![0-9])([0-9]{1,2})[-/.] ?([0-9]{1,2})[-/.] ?" + _YEAR + "(?![0-9])")
_WORD = re.compile(r"[^\W\d]{3,}")
_DAY = r"(?<![0-9:])([0-9]{1,2})(?![0-9:])(?:st|nd|rd|th|er)?"
_DAY_BEFORE = re.compile(rf"{_DAY}(?:(?:[-\u2013,&/. ]|and)+{_DAY})*[-/. ]*(?:of |de )?$")
_DAY_AFTER = re.compile(rf"[-/. ]*{_DAY}")
_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "it", "nl", "ru")


@functools.lru_cache(maxsize=2**14)
def parse_date(text: str) -> str | None:
    """The first date, as 2024-05-31, 2024-05 or 2024. Of `9-10-2000` only the year is certain."""
    text = with_digits(plain(text))
    match = _YEAR_FIRST.search(text)
    if not match:
        return None
    year, month, day = int(match[1]), match[2] or match[4], match[3] or match[5]
    if not month:
        month, day = _by_numbers(text[: match.end()]) or _by_name(text) or ("", "")
    try:
        date = datetime.date(year, int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return str(year)
    return date if day else date[:7] if month else date[:4]


def _by_numbers(text: str) -> tuple[str, str] | None:
    """The month and the day before a year, if it is plain which is which."""
    if match := _YEAR_LAST.search(text):
        smaller, larger = sorted(map(int, match.group(1, 2)))
        if larger > 12 or larger == smaller:
            return str(smaller), str(larger)
    return None


def _by_name(text: str) -> tuple[str, str] | None:
    """The first month that is named, and the first day beside it, if there is one."""
    for word in _WORD.finditer(text):
        if month := _months().get(word[0]):
            before = _DAY_BEFORE.search(text, max(word.start() - 40, 0), word.start())
            day = before or _DAY_AFTER.match(text, word.end())
            return str(month), day[1] if day else ""
    return None


@functools.cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names  # slow to import, and few records name a month

    return {
        plain(name).rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
