"""Games as SGF text."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from haengma.records.game import Game
from haengma.records.results import standard_result
from haengma.rules import Colour, Move
from haengma.rules.grid import PASS, column_of, parse_vertex, row_of

SETUP_NAMES = ("AE", "AB", "AW")  # by colour
HEADERS = ("FF", "GM", "CA", "SZ", "RU", "HA", "KM", "PB", "BR", "PW", "WR", "DT", "RE")


@dataclass
class Variation:
    """A move, and those that may follow it."""

    move: Move
    comment: str = ""
    replies: list["Variation"] = field(default_factory=list)


def add_line(tree: list[Variation], mover: Colour, line: Sequence[str], comment: str) -> None:
    """Add what is new of a line. The comment goes on its last move, if that is new."""
    branch = next((each for each in tree if each.move.vertex == line[0]), None)
    if branch is None:
        tree.append(branch := Variation(Move(mover, line[0]), "" if line[1:] else comment))
    if line[1:]:
        add_line(branch.replies, mover.opponent, line[1:], comment)


def to_sgf(game: Game, comment: str = "") -> str:
    """The game as an SGF record, to be saved as UTF-8. Records may be joined into a collection."""
    return sgf_grammar.serialise_game_tree(_tree_of(game, comment)).decode()


def with_variations(game: Game, comment: str, variations: Sequence[Variation]) -> str:
    """The same, with ways to go on from the end of the game."""
    tree = _tree_of(game, comment)
    _graft(tree, variations, game)
    return sgf_grammar.serialise_game_tree(tree).decode()


def variation_text(variation: Variation, game: Game) -> bytes:
    """One variation of a game, in its parentheses."""
    _graft(tree := sgf_grammar.Coarse_game_tree(), [variation], game)
    return sgf_grammar.serialise_game_tree(tree, wrap=None).strip()


def _graft(tree: sgf_grammar.Coarse_game_tree, variations: Sequence[Variation], game: Game) -> None:
    for each in variations:
        branch, (colour, vertex) = tree, each.move
        if len(variations) > 1:
            tree.children.append(branch := sgf_grammar.Coarse_game_tree())
        node = {colour.letter: [letters_of(parse_vertex(vertex, game.width, game.height), game)]}
        branch.sequence.append(node | ({"C": [escaped(each.comment)]} if each.comment else {}))
        _graft(branch, each.replies, game)


def root_of(game: Game, comment: str = "") -> dict[str, list[bytes]]:
    """The first node: those of the HEADERS that the game has, and any comment."""
    size = f"{game.width}" if game.width == game.height else f"{game.width}:{game.height}"
    rules = game.rules, game.handicap or None, game.komi
    players = game.black, game.black_rank, game.white, game.white_rank
    values = (
        4,
        1,
        "UTF-8",
        size,
        *rules,
        *players,
        game.date,
        game.result and standard_result(game.result),
    )
    pairs = *zip(HEADERS, values, strict=True), ("C", comment)
    return {name: [escaped(str(value))] for name, value in pairs if value not in (None, "")}


def _tree_of(game: Game, comment: str) -> sgf_grammar.Coarse_game_tree:
    nodes = [root_of(game, comment)]
    for is_move, steps in itertools.groupby(game.steps.tolist(), key=lambda step: step[2]):
        if is_move:
            nodes += [{" BW"[colour]: [letters_of(point, game)]} for point, colour, _ in steps]
            continue
        if len(nodes) > 1:
            nodes.append({})
        for point, colour in {point: colour for point, colour, _ in steps}.items():
            nodes[-1].setdefault(SETUP_NAMES[colour], []).append(letters_of(point, game))
    if game.next_player and not (len(game.steps) and game.steps[-1]["is_move"]):
        nodes[-1]["PL"] = [game.next_player.letter.encode()]

    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = nodes
    return tree


def escaped(text: str) -> bytes:
    """Text as an SGF value, in UTF-8."""
    return sgf_grammar.escape_text(text.encode(errors="replace"))


def letters_of(point: int, game: Game) -> bytes:
    """A point as SGF writes it."""
    if point == PASS:
        return b""
    return bytes([ord("a") + column_of(point), ord("a") + game.height - 1 - row_of(point)])
