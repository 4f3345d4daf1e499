"""What the model, the rules, the state evaluator and the search make of one position."""

from dataclasses import asdict
from typing import Any

from haengma.patterns.database import as_on_board
from haengma.policy import MoveEvaluator, RatedMove
from haengma.rules import Board, Colour, is_simple_eye, safe_territory, unconditionally_alive
from haengma.rules.board import in_board_order
from haengma.search import SearchResult
from haengma.study.listings import weight_row
from haengma.value import StateEvaluator


def _simple_eyes(board: Board, colour: Colour) -> set[str]:
    return {vertex for vertex in board.vertices() if is_simple_eye(board, vertex, colour)}


KNOWLEDGE = {
    "safe_stones": unconditionally_alive,
    "safe_territory": safe_territory,
    "eyes": _simple_eyes,
}


def explain_position(
    board: Board,
    model: MoveEvaluator,
    value: StateEvaluator,
    top: int = 5,
    played: str | None = None,
    search: SearchResult | None = None,
) -> dict[str, Any]:
    """The `top` moves and the one `played`, and any `search`, as `haengma explain` has them."""
    ranked, assessment = list(enumerate(model.rank_moves(board), 1)), value.assess(board)
    of_the_game = (_move(model, board, *each) for each in ranked if each[1].vertex == played)
    knowledge = {
        name: {side.letter: in_board_order(board, find(board, side)) for side in Colour}
        for name, find in KNOWLEDGE.items()
    }
    return {
        "to_move": board.to_move.letter,
        "moves": [_move(model, board, *each) for each in ranked[:top]],
        "played": next(of_the_game, None),
        **knowledge,
        "value": assessment.score,
        "win_probability": assessment.win_probability,
        "ownership": assessment.ownership,
        "search": search and asdict(search),
    }


def _move(model: MoveEvaluator, board: Board, rank: int, rated: RatedMove) -> dict[str, Any]:
    pattern = next((each.pattern for each in rated.features if each.pattern), None)
    return {
        "vertex": rated.vertex,
        "rank": rank,
        "probability": rated.probability,
        "strength": rated.strength,
        "features": list(map(weight_row, rated.features)),
        "interaction": rated.interaction,
        "interactions": list(map(asdict, model.interactions(board, rated.vertex))),
        "pattern": pattern and str(as_on_board(pattern, board, rated.vertex)),
    }
