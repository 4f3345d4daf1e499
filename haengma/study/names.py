"""The classic shapes, by which players know a move. `*` is the move, and X the mover's stones."""

import numpy as np

from haengma.kernels import Array
from haengma.patterns.rings import CELLS
from haengma.study.shape import ANYTHING, Shape

NAMES = {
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


def names_of(stones: Array, lengths: Array) -> list[list[str]]:
    """For each pattern, given as its cells' colours and their number: the shapes that it makes."""
    is_known = np.arange(stones.shape[1]) < lengths[:, np.newaxis]
    colours = np.where(is_known, 1 << stones, 0)
    matches = {
        name: np.any([_matches(colours, Shape.parse(text)) for text in diagrams], axis=0)
        for name, diagrams in NAMES.items()
    }
    return [[name for name in NAMES if matches[name][row]] for row in range(len(stones))]


def _matches(colours: Array, shape: Shape) -> Array:
    found, move = np.zeros(len(colours), bool), "".join(shape.rows).index("*")
    for image in shape.images(swaps_colours=False):
        is_move = image.cells == move
        steps = np.argwhere((image.allowed != ANYTHING) & ~is_move) - np.argwhere(is_move)
        cells = [CELLS.index((across, up)) for up, across in steps.tolist()]
        if max(cells) < colours.shape[1]:
            found |= np.all(
                colours[:, cells] & image.allowed[(image.allowed != ANYTHING) & ~is_move], axis=1
            )
    return found
