"""A position's likeliest moves and why, as an object that draws itself."""

import math
import textwrap
from dataclasses import dataclass

from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy.rated_move import RatedMove
from haengma.rules import Board, Colour
from haengma.rules.picture import CELL, board_size, draw_shape, svg, text

Factor = tuple[float, str, str]  # a number that multiplies a strength, its group, and a sentence

_REASONS = 5
_LAST_MOVE = "△"
_LINE, _PANEL, _LETTERS = 17, 620, 66  # pixels, pixels, and characters on a line
_INSET = 120  # pixels, for a pattern
_PIXELS_PER_NAT, _LONGEST_BAR = 16, 54


def weightiest(factors: list[Factor], most: int) -> list[Factor]:
    """The weightiest factors, the largest first, and then the others that help and hurt."""
    by_weight = sorted(factors, key=lambda row: -abs(math.log(row[0])))
    shown = sorted(by_weight[:most], key=lambda row: -row[0])
    for way, is_for in (("for", True), ("against", False)):
        if others := [factor for factor, _, _ in by_weight[most:] if (factor > 1) == is_for]:
            shown.append((math.prod(others), "others", f"{len(others)} more {way} it"))
    return shown


def reasons_for(move: RatedMove, most: int = _REASONS) -> list[Factor]:
    """A few factors whose product is the move's strength."""
    rows = weightiest([(each.gamma, each.group, each.description) for each in move.features], most)
    together = (move.interaction, "interactions", "what its features are worth together")
    return rows if move.interaction == 1 else [*rows, together]


def gamma_text(gamma: float) -> str:
    """A gamma to three figures, without an exponent unless it is tiny."""
    return f"{gamma:,.0f}" if gamma >= 100 else f"{gamma:#.3g}"


@dataclass(frozen=True)
class Explanation:
    """The `moves` that a model likes best on a `board`. In a notebook it shows as its picture."""

    board: Board
    moves: tuple[RatedMove, ...]

    def to_svg(self) -> str:
        """The board with the moves numbered, and beside it a bar for each main feature."""
        stones = [move for move in self.moves if move.vertex != "pass"]
        labels = {move.vertex: str(self.moves.index(move) + 1) for move in stones}
        for _, vertex in self.board.moves[-1:]:
            labels |= {} if vertex == "pass" else {vertex: _LAST_MOVE}
        width, height = board_size(self.board.width, self.board.height)
        left, y, mover = width + 20, 16, self.board.to_move
        heading = f"{mover} to play. A move's odds are the product of its factors."
        parts = [text(left, y, heading, 13)]
        for rank, move in enumerate(self.moves, 1):
            y += 2 * _LINE
            title = f"{rank}. {move.vertex}: {move.probability:.1%}"
            parts.append(text(left, y, title, 15, 'font-weight="bold"'))
            patterns = (each.pattern for each in move.features if each.pattern)
            parts += [_inset(left + _PANEL - 40, y, pattern, mover) for pattern in patterns]
            for factor, _, sentence in reasons_for(move):
                parts.append(_bar(left, y + _LINE + 2, factor))
                for line in textwrap.wrap(sentence, _LETTERS):
                    y += _LINE
                    parts.append(text(left + 2 * _LONGEST_BAR + 64, y + 2, line, 12))
        backdrop = '<rect width="100%" height="100%" fill="#fff"/>'
        parts = [backdrop, self.board.to_svg(labels), *parts]
        return svg(width + _PANEL + _INSET, max(height, y + _LINE), "".join(parts))

    _repr_svg_ = to_svg


def _inset(left: float, top: float, pattern: Pattern, mover: Colour) -> str:
    """A pattern in the board's colours, scaled down to fit."""
    colours = str.maketrans("XO", "XO" if mover == Colour.BLACK else "OX")
    rows = [row.translate(colours) for row in pattern_rows(pattern)]
    scale = min(_INSET / CELL / max(len(rows), *map(len, rows)), 0.7)
    return f'<g transform="translate({left:g} {top:g}) scale({scale:.3f})">{draw_shape(rows)}</g>'


def _bar(left: float, y: float, factor: float) -> str:
    """On a logarithmic scale: to the right if the factor helps the move."""
    length = min(abs(math.log(factor)) * _PIXELS_PER_NAT, _LONGEST_BAR)
    middle, colour = left + _LONGEST_BAR, "#1456b8" if factor > 1 else "#c2491d"
    start = middle if factor > 1 else middle - length
    return (
        f'<rect x="{start:.1f}" y="{y - 5}" width="{max(length, 1):.1f}" height="10"'
        f' fill="{colour}"/>'
        + text(middle + _LONGEST_BAR + 54, y, gamma_text(factor), 12, 'text-anchor="end"')
    )
