"""`haengma index`: games in one file, in which `find` and `serve` search at once."""

import dataclasses
from pathlib import Path
from typing import Annotated

from rich.filesize import decimal

from haengma.text import counted, printable
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import flag, output_option
from haengma.tools.options.games import Source


def run(
    source: Source,
    output: Annotated[str, output_option("Write this index, such as games.hgi.")],
    add: Annotated[bool, flag("Add the games to those that the index has.", "--add")] = False,
) -> Report:
    """The index holds the main line and the headers of each game, and every command takes it in
    place of an archive. An index that exists is replaced only if none of its games would be lost.
    """
    with importing():
        from haengma.study.archive.indexing import index_games
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import is_among, require_name

    require_name(output, "an index")
    others = [each for each in source.archives if not is_among(output, [each])]
    if others and len(others) < len(source.archives):
        add, source = True, dataclasses.replace(source, archives=others)
    known = list[str]()
    with reading(source) as reader:
        index = index_games(
            reader.games(),
            output,
            add=add,
            keep_duplicates=source.keep_duplicates,
            workers=reader.workers,
            on_known=lambda game: known.append(game.source),
        )
    size, positions = Path(output).stat().st_size, index.about["positions"]
    added = reader.counts()["games"] - len(known)
    totals = {"games": len(index), "added": added, "positions": positions, "bytes": size}
    yield reader.counts() | totals
    yield str(reader)
    if known:
        news = f"Added {counted(added, 'game')}" if added else "Nothing was added"
        yield f"{news}: the index already had the moves of {counted(len(known), 'game')}."
    holds = f"{counted(len(index), 'game')}, with {counted(positions, 'position')}"
    yield f"Wrote {printable(output)}: {decimal(size)}. It holds {holds}."
