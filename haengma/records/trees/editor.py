"""The one place where a game tree is changed, so that every change can be undone and redone.

A node is known by its number, which never changes and is never used again. A node that is deleted
is only cut off from its parent. A change keeps the other version of each node that it touched, so
undoing and redoing are one and the same exchange.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

from haengma.errors import HaengmaError
from haengma.records.trees.tree import GameTree, Node

State = TypeVar("State")

ROOT = 0
MOST_NODES = 20_000
MOST_UNDONE = 500


@dataclass
class FlatNode:
    """A node with its children by number."""

    properties: dict[str, list[str]]
    children: list[int]


@dataclass
class Change(Generic[State]):
    """It began at the node `start` and led to `end`. The rest is what it would put back."""

    name: str
    start: int
    end: int
    state: State
    nodes: dict[int, FlatNode] = field(default_factory=dict)


@dataclass
class FlatTree(Generic[State]):
    """All that an editor holds, as plain data."""

    width: int
    height: int
    nodes: list[FlatNode]
    state: State
    done: list[Change[State]]
    undone: list[Change[State]]


class TreeEditor(Generic[State]):
    """A `tree`, and a `state` that is undone with it. Either is changed only within a `change`."""

    def __init__(self, tree: GameTree, state: State) -> None:
        self.tree, self.state = tree, state
        self.done: list[Change[State]] = []
        self.undone: list[Change[State]] = []
        self._parents: dict[Node, Node | None] = {}  # of the nodes that are in the tree
        self._number([node for node, _ in tree.walk()])

    @classmethod
    def of(cls, flat: FlatTree[State]) -> Self:
        """The editor that was `flattened`."""
        nodes = [Node(each.properties) for each in flat.nodes]
        for node, each in zip(nodes, flat.nodes, strict=True):
            node.children = [nodes[child] for child in each.children]
        editor = cls(GameTree(flat.width, flat.height, nodes[ROOT]), flat.state)
        editor.done, editor.undone = flat.done, flat.undone
        editor._number(nodes)
        return editor

    def flattened(self) -> FlatTree[State]:
        """As plain data."""
        nodes, size = list(map(self._flat, self._nodes)), (self.tree.width, self.tree.height)
        return FlatTree(*size, nodes, self.state, self.done, self.undone)

    def __contains__(self, number: int) -> bool:
        return 0 <= number < len(self._nodes) and self._nodes[number] in self._parents

    def __getitem__(self, number: int) -> Node:
        if number not in self:
            raise HaengmaError("that move is no longer in the game")
        return self._nodes[number]

    def number_of(self, node: Node) -> int:
        """The number by which a node is known."""
        return self._numbers[node]

    def path_to(self, number: int) -> list[Node]:
        """The nodes from the root to one of them."""
        path = [self[number]]
        while parent := self._parents[path[-1]]:
            path.append(parent)
        return path[::-1]

    def nearest(self, number: int) -> int:
        """That node, or if it has been deleted, the last one before it that is left."""
        if number in self:
            return number
        parents = {
            self._numbers[child]: at
            for node, at in self._numbers.items()
            for child in node.children
        }
        for change in (*self.done, *self.undone):
            parents |= {child: at for at, node in change.nodes.items() for child in node.children}
        while number not in self:
            number = parents.get(number, ROOT)
        return number

    @contextlib.contextmanager
    def change(self, name: str, start: int, joins: bool = False) -> Iterator[Change[State]]:
        """One step for `undo`. If it `joins` the last, and that ended at its start, they are one.

        If the block raises an error, nothing is changed.
        """
        self._change = change = Change(name, start, start, self.state)
        try:
            yield change
        except BaseException:
            self._exchange(change)
            raise
        finally:
            del self._change
        if not change.nodes and change.state == self.state:
            return
        if joins and self.done and (last := self.done[-1]).end == start:
            last.nodes, last.end = change.nodes | last.nodes, change.end
        else:
            self.done = [*self.done, change][-MOST_UNDONE:]
        self.undone = []

    def edit(self, number: int) -> Node:
        """A node whose properties are about to be changed."""
        self._change.nodes.setdefault(number, self._flat(self[number]))
        return self[number]

    def add(self, parent: int, node: Node) -> int:
        """Give a node a child, after any others."""
        if len(self._parents) >= MOST_NODES:
            raise HaengmaError(f"a game tree may have at most {MOST_NODES:,} nodes")
        self.edit(parent).add(node)
        self._numbers[node], self._parents[node] = len(self._nodes), self[parent]
        self._nodes.append(node)
        return self._numbers[node]

    def delete(self, number: int) -> int:
        """Cut off a node with all that follows it. Returns its parent."""
        if not (parent := self._parents[self[number]]):
            raise HaengmaError("the start of a game cannot be deleted")
        self.edit(self._numbers[parent]).children.remove(self[number])
        self._parents = dict(self.tree.walk())
        return self._numbers[parent]

    def promote(self, number: int) -> None:
        """Make the main line go through a node."""
        for node in self.path_to(number):
            if (parent := self._parents[node]) and parent.children[0] is not node:
                self.edit(self._numbers[parent]).children.remove(node)
                parent.children.insert(0, node)

    def undo(self) -> int:
        """Take back the last change. Returns the node at which it began."""
        if not self.done:
            raise HaengmaError("there is nothing to undo")
        self.undone.append(change := self.done.pop())
        self._exchange(change)
        return change.start

    def redo(self) -> int:
        """Make again the change that was last undone. Returns the node to which it led."""
        if not self.undone:
            raise HaengmaError("there is nothing to redo")
        self.done.append(change := self.undone.pop())
        self._exchange(change)
        return change.end

    def _exchange(self, change: Change[State]) -> None:
        self.state, change.state = change.state, self.state
        for number, other in change.nodes.items():
            node = self._nodes[number]
            change.nodes[number] = self._flat(node)
            node.properties = other.properties
            node.children = [self._nodes[child] for child in other.children]
        self._parents = dict(self.tree.walk())

    def _number(self, nodes: list[Node]) -> None:
        self._nodes, self._numbers = nodes, {node: number for number, node in enumerate(nodes)}
        self._parents = dict(self.tree.walk())

    def _flat(self, node: Node) -> FlatNode:
        return FlatNode(dict(node.properties), [self._numbers[child] for child in node.children])
