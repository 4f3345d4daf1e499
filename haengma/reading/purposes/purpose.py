"""A purpose of a move, and how it is put in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from haengma.naming.description import stones_at
from haengma.rules import Board, Colour
from haengma.rules.board import point_of
from haengma.rules.grid import vertex_of
from haengma.text import listed

# By kind: what the move does, and what the opponent's move would have done instead.
_ACHIEVED = {
    "capture": ("captures {stones}", "which {other} would save"),
    "rescue": ("saves {stones}", "which {other} would capture"),
    "cut": ("cuts {one} off from {another}", "which {other} would connect"),
    "connection": ("connects {one} to {another}", "which {other} would cut apart"),
    "kill": ("kills {group}", "which {other} would bring to life"),
    "life": ("makes {group} live", "which {other} would kill"),
}
_THREATENED = {
    "capture": "threatens to capture {stones} with {move}",
    "cut": "threatens to cut at {move}, between {stones}",
    "kill": "threatens to kill {group} with {move}",
}
ATTACKS = tuple(_THREATENED)  # only these are told as threats
LINKS = ("cut", "connection")


@dataclass(frozen=True)
class Purpose:
    """Something that a move does to some `stones`, or that it threatens to do.

    The `kind` is `capture`, `rescue`, `cut`, `connection`, `kill` or `life`. The `line` starts with
    the move, and the players take turns, so in a threat the opponent passes. `prevented` is the
    line of the opponent, moving first, that the move forestalls, if there is one. `text` reads on
    from the move's vertex, and `grade` is `read` or `proven`.
    """

    kind: str
    is_threat: bool
    stones: tuple[str, ...]
    line: tuple[str, ...]
    text: str
    prevented: tuple[str, ...] = ()
    grade: str = "read"


def stones_to_own(board: Board, purpose: Purpose) -> set[frozenset[str]]:
    """Sets of points, each of which is the mover's in the end if the purpose is true.

    Stones that are cut may both live, so there it is the cutting stone.
    """
    if purpose.kind == "cut":
        return {frozenset([purpose.line[2 if purpose.is_threat else 0]])}
    if purpose.kind == "connection":
        return {frozenset(board.block(stone)) for stone in purpose.stones}
    return {frozenset(purpose.stones)}


def achievement_in_words(
    board: Board, kind: str, vertices: Sequence[str], move: str, prevented: Sequence[str]
) -> str:
    """`vertices` has a stone of each block, and `prevented` may be empty."""
    does, instead = _ACHIEVED[kind]
    if kind == "capture" and board.liberties(vertices[0]) != {move}:
        does = "catches {stones}"  # which stay on the board for now
    text = does.format(**_phrases(board, vertices))
    if not prevented:
        return text
    enemy = board.to_move.opponent
    other = f"{enemy}'s move there" if prevented[0] == move else f"{enemy}'s {prevented[0]}"
    return f"{text}, {instead.format(other=other)}"


def threat_in_words(board: Board, kind: str, vertices: Sequence[str], follow_up: str) -> str:
    """The same for a threat."""
    return _THREATENED[kind].format(**_phrases(board, vertices), move=follow_up)


def _phrases(board: Board, vertices: Sequence[str]) -> dict[str, str]:
    """A block is always named by its first stone in board order."""
    points = [sorted(point_of(board, each) for each in board.block(vertex)) for vertex in vertices]
    owner = Colour(board.state.colour[points[0][0]])
    blocks = [stones_at(owner, each) for each in points]
    group = f"{owner}'s group at {vertex_of(points[0][0])}"
    return {"stones": listed(blocks), "one": blocks[0], "another": blocks[-1], "group": group}
