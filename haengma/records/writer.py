"""Games as SGF text."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from haengma.records.game import Game
from haengma.records.results import standard_result
from haengma.rules import Move
from haengma.rules.grid import PASS, column_of, parse_vertex, row_of

_SETUP_NAMES = ("AE", "AB", "AW")  # by colour


@dataclass
class Variation:
    """A move, and those that may follow it."""

    move: Move
    comment: str = ""
    replies: list["Variation"] = field(default_factory=list)


def to_sgf(game: Game, comment: str = "") -> str:
    """The game as an SGF record, to be saved as UTF-8. Records may be joined into a collection."""
    return sgf_grammar.serialise_game_tree(_tree_of(game, comment)).decode()


def with_variations(game: Game, comment: str, variations: Sequence[Variation]) -> str:
    """The same, with ways to go on from the end of the game."""
    tree = _tree_of(game, comment)
    _graft(tree, variations, game)
    return sgf_grammar.serialise_game_tree(tree).decode()


def _graft(tree: sgf_grammar.Coarse_game_tree, variations: Sequence[Variation], game: Game) -> None:
    for each in variations:
        branch, (colour, vertex) = tree, each.move
        if len(variations) > 1:
            tree.children.append(branch := sgf_grammar.Coarse_game_tree())
        node = {colour.letter: [_letters(parse_vertex(vertex, game.width, game.height), game)]}
        branch.sequence.append(node | ({"C": [escaped(each.comment)]} if each.comment else {}))
        _graft(branch, each.replies, game)


def _tree_of(game: Game, comment: str) -> sgf_grammar.Coarse_game_tree:
    size = f"{game.width}" if game.width == game.height else f"{game.width}:{game.height}"
    headers = {
        "FF": "4",
        "GM": "1",
        "CA": "UTF-8",
        "SZ": size,
        "RU": game.rules,
        "HA": str(game.handicap) if game.handicap else None,
        "KM": None if game.komi is None else str(game.komi),
        "PB": game.black,
        "BR": game.black_rank,
        "PW": game.white,
        "WR": game.white_rank,
        "DT": game.date,
        "RE": game.result and standard_result(game.result),
        "C": comment,
    }
    nodes = [{name: [escaped(text)] for name, text in headers.items() if text}]
    for is_move, steps in itertools.groupby(game.steps.tolist(), key=lambda step: step[2]):
        if is_move:
            nodes += [{" BW"[colour]: [_letters(point, game)]} for point, colour, _ in steps]
            continue
        if len(nodes) > 1:
            nodes.append({})
        for point, colour in {point: colour for point, colour, _ in steps}.items():
            nodes[-1].setdefault(_SETUP_NAMES[colour], []).append(_letters(point, game))
    if game.next_player and not (len(game.steps) and game.steps[-1]["is_move"]):
        nodes[-1]["PL"] = [game.next_player.letter.encode()]

    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = nodes
    return tree


def escaped(text: str) -> bytes:
    """Text as an SGF value, in UTF-8."""
    return sgf_grammar.escape_text(text.encode(errors="replace"))


def _letters(point: int, game: Game) -> bytes:
    if point == PASS:
        return b""
    return bytes([ord("a") + column_of(point), ord("a") + game.height - 1 - row_of(point)])
