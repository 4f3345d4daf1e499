"""The search tree as data: the first plies of a search, as `tree_reader.py` gets them from its log.

Scores and windows are in negamax's form: they are those of the player to move, and are in points
as the search compares them, after `risk_aversion` and `win_share`. A proven win has
`PROVEN_POINTS` added to its lead, and a proven loss has them taken off.
"""

from dataclasses import dataclass

from haengma.search.deepening import SearchResult
from haengma.search.scores import POINT, PROVEN

PROVEN_POINTS = PROVEN / POINT

# Why a move was not searched. The first two are the rules of the technique `pruning`.
MOVE_COUNT = "move count pruning"
MASS = "probability mass pruning"
FRACTIONAL_DEPTH = "fractional depth"
QUIESCENCE = "quiescence"
MOVE_FILTER = "move filter"
SYMMETRY = "symmetry"
SUPERKO = "superko"
CUTOFF = "cut-off"


@dataclass(frozen=True)
class TreeMove:
    """A move of a `TreeNode`.

    `gamma_probability` is the move model's. `probability` is the one that the search went by,
    after the policy head, the move filter and symmetry. The first is None in the rare position
    that the search had already evaluated at a ply which was not recorded.

    `searches` has the position after the move, once for each time that it was searched. To the
    player of the move, it is worth minus the last one's score, less the `penalty`. If there are no
    searches, `skipped` names the rule that left the move out. `cutoff` says whether the move caused
    a beta cut-off.
    """

    vertex: str
    probability: float
    gamma_probability: float | None
    skipped: str | None = None
    cutoff: bool = False
    penalty: float = 0.0
    searches: tuple["TreeNode", ...] = ()

    @property
    def is_pruned(self) -> bool:
        """Whether the technique `pruning` left the move out."""
        return self.skipped in (MOVE_COUNT, MASS)


@dataclass(frozen=True)
class TreeNode:
    """One visit to a position, with the `depth` that was left and the window.

    An open end of the window is None. `ending` is `game over`, `transposition table` or
    `static score` if that settled the position before any move was tried.

    `moves` has those that the move picker kept, in the search's order, and then those that it left
    out, the likeliest first. It is empty at the last ply that was recorded. `table_move` is the
    transposition table's move, which goes first.

    Under the technique `mixing`, the best move's score has only a `share` in `score`. The rest goes
    to `others`, which is a mean of the static score and the last scores of the other moves.
    """

    to_move: str
    depth: float
    alpha: float | None
    beta: float | None
    score: float
    ending: str | None
    table_move: str | None
    moves: tuple[TreeMove, ...]
    share: float | None = None
    others: float | None = None


@dataclass(frozen=True, kw_only=True)
class SearchTrace(SearchResult):
    """A search's result, with the `tree` of the last iteration that it finished, if any.

    Like `nodes`, the counts are of all plies of all iterations, and a position counts each time
    that its moves are gone through. `pruned` counts the moves that the technique `pruning` left
    out, and `beyond_horizon` those that fractional depth or quiescence did. `cutoffs` counts beta
    cut-offs, and `first_move_cutoffs` those by the first move in the search's order.
    """

    tree: TreeNode | None
    pruned: int
    beyond_horizon: int
    cutoffs: int
    first_move_cutoffs: int
