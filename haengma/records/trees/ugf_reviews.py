"""The variations and comments of a review that was made on Pandanet, and saved as UGF.

[ReviewNode]
NODE,1,0,0,0         its number, the mover (0 nobody, 1 Black, 2 White), its column and its row
NODE,2,1,17,16
  VARIATION,         another way to go on from node 2
    NODE,4,2,3,3
  VARIATIONEND,
NODE,3,2,4,17
[ReviewComment]
.Comment,4           the lines up to the next such title are the comment of node 4
"""

import re

from haengma.records.parsers.values import letters_at
from haengma.records.trees.tree import GameTree, Node

_NODE = re.compile(r"NODE,([0-9]{1,9}),([012]),([0-9]{1,2}),([0-9]{1,2})")
_COMMENT = re.compile(r"\.Comment,([0-9]{1,9})")
_FROM_THE_TOP = re.compile(r"CoordinateType=(?!IGS)", re.IGNORECASE)


def add_review(tree: GameTree, lines: list[str]) -> None:
    """Add what a record's lines have of a review to the tree of its main line."""
    nodes, comments, comment = _add_variations(tree, lines), dict[Node, list[str]](), None
    for line in lines:
        if title := _COMMENT.match(line):
            comment = comments.setdefault(nodes.get(title[1], tree.root), [])
        elif re.fullmatch(r"\[\w+\]", line):
            comment = None
        elif comment is not None:
            comment.append(line)
    for node, text in comments.items():
        node.comment = "\n".join(text).strip()


def _add_variations(tree: GameTree, lines: list[str]) -> dict[str, Node]:
    """Returns the nodes by their numbers. The main line stays the one that the tree has."""
    counts_from_top = any(map(_FROM_THE_TOP.match, lines))
    nodes, node, forks = dict[str, Node](), tree.root, list[Node]()
    for line in lines:
        if line.startswith("VARIATIONEND"):
            node = forks.pop() if forks else node
        elif line.startswith("VARIATION"):
            forks.append(node)
        elif found := _NODE.match(line):
            if found[2] != "0":
                column, row = int(found[3]) - 1, int(found[4]) - 1
                row = row if counts_from_top else tree.height - 1 - row
                is_pass = not (0 <= column < tree.width and 0 <= row < tree.height)
                value = "" if is_pass else letters_at(column, row).decode()
                node = _child(node, {"B" if found[2] == "1" else "W": [value]}, bool(forks))
            nodes[found[1]] = node
    return nodes


def _child(node: Node, move: dict[str, list[str]], is_in_variation: bool) -> Node:
    if node.children and node.children[0].properties == move and not is_in_variation:
        return node.children[0]
    return node.add(Node(move))
