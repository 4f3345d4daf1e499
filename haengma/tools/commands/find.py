"""`haengma find`: where a shape occurs, and what is played in it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError, require_range
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import GameNumber, argument, option
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.patterns.wildcards import Shape

_MAX_FILE_BYTES = 65_536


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
    with importing():
        from haengma import storage
        from haengma.records.index import GameIndex
        from haengma.records.reader import starts_like_a_record
        from haengma.study.archive.finder import find_shape
        from haengma.study.archive.look_up import Query, findings_data
        from haengma.tools.display.findings import findings_display
        from haengma.tools.options.game_reader import read_one, reading

    require_range("the number to list", top, 0)
    if move is not None or region is not None or starts_like_a_record(diagram):
        query = Query.of(read_one(diagram, game).position(move), region)
    else:
        query = Query(_read_shape(diagram))
    with reading(source) as reader:
        if len(source.archives) == 1 and storage.is_index(source.archives[0]):
            index = GameIndex.open(source.archives[0])
            found = find_shape(
                query.shape, index, top, reader.workers, chosen=reader.chosen_in(index)
            )
        else:
            found = find_shape(query.shape, reader.games(), top, reader.workers)
    data = findings_data(query, found)
    yield reader.counts() | data
    yield str(reader)
    yield from findings_display(query.shape, data, top)


def _read_shape(text: str) -> "Shape":
    from haengma.patterns.wildcards import Shape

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
