"""Who a player is. Two spellings of one name are joined, but never the names of two people."""

import functools
import re
import unicodedata

from haengma.records.game import Game
from haengma.records.headers.fields import plain, with_digits
from haengma.rules import Colour
from haengma.text import legible

# The whole of a rank. Any more, as in `pine1987` or `iam12k`, makes it somebody's handle.
_RANK = re.compile(
    r"(?:(?:30|[12]?[0-9])(?:[.,][0-9]{1,3}|st|nd|rd|th)?[ -]?(?:k|kyu|级|級|급|кю)"
    r"|(?:p|[职職专專][业業]|프로|プロ)?[1-9初초](?:[.,][0-9]{1,3}|st|nd|rd|th)?[ -]?"
    r"(?:d|dan|d?p|pro|段|단|дан))[?*+]?"
)
_RATING = re.compile(r"[0-9]{3,4}[?*]?")
_UNRANKED = ("?", "-", "nr")
_IN_BRACKETS = re.compile(r"(.*?) ?[(\[\uff08\uff3b【]([^()\[\]]{1,12})[)\]\uff09\uff3d】]")
_LAST_WORD = re.compile(r"(.*?[^ ,]),? (\d{1,2} ?[^\W\d]{1,3}[?*]?|\w{1,3}[段级級])")

_FILLERS = re.compile("[\u034f\u115f\u1160\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_WIDE_OR_NARROW = re.compile("[\uff00-\uffef]+")
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u02bc\u2010\u2011\u2013", "'''---")
_EAST_ASIAN = "[\u3005-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff]"
_OPTIONAL_SPACE = f"(?<={_EAST_ASIAN}) (?={_EAST_ASIAN})"  # slow to compile, and seldom needed


def colours_of(player: str, game: Game) -> list[Colour]:
    """The colours that a player has in a game. The name must be the whole one."""
    wanted = identity_of(player), identity_of(_without_rank(player, None))
    names, stated = names_in(game), {Colour.BLACK: game.black, Colour.WHITE: game.white}
    return [
        colour
        for colour, name in names.items()
        if identity_of(name) in wanted or identity_of(stated[colour] or "") == wanted[0]
    ]


def names_in(game: Game) -> dict[Colour, str]:
    """Its players' names, without any rank after them. A player may have none."""
    stated = (
        (Colour.BLACK, game.black, game.black_rank),
        (Colour.WHITE, game.white, game.white_rank),
    )
    names = ((colour, _without_rank(name or "", rank)) for colour, name, rank in stated)
    return {colour: name for colour, name in names if name}


@functools.lru_cache(maxsize=2**14)
def identity_of(name: str) -> str:
    """What the spellings of one name have in common. Accents and digits tell people apart."""
    name = _WIDE_OR_NARROW.sub(lambda run: unicodedata.normalize("NFKC", run[0]), _visible(name))
    name = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    return re.sub(_OPTIONAL_SPACE, "", name.translate(_PLAIN_PUNCTUATION))


def is_lost(name: str) -> bool:
    """Whether a name lacks characters, so that it may be the name of several people."""
    return "\ufffd" in name or not name.strip("? ")


@functools.lru_cache(maxsize=2**14)
def split_name(text: str) -> tuple[str, str]:
    """A name and the rank or rating after it, as in `kim (2D)`, `kim [7k]` or `Kim Jiseok 9p`."""
    if " & " in (shown := _visible(text)):
        return text, ""  # in pair Go, that would be one partner's rank
    if found := _IN_BRACKETS.fullmatch(shown):
        if plain(found[2]) in _UNRANKED:
            return found[1], ""
        if _is_rank(found[2]) or _RATING.fullmatch(found[2]):
            return found[1], found[2]
    elif (found := _LAST_WORD.fullmatch(shown)) and _is_rank(found[2]):
        return found[1], found[2]
    return text, ""


def _is_rank(word: str) -> bool:
    return bool(_RANK.fullmatch(with_digits(plain(word))))


@functools.lru_cache(maxsize=2**14)
def _without_rank(text: str, rank: str | None) -> str:
    """A number is a rating only if it is the player's `rank`. Else it may be a year of birth."""
    name, after = split_name(text)
    return _visible(text if _RATING.fullmatch(after) and after != rank else name)


def _visible(name: str) -> str:
    """Composed, with single spaces, and without the characters that show as nothing."""
    if not name.isascii():
        name = legible(name)  # a command line in the C locale
        shown = (each for each in _FILLERS.sub("", name) if unicodedata.category(each) != "Cf")
        name = unicodedata.normalize("NFC", "".join(shown))
    return " ".join(name.split())
