"""Adding a review's notes and lines to a game tree, in place of those of an earlier review.

What Haengma adds is marked with a private property, so that nothing of the user's is taken for it.
`HG[line]` marks a node of a better line. `HG[length:checksum]` marks a note within a comment, and
a note that the user has changed no longer fits its mark, and stays.
"""

import itertools
import re
import zlib
from collections.abc import Collection, Mapping, Sequence

from haengma.records.trees.tree import GameTree, Node
from haengma.rules import Colour, Move

Line = tuple[Sequence[str], str]  # its vertices, and a note for the first

_MARK, _LINE, _SIGNATURE, _GAP = "HG", "line", "Haengma: ", "\n\n"
_NOTE = re.compile("[0-9]{1,4}:[0-9a-f]{8}")
# The first release wrote no marks, and some editors drop them. These notes go by their wording.
_UNMARKED_SUMMARY = re.compile(
    r"Haengma: The moves are judged by (?:.+\n){1,9}?Surprising is not .*blunder\."
)
_UNMARKED_LINE = re.compile(r"Haengma: This is [0-9.]+ points better\..*")
_UNMARKED_NOTE = re.compile(
    r"Haengma: (?:Move [0-9].*\nBetter is (?P<better>.*)\n.*\n)?"
    r"(?:(?:Black|White) leads by about [0-9]+\.[0-9]+|Neither side leads)\."
    r"(?:\nThe move is a surprise\.(?:\n.*){4})?"
)


def annotated(tree: GameTree, notes: Mapping[int, str], lines: Mapping[int, Line]) -> bytes:
    """The record with a note for each of some moves, by the file's numbers, and at 0 for the root.

    A node's own comment comes first. Each of the `lines` is a variation on its number's move.
    """
    remove_review(tree)
    add_review(tree, list(tree.root.line()), notes, lines)
    return tree.to_bytes()


def add_review(
    tree: GameTree, path: Sequence[Node], notes: Mapping[int, str], lines: Mapping[int, Line]
) -> None:
    """The same for the line of any `path` from the root, and beside what is there."""
    parents = {child: parent for parent, child in itertools.pairwise(path)}
    nodes = [tree.root, *(node for node in path if node.mover)]
    for number, note in sorted(notes.items()):
        _add_note(nodes[number], note)
    for number, (vertices, note) in lines.items():
        parent, mover = parents.get(nodes[number]), nodes[number].mover
        if parent and mover:  # a move in the root has no node to branch from
            _add_note(_add_line(tree, parent, mover, vertices), note)


def _add_note(node: Node, note: str) -> None:
    # Whatever the record's encoding is, ASCII is part of it.
    note = _SIGNATURE + note.replace("×", "x").encode("ascii", "backslashreplace").decode()
    if own := node.comment:
        node.comment = own + _GAP + note
    else:
        node.set("C", [])  # so that the new one stands where the next review will put it
        node.comment = note
    _mark(node, _mark_of(note))


def _add_line(tree: GameTree, parent: Node, mover: Colour, vertices: Sequence[str]) -> Node:
    """Returns its first node. It runs through what is left of an earlier line, if it can."""
    node, added = parent, []
    for vertex in vertices:
        move, mover = Move(mover, vertex), mover.opponent
        ours = (each for each in node.children[node is parent :] if _LINE in _marks(each))
        known = next((each for each in ours if tree.move_in(each) == move), None)
        added.append(node := known or node.add(tree.node_for(move)))
        _mark(node, _LINE)
    return added[0]


def remove_review(tree: GameTree, kept: Collection[Node] = ()) -> None:
    """Remove what an earlier review added.

    A line stays as far as the user has built on it, has made it the main line, or has it `kept`.
    """
    _mark_by_wording(tree)
    main = {*tree.root.line(), *kept}
    for node, parent in reversed(list(tree.walk())):
        marks = _marks(node)
        notes = list(filter(_NOTE.fullmatch, marks))
        for mark in notes:
            _remove_note(node, mark)
        node.set(_MARK, [each for each in marks if each not in notes])
        is_bare = not (node.children or node.properties.keys() - {"B", "W", _MARK})
        if parent and _LINE in marks and is_bare and node not in main:
            parent.children.remove(node)


def _remove_note(node: Node, mark: str) -> None:
    """Remove the note that has this mark, if it is still there."""
    comment, length = node.comment, int(mark.partition(":")[0])
    for start in (found.start() for found in re.finditer(_SIGNATURE, comment)):
        if _mark_of(comment[start : start + length]) == mark:
            around = comment[:start].removesuffix(_GAP), comment[start + length :].lstrip()
            node.comment = _GAP.join(filter(None, around))
            return


def _mark_by_wording(tree: GameTree) -> None:
    """Give a review that has no marks the ones that it would have had."""
    if _marks(tree.root) or not _UNMARKED_SUMMARY.search(tree.root.comment):
        return
    for summary in _UNMARKED_SUMMARY.finditer(tree.root.comment):
        _mark(tree.root, _mark_of(summary[0]))
    for parent, node in itertools.pairwise(tree.root.line()):
        length = 0
        for note in _UNMARKED_NOTE.finditer(node.comment):
            _mark(node, _mark_of(note[0]))
            length = 1 + len((note["better"] or "").partition(", and then ")[2].split())
        for first in parent.children[1:]:
            if line := _UNMARKED_LINE.search(first.comment):
                _mark(first, _mark_of(line[0]))
                for each in itertools.islice(first.line(), length):
                    _mark(each, _LINE)


def _marks(node: Node) -> list[str]:
    return node.properties.get(_MARK, [])


def _mark(node: Node, mark: str) -> None:
    if mark != _LINE or mark not in _marks(node):
        node.set(_MARK, [*_marks(node), mark])


def _mark_of(note: str) -> str:
    return f"{len(note)}:{zlib.crc32(note.encode(errors='replace')):08x}"
