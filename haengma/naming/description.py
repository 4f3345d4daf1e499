"""A name that is true of a move, and the phrases that its sentence is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from haengma.rules.grid import Colour, vertex_of
from haengma.text import listed, plural


@dataclass(frozen=True)
class MoveName:
    """A move's `name`, such as `hane`, and what that means in this position.

    `kind` is `tactics`, `life`, `contact`, `connection`, `opening`, `shape`, `endgame` or `other`.
    `text` reads on from the move's vertex, as in "hanes from C3 around the white stone at C4",
    and `points` are the stones or the eyes that it speaks of.
    """

    name: str
    kind: str
    points: tuple[str, ...]
    text: str


def vertices_of(points: Iterable[int]) -> tuple[str, ...]:
    """The points' names, each once."""
    return tuple(map(vertex_of, dict.fromkeys(points)))


def points_in_words(points: Sequence[int]) -> str:
    """`C4`, `C4 and C5`, or `C4, C5 and C6`."""
    return listed(vertices_of(points))


def stones_at(colour: int, points: Sequence[int]) -> str:
    """`the white stone at C4`, `the white stones at C4 and C5`, or `the 3 white stones at C4`."""
    adjective = Colour(colour).name.lower()
    if len(points) > 2:
        return f"the {len(points)} {adjective} stones at {vertex_of(points[0])}"
    return f"the {adjective} {plural('stone', len(points))} at {points_in_words(points)}"
