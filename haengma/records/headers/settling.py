"""The rules and the komi by which a game is counted. What its record leaves open is assumed."""

import functools
import re
from typing import NamedTuple

from haengma.records.headers.fields import plain
from haengma.records.headers.results import stated_lead
from haengma.records.headers.rule_names import parse_rules
from haengma.rules import rule_sets
from haengma.rules.rule_sets import RuleSet

# How a record's place or program names each server, and how that counts unless it says otherwise.
_SERVERS = {
    "Tygem": ("tygem|타이젬|東洋囲碁|弈城", rule_sets.KOREAN),
    "WBaduk": ("wbaduk|cyberoro|오로|幽玄の間", rule_sets.KOREAN),
    "Pandanet": (r"panda-?net|\bigs\b|パンダネット", rule_sets.JAPANESE),
    "GoQuest": ("go ?quest|囲碁クエスト", rule_sets.CHINESE),
    "CGOS": ("cgos", rule_sets.CHINESE),
}
_AREA_KOMI = (7, 7.5, 8)
_FIRST_YEAR_OF_KOMI = 1950  # as the rule, and not only in a few tournaments
_EARLIER_KOMI = {1974: 4.5, 2003: 5.5}  # under territory rules, until that year
_UNCOUNTED = re.compile(r"tax\W*all|button\W*(?:1|true)|stone.?scoring|ancient|old chin")


class Clues(NamedTuple):
    """What a record says that bears on its count. It `is_diagram` if it sets up White stones."""

    rules: str | None
    komi: float | None
    handicap: int
    date: str | None
    result: str | None
    server: str | None
    is_diagram: bool


class Settled(NamedTuple):
    """Each of the `assumptions` has the form `cause: details`."""

    rule_set: RuleSet
    komi: float
    assumptions: tuple[str, ...]


@functools.lru_cache
def server_in(text: str) -> str | None:
    """The server that a record's place or program names, if its way of counting is known."""
    text = plain(text)
    return next((name for name, (words, _) in _SERVERS.items() if re.search(words, text)), None)


@functools.lru_cache
def settle(clues: Clues) -> Settled:
    """What the record says holds. The rest follows from its server, komi, handicap and date."""
    rules, komi, assumptions = parse_rules(clues.rules or ""), clues.komi, []
    if rules is None:
        rules, why = _likeliest_rules(clues)
        gap = f"{clues.rules[:40]!r} is not known" if clues.rules else "the record names none"
        assumptions.append(f"rules: {gap}, so the count is by {rules.scoring}, {why}")
    if _UNCOUNTED.search(plain(clues.rules or "")):
        assumptions.append("rules: the count has no group tax and no button")
    if komi is None:
        komi, why = _likeliest_komi(clues, rules)
        assumptions.append(f"komi: the record gives none, so {komi:g} is assumed, {why}")
    return Settled(rules, komi, tuple(assumptions))


def _likeliest_rules(clues: Clues) -> tuple[RuleSet, str]:
    if clues.server in _SERVERS:
        return _SERVERS[clues.server][1], f"as on {clues.server}"
    if clues.is_diagram:
        return rule_sets.PLAIN_AREA, "as a position that is set up has no prisoners"
    if clues.komi in _AREA_KOMI:
        return rule_sets.CHINESE, f"as is usual with a komi of {clues.komi:g}"
    if clues.komi is None and not (clues.handicap or clues.date or clues.result):
        return rule_sets.PLAIN_AREA, "which is Haengma's own way"
    return rule_sets.JAPANESE, "as in most such records"


def _likeliest_komi(clues: Clues, rules: RuleSet) -> tuple[float, str]:
    if clues.handicap:
        return 0.0, "as this is a handicap game"
    year, lead = clues.date and int(clues.date[:4]), stated_lead(clues.result or "")
    has_half_point = lead is not None and not lead.is_integer()
    if year and year < _FIRST_YEAR_OF_KOMI and not has_half_point:
        return 0.0, f"as it was not yet usual in {year}"
    if rules.scoring == "territory":
        if lead is not None and not has_half_point:
            return 0.0, "as the result has no half point"
        for end, komi in _EARLIER_KOMI.items():
            if year and year < end:
                return komi, f"as was usual in {year}"
    return rules.even_komi, "as is usual in an even game"
