"""From the many ways to name a rule set, in a record or over GTP, to a `RuleSet`."""

import functools
import re

from haengma.records.headers.fields import plain
from haengma.rules import rule_sets
from haengma.rules.rule_sets import RuleSet

# A code counts only as a whole word. What comes first here wins, so that `AGA (Area)` is AGA.
_NAMES = {
    rule_sets.AGA: r"\b(?:aga|bga|ffg)\b|americ|british|french|fran[cç]ais|美[国國]",
    rule_sets.ING: r"\b(?:ing|ings|goe|sst)\b|[应應応]氏|응씨",
    rule_sets.NEW_ZEALAND: r"\bnz\b|zealand|新西[兰蘭]",
    rule_sets.TROMP_TAYLOR: r"\btt\b|tromp",
    rule_sets.KOREAN: r"\b(?:kr|kor|k)\b|\b[kc]or[eé]|[韩韓][国國]|한국|коре",
    rule_sets.JAPANESE: r"\b(?:jpn?|jap?|j)\b|jap[ao]n|giappon|ni(?:h|pp)on|日本|日[式韩韓]|일본"
    r"|япон|territor|[数數比]目",
    rule_sets.CHINESE: r"\b(?:cn|chn?|zh|c)\b|\bchin|\bcinese|中[国國式]|중국|кита|[数數]子",
    rule_sets.PLAIN_AREA: r"\barea\b",
}
# KataGo spells its rules out, as `koSIMPLEscoreTERRITORYtaxSEKIsui0` or in JSON.
_SCORING = re.compile(r"scor(?:e|ing)\W*(area|territory)")
_SUICIDE = re.compile(r"sui(?:cide)?\W*(?:1|true)")
_BONUS = re.compile(r"(?:whb|whitehandicapbonus)\W*(n-1|n)")


@functools.lru_cache
def parse_rules(text: str) -> RuleSet | None:
    """The rules that a text such as `JP`, `Chinese rules` or `日本` names, if they are known."""
    text = plain(text[:300])
    if spelt_out := _SCORING.search(text):
        like = rule_sets.PLAIN_AREA if spelt_out[1] == "area" else rule_sets.JAPANESE
        bonus = _BONUS.search(text)
        return like._replace(
            name=like.scoring,
            free_stones=int(bonus[1] == "n-1") if bonus else None,
            allows_suicide=bool(_SUICIDE.search(text)),
        )
    words = re.sub("[_0-9]", " ", text.replace(".", ""))
    return next(
        (rules for rules, names in _NAMES.items() if re.search(names, words, re.ASCII)), None
    )
