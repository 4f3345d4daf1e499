"""Games between GTP engines: the referee, matches, ratings and the sequential test."""

from typing import TYPE_CHECKING

from haengma.arena.rating import SequentialTest
from haengma.lazy_imports import lazy_exports

if TYPE_CHECKING:
    from haengma.arena.matches import Match
    from haengma.arena.referee import Conditions, Outcome, Referee
    from haengma.arena.results import GameResult, summary_of

__all__ = [
    "Conditions",
    "GameResult",
    "Match",
    "Outcome",
    "Referee",
    "SequentialTest",
    "summary_of",
]

# The referee brings in the whole player, which those who only want `rating` need not wait for.
__getattr__ = lazy_exports(
    __name__,
    Match="haengma.arena.matches",
    **dict.fromkeys(("Conditions", "Outcome", "Referee"), "haengma.arena.referee"),
    **dict.fromkeys(("GameResult", "summary_of"), "haengma.arena.results"),
)
