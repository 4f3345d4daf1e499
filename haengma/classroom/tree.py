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
        return self._strategy(is_maxs=not self.has_failed())

    def size(self) -> int:
        """The number of nodes, this one included."""
        return 1 + sum(child.size() for child in self.children)

    def draw(self, depth: int | None = None) -> str:
        """A line for each node, down to `depth`, and one for each cut-off."""
        return "\n".join(self._lines(self.size() if depth is None else depth))

    def __str__(self) -> str:
        return self.draw()

    def _strategy(self, is_maxs: bool) -> "Node":
        is_chooser = self.is_max == is_maxs and self.children
        kept = [self.best_child()] if is_chooser else self.children
        children = [child._strategy(is_maxs) for child in kept]
        return dataclasses.replace(self, moves=[child.move for child in kept], children=children)

    def _lines(self, depth: int) -> Iterator[str]:
        move = "" if self.move is None else f"{self.move}: "
        player = "" if not self.moves else "MAX " if self.is_max else "MIN "
        value = self.value if isinstance(self.value, bool) else f"{self.value + 0:g}"
        relation = "" if self.relation == "=" else f"{self.relation} "
        yield f"{move}{player}{relation}{value}"
        if depth > 0:
            branches = [list(child._lines(depth - 1)) for child in self.children]
            if cut_off := list(self.moves)[len(self.children) :]:
                branches.append([f"cut off: {', '.join(map(str, cut_off))}"])
            for number, (first, *rest) in enumerate(branches, 1):
                fork, stem = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
                yield fork + first
                yield from (stem + line for line in rest)
