"""`haengma games`: what is in an archive."""

from typing import TYPE_CHECKING, Annotated, Any

from haengma.parallel import Workers
from haengma.text import counted, printable
from haengma.tools.display.console import show, table, write_json
from haengma.tools.lifetime import importing
from haengma.tools.options.common import Json, flag
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.records import Game
    from haengma.tools.options.game_reader import GameReader

_HEADERS = "black", "white", "black_rank", "white_rank", "date", "result"


def run(
    source: Source,
    listed: Annotated[bool, flag("List each game, with its repairs.", "--list")] = False,
    json: Json = False,
) -> None:
    """It counts sizes, ranks, dates and results, and the records that were repaired or skipped."""
    with importing():
        from haengma.study.archive.summary import summarise
        from haengma.tools.options.game_reader import GameReader, reading

    if json or listed:
        with Workers(source.jobs, scheduler=source.scheduler) as workers:
            return _list_games(GameReader(source, workers), json)
    with reading(source) as reader:
        judged = reader.judged(reader.name_skip)
        moves, with_setup, tallies = summarise(game for game, objection in judged if not objection)
    setup = f"{counted(with_setup, 'game')} with handicap or setup stones"
    show(str(reader), f"{counted(moves, 'move')}; {setup}.")
    for title, unit, rows in (
        ("Size", "Games", tallies["size"]),
        ("Rank", "Players", tallies["rank"]),
        ("Date", "Games", tallies["date"]),
        ("Result", "Games", tallies["result"]),
        ("Repaired", "Games", tallies["repair"]),
        ("Skipped", "Records", reader.skipped.most_common()),
    ):
        if rows:
            show("", table([title, f">{unit}"], [(name, f"{count:,}") for name, count in rows]))


def _list_games(reader: "GameReader", as_json: bool) -> None:
    """A line for each record, as it is read. Duplicates are listed too, and marked."""
    from haengma.records import Skipped
    from haengma.records.selection import DUPLICATE

    def write_skip(skipped: Skipped) -> None:
        if as_json:
            write_json({"source": skipped.source, "skipped": skipped.reason})
        else:
            print(printable(f"{skipped.source}  skipped, {skipped.reason}"))

    for game, objection in reader.judged(write_skip):
        if objection in (None, DUPLICATE):
            if as_json:
                write_json(_data(game) | {"duplicate": objection == DUPLICATE})
            else:
                print(_line(game, objection == DUPLICATE))
    if not as_json:
        show(str(reader))


def _data(game: "Game") -> dict[str, Any]:
    return {
        **{name: getattr(game, name) for name in ("source", "width", "height", "komi")},
        "setup": len(game.setup),
        "moves": game.move_count,
        **{name: getattr(game, name) for name in _HEADERS},
        "winner": game.winner and game.winner.letter,
        "handicap": game.handicap,
        "rules": game.rules,
        "notes": game.notes,
        "assumptions": game.assumptions,
    }


def _line(game: "Game", is_duplicate: bool) -> str:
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
