"""Games between GTP engines: the referee, matches, ratings and the sequential test."""

from haengma.arena.matches import Match
from haengma.arena.rating import SequentialTest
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
