"""The options with which `explain` changes its search, and looks inside it."""

import dataclasses
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError
from haengma.search.settings import TRACE_LIMITS, TRACED_PLIES, Limits, Techniques
from haengma.tools.options.common import flag, option
from haengma.tools.options.players import parse_techniques, techniques_option

if TYPE_CHECKING:
    from haengma.policy import MoveEvaluator
    from haengma.rules import Board
    from haengma.search import SearchResult
    from haengma.value import StateEvaluator

_TREE = (
    "Draw the first plies of the search, with its windows, pruned moves and cut-offs."
    f" Without a limit, it searches to depth {TRACE_LIMITS.depth}."
)
_PLIES = f"Draw the tree with this many plies, in place of {TRACED_PLIES}."


@dataclasses.dataclass(frozen=True)
class SearchOptions:
    """Whether the search's tree is wanted, and which techniques it uses."""

    tree: Annotated[bool, flag(_TREE, "--tree")] = False
    plies: Annotated[int | None, option(_PLIES, "N")] = None
    techniques: Annotated[str | None, techniques_option(Techniques, "ordering=off,pruning=off")] = (
        None
    )

    def is_wanted(self, limits: Limits | None) -> bool:
        """Whether any search was asked for."""
        is_wanted = self.tree or self.plies is not None or limits is not None
        if self.techniques is not None and not is_wanted:
            raise HaengmaError(
                "--techniques needs a search: add --tree, or a limit such as --depth"
            )
        return is_wanted

    def search(
        self, board: "Board", model: "MoveEvaluator", value: "StateEvaluator", limits: Limits | None
    ) -> "SearchResult":
        """With a tree, the result is a `SearchTrace`."""
        from haengma.search import Searcher

        techniques = parse_techniques(self.techniques, Techniques.player())
        if self.tree or self.plies is not None:
            plies = TRACED_PLIES if self.plies is None else self.plies
            return Searcher(model, techniques, value=value).trace(board, limits, plies=plies)
        return Searcher(model, techniques, value=value).search(board, limits)
