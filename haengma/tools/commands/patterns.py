"""`haengma patterns`: a gallery of a model's shapes, or of eye spaces."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from typer import Option

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.patterns import PatternDatabase, opening_book
from haengma.patterns.database import read_patterns
from haengma.patterns.eyespaces import LARGEST
from haengma.policy import MoveEvaluator, modelfile
from haengma.policy.explanation import gamma_text
from haengma.study.eye_diagrams import eye_spaces
from haengma.study.listings import pattern_gammas, top_patterns
from haengma.text import counted
from haengma.tools.console import PATTERN_LEGEND, Report, cards
from haengma.tools.options import MODELS, Features, ModelSize, argument, option, parse_size


def run(
    file: Annotated[str, argument(f"Give a pattern database, {MODELS}.", "FILE")] = shipped.DEFAULT,
    top: Annotated[int, option("Draw this many patterns.", "N")] = 12,
    radius: Annotated[int | None, option("Draw only this size; 72 is a whole board.", "R")] = None,
    sort: Annotated[
        Literal["played", "rate", "gamma"],
        Option(help="Sort by how often a pattern was played, by its rate of play, or by gamma."),
    ] = "played",
    points: Annotated[int | None, option("Draw only eye spaces of this many points.", "N")] = None,
    place: Annotated[
        Literal["centre", "side", "corner"] | None,
        Option(help="Draw only eye spaces in this part of the board."),
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
) -> Report:
    """`haengma patterns eye-spaces` draws eye spaces instead, with their vital points."""
    require_range("the number of patterns", top, 0, 10**9)
    if file == "eye-spaces":
        if radius is not None or sort != "played":
            raise HaengmaError("--radius and --sort are not for `patterns eye-spaces`")
        yield from _eye_spaces(top, points, place)
    elif points is not None or place:
        raise HaengmaError("--points and --place are for `patterns eye-spaces`")
    else:
        yield from _patterns(file, parse_size(size), top, radius, sort)


def _patterns(name: str, size: tuple[int, int], top: int, radius: int | None, sort: str) -> Report:
    file = storage.load(shipped.locate(name, *size))
    if "groups" in file.metadata:
        model = MoveEvaluator(*modelfile.from_contents(file, name))
        database, gammas = model.patterns, pattern_gammas(model)
    else:
        database, gammas = PatternDatabase(*read_patterns(file)), None
    if radius == opening_book.RADIUS and not (database and database[-1].is_whole_board):
        raise HaengmaError(f"{name} has no whole boards: `harvest --whole-boards` finds them")
    if radius not in (None, opening_book.RADIUS):
        require_range(f"the radius of a local pattern in {name}", radius or 0, 3, database.radius)
    rows = top_patterns(database, gammas, top, radius, sort)
    yield {"total": len(database), "patterns": rows}
    yield f"{len(rows):,} of {counted(len(database), 'pattern')}. {PATTERN_LEGEND}"
    yield "When it was available, * was played at once, or later by the same player, or neither."
    if any(each["radius"] == opening_book.RADIUS for each in rows):
        yield "On a symmetric board, a move is available once on each of its equivalent points."
    if rows and rows[0]["gamma"] is not None:
        yield "A pattern's gamma applies where no larger one matches."
    yield ""
    yield cards(map(_card, rows))


def _card(row: dict[str, Any]) -> str:
    size = "whole board" if row["radius"] == opening_book.RADIUS else f"radius {row['radius']}"
    lines = [
        f"#{row['index']}, {size}",
        f"played {row['played']:,} ({row['played'] / row['available']:.1%})",
        f"later {row['later']:,} ({row['later'] / row['available']:.1%})",
        f"available {row['available']:,}",
        *([] if row["gamma"] is None else [f"gamma {gamma_text(row['gamma'])}"]),
        row["diagram"],
    ]
    return "\n".join(lines)


def _eye_spaces(top: int, points: int | None, place: str | None) -> Report:
    require_range("the number of points", 1 if points is None else points, 1, LARGEST)
    in_place = (each for each in eye_spaces() if place in (None, each.place))
    spaces = [each for each in in_place if points in (None, each.points)]
    yield {"total": len(spaces), "spaces": list(map(asdict, spaces[:top]))}
    shown = f"{len(spaces[:top]):,} of {counted(len(spaces), 'eye space')}"
    yield f"{shown}. X has no other liberty, and # is the edge."
    yield "* is a vital point for both players, a only for the attacker, d only for the defender.\n"
    yield cards(
        f"{counted(each.points, 'point')}, {each.place}\nattacked: {each.if_attacked}\n"
        f"defended: {each.if_defended}\n{each.diagram}"
        for each in spaces[:top]
    )
