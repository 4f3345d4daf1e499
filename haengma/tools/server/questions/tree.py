"""Going through a game's tree, and changing it."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from haengma.errors import HaengmaError
from haengma.rules import Move
from haengma.rules.grid import parse_colour
from haengma.study.board import editing
from haengma.study.board.tree_views import line_data
from haengma.study.board.work import Letter, Work
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import At, Data, Questions, Text, question

Line = Annotated[list[tuple[Letter, Text]], Field(max_length=200)]


class Tree(Questions):
    """What adds to a tree is taken from any tab. What removes is not, if the tab is behind."""

    @question(Lane.TREE)
    def position(self, job: Job, at: At) -> Data:
        """A node, or the last one before it that is left."""
        return self._shown(self._shelf.read(at.work), at.node, at.revision)

    @question(Lane.TREE)
    def line(self, job: Job, at: At, moves: Line) -> list[Data]:
        """The board after each of some moves, which are not kept."""
        return line_data(self._game(at).board(), _moves(moves))

    @question(Lane.TREE)
    def keep_line(self, job: Job, at: At, moves: Line) -> Data:
        """Add some moves as a variation."""
        return self._change(at, lambda work: editing.play_line(work, at.node, _moves(moves)))

    @question(Lane.TREE)
    def play(self, job: Job, at: At, vertex: Text, colour: Letter | None = None) -> Data:
        """A move, by default of the player whose turn it is."""
        mover = parse_colour(colour) if colour else None
        return self._change(at, lambda work: editing.play(work, at.node, vertex, mover))

    @question(Lane.TREE)
    def set_up(
        self, job: Job, at: At, stones: dict[Text, Literal["E", "B", "W"]], turn: Letter
    ) -> Data:
        """Add stones or erase them, and say who is to move."""
        colours = {vertex: "EBW".index(letter) for vertex, letter in stones.items()}
        return self._change(
            at, lambda work: editing.set_up(work, at.node, colours, parse_colour(turn))
        )

    @question(Lane.TREE)
    def comment(self, job: Job, at: At, text: str, was: str) -> Data:
        """Write in place of the comment that the page showed."""
        return self._change(at, lambda work: editing.comment(work, at.node, text, was))

    @question(Lane.TREE)
    def promote(self, job: Job, at: At) -> Data:
        """Make a variation the main line."""
        return self._change(at, lambda work: editing.promote(work, at.node))

    @question(Lane.TREE)
    def reveal(self, job: Job, at: At) -> Data:
        """Show the answers of all the record's problems."""

        def show_all(work: Work) -> int:
            work.remarks.hidden.clear()
            return at.node

        return self._change(at, show_all)

    @question(Lane.TREE)
    def delete(self, job: Job, at: At) -> Data:
        """Remove a node, and all that follows it."""
        return self._remove(at, lambda work: editing.delete(work, at.node))

    @question(Lane.TREE)
    def undo(self, job: Job, at: At) -> Data:
        """Take back the last change."""
        return self._remove(at, lambda work: work.editor.undo())

    @question(Lane.TREE)
    def redo(self, job: Job, at: At) -> Data:
        """Make it again."""
        return self._remove(at, lambda work: work.editor.redo())

    def _remove(self, at: At, change: Callable[[Work], int]) -> Data:
        def if_seen(work: Work) -> int:
            if work.revision != at.revision:
                raise HaengmaError(
                    "another tab has changed this game, so nothing was done: look, and try again"
                )
            return change(work)

        return self._change(at, if_seen)


def _moves(line: list[tuple[Letter, str]]) -> list[Move]:
    return [Move(parse_colour(letter), vertex) for letter, vertex in line]
