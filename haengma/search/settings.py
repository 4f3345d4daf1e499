"""What a user can set: when a search stops, and which techniques it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from haengma.errors import HaengmaError, require_range

if TYPE_CHECKING:
    from haengma.rules import Move

MAX_DEPTH = 64
MAX_NODES = 2**62
MAX_SECONDS = 1_000_000
DEFAULT_SECONDS = 1.0
TRACED_PLIES = 2

# Moves that a search must not play, each with the number of plies for which that holds.
Avoided = Mapping["Move", int]

# With "auto", a policy head corrects only the model that it was fitted with.
HeadSetting = bool | Literal["auto"]


def require_head_setting(setting: object) -> None:
    """Refuse anything else, as any other text would count as true."""
    if setting not in (True, False, "auto"):
        raise HaengmaError(f'policy_head is True, False or "auto", not {setting!r}')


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


# A fixed depth lets two traces be compared. The evaluations stop a search that prunes nothing.
TRACE_LIMITS = Limits(depth=3, evaluations=20_000)


@dataclass(frozen=True, kw_only=True)
class Techniques:
    """The parts of a search, each of which can be switched to see what it is worth.

    Start from `Techniques.textbook()` or `Techniques.player()`, which both take changes. They
    differ in sixteen settings, and the defaults of the plain constructor are the textbook's.

    The textbook's search has these:

    - `ordering` tries the likeliest moves first, in place of board order.
    - `table` is the transposition table, which remembers what the search of a position found.
    - `pruning` keeps the likeliest `max_moves` moves of a position, or fewer once their
      probabilities add up to `mass`, and every capture and escape from atari.
    - `filters` leaves out moves in one's own eyes and in safe territory, and early passes.

    These change its cost, and in the textbook's search not its value:

    - `null_windows` is principal variation search: it only asks whether a later move is better.
    - `aspiration` starts each depth with a window around the last one's score.
    - `killers` and `history` bring forward moves that have caused cut-offs elsewhere.
    - `symmetry` searches only one of the root's moves that mirror each other.
    - `evaluation_cache` keeps each position's static score and moves, so none is evaluated twice.

    These change what it looks at, and what it prefers:

    - `keep_evaluations` keeps the cache from each move of a game to the next.
    - `policy_head` lets the value network correct the gammas. With `"auto"`, as in the player's
      search, it does so only if it was fitted with this very model.
    - `ownership` takes the place of a head that is not used: it favours the points that the value
      network expects the mover to get, and flattens the gammas.
    - `fractional` makes a move of probability p cost `-log p` of depth, in place of 1.
    - `re_search` makes that a late move reduction: a move that seems better is searched again,
      without the reduction.
    - `feedback` corrects p by the move's last score: a point gained multiplies it by about e to
      this power, and by more as the tree grows. A move that has been tried stays in the tree.
    - `mixing` gives a position's static score and its other moves a share beside its best move.
    - `cutoff_margin` is the points by which a move must pass beta to cut the other moves off.
    - `quiescence` plays on past the horizon with captures, escapes and ladders.
    - `prior_penalty` is the points that a move pays for each unit of `-log p` over the likeliest.
    - `ko_penalty` is paid by the side that moves first, each time that it takes a ko.
    - `risk_aversion` divides a lead by `hypot(1, risk_aversion * spread)`, to prefer a sure win.
      It is not used if the side that moves first has a chance of under 10%.
    - `win_share` is the part of a score that goes by the chance to win, and not by the lead.

    A search with `pruning`, `filters`, `symmetry`, `fractional`, `feedback`, `mixing` or a penalty
    proves nothing.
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
    evaluation_cache: bool = False
    keep_evaluations: bool = False
    policy_head: HeadSetting = False
    ownership: bool = False
    fractional: bool = False
    re_search: bool = False
    feedback: float = 0.0
    mixing: bool = False
    cutoff_margin: float = 0.0
    quiescence: bool = False
    prior_penalty: float = 0.0
    risk_aversion: float = 0.0
    win_share: float = 0.0
    ko_penalty: float = 0.0

    def __post_init__(self) -> None:
        from haengma.policy import Pruning  # which a command's help must not wait for

        Pruning(self.max_moves, self.mass)  # checks them
        require_head_setting(self.policy_head)
        require_range("the feedback", self.feedback, 0, 100)
        require_range("the cut-off margin", self.cutoff_margin, 0, 100)
        require_range("the prior penalty", self.prior_penalty, 0, 100)
        require_range("the ko penalty", self.ko_penalty, 0, 100)
        require_range("the risk aversion", self.risk_aversion, 0, 100)
        require_range("the win share", self.win_share, 0, 1)

    @classmethod
    def textbook(cls, **changes: Any) -> "Techniques":
        """Plain alpha-beta with move ordering, a table and pruning, but for any `changes`."""
        return cls(**changes)

    @classmethod
    def player(cls, **changes: Any) -> "Techniques":
        """The player's search, which won the most games, but for any `changes`."""
        player = cls(
            max_moves=14,
            mass=0.995,
            null_windows=True,
            symmetry=True,
            evaluation_cache=True,
            keep_evaluations=True,
            policy_head="auto",
            ownership=True,
            fractional=True,
            re_search=True,
            feedback=0.6,
            mixing=True,
            cutoff_margin=0.8,
            prior_penalty=0.15,
            risk_aversion=0.5,
            win_share=0.67,
        )
        return replace(player, **changes)
