"""`haengma patterns`: a gallery of a model's shapes, or of eye spaces."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    MODELS,
    Features,
    MinPlayed,
    ModelSize,
    argument,
    option,
    parse_size,
)

if TYPE_CHECKING:
    from haengma.patterns import PatternDatabase
    from haengma.study.weights.pattern_list import PatternList

_SORT = (
    "Sort by how often a pattern was played; or by its rate, effect or gamma, as far as the games"
    " bear it out."
)


def run(
    file: Annotated[str, argument(f"Give a pattern database, {MODELS}.", "FILE")] = shipped.DEFAULT,
    top: Annotated[int, option("Draw this many patterns.", "N")] = 12,
    radius: Annotated[int | None, option("Draw only this size; 72 is a whole board.", "R")] = None,
    name: Annotated[str | None, option("Draw only moves of this name, as in hane.", "NAME")] = None,
    index: Annotated[
        int | None, option("Draw the one pattern that `explain` cites by this number.", "N", "--id")
    ] = None,
    sort: Annotated[
        Literal["played", "rate", "effect", "gamma"],
        Option(help=_SORT),
    ] = "played",
    min_played: MinPlayed = 0,
    points: Annotated[int | None, option("Draw only eye spaces of this many points.", "N")] = None,
    place: Annotated[
        Literal["centre", "side", "corner"] | None,
        Option(help="Draw only eye spaces in this part of the board."),
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
) -> Report:
    """Each model numbers its own patterns, so with --id give the model and the --size that were
    used. `haengma patterns eye-spaces` draws eye spaces instead, with their vital points.
    """
    with importing():
        from haengma.tools.display.patterns import eye_space_report, patterns_display

    require_range("the number of patterns", top, 0, 10**9)
    is_chosen = radius is not None or name is not None or sort != "played" or min_played != 0
    if file == "eye-spaces":
        if is_chosen or index is not None:
            raise HaengmaError(
                "--radius, --name, --id, --sort and --min-played are not for `patterns eye-spaces`"
            )
        yield from eye_space_report(top, points, place)
        return
    if points is not None or place:
        raise HaengmaError("--points and --place are for `patterns eye-spaces`")
    if is_chosen and index is not None:
        raise HaengmaError(
            "--id draws one pattern, so leave out --radius, --name, --sort and --min-played"
        )
    patterns = _load(file, parse_size(size))
    _require_radius(patterns.database, file, radius)
    if index is None:
        rows = patterns.top(top, sort, radius, name, min_played)
    else:
        rows = [patterns.row(index)]
    yield {"total": len(patterns.database), "patterns": rows}
    yield from patterns_display(patterns, file, rows, sort)


def _load(name: str, size: tuple[int, int]) -> "PatternList":
    from haengma import storage
    from haengma.patterns import PatternDatabase
    from haengma.patterns.database import HOLD_PATTERNS, read_patterns
    from haengma.policy import MoveEvaluator, modelfile
    from haengma.study.weights.pattern_list import PatternList

    is_shipped = name in shipped.NAMES
    file = (
        modelfile.read(name, *size)
        if is_shipped
        else storage.load(shipped.locate(name, *size), *HOLD_PATTERNS)
    )
    if "groups" in file.metadata:
        return PatternList(MoveEvaluator(*modelfile.from_contents(file, name, weights_only=True)))
    return PatternList(PatternDatabase(*read_patterns(file)))


def _require_radius(database: "PatternDatabase", file: str, radius: int | None) -> None:
    from haengma.patterns import opening_book

    if radius == opening_book.RADIUS and not (database and database[-1].is_whole_board):
        raise HaengmaError(f"{file} has no whole boards: `harvest --whole-boards` finds them")
    if radius not in (None, opening_book.RADIUS):
        require_range(f"the radius of a local pattern in {file}", radius or 0, 3, database.radius)
