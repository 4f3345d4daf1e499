"""`haengma effects`: measure a model's effects, for a file that has none or on other games."""

import itertools
from typing import Annotated

from haengma.text import counted
from haengma.tools.display.console import Report, warn, wrote
from haengma.tools.lifetime import importing
from haengma.tools.options.common import MODELS, Features, Output, argument, option
from haengma.tools.options.games import Source

_POSITIONS = "Measure in a random sample of about N positions. The default is 2 million."


def run(
    model: Annotated[str, argument(f"Give {MODELS}.", "MODEL")],
    source: Source,
    output: Output,
    positions: Annotated[int | None, option(_POSITIONS, "N")] = None,
    features: Features = None,
) -> Report:
    """It writes a copy of the model with the same weights and predictions. Give it the games that
    the model was fitted on, or games like them. A model that `train` writes has effects already.
    """
    with importing():
        from haengma.policy import MoveEvaluator
        from haengma.policy.measuring.effects import POSITIONS
        from haengma.study.listings import board_of
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output

    require_output(output, [*source.archives, model], features)
    most = POSITIONS if positions is None else positions
    with reading(source) as reader:
        games = reader.games()
        first = next(games)
        old = MoveEvaluator.load(model, (first.width, first.height))
        new = old.with_effects(
            itertools.chain([first], games), positions=most, workers=reader.workers
        )
    measured = new.metadata["effects"]
    if board_of(old) not in (None, board := measured["sizes"][0]):
        warn(f"the model is for {board_of(old)}, so its effects on {board} games may mislead")
    new.save(output)
    yield reader.counts() | {"positions": measured["positions"], "file": output}
    yield str(reader)
    yield f"Measured the effects in {counted(measured['positions'], 'position')}."
    yield wrote(output)
