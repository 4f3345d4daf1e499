"""Alpha-beta search, ordered and pruned by the move evaluator."""

from haengma.search.clock import Clock
from haengma.search.deepening import SearchResult
from haengma.search.policy_value import PolicyValue, Prediction
from haengma.search.searcher import Searcher
from haengma.search.settings import Limits, Techniques
from haengma.search.tree import SearchTrace, TreeMove, TreeNode

__all__ = [
    "Clock",
    "Limits",
    "PolicyValue",
    "Prediction",
    "SearchResult",
    "SearchTrace",
    "Searcher",
    "Techniques",
    "TreeMove",
    "TreeNode",
]
