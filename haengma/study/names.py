"""The classic shapes, by which players know a move. `*` is the move, and X the mover's stones."""

import numpy as np

from haengma.kernels import Array
from haengma.patterns.rings import CELLS
from haengma.rules.grid import EMPTY, WHITE
from haengma.solver.frame import Cell, beside, connected
from haengma.study.shape import ANYTHING, Shape

CAPTURE = "capture"
_DIAGRAMS = {
    "hane": ["XO?/.*./?.?", "XO?/.*x/?#?"],
    "cut": ["XO/O*"],
    "connection": ["OX/X*"],
    "empty triangle": ["X./X*", ".X/X*"],
    "tiger's mouth": ["?X?/X.*/?.?", "?*?/X.X/?.?"],
    "bamboo joint": ["XX/../X*"],
    "attachment": [".O./.*./..."],
    "shoulder hit": ["O../.*./..."],
    "wedge": ["?.?/O*O/?.?"],
    "peep": ["O.O/.*./?.?"],
    "diagonal": ["X../.*./..."],
    "one-point jump": [".X./.../.*./..."],
    "knight's move": ["X../.../.*./..."],
}
NAMES = (*_DIAGRAMS, CAPTURE)


def names_of(stones: Array, lengths: Array) -> list[list[str]]:
    """For each pattern, given as its cells' colours and their number: the shapes that it makes."""
    is_known = np.arange(stones.shape[1]) < lengths[:, np.newaxis]
    colours = np.where(is_known, 1 << stones, 0)
    matches = {
        name: np.any([_matches(colours, Shape.parse(text)) for text in diagrams], axis=0)
        for name, diagrams in _DIAGRAMS.items()
    }
    return [
        [CAPTURE]  # which nobody would call a hane or a cut
        if _captures(dict(zip(CELLS[:length], stones[row].tolist(), strict=False)))
        else [name for name in _DIAGRAMS if matches[name][row]]
        for row, length in enumerate(lengths)
    ]


def _captures(colours: dict[Cell, int]) -> bool:
    """Whether the pattern shows a whole block of the opponent's, with no liberty but the move."""
    theirs = {cell for cell, colour in colours.items() if colour == WHITE}
    filled = {(0, 0), *(cell for cell, colour in colours.items() if colour != EMPTY)}
    blocks = (connected([cell], theirs) for cell in theirs.intersection(beside((0, 0))))
    return any(all(filled.issuperset(beside(cell)) for cell in block) for block in blocks)


def _matches(colours: Array, shape: Shape) -> Array:
    found, move = np.zeros(len(colours), bool), "".join(shape.rows).index("*")
    for image in shape.images(swaps_colours=False):
        is_move = image.cells == move
        is_tested = (image.allowed != ANYTHING) & ~is_move
        steps = np.argwhere(is_tested) - np.argwhere(is_move)
        cells = [CELLS.index((across, up)) for up, across in steps.tolist()]
        if max(cells) < colours.shape[1]:
            found |= np.all(colours[:, cells] & image.allowed[is_tested], axis=1)
    return found
