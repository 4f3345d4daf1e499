"""What the searches need of a game: two players who take turns, no chance, and nothing hidden."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol


class GameState(Protocol):
    """A position that changes as moves are played and taken back."""

    def moves(self) -> Sequence[Any]:
        """The legal moves. There is at least one, unless the game is over."""

    def play(self, move: Any) -> None:
        """Make a move. It is then the other player's turn."""

    def undo(self) -> None:
        """Take back the last move."""

    def is_over(self) -> bool:
        """Whether the game has ended."""

    def score(self) -> float:
        """The result of a finished game, for the player to move: over 0 is a win."""

    def key(self, symmetry: bool = False) -> Hashable:
        """The same for equal positions, and with `symmetry` for turned ones. Only counts use it."""


# Each of these is given a state. Values are for its player to move, and higher is better.
StateEvaluator = Callable[[Any], float]
MoveValues = Callable[[Any], dict[Any, float]]
Order = Callable[[Any], Sequence[Any]]  # the moves to try, the first one first
