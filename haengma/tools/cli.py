"""The `haengma` command: what each subcommand takes, and which module does its work.

Those modules are imported late, because `--help` must not wait for Numba.
"""

import io
import logging
import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from haengma import __version__
from haengma.errors import HaengmaError
from haengma.tools.options import (
    DEFAULT_MODEL,
    Jobs,
    Json,
    MinCount,
    Model,
    ModelSize,
    Opponent,
    Output,
    Radius,
    Seed,
    Source,
    Thinking,
    flag,
    option,
    parse_size,
    with_groups,
)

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


@app.command()
@with_groups
def games(
    source: Source,
    listed: Annotated[bool, flag("A line for each game, with its repairs.", "--list")] = False,
    json: Json = False,
) -> None:
    """Say what is in an archive, and what was repaired or skipped."""
    from haengma.tools.games import list_games, summarise_games

    if json or listed:
        list_games(source, json)
    else:
        summarise_games(source)


@app.command()
@with_groups
def harvest(
    source: Source,
    output: Output,
    radius: Radius = None,
    min_count: MinCount = None,
    json: Json = False,
) -> None:
    """Build a database of the patterns that are played often."""
    from haengma.tools.learn import harvest_patterns

    harvest_patterns(source, output, radius, min_count).show(json)


@app.command()
def patterns(
    file: Annotated[
        str, Argument(help="A pattern database, or a model.", metavar="FILE")
    ] = DEFAULT_MODEL,
    top: Annotated[int, option("How many to draw.", "N")] = 12,
    radius: Annotated[int | None, option("Only patterns of this radius.", "R")] = None,
    sort: Annotated[
        Literal["played", "rate", "gamma"], Option(help="What comes first.")
    ] = "played",
    size: ModelSize = "19",
    json: Json = False,
) -> None:
    """Draw patterns, with their counts and gammas."""
    from haengma.tools.patterns import draw_patterns

    draw_patterns(file, parse_size(size), top, radius, sort).show(json)


@app.command()
@with_groups
def train(
    source: Source,
    output: Output,
    preset: Annotated[str, option("The features: coulom or playout.", "NAME")] = "coulom",
    patterns: Annotated[str | None, option("Use these in place of a harvest.", "FILE")] = None,
    radius: Radius = None,
    min_count: MinCount = None,
    held_out: Annotated[float, option("The share of games kept for scoring.", "SHARE")] = 0.05,
    moves_of: Annotated[str | None, option("Learn only this player's moves.", "NAME")] = None,
    credit: Annotated[str | None, option("Where the games are from, for the file.", "TEXT")] = None,
    resume: Annotated[bool, flag("Carry on with a fit that was cut off.", "--resume")] = False,
    json: Json = False,
) -> None:
    """Harvest patterns, fit the gammas, and score the model."""
    from haengma.evaluation import Recipe
    from haengma.tools.learn import train_model

    recipe = Recipe(
        preset=preset,
        radius=radius,
        min_count=min_count,
        held_out=held_out,
        seed=source.seed or 0,
        player=moves_of,
    )
    train_model(source, output, recipe, patterns, credit, resume).show(json)


@app.command()
@with_groups
def evaluate(source: Source, model: Model = DEFAULT_MODEL, json: Json = False) -> None:
    """Measure how well a model predicts the moves of some games."""
    from haengma.tools.learn import evaluate_model

    evaluate_model(source, model).show(json)


@app.command()
def weights(
    model: Annotated[
        str, Argument(help="A model file, or a shipped model's name.", metavar="MODEL")
    ] = DEFAULT_MODEL,
    group: Annotated[str | None, option("Only this group of features.", "G")] = None,
    top: Annotated[
        int | None, option("The most played patterns to list: 10, or in JSON all.", "N")
    ] = None,
    size: ModelSize = "19",
    json: Json = False,
) -> None:
    """List each feature's gamma, Elo, error bar and counts."""
    from haengma.tools.weights import list_weights

    list_weights(model, parse_size(size), group, 10 if top is None and not json else top).show(json)


@app.command()
@with_groups
def explain(
    file: Annotated[str, Argument(help="A game record, or an archive.", metavar="GAME")],
    thinking: Thinking,
    move: Annotated[
        int | None, option("Explain the choice of this move, from 1. By default, the next.", "N")
    ] = None,
    game: Annotated[int, option("Which game, if there are several.", "N")] = 1,
    model: Model = DEFAULT_MODEL,
    top: Annotated[int, option("How many moves to explain.", "N")] = 5,
    json: Json = False,
) -> None:
    """Split the best moves of a position into their features.

    With --seconds, --nodes or --depth, the position is searched too.
    """
    from haengma.tools.explain import explain_position

    explain_position(file, game, move, model, top, thinking).show(json)


@app.command()
@with_groups
def gtp(
    opponent: Opponent,
    thinking: Thinking,
    jobs: Annotated[int, option("The search has one thread, whatever this allows.", "N")] = 1,
) -> None:
    """Be a GTP 2 engine, for Sabaki, GoGui or a referee.

    With no limit given, the search takes one second a move.
    """
    from haengma.tools.engine import run_engine

    run_engine(opponent, thinking, jobs)


@app.command()
@with_groups
def play(
    opponent: Opponent,
    thinking: Thinking,
    size: Annotated[str, option("The board.", "N|WxH")] = "9",
    colour: Annotated[
        Literal["black", "white"], Option(help="Your stones.", case_sensitive=False)
    ] = "black",
    komi: Annotated[float, option("The points that White is given.", "POINTS")] = 7.5,
    output: Annotated[
        str | None, option("Save the game as a new SGF file.", "FILE", "-o", "--output")
    ] = None,
    json: Json = False,
) -> None:
    """Play a game in the terminal.

    With no limit given, the search takes one second a move.
    """
    from haengma.tools.play import play_game

    play_game(opponent, thinking, parse_size(size), colour, komi, output, json)
