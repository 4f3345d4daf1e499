"""Alpha-beta search, ordered and pruned by the move evaluator; and the players."""

from haengma.search.players import Player
from haengma.search.searcher import Searcher, SearchResult
from haengma.search.settings import Limits, Techniques

__all__ = ["Limits", "Player", "SearchResult", "Searcher", "Techniques"]
