"""Games as trees, and as SGF text."""

import dataclasses
import itertools

import numpy as np

from haengma.records.game import Game
from haengma.records.headers.results import standard_result
from haengma.records.parsers.values import escaped
from haengma.records.trees.tree import SETUP_NAMES, GameTree, Node
from haengma.rules.grid import parse_vertex
from haengma.rules.steps import STEP


def to_sgf(game: Game, comment: str = "") -> str:
    """The game as an SGF record, to be saved as UTF-8. Records may be joined into a collection."""
    return as_tree(game, comment).to_sgf()


def as_tree(game: Game, comment: str = "") -> GameTree:
    """The game as a tree without branches. The comment is the root's."""
    tree = GameTree(game.width, game.height, Node(headers_of(game)))
    last = tree.root
    last.comment = comment
    for is_move, steps in itertools.groupby(game.steps.tolist(), key=lambda step: step[2]):
        if is_move:
            for point, colour, _ in steps:
                last = last.add(Node({" BW"[colour]: [tree.value_of(point)]}))
            continue
        last = last.add(Node()) if last.mover else last
        for point, colour in {point: colour for point, colour, _ in steps}.items():
            last.properties.setdefault(SETUP_NAMES[colour], []).append(tree.value_of(point))
    if game.next_player and not last.mover:
        last.set("PL", [game.next_player.letter])
    return tree


def as_recorded(game: Game) -> GameTree:
    """The same, but with the move numbers of the game's file: `handicap_moves` are moves again."""
    stones = sum(vertex != "pass" for _, vertex in game.handicap_moves)
    first = np.append(game.steps["is_move"], True).argmax()
    placing = [
        (parse_vertex(vertex, game.width, game.height), colour, True)
        for colour, vertex in game.handicap_moves
    ]
    steps = [game.steps[: first - stones], np.array(placing, STEP), game.steps[first:]]
    return as_tree(dataclasses.replace(game, steps=np.concatenate(steps)))


def headers_of(game: Game) -> dict[str, list[str]]:
    """The properties of a root that say what the game says of itself."""
    result = game.result and standard_result(game.result)
    headers = {
        "FF": 4,
        "CA": "UTF-8",
        "GM": 1,
        "SZ": game.width if game.width == game.height else f"{game.width}:{game.height}",
        "RU": game.rules,
        "HA": game.handicap or None,
        "KM": game.komi,
        "PB": game.black,
        "BR": game.black_rank,
        "PW": game.white,
        "WR": game.white_rank,
        "DT": game.date,
        "PC": game.server,
        "RE": result,
        "GC": f"Result: {game.result}" if result == "?" != game.result else None,
    }
    return {
        name: [escaped(str(value))] for name, value in headers.items() if value not in (None, "")
    }
