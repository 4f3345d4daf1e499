"""The marks and labels that a node puts on the board."""

from typing import NamedTuple

from haengma.records.parsers.values import text_of
from haengma.records.trees.tree import GameTree, Node

_SHAPES = {"TR": "triangle", "SQ": "square", "CR": "circle", "MA": "cross", "M": "cross"}
_SHAPES |= {"SL": "selected", "DD": "dimmed", "TB": "black territory", "TW": "white territory"}
_STROKES = {"AR": "arrow", "LN": "line"}


class Markup(NamedTuple):
    """`shapes` and `labels` are by vertex. Each of the `strokes` is a kind and two vertices."""

    shapes: dict[str, str]
    labels: dict[str, str]
    strokes: list[tuple[str, str, str]]


def markup_in(tree: GameTree, node: Node) -> Markup:
    """What is off the board is left out. The oldest files only list the points to be lettered."""
    found = Markup({}, {}, [])
    for name, values in node.properties.items():
        for index, value in enumerate(values):
            point, _, rest = value.partition(":")
            if name in _SHAPES:
                found.shapes.update(dict.fromkeys(tree.vertices_in(value), _SHAPES[name]))
            elif name in ("LB", "L"):
                label = text_of(rest) if name == "LB" else chr(ord("A") + index % 26)
                found.labels.update(dict.fromkeys(tree.vertices_in(point), label))
            elif name in _STROKES:
                ends = zip(tree.vertices_in(point), tree.vertices_in(rest), strict=False)
                found.strokes.extend((_STROKES[name], *each) for each in ends)
    return found
