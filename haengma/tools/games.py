"""`haengma games`: what is in an archive."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from haengma.records import Game, Skipped
from haengma.records.headers import parse_rank, parse_rating
from haengma.records.selection import DUPLICATE, strength_of
from haengma.text import counted, printable
from haengma.tools.console import show, table, write_json
from haengma.tools.intake import cause_of, take_in
from haengma.tools.options import Source

_UNKNOWN = "not stated"
_MOST_YEARS = 15  # more are shown by decade


def list_games(source: Source, as_json: bool) -> None:
    """A line for each record, as it is read. Duplicates are listed too, and marked."""

    def write_skip(skipped: Skipped) -> None:
        if as_json:
            write_json({"source": skipped.source, "skipped": skipped.reason})
        else:
            print(printable(f"{skipped.source}  skipped, {skipped.reason}"))

    with take_in(source, quietly=True) as intake:
        for game, objection in intake.judged(write_skip):
            if objection in (None, DUPLICATE):
                if as_json:
                    write_json(_facts(game) | {"duplicate": objection == DUPLICATE})
                else:
                    print(_line(game, objection == DUPLICATE))
    if not as_json:
        show(str(intake))


def summarise_games(source: Source) -> None:
    """Tables of the games that the filters choose."""
    summary = _Summary()
    with take_in(source) as intake:
        for game, objection in intake.judged(intake.name_skip):
            if not objection:
                summary.add(game)
    show(str(intake), *summary.display(intake.skipped))


def _facts(game: Game) -> dict[str, Any]:
    return {
        "source": game.source,
        "width": game.width,
        "height": game.height,
        "komi": game.komi,
        "setup": len(game.setup),
        "moves": game.move_count,
        "black": game.black,
        "white": game.white,
        "black_rank": game.black_rank,
        "white_rank": game.white_rank,
        "date": game.date,
        "result": game.result,
        "winner": game.winner and game.winner.letter,
        "notes": game.notes,
    }


def _line(game: Game, is_duplicate: bool) -> str:
    parts = [
        game.source,
        f"{game.width}x{game.height}",
        counted(game.move_count, "move"),
        f"{game.black or '?'} - {game.white or '?'}",
        game.date,
        game.result,
        "(duplicate)" if is_duplicate else None,
    ]
    lines = ["  ".join(filter(None, parts)), *(f"    {note}" for note in game.notes)]
    return "\n".join(map(printable, lines))


class _Summary:
    """Tallies whose size does not depend on the number of games."""

    def __init__(self) -> None:
        self._moves = self._with_setup = 0
        self._tallies: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, game: Game) -> None:
        self._moves += game.move_count
        self._with_setup += not game.is_even
        self._tallies["size"][f"{game.width}x{game.height}"] += 1
        self._tallies["rank"].update(map(_rank_class, (game.black_rank, game.white_rank)))
        self._tallies["year"][game.date[:4] if game.date else _UNKNOWN] += 1
        no_winner = "no winner" if game.result else _UNKNOWN
        self._tallies["result"][f"{game.winner} won" if game.winner else no_winner] += 1
        self._tallies["repair"].update(set(map(cause_of, game.notes)))

    def display(self, skips: Counter[str]) -> Iterator[RenderableType]:
        yield (
            f"{counted(self._moves, 'move')};"
            f" {counted(self._with_setup, 'game')} with handicap or setup stones."
        )
        ranks = sorted(self._tallies["rank"].items(), key=lambda item: _rank_order(item[0]))
        for title, unit, rows in (
            ("Size", "Games", self._tallies["size"].most_common()),
            ("Rank", "Players", ranks),
            ("Date", "Games", sorted(_by_period(self._tallies["year"]).items())),
            ("Result", "Games", self._tallies["result"].most_common()),
            ("Repaired", "Games", self._tallies["repair"].most_common()),
            ("Skipped", "Records", skips.most_common()),
        ):
            if rows:
                yield ""
                yield table([title, f">{unit}"], [(name, f"{count:,}") for name, count in rows])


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
