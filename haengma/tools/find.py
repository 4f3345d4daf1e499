"""`haengma find`: where a shape occurs, and what is played in it."""

import os
import string
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma.arena.rating import interval
from haengma.errors import HaengmaError, require_range
from haengma.study.finder import Continuation, Occurrence, find_shape
from haengma.study.shape import MEANINGS, Shape
from haengma.text import counted
from haengma.tools.console import Report, table
from haengma.tools.intake import Intake, take_in
from haengma.tools.options import Source

_MAX_FILE_BYTES = 65_536
_LETTERS = [letter for letter in string.ascii_lowercase if letter not in MEANINGS]


def find_in_games(shape_or_file: str, source: Source, top: int) -> Report:
    """The shape's `top` continuations, and as many games that have it."""
    require_range("the number to list", top, 0)
    shape = _read_shape(shape_or_file)
    with take_in(source) as intake:
        found = find_shape(shape, intake.games(), top, intake.workers)
    data = intake.counts() | {
        "shape": list(shape.rows),
        "matching_games": found.games,
        "occurrences": found.occurrences,
        "unanswered": found.occurrences - sum(each.times for each in found.continuations),
        "continuations": [_facts(each, shape, found.occurrences) for each in found.continuations],
        "examples": list(map(citation_of, found.examples)),
    }
    return Report(data, lambda: _display(shape, intake, data, top))


def citation_of(occurrence: Occurrence) -> dict[str, Any]:
    """Where something was seen, for JSON."""
    game = occurrence.game
    return {
        "source": game.source,
        "black": game.black,
        "white": game.white,
        "date": game.date,
        "move": occurrence.move,
    }


def _read_shape(text: str) -> Shape:
    if os.path.isfile(text):  # noqa: PTH113 (a long diagram is too long a name for `Path`)
        with Path(text).open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise HaengmaError(f"{text} is too large to be a shape")
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return Shape.parse(data.decode("utf-16" if is_wide else "utf-8-sig", "replace"))
    try:
        return Shape.parse(text)
    except HaengmaError as error:
        raise HaengmaError(f"{text[:60]!r} is no file, and {error}") from None


def _facts(continuation: Continuation, shape: Shape, occurrences: int) -> dict[str, Any]:
    row, column = divmod(continuation.cell, len(shape.rows[0]))
    won, decided = continuation.won, continuation.decided
    return {
        "player": continuation.player,
        "row": row + 1,
        "column": column + 1,
        "times": continuation.times,
        "share": continuation.times / occurrences,
        "at_once": continuation.at_once,
        "decided": decided,
        "win_rate": won / decided if decided else None,
        "interval": list(interval(won, decided)) if decided else None,
    }


def _display(
    shape: Shape, intake: Intake, data: dict[str, Any], top: int
) -> Iterator[RenderableType]:
    shown = data["continuations"][: min(top, len(_LETTERS))]
    letters = dict(
        zip(dict.fromkeys((each["row"], each["column"]) for each in shown), _LETTERS, strict=False)
    )
    yield str(intake)
    times, games = counted(data["occurrences"], "time"), counted(data["matching_games"], "game")
    yield f"The shape occurs {times}, in {games}.\n"
    for y, row in enumerate(shape.rows, 1):
        marked = [letters.get((y, x), symbol) for x, symbol in enumerate(row, 1)]
        yield " ".join(row) + (f"     {' '.join(marked)}" if letters else "")
    if shown:
        yield "\nThe next stone inside it, and how often its player won the game:"
        yield table(
            ["Move", ">Times", ">Share", ">At once", ">Decided", ">Won", ">95% interval"],
            [_row(each, letters[each["row"], each["column"]]) for each in shown],
        )
        yield f"Nobody played inside it again {counted(data['unanswered'], 'time')}."
    if data["examples"]:
        keys = ("black", "white", "date", "move", "source")
        rows = [
            ["" if each[key] is None else each[key] for key in keys] for each in data["examples"]
        ]
        yield ""
        yield table(["Black", "White", "Date", ">After move", "Source"], rows)


def _row(facts: dict[str, Any], letter: str) -> list[str]:
    rates = ["", ""]
    if facts["decided"]:
        rates = [f"{facts['win_rate']:.1%}", "{:.0%} to {:.0%}".format(*facts["interval"])]
    at_once = facts["at_once"] / facts["times"]
    return [
        f"{facts['player']} at {letter}",
        f"{facts['times']:,}",
        f"{facts['share']:.1%}",
        f"{at_once:.0%}",
        f"{facts['decided']:,}",
        *rates,
    ]
