"""`haengma patterns`: a gallery of a model's shapes, or of eye spaces."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.explaining.explanation import gamma_text
from haengma.patterns import PatternDatabase, opening_book
from haengma.patterns.database import HOLD_PATTERNS, read_patterns
from haengma.patterns.eyespaces import LARGEST
from haengma.policy import MoveEvaluator, modelfile
from haengma.study.listings import board_of, effect_texts, note_on_effects
from haengma.study.weights.eye_diagrams import eye_spaces
from haengma.study.weights.pattern_list import PatternList
from haengma.text import counted, printable
from haengma.tools.display.console import PATTERN_LEGEND, Display, Report, cards
from haengma.tools.options.common import (
    MODELS,
    Features,
    MinPlayed,
    ModelSize,
    argument,
    option,
    parse_size,
)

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
    require_range("the number of patterns", top, 0, 10**9)
    is_chosen = radius is not None or name is not None or sort != "played" or min_played != 0
    if file == "eye-spaces":
        if is_chosen or index is not None:
            raise HaengmaError(
                "--radius, --name, --id, --sort and --min-played are not for `patterns eye-spaces`"
            )
        yield from _eye_spaces(top, points, place)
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
    yield from _display(patterns, file, rows, sort)


def _load(name: str, size: tuple[int, int]) -> PatternList:
    is_shipped = name in shipped.NAMES
    file = (
        modelfile.read(name, *size)
        if is_shipped
        else storage.load(shipped.locate(name, *size), *HOLD_PATTERNS)
    )
    if "groups" in file.metadata:
        return PatternList(MoveEvaluator(*modelfile.from_contents(file, name, weights_only=True)))
    return PatternList(PatternDatabase(*read_patterns(file)))


def _require_radius(database: PatternDatabase, file: str, radius: int | None) -> None:
    if radius == opening_book.RADIUS and not (database and database[-1].is_whole_board):
        raise HaengmaError(f"{file} has no whole boards: `harvest --whole-boards` finds them")
    if radius not in (None, opening_book.RADIUS):
        require_range(f"the radius of a local pattern in {file}", radius or 0, 3, database.radius)


def _display(patterns: PatternList, file: str, rows: list[dict[str, Any]], sort: str) -> Display:
    model, total = patterns.model, counted(len(patterns.database), "pattern")
    board = model and board_of(model)
    owner = printable(f"{Path(file).name}, for {board}" if board else Path(file).name)
    yield f"{len(rows):,} of the {total} of {owner}."
    if not rows:
        return
    if sort != "played":
        yield f"They are ranked by the least {sort} that the games bear out, so luck is not first."
    yield PATTERN_LEGEND
    if model:
        yield note_on_effects(model)
        yield "A gamma applies only where no larger pattern matches, and shares its credit."
    yield "When it was available, * was played at once, or later by the same player, or neither."
    if any(each["radius"] == opening_book.RADIUS for each in rows):
        yield "On a symmetric board, a move is available once on each of its equivalent points."
    yield ""
    yield cards(map(_card, rows))


def _card(row: dict[str, Any]) -> str:
    size = "whole board" if row["radius"] == opening_book.RADIUS else f"radius {row['radius']}"
    effect, margin = effect_texts(row["effect"], row["effect_error"])
    lines = [
        f"#{row['index']}, {size}",
        row["name"] or "",
        *([] if row["effect"] is None else [f"effect {effect} {margin}"]),
        *([] if row["gamma"] is None else [f"gamma {gamma_text(row['gamma'])}"]),
        f"played {row['played']:,} ({row['played'] / row['available']:.1%})",
        f"later {row['later']:,} ({row['later'] / row['available']:.1%})",
        f"available {row['available']:,}",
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
