"""What a user can set: when a search stops, and which techniques it uses."""

from dataclasses import dataclass, replace
from typing import Any

from haengma.errors import require_range
from haengma.evaluation import Pruning

MAX_DEPTH = 64
MAX_NODES = 2**62
MAX_SECONDS = 1_000_000
DEFAULT_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A search stops at the first limit that it reaches. With none given, it takes one second.

    `nodes` counts every position that it enters, however often. `evaluations` counts those that it
    gives to the state evaluator, which is what takes the time.
    """

    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    evaluations: int | None = None

    def __post_init__(self) -> None:
        if (self.seconds, self.nodes, self.depth, self.evaluations) == (None,) * 4:
            object.__setattr__(self, "seconds", DEFAULT_SECONDS)
        if self.seconds is not None:
            require_range("the number of seconds", self.seconds, 0, MAX_SECONDS)
        if self.nodes is not None:
            require_range("the number of nodes", self.nodes, 1, MAX_NODES)
        if self.depth is not None:
            require_range("the depth", self.depth, 1, MAX_DEPTH)
        if self.evaluations is not None:
            require_range("the number of evaluations", self.evaluations, 1, MAX_NODES)


@dataclass(frozen=True, kw_only=True)
class Techniques:
    """Each can be switched, to see what it is worth. `Techniques.tuned()` is the player's choice.

    By default they make the textbook's search:

    - `ordering` tries the likeliest moves first, in place of board order.
    - `table` remembers what the search of a position found.
    - `pruning` keeps the likeliest `max_moves` moves of a position, or fewer once their
      probabilities add up to `mass`, and every capture and escape from atari.
    - `filters` leaves out moves in one's own eyes and in safe territory, and early passes.

    These change its cost, and not its value:

    - `null_windows` only asks of a later move whether it beats the best so far.
    - `aspiration` starts each depth with a window around the last one's score.
    - `killers` and `history` bring forward moves that have refuted others.
    - `symmetry` searches one of the root's moves that mirror each other.
    - `memo` keeps each position's static score and its moves, so that none is evaluated twice.

    These change what it looks at, and what it prefers:

    - `advice` lets the value network correct the gammas.
    - `fractional` makes a move of probability p cost `-log p` of depth, in place of 1.
    - `re_search` searches an unlikely move as deeply as the likeliest, if it seems to be better.
    - `quiescence` plays on past the horizon with captures, escapes and ladders.
    - `toll` is charged, in points, for each unit of `-log p` that a move has over the likeliest.
    - `ko_toll` is charged to the side that moves first, each time that it takes a ko.
    - `caution` divides a lead by `hypot(1, caution * spread)`, so that a sure win is preferred.

    A search with `pruning`, `filters`, `symmetry`, `fractional` or a toll proves nothing.
    """

    ordering: bool = True
    table: bool = True
    pruning: bool = True
    filters: bool = True
    # With the estimate by influence, a wider search finds more of its mistakes, and plays worse.
    max_moves: int = 2
    mass: float = 0.5

    null_windows: bool = False
    aspiration: bool = False
    killers: bool = False
    history: bool = False
    symmetry: bool = False
    memo: bool = False

    advice: bool = False
    fractional: bool = False
    re_search: bool = False
    quiescence: bool = False
    toll: float = 0.0
    caution: float = 0.0
    ko_toll: float = 0.0

    def __post_init__(self) -> None:
        Pruning(self.max_moves, self.mass)  # checks them
        require_range("the toll", self.toll, 0, 100)
        require_range("the toll for a ko", self.ko_toll, 0, 100)
        require_range("the caution", self.caution, 0, 100)

    @classmethod
    def tuned(cls, **changes: Any) -> "Techniques":
        """Those that won the most games with the value network, but for any `changes`."""
        tuned = cls(
            max_moves=14,
            mass=0.995,
            null_windows=True,
            symmetry=True,
            memo=True,
            advice=True,
            fractional=True,
            re_search=True,
            toll=0.15,
            caution=0.5,
        )
        return replace(tuned, **changes)

    @property
    def _can_prove(self) -> bool:
        tolls = self.toll + self.ko_toll
        return not (self.pruning or self.filters or self.symmetry or self.fractional or tolls)
