"""The rule sets, as far as they change the count or what may be played."""

from typing import NamedTuple


class RuleSet(NamedTuple):
    """`scoring` is by `area` or by `territory`, and `even_komi` is what an even game has today.

    White gets a point for each handicap stone after the `free_stones`; with None, for none.
    """

    name: str
    scoring: str
    even_komi: float
    free_stones: int | None = None
    allows_suicide: bool = False

    def handicap_points(self, handicap: int) -> int:
        """What White gets for so many handicap stones, besides the komi."""
        return 0 if self.free_stones is None else max(handicap - self.free_stones, 0)


CHINESE = RuleSet("Chinese", "area", 7.5, free_stones=0)
AGA = RuleSet("AGA", "area", 7.5, free_stones=1)
ING = RuleSet("Ing", "area", 7.5, free_stones=0, allows_suicide=True)
NEW_ZEALAND = RuleSet("New Zealand", "area", 7.0, allows_suicide=True)
TROMP_TAYLOR = RuleSet("Tromp-Taylor", "area", 7.5, allows_suicide=True)
JAPANESE = RuleSet("Japanese", "territory", 6.5)
KOREAN = RuleSet("Korean", "territory", 6.5)
PLAIN_AREA = RuleSet("area", "area", 7.5)  # how a bare `Board` plays and counts

# What our own records say in RU, so that other programs count them as we do.
RULES_BY_SCORING = {rules.scoring: rules.name for rules in (CHINESE, JAPANESE)}
