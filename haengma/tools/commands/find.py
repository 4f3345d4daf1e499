"""`haengma find`: where a shape occurs, and what is played in it."""

import os
import string
from pathlib import Path
from typing import Annotated, Any

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.patterns.wildcards import MEANINGS, Shape
from haengma.records.index import GameIndex
from haengma.records.reader import starts_like_a_record
from haengma.study.archive.finder import find_shape
from haengma.study.archive.look_up import Query, findings_data
from haengma.text import counted
from haengma.tools.display.console import Display, Report, table
from haengma.tools.options.common import GameNumber, argument, option
from haengma.tools.options.games import Source, read_one, reading

_MAX_FILE_BYTES = 65_536
_LETTERS = [letter for letter in string.ascii_lowercase if letter not in MEANINGS]
_NEVER = "The shape does not occur in these games.\n"


def run(
    diagram: Annotated[
        str, argument("Give a diagram, a file that holds one, or a game record.", "SHAPE")
    ],
    source: Source,
    top: Annotated[int, option("List this many next moves, and as many games.", "N")] = 10,
    move: Annotated[int | None, option("Take the record's position before this move.", "N")] = None,
    region: Annotated[
        str | None, option("Look up only this part of that position, as in A1:G7.", "CORNERS")
    ] = None,
    game: GameNumber = 1,
) -> Report:
    """The shape is also found rotated, mirrored and with the colours swapped. This example looks
    up the 3-3 invasion under a stone on the 4-4 point of a corner:

    \b
    haengma find '.....#/.X...#/..O..#/.....#/.....#/######' games

    X and O are stones, . is an empty point, and # is off the board. x is X or empty, o is O or
    empty, and ? is anything. A row ends at / or at the end of a line. From a record, the shape
    is its last position or that of --move, with Black as X. `haengma index` makes a search quick.
    """
    require_range("the number to list", top, 0)
    if move is not None or region is not None or starts_like_a_record(diagram):
        query = Query.of(read_one(diagram, game).position(move), region)
    else:
        query = Query(_read_shape(diagram))
    with reading(source) as reader:
        if len(source.archives) == 1 and storage.is_mapped(source.archives[0]):
            index = GameIndex.open(source.archives[0])
            found = find_shape(
                query.shape, index, top, reader.workers, chosen=reader.chosen_in(index)
            )
        else:
            found = find_shape(query.shape, reader.games(), top, reader.workers)
    data = findings_data(query, found)
    yield reader.counts() | data
    yield str(reader)
    yield from _display(query.shape, data, top)


def _read_shape(text: str) -> Shape:
    if os.path.isfile(text):  # noqa: PTH113 (a long diagram is too long a name for `Path`)
        with Path(text).open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise HaengmaError(f"{text} is too large to be a shape")
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return Shape.parse(data.decode("utf-16" if is_wide else "utf-8-sig", "replace"))
    try:
        return Shape.parse(text)
    except HaengmaError as error:
        raise HaengmaError(f"{text[:60]!r} is no file, and {error}") from None


def _display(shape: Shape, data: dict[str, Any], top: int) -> Display:
    shown = data["continuations"][: min(top, len(_LETTERS))]
    cells = dict.fromkeys((each["row"], each["column"]) for each in shown)
    letters = dict(zip(cells, _LETTERS, strict=False))
    times = "once" if data["occurrences"] == 1 else counted(data["occurrences"], "time")
    games = counted(data["matching_games"], "game")
    yield f"The shape occurs {times}, in {games}.\n" if data["occurrences"] else _NEVER
    for y, row in enumerate(shape.rows, 1):
        marked = [letters.get((y, x), symbol) for x, symbol in enumerate(row, 1)]
        yield " ".join(row) + (f"     {' '.join(marked)}" if letters else "")
    if shown:
        yield "\nThe next stone inside it, and how often its player won the game:"
        yield table(
            [
                "Move",
                "Name",
                ">Times",
                ">Share",
                ">At once",
                ">Decided",
                ">Won",
                ">95% interval",
                "Years",
            ],
            [_row(each, letters[each["row"], each["column"]]) for each in shown],
        )
        if data["unanswered"]:
            yield f"In {counted(data['unanswered'], 'case')}, nobody played inside it again."
    if data["examples"]:
        keys = ("black", "white", "date", "move", "source")
        rows = [
            ["" if each[key] is None else each[key] for key in keys] for each in data["examples"]
        ]
        yield ""
        yield table(["Black", "White", "Date", ">After move", "Source"], rows)


def _row(move: dict[str, Any], letter: str) -> list[str]:
    rates = ["", ""]
    if move["decided"]:
        rates = [f"{move['win_rate']:.1%}", "{:.0%} to {:.0%}".format(*move["interval"])]
    times = f"{move['times']:,}", f"{move['share']:.1%}", f"{move['at_once'] / move['times']:.0%}"
    where = f"{move['player']} at {letter}" + (f", {move['vertex']}" if move["vertex"] else "")
    years = " to ".join(map(str, dict.fromkeys(move["years"] or ())))
    return [where, move["name"] or "", *times, f"{move['decided']:,}", *rates, years]
