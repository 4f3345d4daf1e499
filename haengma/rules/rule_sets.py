"""The rule sets, as far as they change the count."""

import re
from typing import NamedTuple

from haengma.errors import HaengmaError


class RuleSet(NamedTuple):
    """White gets a point for each handicap stone after the `free_stones`; with None, for none."""

    scoring: str
    free_stones: int | None


RULE_SETS = {
    "chinese": RuleSet("area", 0),
    "aga": RuleSet("area", 1),
    "bga": RuleSet("area", 1),
    "new_zealand": RuleSet("area", None),
    "tromp_taylor": RuleSet("area", None),
    "japanese": RuleSet("territory", None),
    "korean": RuleSet("territory", None),
}


# What our own records say in RU, so that other programs count them as we do.
RULES_BY_SCORING = {"area": "Chinese", "territory": "Japanese"}


def rule_set_called(name: str) -> RuleSet:
    """By the name that KGS or KataGo gives it. The servers' Chinese rules differ only in ko."""
    plain = re.sub("_(kgs|ogs)$", "", name.lower().replace("-", "_"))
    if plain not in RULE_SETS:
        raise HaengmaError(f"the rules are one of {', '.join(RULE_SETS)}")
    return RULE_SETS[plain]
