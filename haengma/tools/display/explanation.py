"""How `explain` shows a position: the board, its moves in words, and on request their features."""

import math
import shlex
from typing import Any

from rich.table import Column, Table
from rich.text import Text

from haengma import shipped
from haengma.explaining.explainer import RIVALS, ExplainedMove, Theme
from haengma.explaining.explanation import gamma_text
from haengma.explaining.themes import title_of
from haengma.rules import Board, Colour
from haengma.study.board.position import KNOWLEDGE
from haengma.text import counted, printable, two_figures
from haengma.tools.display.console import Display, hanging, table

_MARKS = "123456789"
_WEIGHTIEST = 8
_LONGEST_LINE = 15  # moves


def position_display(
    board: Board, komi: float, data: dict[str, Any], model: str, details: bool
) -> Display:
    """The result of `explain_position`. Only the first and the played move are told in full.

    The `komi` is the record's. The board's also has what turns a count by area into the game's.
    """
    moves, played = data["moves"], data["played"]
    last = f" The last move was {board.moves[-1].vertex}." if board.moves else ""
    yield f"{board.to_move} ({'X' if board.to_move == Colour.BLACK else 'O'}) to play.{last}\n"
    marks = {move["vertex"]: mark for move, mark in zip(moves, _MARKS, strict=False)}
    marks.pop("pass", None)
    yield board.diagram(marks)
    if moves:
        yield from _legend(board, model, details, moves[0]["correction"] != 1)
        for move in moves + ([played] if played and played not in moves else []):
            yield from _in_words(move, move == played, details or move in (moves[0], played))
            yield from _features(move) if details else ()
    yield from ("", *data["comparisons"]) if data["comparisons"] else ()
    yield ""
    yield from _position(board, komi, data, details)


def _legend(board: Board, model: str, details: bool, is_corrected: bool) -> Display:
    yield "\nEach theme multiplies a move's odds, and ×1 is average. For shape and for territory,"
    yield f"the average is of the {RIVALS} likeliest moves, and for the other themes of all moves."
    if is_corrected:
        yield "For the whole board, ×1 means that the network leaves the move's chance as it was."
    size = board.width if board.width == board.height else f"{board.width}x{board.height}"
    which = f"{model} --size {size}" if model in shipped.NAMES else shlex.quote(model)
    yield f"`haengma patterns {printable(which)} --id N` draws the pattern #N."
    if details:
        yield "A move's strength is the product of its features' gammas, and of any interactions."
        yield "Beside them is its pattern, in which * is the move and # the edge."
        yield "Only the weightiest have a row of their own; --json lists them all."


def _in_words(row: dict[str, Any], was_played: bool, in_full: bool) -> Display:
    themes = tuple(Theme(**each) for each in row["themes"])
    move = ExplainedMove(
        row["vertex"], row["rank"], row["probability"], row["name"], row["summary"], themes
    )
    yield Text(f"\n{move.title}{', played in the game' if was_played else ''}", "bold")
    yield from _purposes(row) if row["purposes"] else [hanging("   ", move.summary)]
    if in_full:
        yield from (
            hanging(f"{'×' + two_figures(each.factor):>8}  ", each.labelled) for each in themes
        )
    else:
        yield hanging(
            "   ",
            ", ".join(f"{title_of(each.theme)} ×{two_figures(each.factor)}" for each in themes),
        )


def _purposes(move: dict[str, Any]) -> Display:
    for number, purpose in enumerate(move["purposes"]):
        yield hanging("   ", f"{'It also' if number else move['vertex']} {purpose['text']}.")
        for label, key in (("The line", "line"), ("Without it", "prevented")):
            if len(purpose[key]) > 1:
                more = " …" if purpose[key][_LONGEST_LINE:] else ""
                yield hanging(f"     {label}: ", " ".join(purpose[key][:_LONGEST_LINE]) + more)


def _features(move: dict[str, Any]) -> Display:
    yield f"\nIts strength is {gamma_text(move['strength'])}:"
    gammas = [(each["gamma"], each["group"], each["description"]) for each in move["features"]]
    side_by_side = Table.grid(Column(), Column(no_wrap=True), padding=(0, 2))
    side_by_side.add_row(
        table([">Gamma", "Group", "The move"], _weightiest(gammas)), move["pattern"] or ""
    )
    yield side_by_side
    if shares := [
        (each["factor"], each["kind"], each["description"]) for each in move["interactions"]
    ]:
        yield f"\nInteractions multiply that by {gamma_text(move['interaction'])}:"
        yield table([">Share", "Of", "In this setting"], _weightiest(shares))
    if move["correction"] != 1:
        yield f"\nThe whole-board network multiplies that by {gamma_text(move['correction'])}."


def _weightiest(factors: list[tuple[float, str, str]]) -> list[tuple[str, str, str]]:
    """Rows for the weightiest factors, the largest first, and for the others that help and hurt."""
    by_weight = sorted(factors, key=lambda row: -abs(math.log(row[0])))
    shown = sorted(by_weight[:_WEIGHTIEST], key=lambda row: -row[0])
    for way, is_for in (("for", True), ("against", False)):
        if others := [factor for factor, _, _ in by_weight[_WEIGHTIEST:] if (factor > 1) == is_for]:
            shown.append((math.prod(others), "others", f"{len(others)} more {way} it"))
    return [(gamma_text(factor), kind, words) for factor, kind, words in shown]


def _position(board: Board, komi: float, data: dict[str, Any], details: bool) -> Display:
    for name in KNOWLEDGE:
        sides = [f"{Colour(side)} {' '.join(each)}" for side, each in data[name].items() if each]
        if sides or details:
            yield f"{name.replace('_', ' ').capitalize()}: {'; '.join(sides) or 'none'}"
    lead = f"{_lead(Colour.BLACK, data['value'])}, with komi {komi:g}."
    if board.is_over():
        yield f"Both players have passed. If every stone on the board is alive, {lead}"
    else:
        yield f"Static estimate: {lead} Black's chance to win is {data['win_probability']:.0%}."
    if search := data["search"]:
        yield (
            f"\nThe search plays {search['move']}, after {counted(search['nodes'], 'node')}"
            f" to depth {search['depth']}."
        )
        yield f"It expects {' '.join(search['line'])}: {_lead(board.to_move, search['score'])}."


def _lead(colour: Colour, points: float) -> str:
    return f"{colour if points >= 0 else colour.opponent} leads by {abs(points):.1f}"
