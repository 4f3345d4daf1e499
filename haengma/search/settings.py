"""What a user can set: when a search stops, and which techniques it uses."""

from dataclasses import dataclass

from haengma.errors import require_range
from haengma.evaluation import Pruning

MAX_DEPTH = 64
MAX_NODES = 2**62
MAX_SECONDS = 1_000_000
DEFAULT_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A search stops at the first limit that it reaches. With none given, it takes one second."""

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.seconds is None and self.nodes is None and self.depth is None:
            object.__setattr__(self, "seconds", DEFAULT_SECONDS)
        if self.seconds is not None:
            require_range("the number of seconds", self.seconds, 0, MAX_SECONDS)
        if self.nodes is not None:
            require_range("the number of nodes", self.nodes, 1, MAX_NODES)
        if self.depth is not None:
            require_range("the depth", self.depth, 1, MAX_DEPTH)


@dataclass(frozen=True, kw_only=True)
class Techniques:
    """Each can be switched off, to see what it saves.

    `ordering` tries the likeliest moves first, in place of board order. `table` remembers
    positions. `pruning` keeps the likeliest `max_moves` moves of a position, or fewer once their
    probabilities add up to `mass`, and every capture and escape from atari. `filters` leaves out
    moves in one's own eyes and in safe territory, and passes before the end.

    Only a search with neither `pruning` nor `filters` can prove anything.
    """

    ordering: bool = True
    table: bool = True
    pruning: bool = True
    filters: bool = True
    # A wider search finds more of the static score's mistakes, and plays worse.
    max_moves: int = 2
    mass: float = 0.5

    def __post_init__(self) -> None:
        Pruning(self.max_moves, self.mass)  # checks them
