"""What was played next in a shape, as `find` shows it."""

import itertools
import string
import textwrap
from typing import Any

from haengma.patterns.wildcards import MEANINGS, Shape
from haengma.study.archive import variations
from haengma.text import counted, printable
from haengma.tools.display.console import Display, table

_LETTERS = [letter for letter in string.ascii_lowercase if letter not in MEANINGS]
_MOST_LINES, _WIDTH = 5, 88
_NEVER = "The shape does not occur in these games.\n"


def findings_display(shape: Shape, data: dict[str, Any], top: int) -> Display:
    """The shape with its next moves lettered, and some of the games."""
    shown = data["continuations"][: min(top, len(_LETTERS))]
    cells = dict.fromkeys((each["row"], each["column"]) for each in shown)
    letters = dict(zip(cells, _LETTERS, strict=False))
    times = "once" if data["occurrences"] == 1 else counted(data["occurrences"], "time")
    games = counted(data["matching_games"], "game")
    yield f"The shape occurs {times}, in {games}.\n" if data["occurrences"] else _NEVER
    for y, row in enumerate(shape.rows, 1):
        marked = [letters.get((y, x), symbol) for x, symbol in enumerate(row, 1)]
        yield " ".join(row) + (f"     {' '.join(marked)}" if letters else "")
    if shown:
        yield "\nThe next stone inside it, and how often its player won the game:"
        yield table(
            [
                "Move",
                "Name",
                ">Times",
                ">Share",
                ">At once",
                ">Decided",
                ">Won",
                ">95% interval",
                "Years",
            ],
            [_row(each, letters[each["row"], each["column"]]) for each in shown],
        )
        if data["unanswered"]:
            yield f"In {counted(data['unanswered'], 'case')}, nobody played inside it again."
    if data["examples"]:
        keys = ("black", "white", "date", "move", "source")
        rows = [
            ["" if each[key] is None else each[key] for key in keys] for each in data["examples"]
        ]
        yield ""
        yield table(["Black", "White", "Date", ">After move", "Source"], rows)


def variations_display(shape: Shape, data: dict[str, Any], player: str | None, top: int) -> Display:
    """The first few lines of a tree, and where the player leaves them."""

    def figure(words: str, line: variations.Line, *lettered: variations.Data) -> Display:
        labels, overlaps = variations.labels_of(line, *lettered)
        yield "\n" + textwrap.fill(printable(f"{words} {overlaps}"), _WIDTH)
        for y, row in enumerate(shape.rows, 1):
            yield "".join(f"{labels.get((y, x), symbol):>3}" for x, symbol in enumerate(row, 1))

    if lines := list(itertools.islice(variations.usual_lines(data), min(top, _MOST_LINES))):
        yield "\nThe usual lines. In brackets is how often each went so far."
    for line in lines:
        yield from figure(variations.line_in_words(line), line)
    if player and lines:
        where = "here" if data["departures"] else "nowhere, as far as these games show"
        yield f"\n{printable(player)} leaves the usual line {where}."
        for each in data["departures"][: min(top, _MOST_LINES)]:
            words = variations.departure_in_words(each, player)
            yield from figure(words, each["after"], each["played"], each["usual"])


def _row(move: dict[str, Any], letter: str) -> list[str]:
    rates = ["", ""]
    if move["decided"]:
        rates = [f"{move['win_rate']:.1%}", "{:.0%} to {:.0%}".format(*move["interval"])]
    times = f"{move['times']:,}", f"{move['share']:.1%}", f"{move['at_once'] / move['times']:.0%}"
    where = f"{move['player']} at {letter}" + (f", {move['vertex']}" if move["vertex"] else "")
    years = " to ".join(map(str, dict.fromkeys(move["years"] or ())))
    return [where, move["name"] or "", *times, f"{move['decided']:,}", *rates, years]
