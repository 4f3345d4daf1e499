"""The tree that a search went through: drawing it, and finding the proof in it."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any


@dataclasses.dataclass(slots=True)
class Node:
    """The position after `move`. Its true value for MAX is `relation` (=, >= or <=) `value`.

    It has `children` for the first few of its `moves`. The others were cut off.
    """

    move: Any
    is_max: bool
    value: float = 0
    relation: str = "="
    moves: Sequence[Any] = ()
    children: list["Node"] = dataclasses.field(default_factory=list)

    def best_child(self) -> "Node":
        """The first of the children that are best for the player to move."""
        return (max if self.is_max else min)(self.children, key=lambda child: child.value)

    def has_failed(self) -> bool:
        """Whether MAX is only known not to reach what it was after."""
        return self.value is False or self.relation == "<="

    def proof(self) -> "Node":
        """A strategy: one move at each turn of its player, and every reply.

        It is MAX's, and shows that MAX gets at least the value. If MAX has failed, it is MIN's.
        """
        return _strategy(self, is_maxs=not self.has_failed())

    def size(self) -> int:
        """The number of nodes, this one included."""
        return 1 + sum(child.size() for child in self.children)

    def draw(self, depth: int | None = None) -> str:
        """A line for each node, down to `depth`, and one for each cut-off."""
        return "\n".join(_lines(self, self.size() if depth is None else depth))

    def __str__(self) -> str:
        return self.draw()


def _strategy(node: Node, is_maxs: bool) -> Node:
    is_chooser = node.is_max == is_maxs and node.children
    kept = [node.best_child()] if is_chooser else node.children
    children = [_strategy(child, is_maxs) for child in kept]
    return dataclasses.replace(node, moves=[child.move for child in kept], children=children)


def _lines(node: Node, depth: int) -> Iterator[str]:
    move = "" if node.move is None else f"{node.move}: "
    player = "" if not node.moves else "MAX " if node.is_max else "MIN "
    value = node.value if isinstance(node.value, bool) else f"{node.value + 0:g}"
    relation = "" if node.relation == "=" else f"{node.relation} "
    yield f"{move}{player}{relation}{value}"
    if depth > 0:
        branches = [list(_lines(child, depth - 1)) for child in node.children]
        if cut_off := list(node.moves)[len(node.children) :]:
            branches.append([f"cut off: {', '.join(map(str, cut_off))}"])
        for number, (first, *rest) in enumerate(branches, 1):
            fork, stem = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
            yield fork + first
            yield from (stem + line for line in rest)
