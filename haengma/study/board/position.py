"""What the model, the rules, the state evaluator and the search make of one position."""

from dataclasses import asdict
from typing import Any

from haengma.explaining.explainer import ExplainedMove, Explainer
from haengma.patterns.database import as_on_board
from haengma.policy import MoveEvaluator, RatedMove
from haengma.rules import Board, Colour, safe_territory, unconditionally_alive
from haengma.rules.board import in_board_order
from haengma.rules.knowledge import simple_eyes
from haengma.search import SearchResult
from haengma.study.listings import weight_row
from haengma.value import StateEvaluator

KNOWLEDGE = {
    "safe_stones": unconditionally_alive,
    "safe_territory": safe_territory,
    "eyes": simple_eyes,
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
    model = model.for_size(board.width, board.height)
    ranked, assessment = model.rank_moves(board), value.assess(board)
    explainer = Explainer(model.model, board, ranked)
    listed = [explainer.explain(move.vertex, reads=True) for move in ranked[:top]]
    of_the_game = [
        explainer.explain(move.vertex, reads=True) for move in ranked if move.vertex == played
    ]
    rivals = dict.fromkeys([*listed[1:2], *of_the_game] if listed else ())

    def row(move: ExplainedMove) -> dict[str, Any]:
        return asdict(move) | _details(explainer, board, ranked[move.rank - 1])

    knowledge = {
        name: {side.letter: in_board_order(board, find(board, side)) for side in Colour}
        for name, find in KNOWLEDGE.items()
    }
    return {
        "to_move": board.to_move.letter,
        "moves": list(map(row, listed)),
        "played": next(map(row, of_the_game), None),
        "comparisons": [listed[0].why_ahead_of(each) for each in rivals if each.rank > 1],
        **knowledge,
        "value": assessment.score,
        "win_probability": assessment.win_probability,
        "ownership": assessment.ownership,
        "search": search and asdict(search),
    }


def _details(explainer: Explainer, board: Board, rated: RatedMove) -> dict[str, Any]:
    pattern = next((each.pattern for each in rated.features if each.pattern), None)
    return {
        "strength": rated.strength,
        "features": list(map(weight_row, rated.features)),
        "interaction": rated.interaction,
        "correction": rated.correction,
        "interactions": list(map(asdict, explainer.interactions(rated.vertex))),
        "pattern": pattern and str(as_on_board(pattern, board, rated.vertex)),
    }
