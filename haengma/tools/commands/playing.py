"""The commands that play, and that train the player."""

from typing import Annotated, Literal

from typer import Argument, Option

from haengma.tools.options import (
    DEFAULT_VALUE,
    Contest,
    Jobs,
    Json,
    Komi,
    Limit,
    Opponent,
    Output,
    Practice,
    Schooling,
    Seed,
    Source,
    Thinking,
    Value,
    flag,
    option,
    parse_size,
    with_groups,
)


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
    from haengma.tools.opponent import run_engine

    run_engine(opponent, thinking, capture_dead, jobs)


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


@with_groups
def selfplay(
    practice: Practice,
    output: Annotated[
        str | None, option("A new SGF file for the games.", "FILE", "-o", "--output")
    ] = None,
    samples: Annotated[
        str | None, option("A new file for labelled positions.", "FILE", "--samples", "--lessons")
    ] = None,
    value: Value = DEFAULT_VALUE,
    json: Json = False,
) -> None:
    """Make games, and labelled positions, for `train-value` to learn from."""
    from haengma.tools.selfplay import play_selves

    play_selves(practice, value, output, samples).show(json)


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
    limit: Limit = None,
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


@with_groups
def improve(
    folder: Annotated[str, Argument(help="Where the rounds are kept.", metavar="FOLDER")],
    practice: Practice,
    schooling: Schooling,
    rounds: Annotated[int, option("How many rounds the folder is to have.", "N")] = 3,
    start: Annotated[str, option("The network to improve on.", "V")] = DEFAULT_VALUE,
    samples: Annotated[
        list[str] | None, option("Fit on these lessons too.", "FILE", "--samples", "--lessons")
    ] = None,
    trial_games: Annotated[int, option("The most games of a round's match.", "N")] = 100,
    json: Json = False,
) -> None:
    """Improve a value network in rounds: play, label, fit, and keep it if it wins a match.

    Run it again to carry on.
    """
    from haengma.tools.improve import improve_network

    improve_network(folder, rounds, start, samples or [], practice, schooling, trial_games).show(
        json
    )


COMMANDS = (gtp, play, match, selfplay, train_value, improve)
