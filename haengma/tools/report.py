"""`haengma report`: a model as one web page."""

from pathlib import Path

from haengma import storage
from haengma.policy import MoveEvaluator
from haengma.study.gallery import gallery_of
from haengma.text import counted, printable
from haengma.tools.console import Report
from haengma.tools.intake import require_output, take_in
from haengma.tools.options import Source
from haengma.tools.pages.report import render_report


def write_report(name: str, size: tuple[int, int] | None, output: str, source: Source) -> Report:
    """`source` may have no archives. Without a `size`, a shipped model is the one for its games."""
    require_output(output, source.archives, is_model=False)
    with take_in(source) as intake:
        games = list(intake.games()) if source.archives else []
        model = MoveEvaluator.load(
            name, size or ((games[0].width, games[0].height) if games else 19)
        )
        scores = model.evaluate(games, workers=intake.workers) if games else None
        entries = gallery_of(model, games, intake.workers)
    written = storage.write_atomically(
        output, render_report(Path(name).name, model, entries, scores)
    )
    data = {"file": output, "bytes": written, "patterns": len(entries), "games": len(games)}
    shown = counted(len(entries), "pattern")
    return Report(
        data, lambda: [f"Wrote {printable(output)}: {written / 1e6:.1f} MB, with {shown}."]
    )
