"""`haengma harvest`: from archives to a pattern database."""

from typing import Annotated

from haengma.text import counted
from haengma.tools.display.console import Report, wrote
from haengma.tools.lifetime import importing
from haengma.tools.options.common import MinCount, Output, Radius, flag
from haengma.tools.options.games import Source


def run(
    source: Source,
    output: Output,
    radius: Radius = None,
    whole_boards: Annotated[bool, flag("Add whole-board openings.", "--whole-boards")] = False,
    min_count: MinCount = None,
) -> Report:
    """A pattern is the shape of the stones around a move. `haengma patterns` draws them."""
    with importing():
        from haengma.patterns import PatternDatabase
        from haengma.patterns.database import DEFAULT_RADIUS
        from haengma.storage import Kind
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output

    require_output(output, source.archives, kind=Kind.PATTERNS)
    with reading(source) as reader:
        patterns = PatternDatabase.harvest(
            reader.games(),
            radius=DEFAULT_RADIUS if radius is None else radius,
            whole_boards=whole_boards,
            min_count=min_count,
            workers=reader.workers,
        )
    patterns.save(output)
    positions, min_count = patterns.metadata["positions"], patterns.metadata["min_count"]
    data = {"positions": positions, "patterns": len(patterns), "radius": patterns.radius}
    yield reader.counts() | data | {"min_count": min_count}
    yield str(reader)
    sizes = f"up to radius {patterns.radius}{' or of the whole board' if whole_boards else ''}"
    yield (
        f"Found {counted(len(patterns), 'pattern')} {sizes} with at least"
        f" {counted(min_count, 'play')}, in {counted(positions, 'position')}."
    )
    yield wrote(output)
