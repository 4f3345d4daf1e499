"""Alpha-beta search, ordered and pruned by the move evaluator."""

from haengma.aliases import lazy_exports
from haengma.search.clock import Clock
from haengma.search.deepening import SearchResult
from haengma.search.policy_value import PolicyValue, Prediction
from haengma.search.searcher import Searcher
from haengma.search.settings import Limits, Techniques
from haengma.search.tree import SearchTrace, TreeMove, TreeNode

__all__ = [
    "Clock",
    "Limits",
    "Player",
    "PolicyValue",
    "Prediction",
    "SearchResult",
    "SearchTrace",
    "Searcher",
    "Techniques",
    "TreeMove",
    "TreeNode",
]

__getattr__ = lazy_exports(__name__, Player="haengma.player")  # it was released from here
