"""`haengma report`: a model as one web page."""

from pathlib import Path
from typing import Annotated

from haengma import shipped
from haengma.errors import require_range
from haengma.text import counted, printable
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    Features,
    MinPlayed,
    ModelArgument,
    TextOutput,
    option,
    parse_size,
)
from haengma.tools.options.games import OptionalGames


def run(
    output: TextOutput,
    games: OptionalGames,
    model: ModelArgument = shipped.DEFAULT,
    size: Annotated[
        str | None,
        option("Take the shipped model for this size. The default is the games', or 19.", "N|WxH"),
    ] = None,
    min_played: MinPlayed = 0,
    features: Features = None,
) -> Report:
    """With --games, the page cites games for each pattern, and plots how well it predicts them."""
    with importing():
        from haengma.policy import MoveEvaluator
        from haengma.study.weights.gallery import gallery_of
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output, write_text
        from haengma.tools.pages.report_page import render_report

    board, source = None if size is None else parse_size(size), games.source()
    require_range("the number of times played", min_played, 0)
    require_output(output, [*source.archives, model], features, is_model=False)
    with reading(source) as reader:
        read = list(reader.games()) if source.archives else []
        usual = (read[0].width, read[0].height) if read else 19
        evaluator = MoveEvaluator.load(model, board or usual, weights_only=not read)
        scores = evaluator.evaluate(read, workers=reader.workers) if read else None
        entries = gallery_of(evaluator, read, reader.workers, min_played)
    page = render_report(Path(model).name, evaluator, entries, scores, min_played)
    written, shown = write_text(output, page), counted(len(entries), "pattern")
    yield {"file": output, "bytes": written, "patterns": len(entries), "games": len(read)}
    yield f"Wrote {printable(output)}: {written / 1e6:.1f} MB, with {shown}."
