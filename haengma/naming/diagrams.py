"""How a name is drawn, and how its diagrams are matched against the points around a move.

Those points are held in one long integer, the *window*, with a byte for each. The byte has a bit
for each colour that the point may have: one on a board, and all four where a pattern does not
reach. A diagram is an integer too, with the bits that it forbids, so matching is a single `&`.
"""

import functools
import itertools
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.naming.description import MoveName, points_in_words, stones_at, vertices_of
from haengma.patterns.wildcards import ANYTHING, MEANINGS, Shape, bits_of
from haengma.rules.grid import (
    BLACK,
    MARGIN,
    STRIDE,
    SYMMETRIES,
    WHITE,
    distance,
    opponent,
    transform,
)
from haengma.rules.state import BoardState

Cell = tuple[int, int]  # steps across and up from the move
Stones = dict[str, list[int]]  # by capital letter: the points that it stands for

OWN, ENEMY = "A", "PQ"  # the letters for stones that a sentence speaks of
LEGEND = (
    MEANINGS
    | {"-": ".#", "+": "XO.", "x": "X.#", "o": "O.#"}
    | dict.fromkeys(OWN, "X")
    | dict.fromkeys(ENEMY, "O")
    # Of the points with one small letter, at least one holds such a stone.
    | dict.fromkeys(OWN.lower(), "X.#")
    | dict.fromkeys(ENEMY.lower(), "O.#")
)

_SPAN = range(-MARGIN, MARGIN + 1)
WINDOW = [(across, up) for across in _SPAN for up in _SPAN]
WINDOW_OFFSETS = np.array([up * STRIDE + across for across, up in WINDOW])

_SHIFT = {cell: 8 * index for index, cell in enumerate(WINDOW)}
# By symmetry: where each cell goes, and its shift there.
_TURNED = [{cell: transform(*cell, each) for cell in WINDOW} for each in range(SYMMETRIES)]
_TURNS = [(turned, {cell: _SHIFT[turned[cell]] for cell in WINDOW}) for turned in _TURNED]
_BITS_OF = {symbol: bits_of(meaning) for symbol, meaning in LEGEND.items()}
_SQUARE = sum(ANYTHING << _SHIFT[cell] for cell in WINDOW if distance(*cell) <= 3)
BITS = {  # by the mover, and a point's colour
    BLACK: np.array(list(map(bits_of, ".XO#")), np.uint8),
    WHITE: np.array(list(map(bits_of, ".OX#")), np.uint8),
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


@dataclass(frozen=True)
class Rule:
    """A name, its sentence, and its `diagrams` side by side, any one of which may match.

    `lines` are those that the move may be on, if the nearest edge is below the diagram. Points
    within Coulom's distance `clear` that are not drawn hold no stone. `when` is a last test.
    """

    name: str
    kind: str
    text: str
    diagrams: str
    lines: tuple[int, ...] = ()
    clear: int = 0
    when: Callable[[BoardState, Stones], bool] | None = None


def apart(letter: str) -> Callable[[BoardState, Stones], bool]:
    """The condition that the stones with this letter are not all in one block."""
    return lambda board, stones: len({board.block[stone] for stone in stones[letter]}) > 1


class _Image(NamedTuple):
    """One of a rule's diagrams, in one orientation and on one line."""

    forbidden: int
    letters: tuple[tuple[str, tuple[Cell, ...]], ...]
    line: int
    rule: Rule


class Matcher:
    """Finds which of some rules are true of a move. They are tried in the order given."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._images = [image for rule in rules for image in dict.fromkeys(_images_of(rule))]
        # The 3x3 square around a move rules out nearly all, and games have only so many squares.
        self._possible = functools.lru_cache(4096)(self._allowed_by)

    def names(self, board: BoardState, point: int, mover: int) -> Iterator[MoveName]:
        """Each name that fits, once."""
        bits = BITS[mover][board.colour[point + WINDOW_OFFSETS]]
        return (_named(image, stones, mover) for image, stones in self._fits(board, point, bits))

    def first_name(self, board: BoardState, point: int, bits: Array) -> str | None:
        """The first name that fits a window with these `bits`, without its sentence."""
        return next((image.rule.name for image, _ in self._fits(board, point, bits)), None)

    def _fits(self, board: BoardState, point: int, bits: Array) -> Iterator[tuple[_Image, Stones]]:
        window, found = int.from_bytes(bits.tobytes(), "little"), set()
        for image in self._possible(window & _SQUARE):
            if window & image.forbidden or (rule := image.rule).name in found:
                continue
            stones = {
                letter.upper(): _stones_for(letter, cells, window, point)
                for letter, cells in image.letters
            }
            if all(stones.values()) and (rule.when is None or rule.when(board, stones)):
                found.add(rule.name)
                yield image, stones

    def _allowed_by(self, square: int) -> list[_Image]:
        return [image for image in self._images if not square & image.forbidden]


def shapes_in(diagrams: str) -> list[Shape]:
    """The diagrams that stand side by side in a text, three spaces or more apart."""
    rows = [re.split(" {3,}", row) for row in textwrap.dedent(diagrams).strip().splitlines()]
    return [Shape.parse("\n".join(each), LEGEND) for each in zip(*rows, strict=True)]


def _images_of(rule: Rule) -> Iterator[_Image]:
    for shape, line in itertools.product(shapes_in(rule.diagrams), rule.lines or [0]):
        symbols = _symbols_of(shape)
        allowed = dict.fromkeys(_within(rule.clear), _BITS_OF["-"])
        allowed |= {cell: _BITS_OF[symbol] for cell, symbol in symbols.items()}
        for cell, symbol in _edge_below(line).items():
            allowed[cell] = allowed.get(cell, ANYTHING) & _BITS_OF[symbol]
        stones = sorted((it, cell) for cell, it in symbols.items() if it.upper() in OWN + ENEMY)
        for turned, shift in _TURNS:
            forbidden = sum([(ANYTHING ^ bits) << shift[cell] for cell, bits in allowed.items()])
            letters = defaultdict(list)
            for letter, cell in stones:
                letters[letter].append(turned[cell])
            by_letter = [(letter, tuple(sorted(cells))) for letter, cells in letters.items()]
            yield _Image(forbidden, tuple(by_letter), line, rule)


def _symbols_of(shape: Shape) -> dict[Cell, str]:
    move_row, move_column = divmod("".join(shape.rows).index("*"), len(shape.rows[0]))
    return {
        (column - move_column, move_row - row): symbol
        for row, symbols in enumerate(shape.rows)
        for column, symbol in enumerate(symbols)
    }


def _edge_below(line: int) -> dict[Cell, str]:
    """What it takes for the move to be on this line, with no other edge nearer. 0 asks nothing."""
    room = line - 1
    inside = dict.fromkeys([(-room, 0), (room, 0), (0, -room), (0, room)], "+")
    return inside | {(0, -line): "#"} if line else {}


@functools.cache
def _within(radius: int) -> list[Cell]:
    return [cell for cell in WINDOW if distance(*cell) <= radius]


def _stones_for(letter: str, cells: Sequence[Cell], window: int, point: int) -> list[int]:
    """A capital stands for all its points, and a small letter for the nearest that has a stone."""
    if letter.islower():
        stone = _BITS_OF[letter.upper()]
        held = [cell for cell in cells if window >> _SHIFT[cell] & ANYTHING == stone]
        cells = sorted(held, key=lambda cell: distance(*cell))[:1]
    return [point + up * STRIDE + across for across, up in cells]


def _named(image: _Image, stones: Stones, mover: int) -> MoveName:
    """Fill the gaps in a rule's sentence. A gap may have two letters, such as `{PQ}`."""
    rule, phrases, spoken = image.rule, {"line": _ORDINALS[image.line - 1]}, []
    for gap in re.findall("{([A-Z]+)}", rule.text):
        points = sorted(stone for letter in gap for stone in stones[letter])
        phrases[gap] = (
            points_in_words(points) if gap[0] == OWN else stones_at(opponent(mover), points)
        )
        spoken += points
    return MoveName(rule.name, rule.kind, vertices_of(spoken), rule.text.format_map(phrases))
