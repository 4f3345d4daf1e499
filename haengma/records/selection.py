"""Choosing among games: by size, player, strength and date, and without duplicates."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from haengma.errors import HaengmaError, require_range
from haengma.records.game import Game, fingerprint_of
from haengma.records.headers.dates import parse_date
from haengma.records.headers.fields import parse_rank, parse_rating
from haengma.records.names import colours_of
from haengma.records.ranks import require_rank, strength_of

DUPLICATE = "duplicate"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which games to use. A game that does not state what a filter asks about is left out.

    Both players must be within `min_rank` and `max_rank`, each a rank (`5k`, `3d`, `1p`) or a
    rating (`2200`). `since` and `until` are inclusive, and may be just a year or a month.
    """

    size: int | tuple[int, int] | None = None
    player: str | None = None
    min_rank: str | None = None
    max_rank: str | None = None
    since: str | None = None
    until: str | None = None
    even: bool = False
    limit: int | None = None
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        for rank in (self.min_rank, self.max_rank):
            if rank is not None:
                require_rank(rank)
        for date in (self.since, self.until):
            if date is not None and parse_date(date) != date:
                raise HaengmaError(f"{date!r} is not a date like 2017, 2017-05 or 2017-05-23")
        if self.limit is not None:
            require_range("the limit on games", self.limit, 1)

    def apply(self, games: Iterable[Game], left_out: Counter[str] | None = None) -> Iterator[Game]:
        """The chosen games. `left_out` counts the others, by the filter that refused them."""
        for game, objection in self.judge(games):
            if not objection:
                yield game
            elif left_out is not None:
                left_out[objection] += 1

    def judge(self, games: Iterable[Game]) -> Iterator[tuple[Game, str | None]]:
        """Each game with the objection to it, if any, until the limit is reached."""
        seen: set[int] = set()
        chosen = 0
        for game in games:
            objection = self._objection(game)
            if not objection and not self.keep_duplicates and len(game.steps):
                fingerprint = fingerprint_of(game)
                objection = DUPLICATE if fingerprint in seen else None
                seen.add(fingerprint)
            yield game, objection
            chosen += not objection
            if chosen == self.limit:
                return

    def _objection(self, game: Game) -> str | None:
        size = (self.size, self.size) if isinstance(self.size, int) else self.size
        if size and (game.width, game.height) != tuple(size):
            return "size"
        if self.player is not None and not colours_of(self.player, game):
            return "player"
        for rank in (game.black_rank, game.white_rank):
            if not (_compares(rank, self.min_rank, +1) and _compares(rank, self.max_rank, -1)):
                return "rank"
        if (self.since or self.until) and not self._is_in_period(game.date):
            return "date"
        if self.even and not game.is_even:
            return "not even"
        return None

    def _is_in_period(self, date: str | None) -> bool:
        """Whether all the days that a date may stand for are in range."""
        if date is None:
            return False
        first_day, last_day = date + "0000-01-01"[len(date) :], date + "0000-12-31"[len(date) :]
        since, until = self.since or "", self.until or ""
        return first_day >= since and last_day[: len(until)] <= until


def _compares(stated: str | None, bound: str | None, sign: int) -> bool:
    """Whether a player is at least (+1) or at most (-1) as strong as a bound, if there is one."""
    if bound is None:
        return True
    if bound.isdecimal():
        rating = parse_rating(stated or "")
        return rating is not None and sign * (rating - int(bound)) >= 0
    rank = parse_rank(stated or "")
    return rank is not None and sign * (strength_of(rank) - strength_of(bound.lower())) >= 0
