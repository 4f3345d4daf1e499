"""The `haengma` command: its errors, its notices, and the subcommands in order."""

import io
import logging
import sys
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from haengma import __version__
from haengma.errors import HaengmaError
from haengma.tools.commands import inspecting, learning, playing, solving, teaching
from haengma.tools.options import Jobs, Json, Seed, option

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def main() -> None:
    """Run the command line. Bad input ends in one line on standard error, and status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("haengma")
    log.addHandler(_Notices())
    log.setLevel(logging.INFO)
    try:
        app(prog_name="haengma")
    except (HaengmaError, OSError, MemoryError) as error:
        log.error("error: %s", "out of memory" if isinstance(error, MemoryError) else error)
        sys.exit(1)


class _Notices(logging.Handler):
    """Shows what the library logs, such as that it has started to compile."""

    def emit(self, record: logging.LogRecord) -> None:
        from haengma.tools.console import warn

        warn(record.getMessage())


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"haengma {__version__}")
        raise Exit


@app.callback()
def _haengma(
    version: Annotated[
        bool, Option("--version", help="Show the version and exit.", callback=_show_version)
    ] = False,
) -> None:
    """Learn what good Go moves look like from game records, and search with it.

    Start with `haengma tour`.
    """


@app.command()
def tour(
    archive: Annotated[
        str | None, Argument(help="Your games. By default, a bundled sample.", metavar="ARCHIVE")
    ] = None,
    output: Annotated[
        str | None, option("Keep the tour's files in this new folder.", "FOLDER", "-o", "--output")
    ] = None,
    jobs: Jobs = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Harvest, train, inspect and search, showing each command."""
    from haengma.tools.tour import give_tour

    give_tour(lambda words: app(words, standalone_mode=False), archive, output, jobs, seed, json)


for _module in (learning, inspecting, playing, solving, teaching):
    for _command in _module.COMMANDS:
        app.command()(_command)
