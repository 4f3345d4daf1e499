"""A game tree: all that a record holds, with its variations, comments and unknown properties.

sgfmill's own tree does not serve here. It has no rectangular boards, and it writes a node's
properties in the order of their names, which makes `AE[aa]AB[aa]` an empty point.
"""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from haengma.records.parsers.values import escaped, letters_at, letters_in, text_of
from haengma.rules import Colour, Move
from haengma.rules.grid import PASS, column_of, parse_vertex, point_at, row_of, vertex_of
from haengma.text import legible

SETUP_NAMES = ("AE", "AB", "AW")  # by colour

_PLAYERS = {"B": Colour.BLACK, "1": Colour.BLACK, "W": Colour.WHITE, "2": Colour.WHITE}


@dataclass(eq=False, slots=True)
class Node:
    """Its properties have their values as written, with SGF's escapes. It has at most one move."""

    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def mover(self) -> Colour | None:
        """Who moves in it, if anybody does."""
        return next((_PLAYERS[name] for name in "BW" if name in self.properties), None)

    @property
    def is_setup(self) -> bool:
        """Whether it adds or removes stones outside play."""
        return not self.properties.keys().isdisjoint(SETUP_NAMES)

    @property
    def turn(self) -> Colour | None:
        """Who is to move next, if it says so."""
        return _PLAYERS.get(self.properties.get("PL", [""])[-1].strip()[:1].upper())

    @property
    def comment(self) -> str:
        """As plain text. An empty one is no comment."""
        return self.text("C")

    @comment.setter
    def comment(self, text: str) -> None:
        self.set("C", [escaped(text)] if text else [])

    def text(self, name: str) -> str:
        """What a property says, if it has that."""
        return "\n".join(map(text_of, self.properties.get(name, ())))

    def set(self, name: str, values: list[str]) -> None:
        """Give a property these values, or with none remove it."""
        self.properties[name] = values
        if not values:
            del self.properties[name]

    def add(self, child: "Node") -> "Node":
        """Make a node its last child, and return that."""
        self.children.append(child)
        return child

    def line(self) -> Iterator["Node"]:
        """It, and on along the first variations. From the root, that is the main line."""
        node = self
        yield node
        while node.children:
            yield (node := node.children[0])

    def descendants(self) -> list["Node"]:
        """All the nodes after it, each after its parent."""
        nodes = list(self.children)
        for node in nodes:
            nodes += node.children
        return nodes

    def next_moves(self) -> list["Node"]:
        """The moves that may follow it. Nodes that leave the board as it is may come between."""
        moves, waiting = [], self.children[::-1]
        while waiting:
            if (node := waiting.pop()).mover:
                moves.append(node)
            elif not node.is_setup:
                waiting += reversed(node.children)
        return moves


@dataclass(eq=False)
class GameTree:
    """No method recurses, as some servers open a variation at every move.

    `encoding` is that of the record. A byte that means nothing in it is kept as a lone surrogate.
    """

    width: int
    height: int
    root: Node = field(default_factory=Node)
    encoding: str = "utf-8"

    def walk(self) -> Iterator[tuple[Node, Node | None]]:
        """Each node with its parent, in the order of the file."""
        waiting: list[tuple[Node, Node | None]] = [(self.root, None)]
        while waiting:
            node, parent = waiting.pop()
            yield node, parent
            waiting += [(child, node) for child in reversed(node.children)]

    def move_in(self, node: Node) -> Move | None:
        """A node's move, unless it has none, or one that is off the board."""
        if not (mover := node.mover):
            return None
        value = node.properties[mover.letter][0]
        vertex = self._vertex(value.encode(errors="replace"))
        if not vertex and value in ("", "tt"):
            vertex = "pass"
        return Move(mover, vertex) if vertex else None

    def setup_in(self, node: Node) -> dict[str, int]:
        """The points that a node sets up, each with its colour, or with EMPTY."""
        return {
            vertex: SETUP_NAMES.index(name)
            for name, values in node.properties.items()
            if name in SETUP_NAMES
            for value in dict.fromkeys(values)
            for vertex in self.vertices_in(value)
        }

    def vertices_in(self, value: str) -> list[str]:
        """The point or the rectangle that a value names, as far as it is on the board."""
        return list(filter(None, map(self._vertex, letters_in(value.encode(errors="replace")))))

    def value_of(self, point: int) -> str:
        """A point, or a pass, as SGF writes it."""
        return _value_of(point, self.height)

    def node_for(self, move: Move) -> Node:
        """A new node that holds a move."""
        point = parse_vertex(move.vertex, self.width, self.height)
        return Node({move.colour.letter: [self.value_of(point)]})

    def add_line(self, node: Node, mover: Colour, line: Sequence[str], comment: str) -> None:
        """Add what is new of a line after a node. The comment goes on its last move, if new."""
        for number, vertex in enumerate(line, 1):
            move = Move(mover if number % 2 else mover.opponent, vertex)
            known = next((each for each in node.children if self.move_in(each) == move), None)
            node = known or node.add(self.node_for(move))
            if number == len(line) and not known:
                node.comment = comment

    def to_sgf(self) -> str:
        """The whole tree, to be saved as UTF-8."""
        pieces = _pieces(self._root_for_utf8())
        if not "".join(pieces).isascii():
            pieces = list(map(legible, pieces))
        return sgf_grammar.block_format(map(str.encode, pieces)).decode()

    def to_bytes(self) -> bytes:
        """The whole tree in the record's encoding, so that a wrong guess at that garbles nothing.

        It is in UTF-8 if a character would hide a backslash or a bracket, as programs do not agree
        on whether to escape those.
        """
        pieces = _pieces(self.root)
        if self.encoding == "utf-8" or "".join(pieces).isascii():
            pieces = _pieces(self._root_for_utf8())
        with contextlib.suppress(UnicodeEncodeError):
            encoded = (each.encode(self.encoding, "surrogateescape") for each in pieces)
            text, data = "".join(pieces), sgf_grammar.block_format(encoded)
            if all(text.count(mark) == data.count(mark.encode()) for mark in "\\]"):
                return data
        return self.to_sgf().encode()

    def _root_for_utf8(self) -> Node:
        properties, declared = self.root.properties, {"CA": ["UTF-8"]}
        if "CA" in properties:
            return Node(properties | declared, self.root.children)
        is_ascii = all(map(str.isascii, _pieces(self.root)))
        return self.root if is_ascii else Node(declared | properties, self.root.children)

    def _vertex(self, letters: bytes) -> str | None:
        column, row = (each - ord("a") for each in letters) if len(letters) == 2 else (-1, -1)
        is_on_board = 0 <= column < self.width and 0 <= row < self.height
        return vertex_of(point_at(column, self.height - 1 - row)) if is_on_board else None


@functools.cache
def _value_of(point: int, height: int) -> str:
    return (
        "" if point == PASS else letters_at(column_of(point), height - 1 - row_of(point)).decode()
    )


def _pieces(root: Node) -> list[str]:
    """A tree's text, in pieces between which a line may end."""
    pieces, waiting = ["("], list[Node | str](["\n", ")", root])
    while waiting:
        if isinstance(node := waiting.pop(), str):
            pieces.append(node)
            continue
        pieces.append(";")
        for name, values in node.properties.items():
            pieces.append(f"{name}[{']['.join(values)}]")
        if len(node.children) == 1:
            waiting += node.children
        else:
            waiting += [each for child in reversed(node.children) for each in (")", child, "(")]
    return pieces
