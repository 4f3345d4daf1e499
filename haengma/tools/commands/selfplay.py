"""`haengma selfplay`: games, and training samples."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.text import counted
from haengma.tools.display.console import Report, working, wrote
from haengma.tools.lifetime import importing
from haengma.tools.options.common import STANDARD_OUTPUT, Value, option, output_option
from haengma.tools.options.training import SelfPlayOptions


def run(
    options: SelfPlayOptions,
    output: Annotated[
        str | None, output_option("Write the games to a new SGF file, or - for standard output.")
    ] = None,
    samples: Annotated[
        str | None, option("Write the samples to a new file.", "FILE", "--samples")
    ] = None,
    value: Value = shipped.DEFAULT_VALUE,
) -> Report:
    """A training sample is a position with a label, which `haengma train-value` learns from."""
    with importing():
        from haengma.tools.options.outputs import require_name, require_new, write_text

    files = [name for name in (output, samples) if name is not None]
    if not files:
        raise HaengmaError("name a file for the games with -o, another with --samples, or both")
    if len({Path(name).resolve() for name in files}) < len(files):
        raise HaengmaError("the games and the training samples need a file each")
    require_name(samples, "a file of training samples")
    for name in files:
        require_new(name)
    with working(options.jobs) as workers, TemporaryDirectory() as scratch:
        spool = Path(scratch, "games.sgf")
        game_file = spool if output == STANDARD_OUTPUT else output
        games, count = options.self_play(workers).run(
            value, workers, seed=options.seed or 0, game_file=game_file, sample_file=samples
        )
        if output == STANDARD_OUTPUT:
            write_text(output, spool.read_bytes())
    yield {"games": games, "lessons": count}
    yield f"Made {counted(games, 'game')} and {counted(count, 'training sample')}. {wrote(*files)}"
