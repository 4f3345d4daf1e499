"""Patterns and eye spaces, drawn as cards."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from haengma.errors import require_range
from haengma.explaining.explanation import gamma_text
from haengma.patterns import opening_book
from haengma.patterns.eyespaces import LARGEST
from haengma.study.listings import board_of, effect_texts, note_on_effects
from haengma.study.weights.eye_diagrams import eye_spaces
from haengma.study.weights.pattern_list import PatternList
from haengma.text import counted, printable
from haengma.tools.display.console import PATTERN_LEGEND, Display, Report, cards


def patterns_display(
    patterns: PatternList, file: str, rows: list[dict[str, Any]], sort: str
) -> Display:
    """Some rows of a list of patterns, with a legend."""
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


def eye_space_report(top: int, points: int | None, place: str | None) -> Report:
    """Eye spaces, with their vital points."""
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
