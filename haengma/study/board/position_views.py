"""Quick answers about the last position of a game, for a board that somebody is clicking on."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from haengma.patterns.database import as_on_board, pattern_rows
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Colour, safe_territory, unconditionally_alive
from haengma.rules.diagram import rows_of
from haengma.rules.picture import star_cells
from haengma.search import Searcher
from haengma.search.multi_pv import analyse
from haengma.study.analysts import Position
from haengma.value import StateEvaluator

_LEAST_LISTED = 0.001  # a probability


def board_data(game: Game) -> dict[str, Any]:
    """What it takes to draw the position."""
    board = game.board()
    return {
        "rows": rows_of(board.state),
        "stars": star_cells(game.width, game.height),
        "to_move": board.to_move.letter,
        "captures": {side.letter: board.captures(side) for side in Colour},
        "is_over": board.is_over(),
    }


def overview(game: Game, model: MoveEvaluator, value: StateEvaluator) -> dict[str, Any]:
    """The likeliest moves, Black's lead, the ownership, and what Benson's algorithm proves safe."""
    position = Position.of(game)
    board, count = position.by_area(), position.settled_lead()
    probabilities = model.probabilities(board)
    order = np.argsort(-probabilities, kind="stable")[: np.sum(probabilities >= _LEAST_LISTED)]
    lead, _, ownership = value.estimate(board, symmetries=2)
    return {
        "moves": [(board.vertex_at(each), probabilities.item(each)) for each in order.tolist()],
        "lead": lead - board.komi if count is None else count,
        "ownership": dict(zip(board.vertices(), ownership.round(2).tolist(), strict=True)),
        "safe": {
            side.letter: sorted({*unconditionally_alive(board, side), *safe_territory(board, side)})
            for side in Colour
        },
    }


def explained(game: Game, model: MoveEvaluator, vertex: str) -> dict[str, Any]:
    """A legal move in words, with its pattern as it lies on the board."""
    board = game.board()
    move = model.explain_move(board, vertex)
    pattern = None if move.vertex == "pass" else model.patterns.match(board, vertex)
    rows = pattern and pattern_rows(as_on_board(pattern, board, vertex))
    return asdict(move) | {"title": move.title, "pattern": rows}


def searched(game: Game, searcher: Searcher) -> Iterator[dict[str, Any]]:
    """The best line and Black's lead at its end, again and again as the search goes deeper."""
    position = Position.of(game)
    for best, *_ in analyse(searcher, position.by_area(), {}):
        yield {"line": best.line, "lead": position.sign * best.lead}
