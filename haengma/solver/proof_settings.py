"""What a user can set about a proof."""

import time
from dataclasses import dataclass

from haengma.search import Limits
from haengma.search.settings import MAX_NODES, MAX_SECONDS, HeadSetting, require_head_setting
from haengma.stopping import raise_if_stopped


@dataclass(frozen=True, kw_only=True)
class ProofTechniques:
    """Each can be switched off, to see what it saves. None changes what is proven.

    - `ordering` tries moves from the likeliest by the gammas, in place of board order.
    - `policy_head` lets the value network correct the gammas. With `"auto"`, it does so only if it
      was fitted with this very model.
    - `killers` and `history` bring forward moves that have refuted others.
    - `table` remembers proofs, and guesses with their best moves.
    - `enhanced_cutoffs` are enhanced transposition cut-offs: the table is asked about every move
      before any is searched.
    - `quick_win` sees whether one of the likeliest moves wins at once, before any is searched.
    - `shallow_probe` gives the other moves a shallower search, where a long line has no proof yet.
    - `lazy_evaluation` evaluates no position whose mover is about to lose the whole board.
    - `symmetry` searches one of the moves that mirror each other.
    - `benson` stops where unconditionally safe points decide the question.
    - `miai` adds the points that are safe if each move is answered. For a score it needs
      `benson`. In a kill, it spares the search of the moves along an edge beyond the wall.
    - `decomposition` proves a win of the whole board by searching each region on its own.
    - `eye_spaces` stops where a group is walled in with one eye, or with a nakade.

    Life and death uses only `ordering`, `policy_head`, `killers`, `miai` and `eye_spaces`. A score
    uses all but the last.
    """

    ordering: bool = True
    policy_head: HeadSetting = "auto"
    killers: bool = True
    history: bool = True
    table: bool = True
    enhanced_cutoffs: bool = True
    quick_win: bool = True
    shallow_probe: bool = True
    lazy_evaluation: bool = True
    symmetry: bool = True
    benson: bool = True
    miai: bool = True
    decomposition: bool = True
    eye_spaces: bool = True

    def __post_init__(self) -> None:
        require_head_setting(self.policy_head)


class Budget:
    """The time and the nodes that are left. What a `part` spends, the whole has spent too."""

    def __init__(
        self, seconds: float | None, nodes: int | None, whole: "Budget | None" = None
    ) -> None:
        Limits(seconds=seconds, nodes=nodes or None if whole else nodes)  # checks them
        self._length = MAX_SECONDS if seconds is None else seconds
        self._end = time.monotonic() + self._length
        self._most, self._whole = MAX_NODES if nodes is None else nodes, whole
        self.spent = self.cost = 0

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return max(self._end - time.monotonic(), 0)

    @property
    def nodes(self) -> int:
        """The nodes that are left."""
        return max(self._most - self.cost, 0)

    def restarted(self) -> "Budget":
        """Start the clock again, so that the time for loading and compiling does not count."""
        self._end = time.monotonic() + self._length
        return self

    def part(self, share: float, most_nodes: int = MAX_NODES) -> "Budget":
        """A share of what is left."""
        return Budget(share * self.seconds, min(int(share * self.nodes), most_nodes), self)

    def spend(self, nodes: int, each: int = 1) -> None:
        """Count some nodes, which may `each` cost more than one. Here the work can be stopped."""
        raise_if_stopped()
        self.spent, self.cost = self.spent + nodes, self.cost + each * nodes
        if self._whole:
            self._whole.spend(nodes, each)
