"""The count of a game, as players would make it: dead stones by groups, and each side's total."""

from collections.abc import Collection
from typing import Any

import numpy as np

from haengma.player import final_status
from haengma.player.dead_stones import beside, pieces
from haengma.records import Game
from haengma.records.game import result_of
from haengma.rules import Board, Colour
from haengma.rules.board import SIGNS, all_points, in_board_order, stone_at


def final_count(game: Game, dead: Collection[str] | None = None) -> dict[str, Any]:
    """The count by Haengma's own view of the dead stones, or else by the one that is given."""
    board, scoring = game.position(), game.rule_set.scoring
    status = final_status(board, scoring, dead=dead)

    def parts(side: Colour) -> dict[str, float]:
        points = {"territory": sum(status.owners[at] == SIGNS[side] for at in status.territory)}
        if scoring == "area":
            points["stones"] = len(board.stones(side) - status.dead)
        else:
            dead = status.dead & board.stones(side.opponent)
            points["prisoners"] = board.captures(side) + len(dead)
        return {name: float(each) for name, each in points.items()} | {
            "komi": board.komi if side == Colour.WHITE else 0
        }

    return {
        "dead": in_board_order(board, status.dead),
        "territory": {at: status.owners[at] for at in status.territory},
        "scoring": scoring,
        "parts": {side.letter: parts(side) for side in Colour},
        "assumptions": game.assumptions,
        "score": status.score,
        "result": result_of(status.score),
    }


def toggled(game: Game, dead: Collection[str] | None, vertex: str) -> set[str]:
    """The `dead` stones, by default Haengma's, once the group at a vertex is changed over."""
    board = game.position()
    stone_at(board, vertex)
    judged = final_status(board, game.rule_set.scoring).dead
    dead, group = set(judged if dead is None else dead), _group_at(board, vertex.upper(), judged)
    return dead - group if vertex.upper() in dead else dead | group


def _group_at(board: Board, vertex: str, dead: Collection[str]) -> set[str]:
    """The stones that live or die with the one at a vertex, if these are thought to be `dead`.

    Dead stones belong together if no living stone of the other colour parts them. Living ones do
    if they share their territory, or a liberty.
    """
    vertices = np.reshape(board.vertices(), (board.height, board.width))
    colours = board.state.colour[all_points(board)].reshape(vertices.shape)
    is_dead, is_own = np.isin(vertices, list(dead)), colours == board[vertex]
    stones = is_own & (is_dead == (vertex in dead))
    walls = (colours != 0) & ~is_own & ~is_dead
    links = ~walls & ~is_own
    if vertex not in dead:
        links &= beside(stones) | ~beside(walls)
    area = next(each for each in pieces(stones | links) if each[vertices == vertex].any())
    return set(vertices[area & stones].tolist())
