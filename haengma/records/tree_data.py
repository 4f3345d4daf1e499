"""A game tree as JSON, for the board in the browser: a flat list, with the points as vertices.

The page knows no SGF. It reads and sets a node's `move`, `setup`, `turn` and `comment`, and hands
back its `properties` as it got them. So whatever it has not changed is saved as it was written.
"""

import dataclasses
import itertools
import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.records.assemble import assemble
from haengma.records.draft import UnreadableError
from haengma.records.game import Game
from haengma.records.limits import MAX_STEPS
from haengma.records.parsers.values import escaped, well_formed
from haengma.records.reader import drafts_in
from haengma.records.trees.problems import after_handing_over
from haengma.records.trees.tree import SETUP_NAMES, GameTree, Node
from haengma.records.trees.tree_reader import read_tree
from haengma.records.trees.writer import as_recorded, headers_of
from haengma.rules import Colour, IllegalMoveError, Move
from haengma.rules.grid import PASS, parse_colour, parse_vertex, require_size, vertex_of
from haengma.rules.moves import LEGAL
from haengma.rules.state import BoardState
from haengma.rules.steps import STEP, WHY_STOPPED, replay_under
from haengma.text import legible

Letter = Literal["B", "W"]
Filling = Literal["E", "B", "W"]  # a point is emptied, or gets a stone

MAX_NODES = 20_000
_MOST_GAMES_COUNTED = 1000
_FILLINGS: tuple[Filling, ...] = ("E", "B", "W")  # by colour
_LETTERS: dict[int | None, Letter] = {Colour.BLACK: "B", Colour.WHITE: "W"}


@dataclass
class NodeData:
    """`turn` is who the record says is next, and `expected` who in fact moves next."""

    parent: int | None = None
    move: tuple[Letter, str] | None = None
    setup: dict[str, Filling] = field(default_factory=dict)
    turn: Letter | None = None
    comment: str = ""
    properties: dict[str, list[str]] = field(default_factory=dict)
    expected: Letter | None = None
    is_illegal: bool = False  # the game ends before it, and the page shows no more


@dataclass
class GameInfo:
    """The headers, by the names that they have in a `Game`."""

    width: int
    height: int
    komi: float | None = None
    black: str | None = None
    white: str | None = None
    black_rank: str | None = None
    white_rank: str | None = None
    date: str | None = None
    result: str | None = None
    handicap: int = 0
    rules: str | None = None
    server: str | None = None


@dataclass
class TreeData:
    """The root is the first of the `nodes`. Each comes after its parent and its elder siblings.

    Unless it `is_record`, and so has headers of its own, it is saved with those of its `info`.
    """

    info: GameInfo
    nodes: list[NodeData]
    is_record: bool = False
    handicap_moves: int = 0  # how many of the record's first moves place the handicap
    start: int = 0  # the node at which the game or the problem begins

    def __post_init__(self) -> None:
        require_size(self.info.width, self.info.height)
        require_range("the handicap", self.info.handicap, 0, self.info.width * self.info.height)
        require_range("the number of nodes in a game tree", len(self.nodes), 1, MAX_NODES)
        parents = enumerate(node.parent for node in self.nodes[1:])
        if any(parent is None or not 0 <= parent <= index for index, parent in parents):
            raise HaengmaError("each node of a game tree must come after its parent")

    @classmethod
    def of(cls, game: Game, tree: GameTree | None = None) -> "TreeData":
        """The tree of the record that a game was read from; or else just the game."""
        is_record, tree = tree is not None, tree or as_recorded(game)
        _give_the_first_move_a_node(tree)
        nodes = nodes_of(tree)
        if not is_record:
            nodes[0].properties = {}
        main = list(tree.root.line())  # these are the first of the nodes too
        end = _end_of_game(main, game)
        if end < len(main):
            nodes[end].is_illegal = True
        info = {each.name: getattr(game, each.name) for each in dataclasses.fields(GameInfo)}
        placing, start = len(game.handicap_moves), _start(tree, main[:end])
        moves = [index for index, node in enumerate(main) if node.mover]
        for index, following in itertools.pairwise(moves[: placing + 1]):
            start, nodes[index].expected = index, _LETTERS[main[following].mover]
        return cls(GameInfo(**info), nodes, is_record, placing, start)

    def tree(self) -> GameTree:
        """The whole tree, with what the page has changed."""
        tree, nodes = GameTree(self.info.width, self.info.height), list[Node]()
        for data in self.nodes:
            node = self._node(data, tree)
            nodes.append(nodes[data.parent or 0].add(node) if nodes else node)
        tree.root = nodes[0]
        if not self.is_record:
            game = Game("", steps=np.zeros(0, STEP), **vars(self.info))
            tree.root.properties = headers_of(game) | tree.root.properties
        return tree

    def game(self) -> Game:
        """The game of a line without branches, which must be legal."""
        steps, turn = [], None
        for node in self.nodes:
            for vertex, filling in node.setup.items():
                steps.append((self._point_to_set_up(vertex), _FILLINGS.index(filling), False))
            if node.move:
                turn = (colour := parse_colour(node.move[0])).opponent
                point = parse_vertex(node.move[1], self.info.width, self.info.height)
                steps.append((point, colour, True))
            turn = parse_colour(stated) if (stated := node.turn or node.expected) else turn
        require_range("the number of moves and setup stones", len(steps), 0, MAX_STEPS)
        game = Game("", steps=np.array(steps, STEP), next_player=turn, **vars(self.info))
        _require_legal(game)
        return _with_handicap_placed(game, self.handicap_moves)

    def _node(self, data: NodeData, tree: GameTree) -> Node:
        node = Node()
        for name, values in data.properties.items():
            if not re.fullmatch("[A-Za-z]+[0-9]*", name):
                raise HaengmaError(f"{name[:20]!r} is not the name of an SGF property")
            is_comment = name == "C" and not values
            node.set(name, [escaped(data.comment)] if is_comment else [*map(well_formed, values)])
        written = _data_of(node, tree)
        if data.setup != written.setup:
            for name in SETUP_NAMES:
                vertices = (at for at, filling in data.setup.items() if f"A{filling}" == name)
                node.set(name, [tree.value_of(self._point_to_set_up(at)) for at in vertices])
        if data.move and not node.mover:
            move = Move(parse_colour(data.move[0]), data.move[1])
            node.properties |= tree.node_for(move).properties
        if data.turn and data.turn != written.turn:
            node.set("PL", [data.turn])
        if data.comment != written.comment:
            node.comment = data.comment
        return node

    def _point_to_set_up(self, vertex: str) -> int:
        if (point := parse_vertex(vertex, self.info.width, self.info.height)) == PASS:
            raise HaengmaError("a pass cannot be set up")
        return point


@dataclass
class OpenedRecord:
    """One of a file's `games`, which are counted up to 1,000. `notes` say what was repaired."""

    tree: TreeData
    games: int
    notes: list[str]


def open_record(name: str, data: bytes, number: int = 1) -> OpenedRecord:
    """One game, from 1, of a file that is no archive."""
    try:
        drafts = list(itertools.islice(drafts_in(name, data), _MOST_GAMES_COUNTED))
        require_range("the number of the game", number, 1, len(drafts))
        source, draft = drafts[number - 1]
        game = assemble(draft, source)
        tree = read_tree(draft, MAX_NODES)
    except UnreadableError as error:
        raise HaengmaError(f"{name}: {error}") from None
    return OpenedRecord(TreeData.of(game, tree), len(drafts), list(game.notes))


def nodes_of(tree: GameTree) -> list[NodeData]:
    """All of a tree's nodes, in the order of the file."""
    places, nodes = dict[Node | None, int](), list[NodeData]()
    for node, parent in tree.walk():
        places[node] = len(nodes)
        nodes.append(dataclasses.replace(_data_of(node, tree), parent=places.get(parent)))
    firsts: dict[int | None, Letter | None] = {}  # by node: who moves first after it
    for index, data in reversed(list(enumerate(nodes))):
        if not data.move and (data.setup or firsts.get(index) == "W"):
            data.expected = firsts.get(index)
        firsts[data.parent] = data.move[0] if data.move else firsts.get(index)
    return nodes


def _data_of(node: Node, tree: GameTree) -> NodeData:
    move, comment = tree.move_in(node), legible(node.comment)
    properties = {name: list(map(legible, values)) for name, values in node.properties.items()}
    if comment and properties["C"] == [escaped(comment)]:
        properties["C"] = []  # only its place, or a commentary would take twice the room
    return NodeData(
        move=move and (_LETTERS[move.colour], move.vertex),
        setup={vertex: _FILLINGS[colour] for vertex, colour in tree.setup_in(node).items()},
        turn=_LETTERS.get(node.turn),
        comment=comment,
        properties=properties,
    )


def _give_the_first_move_a_node(tree: GameTree) -> None:
    """If it is in the root, there is no position before it to show."""
    if mover := tree.root.mover:
        move = {mover.letter: tree.root.properties.pop(mover.letter)}
        tree.root.children = [Node(move, tree.root.children)]


def _end_of_game(main: list[Node], game: Game) -> int:
    """How many nodes of its record's main line a game has."""
    moves = [index for index, node in enumerate(main) if node.mover]
    played = len(game.handicap_moves) + game.move_count
    after = moves[played - 1] + 1 if played else 1
    ends_in_move = bool(game.move_count and game.steps[-1]["is_move"])
    for index, node in enumerate(main[after:], after):
        if node.mover or (ends_in_move and node.is_setup):
            return index
    return len(main)


def _start(tree: GameTree, main: list[Node]) -> int:
    """The node before the first move. Without moves, the first setup or the last to name a turn."""
    before = list(itertools.takewhile(lambda node: not node.mover, main))
    if before == main:
        setup = next((index for index, node in enumerate(main) if node.is_setup), 0)
        return max([setup, *(index for index, node in enumerate(main) if node.turn)])
    is_problem = any("AW" in node.properties for node in before)
    start = after_handing_over(tree, before[-1]) if is_problem else before[-1]
    return main.index(start) if start in main else len(before) - 1


def _require_legal(game: Game) -> None:
    rules, size = game.rule_set, (game.width, game.height)
    sound, why = replay_under(BoardState.blank(), *size, game.steps, rules.allows_suicide)
    if why != LEGAL:
        point, mover, is_move = game.steps[sound].item()
        what = f"{Colour(mover)} may not play {vertex_of(point)}: " if is_move else ""
        raise IllegalMoveError(what + WHY_STOPPED[why])


def _with_handicap_placed(game: Game, moves: int) -> Game:
    """As reading leaves it: the moves that place the handicap, if it has them all, are setup."""
    placing = tuple(game.moves[:moves])
    is_placing = all((colour == Colour.WHITE) == (at == "pass") for colour, at in placing)
    if not (moves and len(placing) == moves and is_placing):
        return game
    steps, first = game.steps.copy(), np.flatnonzero(game.steps["is_move"])[:moves]
    steps["is_move"][first] = False
    steps = np.delete(steps, first[steps["point"][first] == PASS])
    return dataclasses.replace(game, steps=steps, handicap_moves=placing)
