"""A player's game clock, and how much of it to spend on a move."""

from dataclasses import dataclass, replace

from haengma.errors import require_range
from haengma.rules import Board
from haengma.search.settings import Limits

MAX_TIME = 2**31 - 1  # GTP's largest integer
LONGEST_MOVE = 60  # seconds, unless the limits allow more

# What is held back, for a slow connection and a busy machine: this, but at most a share.
_LAG_SECONDS, _LAG_SHARE = 0.5, 0.15
_FEWEST_MOVES_LEFT = 15  # the opponent may play on until every dead stone is captured


@dataclass
class Clock:
    """`main` seconds, and then overtime in periods of `period` seconds.

    Canadian overtime asks for some `stones` in each period. In byo-yomi a period is for one stone,
    and only some number of `periods` may run out. With no `period`, the main time is all.
    """

    main: float
    period: float = 0
    stones: int = 1
    periods: int = 0  # 0 in Canadian overtime

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require_range(f"a clock's {name}", value, 1 if name == "stones" else 0, MAX_TIME)
        self._period_left, self._stones_left = self.period, self.stones

    def set_left(self, seconds: float, count: int) -> None:
        """Take the referee's word. `count` is 0 in main time, else the stones or periods left."""
        seconds = max(seconds, 0)
        if count <= 0:
            self.main, self._period_left, self._stones_left = seconds, self.period, self.stones
        else:
            self.main, self._period_left = 0, seconds
            self._stones_left = 1 if self.periods else count

    def spend(self, seconds: float) -> None:
        """Run the clock for one move, as some referees never say what is left."""
        over, self.main = seconds - self.main, max(self.main - seconds, 0)
        if over > 0:
            self._period_left, self._stones_left = self._period_left - over, self._stones_left - 1
            if self._stones_left <= 0:
                self._period_left, self._stones_left = self.period, self.stones

    def allows(self, seconds: float) -> bool:
        """Whether a move may take this long, without using up a period of byo-yomi."""
        return seconds <= self.main + self._period_left

    def for_gtp(self) -> tuple[int, int]:
        """What `time_left` says of a Canadian clock: the seconds, and the stones."""
        is_overtime = self.period and not self.main
        return (int(self._period_left), self._stones_left) if is_overtime else (int(self.main), 0)

    def allowance(self, board: Board, extension: float = 1) -> float:
        """The seconds to think about the next move, with so many times its share of main time."""
        empty_points = board.width * board.height - int(board.state.stone_count)
        from_main = self.main / max(empty_points / 2, _FEWEST_MOVES_LEFT)
        seconds = extension * from_main + max(self._period_left, 0) / self._stones_left
        left = self.main + max(self._period_left, 0)
        return max(min(seconds, left - min(_LAG_SECONDS, _LAG_SHARE * left)), 0)


def limits_within(
    limits: Limits | None, clock: Clock | None, board: Board, extension: float = 1
) -> Limits:
    """What the next move may take: the limits, with no more seconds than the clock allows."""
    if clock is None:
        return limits or Limits()
    limits = limits or Limits(seconds=LONGEST_MOVE)
    most = LONGEST_MOVE if limits.seconds is None else limits.seconds
    return replace(limits, seconds=min(clock.allowance(board, extension), most))
