"""Alpha-beta search, ordered and pruned by the move evaluator."""

from typing import TYPE_CHECKING

from haengma.lazy_imports import lazy_exports
from haengma.search.settings import Limits, Techniques

if TYPE_CHECKING:
    from haengma.search.clock import Clock
    from haengma.search.deepening import SearchResult
    from haengma.search.policy_value import PolicyValue, Prediction
    from haengma.search.searcher import Searcher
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

# A command's help quotes the settings, and must not wait for the search.
__getattr__ = lazy_exports(
    __name__,
    Clock="haengma.search.clock",
    SearchResult="haengma.search.deepening",
    Searcher="haengma.search.searcher",
    **dict.fromkeys(("PolicyValue", "Prediction"), "haengma.search.policy_value"),
    **dict.fromkeys(("SearchTrace", "TreeMove", "TreeNode"), "haengma.search.tree"),
)
