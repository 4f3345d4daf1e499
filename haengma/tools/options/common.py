"""The single options that several commands share, each declared once."""

import re
from typing import Annotated, Any, Literal

from typer import Argument, Option

from haengma.errors import HaengmaError


def option(help: str, metavar: str, *names: str, **settings: Any) -> Any:
    """An option that takes a value."""
    return Option(*names, help=help, metavar=metavar, **settings)


def flag(help: str, name: str) -> Any:
    """An option that is either there or not."""
    return Option(name, help=help)


def argument(help: str, metavar: str) -> Any:
    """A value that is known by its place on the command line."""
    return Argument(help=help, metavar=metavar)


def output_option(help: str, metavar: str = "FILE") -> Any:
    """The option `-o`."""
    return option(help, metavar, "-o", "--output")


def declare_groups(files: list[str] | None) -> list[str]:
    """Run the files that were given with --features. Returns the names of their groups."""
    from haengma.features import load_groups  # which `haengma --help` must not wait for

    return [group.name for file in files or () for group in load_groups(file)]


def _declared(files: list[str] | None) -> list[str] | None:
    declare_groups(files)
    return files


def parse_size(text: str) -> tuple[int, int]:
    """Width and height, from `9` or `9x13`."""
    from haengma.rules.grid import require_size

    match = re.fullmatch(r"([0-9]{1,4})(?:[xX]([0-9]{1,4}))?", text)
    if not match:
        raise HaengmaError(f"{text!r} is not a board size like 9 or 9x13")
    width, height = int(match[1]), int(match[2] or match[1])
    require_size(width, height)
    return width, height


STANDARD_OUTPUT = "-"
MODELS = "a model file, or a shipped model: best, deep, human, linear, coulom, playout or flat"
VALUES = "a file, or a shipped state evaluator: network, linear, playouts or influence"
_DECLARING = "Run this Python file, which declares feature groups of your own that the model uses."

Json = Annotated[bool, flag("Write the result as JSON.", "--json")]
Output = Annotated[str, output_option("Write this file.")]
TextOutput = Annotated[str, output_option("Write this file, or - for standard output.")]
Model = Annotated[str, option(f"Rate moves with {MODELS}.", "MODEL", "--model")]
RankedModel = Annotated[
    str | None,
    option(
        f"Rate moves with {MODELS}. The default is best, or human with --rank.", "MODEL", "--model"
    ),
]
Rank = Annotated[str | None, option("Take the weights for this rank on Fox, as in 3k.", "RANK")]
Engine = Annotated[
    str | None,
    option("Let this GTP engine judge the moves, as in 'katago gtp -config …'.", "COMMAND"),
]
ModelArgument = Annotated[str, argument(f"Give {MODELS}.", "MODEL")]
ModelSize = Annotated[str, option("Take the shipped model that suits this board size.", "N|WxH")]
Value = Annotated[str, option(f"Judge positions with {VALUES}.", "VALUE", "--value")]
# The files are run as the option is read, so a command has only to name this parameter.
Features = Annotated[list[str] | None, option(_DECLARING, "FILE", callback=_declared)]
GameArgument = Annotated[str, argument("Give a game record, or an archive of them.", "GAME")]
GameNumber = Annotated[int, option("Take this game, if the file holds several.", "N")]
Limit = Annotated[int | None, option("Stop reading after this many games.", "N")]
MinPlayed = Annotated[int, option("List only what was played at least this often.", "N")]
Credit = Annotated[str | None, option("Note in the file where the games are from.", "TEXT")]
BoardSize = Annotated[str, option("Use a board of this size.", "N|WxH")]
Side = Literal["black", "white"]
Komi = Annotated[float, option("Give White this many points.", "POINTS")]
Ko = Annotated[str, option("Use this ko rule: basic, positional or situational.", "RULE")]
Radius = Annotated[int | None, option("Harvest patterns up to this size, from 3 (3x3) to 15.", "R")]
MinCount = Annotated[
    int | None,
    option("Keep the patterns played this often. By default, more games raise the bar.", "N"),
]
Seed = Annotated[int | None, option("Fix any random choices by this seed, to repeat a run.", "N")]
Jobs = Annotated[int | None, option("Use this many cores. By default, all are used.", "N")]
