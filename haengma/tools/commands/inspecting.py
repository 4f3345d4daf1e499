"""The commands that show what a model has learnt, or what is in some games."""

from typing import Annotated, Literal

from typer import Argument, Option

from haengma.errors import HaengmaError
from haengma.tools.options import (
    DEFAULT_MODEL,
    DEFAULT_VALUE,
    QUICK_MODEL,
    Features,
    GameArgument,
    GameNumber,
    Games,
    Jobs,
    Json,
    Limit,
    Model,
    ModelArgument,
    ModelSize,
    Output,
    Source,
    Thinking,
    Value,
    declare_groups,
    option,
    parse_size,
    with_groups,
)


def patterns(
    file: Annotated[
        str, Argument(help="A pattern database, a model, or eye-spaces.", metavar="FILE")
    ] = DEFAULT_MODEL,
    top: Annotated[int, option("How many to draw.", "N")] = 12,
    radius: Annotated[int | None, option("Only this radius; 72 is a whole board.", "R")] = None,
    sort: Annotated[
        Literal["played", "rate", "gamma"], Option(help="What comes first.")
    ] = "played",
    points: Annotated[int | None, option("Only eye spaces with this many points.", "N")] = None,
    place: Annotated[
        Literal["centre", "side", "corner"] | None, Option(help="Only eye spaces there.")
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
    json: Json = False,
) -> None:
    """Draw patterns, with their counts and gammas."""
    if file == "eye-spaces":
        if radius is not None or sort != "played":
            raise HaengmaError("--radius and --sort are not for `patterns eye-spaces`")
        from haengma.tools.eye_spaces import draw_eye_spaces

        return draw_eye_spaces(top, points, place).show(json)
    if points is not None or place:
        raise HaengmaError("--points and --place are for `patterns eye-spaces`")
    from haengma.tools.patterns import draw_patterns

    declare_groups(features)
    draw_patterns(file, parse_size(size), top, radius, sort).show(json)


def weights(
    model: ModelArgument = DEFAULT_MODEL,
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


@with_groups
def explain(
    file: GameArgument,
    thinking: Thinking,
    move: Annotated[
        int | None, option("Explain the choice of this move, from 1. By default, the next.", "N")
    ] = None,
    game: GameNumber = 1,
    model: Model = DEFAULT_MODEL,
    value: Value = DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("How many moves to explain.", "N")] = 5,
    svg: Annotated[
        str | None, option("Also draw them, in this SVG file.", "FILE", "--svg", "-o")
    ] = None,
    json: Json = False,
) -> None:
    """Split the best moves of a position into their features.

    With a limit such as --seconds, the position is searched too.
    """
    from haengma.tools.explain import explain_position

    declare_groups(features)
    explain_position(file, game, move, model, value, top, thinking, svg).show(json)


def report(
    output: Output,
    model: ModelArgument = DEFAULT_MODEL,
    games: Games = None,
    limit: Limit = None,
    size: Annotated[
        str | None,
        option("The board that a shipped model is for: that of the games, or 19.", "N|WxH"),
    ] = None,
    features: Features = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Write a model as one web page. With games, it cites them and plots its predictions."""
    from haengma.tools.report import write_report

    declare_groups(features)
    source = Source(games or [], limit=limit, jobs=jobs)
    write_report(model, None if size is None else parse_size(size), output, source).show(json)


def review(
    file: GameArgument,
    output: Annotated[
        list[str] | None,
        option(
            "Also write an annotated .sgf, or an .html page. Repeat it for both.",
            "FILE",
            "-o",
            "--output",
        ),
    ] = None,
    game: GameNumber = 1,
    model: Model = DEFAULT_MODEL,
    value: Value = DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("How many moves to list.", "N")] = 10,
    json: Json = False,
) -> None:
    """List the moves of a game that surprise a model, with what it expected and why."""
    from haengma.tools.review import review_game

    declare_groups(features)
    review_game(file, game, (model, value), top, output or []).show(json)


@with_groups
def find(
    shape: Annotated[
        str, Argument(help="A diagram such as XO/OX, or a file with one.", metavar="SHAPE")
    ],
    source: Source,
    top: Annotated[int, option("How many continuations and games to list.", "N")] = 10,
    json: Json = False,
) -> None:
    """Find a shape in games, turned and with colours swapped, and what was played next.

    X and O are stones, . is empty, # is off the board, x is X or empty, o is O or empty, and ? is
    anything. Rows end at / or at the end of a line.
    """
    from haengma.tools.find import find_in_games

    find_in_games(shape, source, top).show(json)


def compare(
    first: Annotated[str, Argument(help="A model file, or a shipped model's name.", metavar="A")],
    second: Annotated[str, Argument(help="Another.", metavar="B")],
    top: Annotated[int, option("How many features to list, and how many shapes.", "N")] = 12,
    size: ModelSize = "19",
    features: Features = None,
    json: Json = False,
) -> None:
    """Show the features and shapes on which two models differ most."""
    from haengma.tools.compare import compare_models

    declare_groups(features)
    compare_models((first, second), parse_size(size), top).show(json)


def export(
    form: Annotated[
        Literal["csv", "json", "mm", "cmput455"], Option("--format", help="What to write.")
    ],
    output: Output,
    model: ModelArgument = QUICK_MODEL,
    games: Games = None,
    limit: Limit = None,
    colour: Annotated[
        Literal["black", "white"] | None,
        Option("--colour", "--color", help="Who moves, for cmput455: black.", case_sensitive=False),
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Write weights as CSV, JSON or CMPUT 455's table; or training data for Coulom's mm."""
    from haengma.tools.export import export_model

    declare_groups(features)
    source = Source(games or [], limit=limit, jobs=jobs)
    export_model(model, parse_size(size), form, output, source, colour).show(json)


COMMANDS = (patterns, weights, explain, report, review, find, compare, export)
