"""Alpha-beta search, ordered and pruned by the move evaluator; and the players."""

from haengma.search.clock import Clock
from haengma.search.players import Player
from haengma.search.searcher import Searcher, SearchResult
from haengma.search.settings import Limits, Techniques

__all__ = ["Clock", "Limits", "Player", "SearchResult", "Searcher", "Techniques"]
