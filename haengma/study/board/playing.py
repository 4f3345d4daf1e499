"""The start and the end of a game against Haengma."""

from collections.abc import Collection
from typing import Any

from haengma.errors import require_range
from haengma.player import final_status
from haengma.records import Game
from haengma.records.game import result_of
from haengma.rules import Board, Colour
from haengma.rules.board import DEFAULT_KOMI, in_board_order
from haengma.rules.handicap import free_handicap
from haengma.rules.rule_sets import RULES_BY_SCORING


def new_game(
    width: int, height: int, handicap: int = 0, komi: float | None = None, scoring: str = "area"
) -> Game:
    """By default, komi is 7.5, or 0.5 with a handicap. A handicap of 1 is no stone."""
    board = Board(width, height, komi=usual_komi(handicap) if komi is None else komi)
    require_range("the handicap", handicap, 0, width * height - 1)
    if handicap >= 2:
        board = board.with_stones(free_handicap(width, height, handicap), Colour.BLACK)
        board.to_move = Colour.WHITE
    return Game.from_board(board, handicap=handicap, rules=RULES_BY_SCORING[scoring])


def usual_komi(handicap: int) -> float:
    """For a game with so many handicap stones."""
    return 0.5 if handicap else DEFAULT_KOMI


def final_count(
    game: Game, dead: Collection[str] | None = None, toggled: str | None = None
) -> dict[str, Any]:
    """The count by Haengma's own view of the dead stones, or else by the one that is given.

    The block of a `toggled` stone is first changed from dead to alive, or the other way.
    """
    board, scoring = game.position(), game.rule_set.scoring
    if dead is not None and toggled is not None and board[toggled]:
        block = board.block(toggled)
        dead = set(dead) - block if toggled in dead else {*dead, *block}
    status = final_status(board, scoring, dead=dead)
    return {
        "dead": in_board_order(board, status.dead),
        "owners": status.owners,
        "scoring": scoring,
        "komi": game.settled_komi + game.handicap_points,
        "assumptions": game.assumptions,
        "score": status.score,
        "result": result_of(status.score),
    }
