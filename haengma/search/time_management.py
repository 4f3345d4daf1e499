"""When to stop thinking about a move: early in a won game, and late while the best move changes."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from haengma.rules import Board
from haengma.search.clock import Clock, limits_within
from haengma.search.deepening import SearchResult
from haengma.search.searcher import Searcher
from haengma.search.settings import Limits

# The best move is looked at after these shares of the usual time. A change earns the next look.
_FIRST_LOOKS, _LATER_LOOKS = (0.15, 0.5, 1.0), (2.0, 4.0)
_DECIDED = 0.998


class Budget(NamedTuple):
    """The usual `limits` of a move, and the `most_seconds` that a clock allows for a hard one.

    A move `in_game` also has the evaluations that were made for the earlier ones.
    """

    limits: Limits
    most_seconds: float | None
    in_game: bool = False

    @classmethod
    def of(cls, limits: Limits | None, clock: Clock | None, board: Board) -> "Budget":
        """It never goes past the `limits`."""
        longest = limits_within(limits, clock, board, _LATER_LOOKS[-1])
        return cls(limits_within(limits, clock, board), longest.seconds)


def looks_on_time(
    searcher: Searcher, board: Board, budget: Budget, may_pass: bool, start: float
) -> Iterator[SearchResult]:
    """Search from the monotonic time `start`, and give the result at each look. The last is best.

    The cache makes each restart cheap. What the caller does between two looks is within the time.
    """
    limits, last_move = budget.limits, None
    if limits.seconds is None:
        yield searcher.search(board, limits, may_pass=may_pass, in_game=budget.in_game)
        return
    may_restart = searcher.techniques.evaluation_cache and limits == Limits(seconds=limits.seconds)
    for end in (
        _looks(limits.seconds, budget.most_seconds or 0) if may_restart else [limits.seconds]
    ):
        left = max(end - (time.monotonic() - start), 0)
        result = searcher.search(board, replace(limits, seconds=left), may_pass=may_pass)
        yield result
        is_won = result.depth and result.win_probability > _DECIDED
        if is_won or (end >= limits.seconds and result.move == last_move):
            return
        last_move = result.move


def _looks(usual: float, most: float) -> list[float]:
    shares = _FIRST_LOOKS + _LATER_LOOKS if most > usual else (_FIRST_LOOKS[0], 1)
    return sorted({min(share * usual, max(most, usual)) for share in shares})
