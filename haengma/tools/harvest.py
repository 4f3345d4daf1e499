"""`haengma harvest`: from archives to a pattern database."""

from haengma.patterns import PatternDatabase
from haengma.patterns.database import DEFAULT_RADIUS
from haengma.text import counted, printable
from haengma.tools.console import Report
from haengma.tools.intake import require_output, take_in
from haengma.tools.options import Source


def harvest_patterns(
    source: Source, output: str, radius: int | None, whole_boards: bool, min_count: int | None
) -> Report:
    """Write a pattern database."""
    require_output(output, source.archives)
    with take_in(source) as intake:
        patterns = PatternDatabase.harvest(
            intake.games(),
            radius=DEFAULT_RADIUS if radius is None else radius,
            whole_boards=whole_boards,
            min_count=min_count,
            workers=intake.workers,
        )
    patterns.save(output)
    positions, min_count = patterns.metadata["positions"], patterns.metadata["min_count"]
    data = intake.counts() | {"positions": positions, "patterns": len(patterns)}
    sizes = f"up to radius {patterns.radius}{' or of the whole board' if whole_boards else ''}"
    lines = [
        str(intake),
        f"{counted(positions, 'position')} hold {counted(len(patterns), 'pattern')} {sizes}"
        f" with at least {counted(min_count, 'play')}.",
        f"Wrote {printable(output)}.",
    ]
    return Report(data | {"radius": patterns.radius, "min_count": min_count}, lambda: lines)
