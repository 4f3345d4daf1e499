"""The options that several commands share, each declared once.

A command that names a group of options as a parameter gets all of that group's flags.
"""

import dataclasses
import functools
import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Argument, Option

from haengma.errors import HaengmaError

# As in `shipped`, which is slow to import.
DEFAULT_MODEL, QUICK_MODEL, DEFAULT_VALUE = "best", "coulom", "network"


def option(help: str, metavar: str, *names: str) -> Any:
    """An option that takes a value."""
    return Option(*names, help=help, metavar=metavar)


def flag(help: str, name: str) -> Any:
    """An option that is either there or not."""
    return Option(name, help=help)


Json = Annotated[bool, flag("Write the result as JSON.", "--json")]
Output = Annotated[str, option("The file to write.", "FILE", "-o", "--output")]
Model = Annotated[
    str,
    option("A model file, or a shipped model: best, linear, coulom or playout.", "M", "--model"),
]
ModelArgument = Annotated[
    str, Argument(help="A model file, or a shipped model's name.", metavar="MODEL")
]
GameArgument = Annotated[str, Argument(help="A game record, or an archive.", metavar="GAME")]
GameNumber = Annotated[int, option("Which game, if there are several.", "N")]
Games = Annotated[list[str] | None, option("A file, folder or archive of games.", "ARCHIVE")]
Limit = Annotated[int | None, option("Stop after this many games.", "N")]
Value = Annotated[
    str,
    option("A state evaluator's file; or network, linear, playouts or influence.", "V", "--value"),
]
Komi = Annotated[float, option("The points that White is given.", "POINTS")]
Ko = Annotated[str, option("basic, positional or situational.", "RULE")]
Features = Annotated[
    list[str] | None,
    option("Run this Python file for the feature groups that it declares.", "FILE"),
]
ModelSize = Annotated[str, option("The board that a shipped model is chosen for.", "N|WxH")]
Radius = Annotated[int | None, option("The largest pattern, from 3 (3x3) to 15.", "R")]
MinCount = Annotated[
    int | None,
    option("Keep patterns played this often. By default it grows with the archive.", "N"),
]
Seed = Annotated[int | None, option("Fixes whatever is drawn at random.", "N")]
Jobs = Annotated[int | None, option("The cores to use. By default, all.", "N")]


@dataclasses.dataclass(frozen=True)
class Source:
    """Where the games are, which of them to use, and where the work on them runs."""

    archives: Annotated[
        list[str],
        Argument(help="Files, folders or archives; - is standard input.", metavar="ARCHIVE"),
    ]
    size: Annotated[str | None, option("Only games on this board.", "N|WxH")] = None
    player: Annotated[str | None, option("Only this player's games.", "NAME")] = None
    min_rank: Annotated[
        str | None, option("Both players at least this rank or rating: 5k, 3d, 1p, 2200.", "RANK")
    ] = None
    max_rank: Annotated[str | None, option("Both players at most this.", "RANK")] = None
    since: Annotated[str | None, option("From 2017, 2017-05 or 2017-05-23 on.", "DATE")] = None
    until: Annotated[str | None, option("Up to and including this date.", "DATE")] = None
    even: Annotated[bool, flag("Only games without handicap or setup stones.", "--even")] = False
    limit: Limit = None
    keep_duplicates: Annotated[
        bool, flag("Use repeated games too, also rotated or reflected.", "--keep-duplicates")
    ] = False
    jobs: Jobs = None
    scheduler: Annotated[
        str | None, option("Work on the Dask cluster at this address.", "ADDRESS")
    ] = None
    seed: Seed = None


@dataclasses.dataclass(frozen=True)
class Fitting:
    """What to fit, and how."""

    preset: Annotated[
        str | None, option("coulom (the default), playout, linear or best.", "NAME")
    ] = None
    features: Features = None
    added: Annotated[
        list[str] | None, option("Add these groups, such as ladder,safety.", "GROUPS", "--with")
    ] = None
    without: Annotated[list[str] | None, option("Leave out these groups.", "GROUPS")] = None
    worth: Annotated[bool, flag("Report what each group adds to the score.", "--worth")] = False
    start: Annotated[str | None, option("Adapt this model file, or shipped model.", "M")] = None
    patterns: Annotated[str | None, option("Use these in place of a harvest.", "FILE")] = None
    radius: Radius = None
    min_count: MinCount = None
    held_out: Annotated[float, option("The share of games kept for scoring.", "SHARE")] = 0.05
    valid: Annotated[str | None, option("Score on these games, not on a share.", "ARCHIVE")] = None
    moves_of: Annotated[str | None, option("Learn only this player's moves.", "NAME")] = None
    method: Annotated[str | None, option("Fit the gammas by mm, lbfgs or sgd.", "NAME")] = None
    prior: Annotated[
        float | None, option("The prior's strength. By default, held-out games choose.", "GAMES")
    ] = None
    epochs: Annotated[int | None, option("How often sgd goes through the games.", "N")] = None
    interaction_epochs: Annotated[int | None, option("The same, for the network.", "N")] = None
    credit: Annotated[str | None, option("Where the games are from, for the file.", "TEXT")] = None
    resume: Annotated[bool, flag("Carry on with a fit that was cut off.", "--resume")] = False


@dataclasses.dataclass(frozen=True)
class Thinking:
    """The limits of a search."""

    seconds: Annotated[float | None, option("Search for at most this long.", "S")] = None
    nodes: Annotated[int | None, option("Enter at most this many positions.", "N")] = None
    depth: Annotated[int | None, option("Search at most this deep.", "N")] = None
    evaluations: Annotated[int | None, option("Evaluate at most this many positions.", "N")] = None


@dataclasses.dataclass(frozen=True)
class Opponent:
    """Who plays, and under which rules."""

    player: Annotated[
        str | None, option("search (the default), greedy, sample, go1 or go0.", "NAME")
    ] = None
    level: Annotated[int | None, option("From 1 to 6, in place of a player and limits.", "N")] = (
        None
    )
    model: Annotated[
        str | None, option("A model file, or a shipped model. By default, one that suits.", "M")
    ] = None
    value: Value = DEFAULT_VALUE
    features: Features = None
    techniques: Annotated[
        str | None, option("Change the search, as in killers=on,toll=0.", "LIST")
    ] = None
    ko: Ko = "positional"
    scoring: Annotated[str, option("area or territory.", "RULE")] = "area"
    resign: Annotated[bool, flag("Give up a hopeless game.", "--resign/--no-resign")] = True
    seed: Seed = None


@dataclasses.dataclass(frozen=True)
class Practice:
    """What self-play plays, and how its positions are labelled."""

    games: Annotated[int, option("How many games.", "N")] = 100
    size: Annotated[
        list[str] | None, option("The board: 9 by default. Repeat it to mix sizes.", "N|WxH")
    ] = None
    openings: Annotated[
        str | None, option("Start some way into these games, where the size fits.", "ARCHIVE")
    ] = None
    length: Annotated[
        int | None, option("Go on from an opening for about this many moves.", "N")
    ] = None
    evaluations: Annotated[int, option("What the search may spend on a move.", "N")] = 48
    labels: Annotated[
        str | None, option("teacher, search or outcome. By default, the teacher if any.", "HOW")
    ] = None
    teacher: Annotated[str | None, option("KataGo's command line, in quotes.", "ENGINE")] = None
    follow: Annotated[bool, flag("Let the teacher play, in place of the search.", "--follow")] = (
        False
    )
    jobs: Jobs = None
    seed: Seed = None


@dataclasses.dataclass(frozen=True)
class Schooling:
    """How a value network is fitted."""

    steps: Annotated[int | None, option("The network's steps, of 256 lessons: 2,000.", "N")] = None
    rate: Annotated[float | None, option("The size of its first steps: 0.008.", "R")] = None
    layers: Annotated[int | None, option("A new network's layers, an even number: 8.", "N")] = None
    model: Annotated[str | None, option("The shipped model that it corrects: linear.", "M")] = None


@dataclasses.dataclass(frozen=True)
class Contest:
    """The terms of a match."""

    games: Annotated[int, option("How many games; each opening gets two.", "N")] = 100
    size: Annotated[str, option("The board.", "N|WxH")] = "9"
    komi: Komi = 7.5
    ko: Ko = "positional"
    opening_moves: Annotated[int, option("Moves that are drawn before a game.", "N")] = 4
    clock: Annotated[
        str | None, option("Seconds, as in 300, or with overtime 300+30/5.", "MAIN+PERIOD/STONES")
    ] = None
    timeout: Annotated[float, option("An engine that is silent for so long has hung.", "S")] = 120
    all_alive: Annotated[bool, flag("Count every stone as alive.", "--all-alive")] = False
    sprt: Annotated[
        str | None,
        option("Stop once it is clear which Elo gain is nearer, as in 0,50.", "LOW,HIGH"),
    ] = None
    jobs: Annotated[int | None, option("Games at once. By default, one a core.", "N")] = None
    seed: Seed = None


@dataclasses.dataclass(frozen=True)
class Question:
    """What is to be solved."""

    file: Annotated[
        str | None, Argument(help="A problem, or a game on a small board.", metavar="PROBLEM")
    ] = None
    size: Annotated[str | None, option("Solve the empty board of this size.", "N|WxH")] = None
    moves: Annotated[str | None, option("First play these, as in 'B2 pass C3'.", "LIST")] = None
    move: Annotated[int | None, option("The file's position before this move.", "N")] = None
    game: GameNumber = 1
    colour: Annotated[
        Literal["black", "white"] | None, Option(help="Who is to move.", case_sensitive=False)
    ] = None
    ko: Annotated[
        str | None, option("For a score: positional, situational or long-cycle.", "RULE")
    ] = None
    goal: Annotated[
        Literal["score", "kill", "live"] | None,
        Option(help="By default the score up to 36 points, and else worked out."),
    ] = None
    target: Annotated[str | None, option("A stone of the group at stake.", "POINT")] = None
    region: Annotated[
        str | None, option("The points in play, and rectangles, as in 'A1:G4 H1'.", "LIST")
    ] = None


@dataclasses.dataclass(frozen=True)
class Effort:
    """How it is solved."""

    seconds: Annotated[
        float | None, option("Stop after this: 300 for a score, 10 for a problem.", "S")
    ] = None
    nodes: Annotated[int | None, option("Or after entering this many positions.", "N")] = None
    techniques: Annotated[str | None, option("Switch some, as in table=off.", "LIST")] = None
    model: Annotated[str | None, option("The model that orders the moves.", "M")] = None
    value: Value = DEFAULT_VALUE


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer should see it, with each group of options spelt out."""
    declared = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(parameter.annotation).parameters
        for name, parameter in declared.items()
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)
    }

    @functools.wraps(command)
    def spelt_out(**values: Any) -> None:
        for name, members in groups.items():
            values[name] = declared[name].annotation(**{key: values.pop(key) for key in members})
        command(**values)

    parameters = [each for name, each in declared.items() if name not in groups]
    parameters += [each for members in groups.values() for each in members.values()]
    spelt_out.__annotations__ = {each.name: each.annotation for each in parameters}
    spelt_out.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    )
    return spelt_out


def declare_groups(files: list[str] | None) -> list[str]:
    """Run the files that were given with --features. Returns the names of their groups."""
    from haengma.features import load_groups

    return [group.name for file in files or () for group in load_groups(file)]


def parse_size(text: str) -> tuple[int, int]:
    """Width and height, from `9` or `9x13`."""
    from haengma.rules.grid import require_size

    match = re.fullmatch(r"([0-9]{1,4})(?:[xX]([0-9]{1,4}))?", text)
    if not match:
        raise HaengmaError(f"{text!r} is not a board size like 9 or 9x13")
    width, height = int(match[1]), int(match[2] or match[1])
    require_size(width, height)
    return width, height
