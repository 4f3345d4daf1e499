"""From a record to its whole tree, whose main line has the very steps of the record's `Draft`."""

from collections.abc import Iterable

from haengma.records import draft as kinds
from haengma.records.draft import PASS_LETTERS, Draft, UnreadableError
from haengma.records.headers.fields import parse_size
from haengma.records.parsers.sgf import Token, parse
from haengma.records.parsers.values import (
    decoded,
    escaped,
    listed_points,
    standard_point,
    well_formed,
)
from haengma.records.trees.tree import SETUP_NAMES, GameTree, Node
from haengma.records.trees.ugf_reviews import add_review

_NAME_BY_KIND = {
    kinds.BLACK_MOVE: "B",
    kinds.WHITE_MOVE: "W",
    kinds.BLACK_SETUP: "AB",
    kinds.WHITE_SETUP: "AW",
    kinds.ERASE: "AE",
}


def read_tree(draft: Draft, most_nodes: int | None = None) -> GameTree:
    """All that is in a record, even past an illegal move. It may raise UnreadableError."""
    tree = GameTree(*parse_size(draft.headers.get("SZ", "")))
    if not draft.sgf:
        _add_steps(tree, draft)
        add_review(tree, draft.ugf)
        return tree
    parser = parse(draft.sgf, 0, lists_tokens=True)
    if most_nodes and (nodes := parser.tokens.count((b";", b""))) > most_nodes:
        raise UnreadableError(
            f"over a limit: the game tree has {nodes:,} nodes, and may have {most_nodes:,} here"
        )
    tree.encoding = parser.encoding()
    tree.root = _root_of(parser.tokens, tree)
    return tree


def _root_of(tokens: Iterable[Token], tree: GameTree) -> Node:
    """A node also starts where its `;` is missing: after a parenthesis, or at a second move."""
    above = node = Node()
    forks, has_ended = list[Node](), True
    for mark, value in tokens:
        name = mark.decode()
        if name == "(":
            forks.append(node)
        elif name == ")":
            if node is forks[-1] and not node.children:
                node.add(Node())  # an empty variation still ends the main line
            node = forks.pop()
        elif name == ";" or has_ended or (name in ("B", "W") and node.mover):
            node = node.add(Node())
        has_ended = name in ("(", ")")
        if name not in ("(", ")", ";"):
            node.properties.setdefault(name, []).extend(_repaired(name, value, tree))
    return above.children[0] if above.children else above


def _repaired(name: str, value: bytes, tree: GameTree) -> list[str]:
    """A value as it should have been written, which for a list of points may be several."""
    values = [value]
    if name in ("B", "W"):
        values = [standard_point(b"".join(value.split()), tree.height)]
    elif name in SETUP_NAMES:
        values = [standard_point(each, tree.height) for each in listed_points(value)] or values
    return [well_formed(decoded(each, tree.encoding, "surrogateescape")) for each in values]


def _add_steps(tree: GameTree, draft: Draft) -> None:
    """For the servers' own formats, which have a main line."""
    headers = {"FF": "4", "CA": "UTF-8", "GM": "1", "SZ": str(tree.width)} | draft.headers
    node = tree.root = Node({name: [escaped(text)] for name, text in headers.items() if text})
    for start in range(0, len(draft.steps), 3):
        name, letters = _NAME_BY_KIND[draft.steps[start]], draft.steps[start + 1 : start + 3]
        if name not in SETUP_NAMES or node.mover:
            node = node.add(Node())
        value = "" if letters == PASS_LETTERS else letters.decode()
        node.properties.setdefault(name, []).append(value)
