"""`haengma index`: games in one file, in which `find` and `serve` search at once."""

import dataclasses
from pathlib import Path
from typing import Annotated

from rich.filesize import decimal

from haengma import storage
from haengma.errors import HaengmaError
from haengma.study.indexing import index_games
from haengma.text import counted, printable
from haengma.tools.console import Report, warn
from haengma.tools.options import flag, output_option
from haengma.tools.outputs import is_among, require_name, require_output
from haengma.tools.reading import Source, reading


def run(
    source: Source,
    output: Annotated[str, output_option("Write this index, such as games.hgi.")],
    add: Annotated[bool, flag("Add the games to those that the index has.", "--add")] = False,
) -> Report:
    """The index holds the main line and the headers of each game, and every command takes it in
    place of an archive. An index that exists is replaced only if none of its games would be lost.
    """
    require_name(output, "an index")
    if not storage.is_mapped(output):
        require_output(output, source.archives, is_model=False)
        if add and Path(output).exists():
            raise HaengmaError(f"cannot add to {output}: it is not an index of games")
        if add:
            warn(f"there is no {output} to add to, so it is made anew")
        add = False
    elif others := [each for each in source.archives if not is_among(output, [each])]:
        add = add or len(others) < len(source.archives)
        source = dataclasses.replace(source, archives=others)
    with reading(source) as reader:
        how = {"add": add, "keep_duplicates": source.keep_duplicates}
        index = index_games(reader.games(), output, workers=reader.workers, **how)
    size, positions = Path(output).stat().st_size, index.about["positions"]
    yield reader.counts() | {"games": len(index), "positions": positions, "bytes": size}
    yield str(reader)
    holds = f"{counted(len(index), 'game')}, with {counted(positions, 'position')}"
    yield f"Wrote {printable(output)}: {decimal(size)}. It holds {holds}."
