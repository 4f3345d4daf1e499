"""Adding comments and variations to an SGF record, and changing no other byte of it."""

import re
from collections.abc import Mapping

from haengma.records import draft as kinds
from haengma.records.assemble import points_of_draft
from haengma.records.collection import end_of_tree
from haengma.records.game import Game
from haengma.records.sgf import Parser, parse
from haengma.records.writer import Variation, escaped, variation_text

_VALUE = re.compile(rb"[BW]\[[a-z]{2}\]")
_WIDE_CHARSET = re.compile(rb"CA\[UTF-?(?:16|32)[-A-Z]*\]", re.IGNORECASE)
_MOVE_KINDS = (kinds.BLACK_MOVE, kinds.WHITE_MOVE)


class _NodeFinder(Parser):
    """Notes where the nodes of the main line are."""

    def __init__(self, data: bytes, start: int, encoding: str) -> None:
        super().__init__(data, start, encoding)
        self.node_of_step: list[int] = []
        self.starts: dict[int, int] = {}  # by node: at its `;`
        self.ends: dict[int, int] = {}  # by node: just after its last value
        self.comment_ends: dict[int, int] = {}  # by node: at its comment's `]`
        self._node, self._last_end = 0, start

    def take(self, name: bytes, value: bytes) -> None:
        super().take(name, value)
        self._reach(self.end - len(value) - 2, self.end)
        if name in (b"C", b"Comment"):
            self.comment_ends[self._node] = self.end - 1
        self.node_of_step += [self._node] * (len(self.draft.steps) // 3 - len(self.node_of_step))

    def take_moves(self, moves: re.Match[bytes]) -> None:
        super().take_moves(moves)
        for move in _VALUE.finditer(self.data, *moves.span()):
            self._reach(*move.span())
            self.node_of_step.append(self._node)

    def _reach(self, start: int, end: int) -> None:
        self._node += self.data.count(b";", self._last_end, max(start, self._last_end))
        self.starts.setdefault(self._node, self.data.rfind(b";", self._last_end, start))
        self.ends[self._node] = self._last_end = end


def annotated(
    record: bytes,
    game: Game,
    comments: Mapping[int, str],
    variations: Mapping[int, Variation] | None = None,
) -> bytes:
    """The record of `game`, with a comment for each of some move numbers, and at 0 for the root.

    A node's own comment stays, and comes first. Each of the `variations` takes the place of the
    move that has its number.
    """
    found = parse(record, 0, _NodeFinder)
    nodes, additions = _nodes_of_moves(found, game), dict[int, list[str]]()
    for number, comment in sorted(comments.items()):
        additions.setdefault(nodes[number], []).append(comment)
    insertions = []
    for node in additions:
        # Whatever the record's encoding is, ASCII is part of it.
        words = "\n\n".join(additions[node]).replace("×", "x")
        text = escaped(words.encode("ascii", "backslashreplace").decode())
        if node in found.comment_ends:
            insertions.append((found.comment_ends[node], b"\n\n" + text))
        else:
            insertions.append((found.ends[node], b"C[" + text + b"]"))
    # Of two variations that end in one place, the later one lies inside, and so must close first.
    for number, variation in sorted((variations or {}).items(), reverse=True):
        if nodes[number] != nodes[number - 1]:  # a variation needs a node to branch from
            insertions += _branch(
                record, found.starts[nodes[number]], variation_text(variation, game)
            )
    result = bytearray(record)
    for place, text in sorted(insertions, key=lambda each: each[0])[::-1]:
        result[place:place] = text
    # The reader has turned a record in UTF-16 into UTF-8.
    return _WIDE_CHARSET.sub(b"CA[UTF-8]", bytes(result), count=1) + b"\n"


def _branch(record: bytes, start: int, variation: bytes) -> list[tuple[int, bytes]]:
    """What to insert where, to give the node at `start` a variation as its sibling."""
    end = end_of_tree(record, start)
    if end is None:
        return [(start, b"("), (len(record), b")" + variation)]
    if record[:start].rstrip().endswith(b"("):
        return [(end + 1, variation)]
    return [(start, b"("), (end, b")" + variation)]


def _nodes_of_moves(found: _NodeFinder, game: Game) -> list[int]:
    """The root, and each move's node. Some recorded moves may have become setup stones."""
    points = points_of_draft(found.draft, game.width, game.height).tolist()
    recorded = (
        (point, _MOVE_KINDS.index(kind) + 1, node)
        for point, kind, node in zip(
            points, found.draft.steps[::3], found.node_of_step, strict=False
        )
        if kind in _MOVE_KINDS
    )
    nodes = [min(found.ends)]
    for point, colour, _ in game.steps[game.steps["is_move"]].tolist():
        nodes.append(next((node for *move, node in recorded if move == [point, colour]), nodes[-1]))
    return nodes
