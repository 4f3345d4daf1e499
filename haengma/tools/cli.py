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
    DEFAULT_VALUE,
    Contest,
    Features,
    Fitting,
    Jobs,
    Json,
    Komi,
    MinCount,
    Model,
    ModelSize,
    Opponent,
    Output,
    Practice,
    Radius,
    Schooling,
    Seed,
    Source,
    Thinking,
    Value,
    declare_groups,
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
    whole_boards: Annotated[bool, flag("Also whole opening positions.", "--whole-boards")] = False,
    min_count: MinCount = None,
    json: Json = False,
) -> None:
    """Build a database of the patterns that are played often."""
    from haengma.tools.harvest import harvest_patterns

    harvest_patterns(source, output, radius, whole_boards, min_count).show(json)


@app.command()
def patterns(
    file: Annotated[
        str, Argument(help="A pattern database, or a model.", metavar="FILE")
    ] = DEFAULT_MODEL,
    top: Annotated[int, option("How many to draw.", "N")] = 12,
    radius: Annotated[int | None, option("Only this radius; 72 is a whole board.", "R")] = None,
    sort: Annotated[
        Literal["played", "rate", "gamma"], Option(help="What comes first.")
    ] = "played",
    size: ModelSize = "19",
    features: Features = None,
    json: Json = False,
) -> None:
    """Draw patterns, with their counts and gammas."""
    from haengma.tools.patterns import draw_patterns

    declare_groups(features)
    draw_patterns(file, parse_size(size), top, radius, sort).show(json)


@app.command()
@with_groups
def train(source: Source, output: Output, fitting: Fitting, json: Json = False) -> None:
    """Harvest patterns, fit the gammas and any interactions, and score the model."""
    from haengma.tools.train import train_model

    train_model(source, output, fitting).show(json)


@app.command()
@with_groups
def evaluate(
    source: Source,
    model: Model = DEFAULT_MODEL,
    features: Features = None,
    max_moves: Annotated[int, option("Try out pruning to this many moves.", "N")] = 10,
    mass: Annotated[float, option("Or to fewer, once they have this probability.", "P")] = 0.9,
    json: Json = False,
) -> None:
    """Measure how well a model predicts the moves of some games."""
    from haengma.tools.evaluate import evaluate_model

    declare_groups(features)
    evaluate_model(source, model, max_moves, mass).show(json)


@app.command()
def weights(
    model: Annotated[
        str, Argument(help="A model file, or a shipped model's name.", metavar="MODEL")
    ] = DEFAULT_MODEL,
    group: Annotated[str | None, option("Only this group of features.", "G")] = None,
    top: Annotated[
        int | None, option("The most played of a large group to list: 10, or in JSON all.", "N")
    ] = None,
    value: Annotated[
        str | None, option("Show this state evaluator: a file, linear or network.", "V")
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
    json: Json = False,
) -> None:
    """List each feature's gamma, Elo, error bar and counts; or a state evaluator's weights."""
    from haengma.tools.weights import list_weights

    declare_groups(features)
    top = 10 if top is None and not json else top
    list_weights(model, value, parse_size(size), group, top).show(json)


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
    value: Value = DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("How many moves to explain.", "N")] = 5,
    json: Json = False,
) -> None:
    """Split the best moves of a position into their features.

    With a limit such as --seconds, the position is searched too.
    """
    from haengma.tools.explain import explain_position

    declare_groups(features)
    explain_position(file, game, move, model, value, top, thinking).show(json)


@app.command()
@with_groups
def gtp(
    opponent: Opponent,
    thinking: Thinking,
    capture_dead: Annotated[
        bool, flag("Never pass before dead stones are captured, as for CGOS.", "--capture-dead")
    ] = False,
    jobs: Annotated[int, option("The search has one thread, whatever this allows.", "N")] = 1,
) -> None:
    """Be a GTP 2 engine, for Sabaki, GoGui or a referee.

    With no limit given and no clock set, the search takes one second a move.
    """
    from haengma.tools.engine import run_engine

    run_engine(opponent, thinking, capture_dead, jobs)


@app.command()
@with_groups
def play(
    opponent: Opponent,
    thinking: Thinking,
    size: Annotated[str, option("The board.", "N|WxH")] = "9",
    colour: Annotated[
        Literal["black", "white"], Option(help="Your stones.", case_sensitive=False)
    ] = "black",
    komi: Komi = 7.5,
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


@app.command()
@with_groups
def match(
    first: Annotated[
        str, Argument(help="A GTP engine's command line, in quotes.", metavar="ENGINE")
    ],
    second: Annotated[str, Argument(help="Its opponent's.", metavar="ENGINE")],
    contest: Contest,
    output: Annotated[
        str | None,
        option("Keep the games here, and resume from there.", "FOLDER", "-o", "--output"),
    ] = None,
    json: Json = False,
) -> None:
    """Play games between two GTP engines, and rate the first against the second."""
    from haengma.tools.match import play_match

    play_match((first, second), contest, output).show(json)


@app.command()
@with_groups
def selfplay(
    practice: Practice,
    output: Annotated[
        str | None, option("A new SGF file for the games.", "FILE", "-o", "--output")
    ] = None,
    lessons: Annotated[str | None, option("A new file for labelled positions.", "FILE")] = None,
    value: Value = DEFAULT_VALUE,
    json: Json = False,
) -> None:
    """Make games, and labelled positions, for `train-value` to learn from."""
    from haengma.tools.selfplay import play_selves

    play_selves(practice, value, output, lessons).show(json)


@app.command()
@with_groups
def train_value(
    sources: Annotated[
        list[str], Argument(help="Lessons from `selfplay`, or games.", metavar="FILE")
    ],
    output: Output,
    schooling: Schooling,
    kind: Annotated[
        Literal["network", "linear"] | None,
        Option(help="By default a network for lessons, and linear for games."),
    ] = None,
    start: Annotated[str | None, option("Go on from this file, or from `network`.", "V")] = None,
    trace_decay: Annotated[float | None, option("TD's lambda: 0.7.", "L", "--lambda")] = None,
    epochs: Annotated[int | None, option("How often TD goes through the games: 2.", "N")] = None,
    limit: Annotated[int | None, option("Stop after this many games.", "N")] = None,
    credit: Annotated[str | None, option("Where the games are from, for the file.", "TEXT")] = None,
    jobs: Jobs = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Fit a state evaluator: a network on lessons, or a linear one by TD(lambda) on games."""
    from haengma.tools.train_value import train_state_evaluator

    source = Source(sources, limit=limit, jobs=jobs, seed=seed)
    learning = {"trace_decay": trace_decay, "epochs": epochs}
    train_state_evaluator(source, output, kind, schooling, start, learning, credit).show(json)


@app.command()
@with_groups
def improve(
    folder: Annotated[str, Argument(help="Where the rounds are kept.", metavar="FOLDER")],
    practice: Practice,
    schooling: Schooling,
    rounds: Annotated[int, option("How many rounds the folder is to have.", "N")] = 3,
    start: Annotated[str, option("The network to improve on.", "V")] = DEFAULT_VALUE,
    lessons: Annotated[list[str] | None, option("Fit on these lessons too.", "FILE")] = None,
    trial_games: Annotated[int, option("The most games of a round's match.", "N")] = 100,
    json: Json = False,
) -> None:
    """Improve a value network in rounds: play, label, fit, and keep it if it wins a match.

    Run it again to carry on.
    """
    from haengma.tools.improve import improve_network

    improve_network(folder, rounds, start, lessons or [], practice, schooling, trial_games).show(
        json
    )


@app.command()
def count(
    game: Annotated[str, Argument(help="tictactoe or go.", metavar="GAME")],
    size: Annotated[str, option("The Go board.", "N|WxH")] = "3",
    symmetry: Annotated[bool, flag("Turned positions count once.", "--symmetry")] = False,
    legal: Annotated[bool, flag("Only positions that the rules allow.", "--legal")] = False,
    depth: Annotated[int | None, option("Follow play for this many moves.", "N")] = None,
    speed: Annotated[float, option("Nodes a second, to work out times.", "N")] = 1_000_000,
    json: Json = False,
) -> None:
    """Count a game's positions, and set the textbook's estimates beside them."""
    from haengma.tools.count import count_game

    count_game(game, parse_size(size), symmetry, legal, depth, speed).show(json)


@app.command()
def puzzle(
    tiles: Annotated[
        list[str], Argument(help="Row by row, with 0 for the blank.", metavar="TILES")
    ],
    algorithm: Annotated[str, option("idastar or astar.", "A")] = "idastar",
    heuristic: Annotated[str, option("misplaced, manhattan, linear-conflict or pdb.", "H")] = "pdb",
    check: Annotated[bool, flag("Is the heuristic admissible and consistent?", "--check")] = False,
    json: Json = False,
) -> None:
    """Find a shortest solution of the 8- or 15-puzzle. The goal is 0 1 2 and so on."""
    from haengma.tools.puzzle import solve_tiles

    solve_tiles(" ".join(tiles), algorithm, heuristic, check).show(json)
