"""A user's work on one game: its tree, and what has been found out about it.

Everything here is stored by `shelf.py`, so a field keeps its name and its meaning.
"""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from haengma.errors import HaengmaError
from haengma.records import Game
from haengma.records.draft import UnreadableError
from haengma.records.trees.editor import TreeEditor
from haengma.records.trees.lines import PlayedLine, played_line
from haengma.records.trees.tree import Node

Letter = Literal["B", "W"]


@dataclass(frozen=True)
class Match:
    """A game against Haengma, which began at the node `start` and has got to `end`.

    If it `is_main`, it is the record's main line. Else it is a variation, and its `komi` and its
    `rules` are not the record's.
    """

    person: Letter
    level: int | None
    rank: str | None
    komi: float
    rules: str
    start: int
    end: int
    is_own: bool  # whether the record is of this game, and not somebody else's
    is_main: bool
    state: Literal["playing", "counting", "over"] = "playing"
    dead: tuple[str, ...] | None = None  # once the person has corrected the count
    result: str | None = None

    def going_on_from(self, node: int) -> Self:
        """The same players, playing. Once a game has its result, more play is a variation."""
        is_main = self.is_main and self.state != "over"
        return replace(self, end=node, is_main=is_main, state="playing", dead=None, result=None)


@dataclass
class Review:
    """Of the line whose moves are in the `nodes`. `notes` and `lines` are for the saved file."""

    nodes: list[int]
    sides: str
    leads: list[float]
    mistakes: list[dict[str, Any]]
    assumptions: list[str]
    notes: dict[int, str]
    lines: dict[int, tuple[list[str], str]]


@dataclass(frozen=True)
class Verdict:
    """What is said at a node of a problem. The opponent's `reply` is the node to go on to."""

    kind: Literal["pending", "right", "solved", "wrong", "unknown", "shown"]
    text: str
    reply: int | None = None


@dataclass
class Attempt:
    """The tries at one problem. If the user has chosen a `goal`, that lists its targets."""

    goal: list[str] | None = None
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # by node
    is_shown: bool = False


@dataclass
class Remarks:
    """All that is known of a game besides its tree. None of it is undone.

    The record is one of so many `records`, from the file `name`, and had these `repairs`. Its
    `hidden` nodes answer a problem, and have been neither played nor asked for.
    """

    name: str = ""
    records: int = 1
    repairs: list[str] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)
    reviews: list[Review] = field(default_factory=list)
    attempts: dict[int, Attempt] = field(default_factory=dict)  # by the node where each starts

    def keep(self, review: Review) -> None:
        """It takes the place of any review of its own line, or of the start of that."""
        others = (it for it in self.reviews if it.nodes != review.nodes[: len(it.nodes)])
        self.reviews = [*others, review]


@dataclass
class Work:
    """`id` and `revision` are the shelf's. `number` is the record's among those opened with it."""

    editor: TreeEditor[Match | None]
    remarks: Remarks = field(default_factory=Remarks)
    id: int = 0
    revision: int = 0
    number: int = 1

    @property
    def is_touched(self) -> bool:
        """Whether it holds anything that opening the record again would not bring back."""
        is_tried = any(each.verdicts for each in self.remarks.attempts.values())
        return bool(self.editor.done or self.editor.undone or self.remarks.reviews or is_tried)

    def header(self, name: str) -> str:
        """A property of the game, which some programs put after the root."""
        before_play = itertools.takewhile(lambda node: not node.mover, self.editor.tree.root.line())
        return next(filter(None, (node.text(name) for node in before_play)), "")

    @property
    def title(self) -> str:
        """Such as `Lee vs Kim`, or else the name of its file."""
        black, white, tree = self.header("PB"), self.header("PW"), self.editor.tree
        if black or white:
            return f"{black or 'Black'} vs {white or 'White'}"
        return self.remarks.name or f"A {tree.width}x{tree.height} board"

    def shown_children(self, node: Node) -> list[Node]:
        """Those that give no answer away."""
        hidden = self.remarks.hidden
        return [each for each in node.children if self.editor.number_of(each) not in hidden]

    def line_through(self, number: int) -> list[Node]:
        """The path to a node, and on along the first variations that are shown."""
        path = self.editor.path_to(number)
        while children := self.shown_children(path[-1]):
            path.append(children[0])
        return path

    def played(self, path: list[Node]) -> PlayedLine:
        """The game along a path from the root, as far as it is legal."""
        try:
            return played_line(self.editor.tree, path)
        except UnreadableError as error:
            raise HaengmaError(str(error)) from None

    def game_at(self, number: int) -> Game:
        """The game that ends at a node. It must be legal."""
        game, fault = self.played(self.editor.path_to(number))
        if fault:
            raise HaengmaError(fault)
        return game
