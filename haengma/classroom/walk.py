"""The bookkeeping of a search, kept apart so that the algorithms read as they do in a lecture."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict, TypeVar, cast

from haengma.classroom.game import GameState, Order, StateEvaluator
from haengma.classroom.tree import Node
from haengma.errors import HaengmaError, require_range

Algorithm = TypeVar("Algorithm", bound=Callable[..., float])


class Options(TypedDict, total=False):
    """What every search takes; see `search.py`."""

    depth: int | None
    evaluate: StateEvaluator | None
    order: Order | None
    trace: bool


@dataclass(frozen=True)
class Result:
    """The `value` for the player to move, and a `move` that gets it, if the search found one.

    `nodes` counts the positions that were entered, and `leaves` those in which no move was tried.
    `is_exact` says that every leaf was the end of a game, and that `order` left out no move.
    `has_met_horizon` says that some leaf was not. `tree` needs `trace`.
    """

    value: float
    move: Any
    nodes: int
    leaves: int
    is_exact: bool
    has_met_horizon: bool = field(repr=False)
    tree: Node | None = field(default=None, repr=False)


class Walk:
    """A game as an algorithm sees it. It counts what is asked of it, and builds the tree."""

    def __init__(
        self,
        state: GameState,
        *,
        depth: int | None = None,
        evaluate: StateEvaluator | None = None,
        order: Order | None = None,
        trace: bool = False,
    ) -> None:
        require_range("the depth", depth or 0, 0)
        self._state, self._evaluate, self._order, self._trace = state, evaluate, order, trace
        self._depth = math.inf if depth is None else depth
        self.path = [Node(None, is_max=True)]
        self._nodes, self._leaves = 1, 0
        self._has_met_horizon = self._has_pruned = False

    def run(self, algorithm: Callable[..., float], *arguments: float) -> Result:
        """Start an algorithm at the root."""
        root = self.path[0]
        try:
            algorithm(self, self._depth, *arguments)
        except RecursionError:
            raise HaengmaError("this game is too long to search to its end: give a depth") from None
        finally:
            while len(self.path) > 1:
                self.undo()
        move = root.best_child().move if root.children and not root.has_failed() else None
        tree = root if self._trace else None
        is_exact = not (self._has_met_horizon or self._has_pruned)
        return Result(
            root.value, move, self._nodes, self._leaves, is_exact, self._has_met_horizon, tree
        )

    def is_max_to_move(self) -> bool:
        """MAX is whoever moves at the root."""
        return self.path[-1].is_max

    def is_leaf(self, depth: float) -> bool:
        """Whether the search stops here, with `depth` moves left to look ahead."""
        return depth <= 0 or self._state.is_over()

    def value(self) -> float:
        """A leaf's value, for its player to move."""
        self._leaves += 1
        if self._state.is_over():
            return self._state.score()
        self._has_met_horizon = True
        return self._evaluate(self._state) if self._evaluate else 0

    def moves(self) -> Sequence[Any]:
        """The moves to try."""
        moves = self._order(self._state) if self._order else self._state.moves()
        if not moves:
            raise HaengmaError("there is no move to try, and yet the game is not over")
        if self._order and not self._has_pruned:
            self._has_pruned = len(moves) < len(self._state.moves())
        self.path[-1].moves = moves
        return moves

    def play(self, move: Any) -> None:
        """Enter a child. Without a trace, only the root remembers its children."""
        self._state.play(move)
        self._nodes += 1
        child = Node(move, is_max=not self.path[-1].is_max)
        if self._trace or len(self.path) == 1:
            self.path[-1].children.append(child)
        self.path.append(child)

    def undo(self) -> None:
        """Go back to the parent."""
        self.path.pop()
        self._state.undo()


def watched(*, negamax: bool) -> Callable[[Algorithm], Algorithm]:
    """Write an algorithm's values into the tree, as MAX sees them.

    A negamax algorithm gives them as the mover sees them. One with two more arguments has a window.
    """

    def watch(algorithm: Algorithm) -> Algorithm:
        @functools.wraps(algorithm)
        def watching(game: Walk, depth: float, *more: float) -> float:
            node = game.path[-1]
            node.value = value = algorithm(game, depth, *more)
            if len(more) == 2 and node.moves and not more[0] < value < more[1]:
                node.relation = ">=" if (value >= more[1]) == node.is_max else "<="
            if negamax and not node.is_max:
                node.value = not value if isinstance(value, bool) else -value
            return value

        return cast(Algorithm, watching)

    return watch
