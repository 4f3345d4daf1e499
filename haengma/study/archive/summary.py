"""What is in some games: their sizes, ranks, dates, results and repairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from haengma.records import Game
from haengma.records.headers.fields import parse_rank, parse_rating
from haengma.records.ranks import strength_of

_UNKNOWN = "not stated"
_MOST_YEARS = 15  # more are counted by decade


class Summary(NamedTuple):
    """`tallies` counts games by size, date, result and repair, and players by rank."""

    moves: int
    with_setup: int  # games with handicap or setup stones
    tallies: dict[str, list[tuple[str, int]]]


def summarise(games: Iterable[Game]) -> Summary:
    """Count in one pass, without keeping the games."""
    moves, with_setup, counts = 0, 0, defaultdict[str, Counter[str]](Counter)
    for game in games:
        moves += game.move_count
        with_setup += not game.is_even
        counts["size"][f"{game.width}x{game.height}"] += 1
        counts["rank"].update(map(_rank_class, (game.black_rank, game.white_rank)))
        counts["year"][game.date[:4] if game.date else _UNKNOWN] += 1
        no_winner = "no winner" if game.result else _UNKNOWN
        counts["result"][f"{game.winner} won" if game.winner else no_winner] += 1
        counts["repair"].update(set(map(cause_of, game.notes)))
    tallies = {name: counts[name].most_common() for name in ("size", "result", "repair")}
    tallies["rank"] = sorted(counts["rank"].items(), key=lambda item: _rank_order(item[0]))
    tallies["date"] = sorted(_by_period(counts["year"]).items())
    return Summary(moves, with_setup, tallies)


def cause_of(reason: str) -> str:
    """The first part of a game's note or of the reason for a skip, which many share."""
    return reason.partition(":")[0]


def _rank_class(stated: str | None) -> str:
    """A rank, or the hundred that a rating is in."""
    if rank := parse_rank(stated or ""):
        return rank
    rating = parse_rating(stated or "")
    return _UNKNOWN if rating is None else f"{rating // 100 * 100}+"


def _rank_order(name: str) -> tuple[int, int]:
    """The strongest first: ranks, then ratings."""
    if name == _UNKNOWN:
        return 2, 0
    return (1, -int(name[:-1])) if name.endswith("+") else (0, -strength_of(name))


def _by_period(years: Counter[str]) -> Counter[str]:
    if len(years) <= _MOST_YEARS:
        return years
    decades: Counter[str] = Counter()
    for year, count in years.items():
        decades[year if year == _UNKNOWN else f"{year[:3]}0s"] += count
    return decades
