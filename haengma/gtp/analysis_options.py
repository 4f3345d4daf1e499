"""The words after `lz-analyze` and `kata-analyze`: a colour, an interval and tags in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from haengma.errors import HaengmaError
from haengma.gtp.protocol import parse_float
from haengma.rules import Board, Colour, Move
from haengma.rules.board import rectangle
from haengma.rules.grid import parse_colour

# KataGo's switches. Only the first two change what we report.
_SWITCHES = {"ownership", "rootinfo", "ownershipstdev", "movesownership", "movesownershipstdev"}
_SWITCHES |= {"pvvisits", "pvedgevisits", "noresultvalue"}


@dataclass
class AnalysisOptions:
    """The `interval` between reports is in seconds."""

    side: Colour | None = None
    interval: float = 1.0
    min_moves: int = 0
    max_moves: int | None = None
    avoid: dict[Move, int] = field(default_factory=dict)
    switched_on: set[str] = field(default_factory=set)


def parse_analysis(words: Sequence[str], board: Board) -> AnalysisOptions:
    """`avoid` and `allow` take a colour, a list of points, and for how many plies they hold."""
    options, rest, allowed = AnalysisOptions(), [word.lower() for word in words], dict[Move, int]()

    def take() -> str:
        if not rest:
            raise HaengmaError("syntax error: the last tag lacks a value")
        return rest.pop(0)

    while rest:
        tag = take()
        if tag in ("b", "w", "black", "white") and options.side is None:
            options.side = parse_colour(tag)
        elif tag == "interval" or not tag[0].isalpha():
            options.interval = _not_negative(take() if tag == "interval" else tag) / 100
        elif tag == "minmoves":
            options.min_moves = int(_not_negative(take()))
        elif tag == "maxmoves":
            options.max_moves = max(int(_not_negative(take())), 1)
        elif tag in ("avoid", "allow"):
            colour, vertices, plies = (
                parse_colour(take()),
                _vertices(take(), board),
                int(_not_negative(take())),
            )
            named = options.avoid if tag == "avoid" else allowed
            for move in (Move(colour, vertex) for vertex in vertices if plies):
                named[move] = max(named.get(move, 0), plies)
        elif tag in _SWITCHES and rest[:1] in (["true"], ["false"]):
            options.switched_on |= {tag} if take() == "true" else set()
        else:
            raise HaengmaError(
                f"syntax error: {tag!r} is no colour, interval or tag with its value"
            )
    for move, plies in _all_others(allowed, board).items():
        options.avoid[move] = max(options.avoid.get(move, 0), plies)
    return options


def _not_negative(word: str) -> float:
    if (number := parse_float(word)) < 0:
        raise HaengmaError("syntax error: a number is negative")
    return number


def _vertices(text: str, board: Board) -> list[str]:
    """Points and rectangles, as in `D4,pass,A1:C3`. Leela Zero's `resign` is passed over."""
    parts = [part for part in text.split(",") if part not in ("", "resign")]
    return [
        each for part in parts for each in ([part] if part == "pass" else rectangle(board, part))
    ]


def _all_others(allowed: dict[Move, int], board: Board) -> dict[Move, int]:
    """Allowing a player some moves is avoiding all their others."""
    plies = {
        move.colour: count for move, count in sorted(allowed.items(), key=lambda item: item[1])
    }
    others = (Move(colour, vertex) for colour in plies for vertex in [*board.vertices(), "pass"])
    return {move: plies[move.colour] for move in others if move not in allowed}
