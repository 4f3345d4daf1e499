"""A whole game tree, with its variations and comments, as a flat list that JSON can hold."""

import contextlib
import dataclasses
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from sgfmill import sgf_grammar

from haengma.errors import HaengmaError, require_range
from haengma.records.assemble import assemble
from haengma.records.draft import Draft, UnreadableError
from haengma.records.encodings import encoding_of
from haengma.records.game import Game
from haengma.records.limits import MAX_STEPS
from haengma.records.reader import drafts_in
from haengma.records.writer import HEADERS, SETUP_NAMES, escaped, letters_of, root_of
from haengma.rules import Colour, IllegalMoveError
from haengma.rules.grid import PASS, parse_colour, parse_vertex, point_at, require_size, vertex_of
from haengma.rules.moves import LEGAL
from haengma.rules.state import BoardState
from haengma.rules.steps import STEP, WHY_STOPPED, replay

Letter = Literal["B", "W"]
Filling = Literal["E", "B", "W"]  # a point is emptied, or gets a stone

MAX_NODES = 20_000
_MOST_GAMES_COUNTED = 1000
_FILLINGS: tuple[Filling, ...] = ("E", "B", "W")  # by colour
_LETTERS: dict[int, Letter] = {Colour.BLACK: "B", Colour.WHITE: "W"}
_UNDERSTOOD = {"B", "W", "C", "PL", *SETUP_NAMES, *HEADERS}


@dataclass
class Node:
    """A move, or else some setup. `turn` says who is next, if the last move does not.

    `other` has the SGF properties that mean nothing to Haengma, as they were written.
    """

    parent: int | None = None
    move: tuple[Letter, str] | None = None
    setup: dict[str, Filling] = field(default_factory=dict)
    turn: Letter | None = None
    comment: str = ""
    other: dict[str, list[str]] = field(default_factory=dict)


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


@dataclass
class GameTree:
    """The root is the first of the `nodes`. Each comes after its parent and its elder siblings."""

    info: GameInfo
    nodes: list[Node]

    def __post_init__(self) -> None:
        require_size(self.info.width, self.info.height)
        require_range("the handicap", self.info.handicap, 0, self.info.width * self.info.height)
        require_range("the number of nodes in a game tree", len(self.nodes), 1, MAX_NODES)
        parents = enumerate(node.parent for node in self.nodes[1:])
        if any(parent is None or not 0 <= parent <= index for index, parent in parents):
            raise HaengmaError("each node of a game tree must come after its parent")

    @classmethod
    def of(cls, game: Game) -> "GameTree":
        """A game as a tree without branches."""
        nodes = [Node()]
        for point, colour, is_move in game.steps.tolist():
            if is_move or nodes[-1].move:
                nodes.append(Node(len(nodes) - 1))
            if is_move:
                nodes[-1].move = _LETTERS[colour], vertex_of(point)
            else:
                nodes[-1].setup[vertex_of(point)] = _FILLINGS[colour]
        if game.next_player and not nodes[-1].move:
            nodes[-1].turn = _LETTERS[game.next_player]
        return cls(_info_of(game), _with_turns(nodes))

    def game(self) -> Game:
        """The main line, which must be legal."""
        width, height, steps, turn = self.info.width, self.info.height, [], None
        for node in self._main_line():
            for vertex, filling in node.setup.items():
                steps.append((self._point_of(vertex), _FILLINGS.index(filling), False))
            if node.move:
                turn = (colour := parse_colour(node.move[0])).opponent
                steps.append((parse_vertex(node.move[1], width, height), colour, True))
            turn = parse_colour(node.turn) if node.turn else turn
        require_range("the number of moves and setup stones", len(steps), 0, MAX_STEPS)
        sound, why = replay(BoardState.blank(), width, height, array := np.array(steps, STEP))
        if why != LEGAL:
            point, mover, is_move = steps[sound]
            what = f"{Colour(mover)} may not play {vertex_of(point)}: " if is_move else ""
            raise IllegalMoveError(what + WHY_STOPPED[why])
        return Game("", steps=array, next_player=turn, **vars(self.info))

    def to_sgf(self) -> str:
        """The whole tree, to be saved as UTF-8."""
        game, children = Game("", steps=np.zeros(0, STEP), **vars(self.info)), self._children()
        whole = sgf_grammar.Coarse_game_tree()
        trees = {0: whole}
        for index, node in enumerate(self.nodes):
            if index:
                trees[index] = tree = trees[node.parent or 0]
                if len(children[node.parent or 0]) > 1:
                    trees[index] = sgf_grammar.Coarse_game_tree()
                    tree.children.append(trees[index])
            trees[index].sequence.append(
                ({} if index else root_of(game)) | self._properties(node, game)
            )
        return sgf_grammar.serialise_game_tree(whole).decode()

    def _properties(self, node: Node, game: Game) -> dict[str, list[bytes]]:
        found = defaultdict[str, list[bytes]](list)
        for vertex, filling in node.setup.items():
            found[f"A{filling}"].append(letters_of(self._point_of(vertex), game))
        if node.move:
            found[node.move[0]].append(
                letters_of(parse_vertex(node.move[1], game.width, game.height), game)
            )
        for name, text in (("PL", node.turn), ("C", node.comment)):
            if text:
                found[name].append(escaped(text))
        for name, texts in node.other.items():
            if texts and re.fullmatch("[A-Z]{1,8}", name) and name not in _UNDERSTOOD:
                found[name] = list(map(escaped, texts))
        return found

    def _point_of(self, vertex: str) -> int:
        if (point := parse_vertex(vertex, self.info.width, self.info.height)) == PASS:
            raise HaengmaError("a pass cannot be set up")
        return point

    def _children(self) -> dict[int, list[int]]:
        children = defaultdict(list)
        for index, node in enumerate(self.nodes[1:], 1):
            children[node.parent or 0].append(index)
        return children

    def _main_line(self) -> Iterator[Node]:
        children, indices = self._children(), [0]
        while indices:
            yield self.nodes[indices[0]]
            indices = children[indices[0]]


@dataclass
class OpenedRecord:
    """One of a file's `games`, which are counted up to 1,000. `notes` say what was repaired."""

    tree: GameTree
    games: int
    notes: list[str]


def open_record(name: str, data: bytes, number: int = 1) -> OpenedRecord:
    """One game, from 1, of a file that is no archive."""
    try:
        drafts = list(itertools.islice(drafts_in(name, data), _MOST_GAMES_COUNTED))
        require_range("the number of the game", number, 1, len(drafts))
        source, draft = drafts[number - 1]
        game = assemble(draft, source)
    except UnreadableError as error:
        raise HaengmaError(f"{name}: {error}") from None
    tree, notes = _whole_tree(draft, game), list(game.notes)
    if tree is None and draft.sgf:
        notes.append("the record needed repairs, so only its main line could be read")
    return OpenedRecord(tree or GameTree.of(game), len(drafts), notes)


def _whole_tree(draft: Draft, game: Game) -> GameTree | None:
    """None unless a strict reading has the same main line as our forgiving one."""
    text = draft.sgf.decode(encoding_of(draft.sgf, draft.headers.get("CA", "")), "replace")
    text = re.sub(r"^\s*\((?!\s*;)", "(;", text)  # some servers leave out the first semicolon
    with contextlib.suppress(ValueError):
        nodes, trunk = [Node()], sgf_grammar.parse_sgf_game(text.encode())
        waiting = [(trunk, 0)]
        while waiting:
            branch, parent = waiting.pop()
            for properties in branch.sequence:
                parent = _add_node(nodes, parent, properties, game, branch is trunk)
            waiting += [(child, parent) for child in reversed(branch.children)]
        tree = GameTree(_info_of(game), _with_turns(nodes))
        main = tree.game()
        if (main.moves, set(main.setup)) == (game.moves, set(game.setup)):
            return tree
    return None


def _add_node(
    nodes: list[Node], parent: int, properties: dict[str, list[bytes]], game: Game, is_trunk: bool
) -> int:
    """What comes before the first move and the first branch goes into the root."""
    texts = {
        name: [sgf_grammar.text_value(each).decode() for each in values]
        for name, values in properties.items()
    }
    mover = next((each for each in _LETTERS.values() if each in texts), None)
    is_root = is_trunk and len(nodes) == 1 and not (mover or nodes[0].setup or nodes[0].other)
    if not is_root:
        nodes.append(Node(parent))
    node = nodes[-1]
    for filling in _FILLINGS:
        for value in " ".join(texts.get(f"A{filling}", ())).replace(",", " ").split():
            node.setup |= dict.fromkeys(_vertices(value, game), filling)
    if mover:
        node.move = mover, next(_vertices(texts[mover][0], game), "pass")
    node.turn = next((each for each in _LETTERS.values() if [each] == texts.get("PL")), node.turn)
    node.comment = "\n".join(filter(None, [node.comment, *texts.get("C", ())]))
    node.other = {name: values for name, values in texts.items() if name not in _UNDERSTOOD}
    return len(nodes) - 1


def _vertices(value: str, game: Game) -> Iterator[str]:
    """Those of a point such as `aa`, or of a rectangle such as `aa:cc`, that are on the board."""
    numbers = [ord(letter) - ord("a") for letter in value.strip().replace(":", "")]
    if len(numbers) in (2, 4):
        columns, rows = sorted(numbers[::2]), sorted(numbers[1::2])
        for column in range(max(columns[0], 0), min(columns[-1] + 1, game.width)):
            for row in range(max(rows[0], 0), min(rows[-1] + 1, game.height)):
                yield vertex_of(point_at(column, game.height - 1 - row))


def _with_turns(nodes: list[Node]) -> list[Node]:
    """Where a record does not say who is next after a setup, it is whoever moves first."""
    firsts: dict[int | None, Letter | None] = {}
    for index, node in reversed(list(enumerate(nodes))):
        if not node.move and (node.setup or firsts.get(index) == "W"):
            node.turn = node.turn or firsts.get(index)
        firsts[node.parent] = node.move[0] if node.move else firsts.get(index)
    return nodes


def _info_of(game: Game) -> GameInfo:
    return GameInfo(
        **{each.name: getattr(game, each.name) for each in dataclasses.fields(GameInfo)}
    )
