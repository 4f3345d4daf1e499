"""The `haengma` command: its table of subcommands, its errors and its notices."""

import errno
import io
import logging
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperGroup

from haengma import __version__
from haengma.errors import HaengmaError
from haengma.stopping import stopping_tidily
from haengma.tools.commands import HELP_SETTINGS, load_command

# Each command has a module in `commands`, which is imported only when it is asked for.
COMMANDS_BY_JOB = {
    "Get started": {
        "tour": "See the main commands at work on some games.",
        "serve": "Open a board in the browser: ask, play, look up and solve.",
        "compile": "Compile everything now, so that no later command has to.",
    },
    "Learn from games": {
        "games": "Say what is in an archive of games.",
        "harvest": "Build a database of the patterns that are often played.",
        "train": "Fit a model that predicts the moves of some games.",
        "evaluate": "Measure how well a model predicts the moves of some games.",
        "effects": "Add effects to an older model, or measure them again.",
    },
    "Look into a model": {
        "weights": "List what a model has learnt about each feature.",
        "patterns": "Draw a model's patterns, with their names and effects.",
        "report": "Write a model as one web page.",
        "compare": "Show where two models differ most.",
        "export": "Write weights or training data for other programs.",
    },
    "Study games": {
        "explain": "Show why a model likes the best moves of a position.",
        "review": "Find the worst mistakes of a game, and better moves.",
        "profile": "Estimate players' ranks from their moves, and find one's habits.",
        "find": "Find a shape in games, and show what was played next.",
        "index": "Put games into one file, in which a shape is found at once.",
        "solve": "Solve a life-and-death problem or a small board.",
    },
    "Play": {
        "play": "Play a game against Haengma in the terminal.",
        "gtp": "Run as a GTP engine, for Sabaki, GoGui or a referee.",
        "match": "Play two GTP engines against each other, and rate them.",
    },
    "Train the player": {
        "selfplay": "Make games and training samples by self-play.",
        "train-value": "Fit a state evaluator, which judges who is ahead.",
        "improve": "Improve a value network by rounds of self-play.",
    },
    "Teach game search": {
        "count": "Count the positions of tic-tac-toe or of Go.",
        "puzzle": "Find a shortest solution of the 8-puzzle or the 15-puzzle.",
    },
}
_SUMMARIES = {name: text for job in COMMANDS_BY_JOB.values() for name, text in job.items()}


class _LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return load_command(name, _SUMMARIES[name])

    def __iter__(self) -> Iterator[str]:
        return iter(_SUMMARIES)

    def __len__(self) -> int:
        return len(_SUMMARIES)


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _LazyCommands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _SUMMARIES))
        for job, commands in COMMANDS_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])


app = Typer(
    cls=_LazyGroup,
    subcommand_metavar="COMMAND [ARGUMENTS]",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings=HELP_SETTINGS,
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
        with stopping_tidily():
            app(prog_name="haengma")
    except (HaengmaError, OSError, MemoryError) as error:
        log.error("error: %s", _in_words(error))
        sys.exit(1)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        # A file that we write names itself, so one that is full and has no name is standard output.
        where = error.filename or ("standard output" if error.errno == errno.ENOSPC else None)
        return f"{where}: {error.strerror}" if where else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


class _Notices(logging.Handler):
    """Shows what the library logs, such as that it has started to compile."""

    def emit(self, record: logging.LogRecord) -> None:
        from haengma.tools.display.console import warn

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

    Start with `haengma tour`. Each command has a --help of its own.
    """
