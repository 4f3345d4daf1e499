"""`haengma find`: where a shape occurs, and what is played in it."""

import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from haengma.errors import HaengmaError, require_range
from haengma.tools.display.console import Report, wrote
from haengma.tools.lifetime import importing
from haengma.tools.options.common import GameNumber, argument, option, output_option
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.patterns.wildcards import Shape
    from haengma.study.archive.variations import Layout

_USUAL_DEPTH = 10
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
    depth: Annotated[int | None, option("Follow the next moves this far, as a tree.", "N")] = None,
    output: Annotated[
        str | None, output_option("Write the tree to this .sgf or .html file.")
    ] = None,
) -> Report:
    """The shape is also found rotated, mirrored and with the colours swapped. This example looks
    up the 3-3 invasion under a stone on the 4-4 point of a corner:

    \b
    haengma find '.....#/.X...#/..O..#/.....#/.....#/######' games

    X and O are stones, . is an empty point, and # is off the board. x is X or empty, o is O or
    empty, and ? is anything. A row ends at / or at the end of a line. From a record, the shape
    is its last position or that of --move, with Black as X. `haengma index` makes a search quick.

    A tree is of all the games, and --player then shows where that player leaves the usual line.
    """
    with importing():
        from haengma import storage
        from haengma.records.index import GameIndex
        from haengma.records.reader import starts_like_a_record
        from haengma.study.archive import variations
        from haengma.study.archive.finder import find_shape
        from haengma.study.archive.indexing import index_in_memory
        from haengma.study.archive.look_up import Query, findings_data
        from haengma.study.archive.sequences import MAX_DEPTH, with_sequences
        from haengma.tools.display.findings import findings_display, variations_display
        from haengma.tools.options.game_reader import read_one, reading

    require_range("the number to list", top, 0)
    depth, player, size = _USUAL_DEPTH if output and depth is None else depth, None, None
    if depth is not None:
        require_range("the depth", depth, 1, MAX_DEPTH)
        player, source = source.player, dataclasses.replace(source, player=None)
    if output:
        _claim(output, [diagram, *source.archives])
    if move is not None or region is not None or starts_like_a_record(diagram):
        board = read_one(diagram, game).position(move)
        query, size = Query.of(board, region), (board.width, board.height)
    else:
        query = Query(_read_shape(diagram))
    with reading(source) as reader:
        index = chosen = None
        if len(source.archives) == 1 and storage.is_index(source.archives[0]):
            chosen = reader.chosen_in(index := GameIndex.open(source.archives[0]))
        elif depth:
            index = index_in_memory(source.archives[0], reader.games())
        found = find_shape(query.shape, index or reader.games(), top, reader.workers, chosen=chosen)
        if index and depth:
            found = with_sequences(found, query.shape, index, depth, chosen, player)
    data = findings_data(query, found)
    if player:
        data["departures"] = variations.departures(data)
    if output and index:
        if not found.games:
            raise HaengmaError(f"the shape does not occur in these games, so there is no {output}")
        first = index.game(int(found.places[0, 0]))
        layout = variations.Layout(query, *(size or (first.width, first.height)))
        _write_tree(output, layout, data, player, top)
    yield reader.counts() | data
    yield str(reader)
    yield from findings_display(query.shape, data, top)
    if depth:
        yield from variations_display(query.shape, data, player, top)
    if output:
        yield wrote(output)


def _claim(output: str, inputs: list[str]) -> None:
    from haengma.tools.options.outputs import require_new, require_output

    if output.lower().endswith(".sgf"):
        require_new(output)
    elif output.lower().endswith((".html", ".htm")):
        require_output(output, [each for each in inputs if os.path.exists(each)], is_model=False)  # noqa: PTH110
    else:
        raise HaengmaError(f"a tree is written as .sgf or .html, not as {output}")


def _write_tree(
    output: str, layout: "Layout", data: dict[str, Any], player: str | None, top: int
) -> None:
    from haengma.tools.options.outputs import write_text
    from haengma.tools.pages.variations_page import render_variations

    if output.lower().endswith(".sgf"):
        write_text(output, layout.to_sgf(data, player).encode(errors="replace"))
    else:
        write_text(output, render_variations(layout, data, player, top))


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
