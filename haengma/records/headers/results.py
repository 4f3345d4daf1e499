"""Results, from the words of any server to a winner and to SGF's spelling."""

import functools
import re

from haengma.records.headers.fields import HALF, plain, with_digits
from haengma.rules import Colour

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
_DRAW = re.compile(r"draw|jigo|和棋|和局|持碁|ジゴ|무승부")
_VOID = re.compile(r"void|both|无胜负|無勝負")
_UNFINISHED = re.compile(r"unfinished|suspended|adjourned|no result|not played|打ち?掛")

_STANDARD = re.compile(r"[BW]\+(?:[0-9]+(?:\.[0-9]+)?|R|Resign|T|Time|F|Forfeit)?|0|Draw|Void|\?")
_REASONS = {
    "R": r"\+ ?r\b|\+ ?res|resign|aufgabe|gibt auf|abb?andon|rendi|opgave|сда"
    r"|中[盘盤押]|投了|[认認][输輸]|불계",
    "T": r"\+ ?t\b|\btime|zeit|temp[so]|tiempo|tijd|врем|[时時][间間]|超[时時]|시간",
    "F": r"\+ ?f\b|forfeit|forfait|default|\bbye|kampflos|неявк|不[战戦戰]|[弃棄][权權]|反則"
    r"|기권|반칙|부전",
}
_MOVE_COUNT = re.compile(r"[0-9]+ ?(?:手|수|moves?|züge|coups|ход)|(?:move|zug|coup) [0-9]+")
_NUMBER = re.compile(r"[0-9]{0,4}[.,][0-9]+|[0-9]{1,4}")
_FRACTION = re.compile(r"([13])[/\u2044]([24])")


@functools.lru_cache
def parse_winner(text: str) -> Colour | None:
    """Who won, by a result such as `B+R`, `White wins by 3.5` or `黑中盘胜`."""
    text = plain(text)
    if match := re.match(r"([bw])\s*(?:\+|$|wins?\b)", text):
        return Colour.BLACK if match[1] == "b" else Colour.WHITE
    if _DRAW.search(text) or _VOID.search(text):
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


def standard_result(text: str) -> str:
    """A result as FF[4] spells it: `W+R`, `B+3.5`, `B+`, `0`, `Void`, or `?` if it is unclear."""
    if _STANDARD.fullmatch(text):
        return text
    winner = parse_winner(text)
    text = with_digits(plain(text))
    if winner:
        reasons = (letter for letter, words in _REASONS.items() if re.search(words, text))
        return f"{winner.letter}+{next(reasons, '') or _margin(text)}"
    if _DRAW.search(text):
        return "0"
    return "Void" if _VOID.search(text) or _UNFINISHED.search(text) else "?"


def stated_lead(text: str) -> float | None:
    """Black's lead, if a result is that of a count. Fox writes `B+0.0` where there was none."""
    result = standard_result(text)
    if result in ("0", "Draw"):
        return 0.0
    counted = re.fullmatch(r"([BW])\+([0-9.]+)", result)
    if not (counted and (margin := float(counted[2]))):
        return None
    is_in_stones = margin % 0.5 == 0.25  # as Fox writes a count by Chinese rules
    return (2 * margin if is_in_stones else margin) * (1 if counted[1] == "B" else -1)


def _margin(text: str) -> str:
    """The points that a result names, if any. The Chinese count in stones, of two points each."""
    text = re.sub(r"([24])分之([13])", r" \2/\1", _MOVE_COUNT.sub("", text))
    fraction = _FRACTION.search(text)
    number = _NUMBER.search(_FRACTION.sub("", text))
    margin = float(number[0].replace(",", ".")) if number else 0.0
    if fraction:
        margin += int(fraction[1]) / int(fraction[2])
    elif margin.is_integer() and HALF.search(text):
        margin += 0.5
    return f"{2 * margin if '子' in text else margin:g}" if margin else ""
