"""What a problem's file says of the moves in its tree.

If it marks a line as correct, a move is right if it leads to such a line, and any other that it has
before that mark is wrong. If it marks none, its first line is the solution, and it says nothing of
the others, unless it marks them as wrong. A move that was only tried on Haengma's board has the
property `HG[try]`, so that it is not taken for the author's, even after it has been saved.
"""

import re

from haengma.records.trees.tree import Node
from haengma.rules import Colour

TRY = "HG", "try"

_RIGHT = re.compile(
    r"\A\W*(?:(?:this|that)(?: is|'s) )?(?:also )?(?:correct\b|right(?:[.,!]|\s*\Z)|正解|정답|정해)"
    r"|(?-i:RIGHT)\s*\Z|\A(?-i:RIGHT)",
    re.IGNORECASE,
)
_WRONG = re.compile(
    r"\A\W*(?:(?:this|that)(?: is|'s) )?(?:wrong|incorrect|fail|不正解|失[敗败]|오답|실패)",
    re.IGNORECASE,
)


class FileSolution:
    """The lines after the node `start`, where the `solver` is to move."""

    def __init__(self, start: Node, solver: Colour) -> None:
        self._solver, self._verdicts = solver, {start: True}
        nodes = [start]
        for node in nodes:
            nodes += node.next_moves()
        self._leads_to_right: set[Node] = set()
        for node in reversed(nodes[1:]):
            if self._says(node, _RIGHT, "TE") or self._leads_to_right & set(node.next_moves()):
                self._leads_to_right.add(node)
        past_a_mark = set[Node]()
        for node in nodes:
            if node in past_a_mark or (node is not start and self._says(node, _RIGHT, "TE")):
                past_a_mark.update([node, *node.next_moves()])
            if node in self._verdicts:
                self._verdicts |= self._verdicts_after(node, node in past_a_mark)
        self.first_moves = list(filter(self.is_right, start.next_moves()))
        self.is_marked = bool(self._leads_to_right)

    def is_right(self, node: Node) -> bool | None:
        """Whether the solver is still on a right line there, or None if the file does not say."""
        return self._verdicts.get(node)

    def next_move(self, node: Node) -> Node | None:
        """The file's way on: along a right line if it is on one, and else the refutation."""
        same = (it for it in node.next_moves() if self.is_right(it) is self._verdicts[node])
        return next(same, None)

    def is_end(self, node: Node) -> bool:
        """Whether a right move solves the problem: it has the last mark, or ends its line."""
        if node in self._leads_to_right and self._leads_to_right.isdisjoint(node.next_moves()):
            return True
        reply = self.next_move(node)
        return not (reply and self.next_move(reply))

    def _verdicts_after(self, node: Node, is_past_a_mark: bool) -> dict[Node, bool]:
        right = [each for each in node.next_moves() if each in self._leads_to_right]
        others = [each for each in node.next_moves() if not (each in right or is_try(each))]
        if not self._verdicts[node]:
            return dict.fromkeys(others, False)
        wrong = [each for each in others if self._is_marked_wrong(each)]
        if right and not is_past_a_mark:
            wrong = [each for each in others if each.mover == self._solver]
        elif not right:  # no mark is still to come
            rest = [each for each in others if each not in wrong]
            right = rest[:1] + [each for each in rest[1:] if each.mover != self._solver]
        return dict.fromkeys(wrong, False) | dict.fromkeys(right, True)

    def _is_marked_wrong(self, first: Node) -> bool:
        """Whether a line is so marked before the solver has another choice in it."""
        for node in first.line():
            if self._says(node, _WRONG, "BM") or "WV" in node.properties:
                return True
            if sum(each.mover == self._solver for each in node.next_moves()) > 1:
                break
        return False

    def _says(self, node: Node, words: re.Pattern[str], annotation: str) -> bool:
        """In its comment or its name, in those of a note after it, or by SGF's own annotation."""
        notes = [each for each in node.children if not (each.mover or each.is_setup)]
        texts = (text for each in (node, *notes) for text in (each.comment, each.text("N")))
        is_annotated = annotation in node.properties and node.mover == self._solver
        return is_annotated or any(map(words.search, texts))


def is_try(node: Node) -> bool:
    """Whether a move is no part of the problem as its author wrote it."""
    return TRY[1] in node.properties.get(TRY[0], ())
