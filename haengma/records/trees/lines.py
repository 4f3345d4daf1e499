"""Any line of a game tree as a `Game`, read just as it would be if it were a file of its own."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from haengma.records.assemble import assemble
from haengma.records.draft import UnreadableError
from haengma.records.game import Game
from haengma.records.parsers.sgf import parse
from haengma.records.trees.tree import GameTree, Node
from haengma.rules import Colour

FAULTS = ("illegal move", "off the board", "bad setup")  # the notes of a game that ends early


class PlayedLine(NamedTuple):
    """The `game` goes as far as the line is legal. If it is not all legal, `fault` says why."""

    game: Game
    fault: str | None


def played_line(tree: GameTree, path: Sequence[Node]) -> PlayedLine:
    """The nodes of the `path` start at the root. Raises UnreadableError if that is unsound."""
    try:
        game = _game_of(tree, path)
        fault = next((note for note in game.notes if note.startswith(FAULTS)), None)
    except UnreadableError as error:
        game, fault = _game_of(tree, path[:1]), str(error)
    if fault:
        return PlayedLine(game, fault.removesuffix("; the game ends there"))
    return PlayedLine(dataclasses.replace(game, next_player=_turn(path) or game.next_player), None)


def _game_of(tree: GameTree, path: Sequence[Node]) -> Game:
    nodes = [
        Node(node.properties | {"C": [""]} if "C" in node.properties else node.properties)
        for node in path
    ]
    for parent, child in itertools.pairwise(nodes):
        parent.add(child)
    text = GameTree(tree.width, tree.height, nodes[0]).to_sgf()
    return assemble(parse(text.encode(), 0).finish(), "")


def _turn(path: Sequence[Node]) -> Colour | None:
    """Who the last node says is to move, or else who does move next, or else whose turn it is."""
    if turn := path[-1].turn:
        return turn
    for node in itertools.islice(path[-1].line(), 1, None):
        if node.mover:
            return node.mover
        if node.is_setup or node.turn:
            break
    for node in reversed(path):
        if turn := node.turn or (node.mover and node.mover.opponent):
            return turn
    return None
