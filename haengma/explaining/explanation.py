"""A position's likeliest moves and why, as an object that draws itself."""

import math
import textwrap
from dataclasses import dataclass

from haengma.explaining.explainer import ExplainedMove
from haengma.patterns import Pattern
from haengma.patterns.database import pattern_rows
from haengma.policy.rated_move import RatedMove
from haengma.rules import Board, Colour
from haengma.rules.picture import CELL, board_size, draw_shape, svg, text
from haengma.text import two_figures

_LAST_MOVE = "△"
_LINE, _PANEL, _LETTERS = 17, 620, 61  # pixels, pixels, and characters on a line
_LETTERS_IN_A_PURPOSE = 80
_INSET = 120  # pixels, for a pattern
_PIXELS_PER_NAT, _LONGEST_BAR = 16, 54


def gamma_text(gamma: float) -> str:
    """A gamma to three figures, without an exponent unless it is tiny."""
    return f"{gamma:,.0f}" if gamma >= 100 else f"{gamma:#.3g}"


@dataclass(frozen=True)
class Explanation:
    """The `moves` that a model likes best on a `board`, and the same `explained` in words.

    In a notebook it shows as its picture.
    """

    board: Board
    moves: tuple[RatedMove, ...]
    explained: tuple[ExplainedMove, ...] = ()

    def to_svg(self) -> str:
        """The board with the moves numbered, and beside it their purposes and their themes."""
        stones = [move for move in self.moves if move.vertex != "pass"]
        labels = {move.vertex: str(self.moves.index(move) + 1) for move in stones}
        for _, vertex in self.board.moves[-1:]:
            labels |= {} if vertex == "pass" else {vertex: _LAST_MOVE}
        width, height = board_size(self.board.width, self.board.height)
        left, y, mover = width + 20, 16, self.board.to_move
        heading = f"{mover} to play. Each theme multiplies a move's odds."
        parts = [text(left, y, heading, 13)]
        for rank, move in enumerate(self.moves, 1):
            y += 2 * _LINE
            explained = self.explained[rank - 1] if rank <= len(self.explained) else None
            title = f"{rank}. {move.vertex}: {move.probability:.1%}"
            title += f", {explained.name}" if explained and explained.name else ""
            parts.append(text(left, y, title, 15, 'font-weight="bold"'))
            patterns = (each.pattern for each in move.features if each.pattern)
            parts += [_inset(left + _PANEL - 40, y, pattern, mover) for pattern in patterns]
            for sentence in _purposes_of(explained) if explained else ():
                for line in textwrap.wrap(sentence, _LETTERS_IN_A_PURPOSE):
                    y += _LINE
                    parts.append(text(left, y + 2, line, 13))
            for theme in explained.themes if explained else ():
                parts.append(_bar(left, y + _LINE + 2, theme.factor))
                for line in textwrap.wrap(theme.labelled, _LETTERS):
                    y += _LINE
                    parts.append(text(left + 2 * _LONGEST_BAR + 64, y + 2, line, 12))
        backdrop = '<rect width="100%" height="100%" fill="#fff"/>'
        parts = [backdrop, self.board.to_svg(labels), *parts]
        return svg(width + _PANEL + _INSET, max(height, y + _LINE), "".join(parts))

    _repr_svg_ = to_svg


def _purposes_of(move: ExplainedMove) -> list[str]:
    return [
        f"{'It also' if number else move.vertex} {purpose.text}."
        for number, purpose in enumerate(move.purposes)
    ]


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
        + text(middle + _LONGEST_BAR + 54, y, f"×{two_figures(factor)}", 12, 'text-anchor="end"')
    )
