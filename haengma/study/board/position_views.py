"""Quick answers about the last position of a game, for a board that somebody is clicking on."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from haengma.patterns.database import as_on_board, pattern_rows
from haengma.player.pass_and_resign import has_opponent_passed
from haengma.policy import MoveEvaluator
from haengma.reading import group_status, read
from haengma.records import Game
from haengma.rules import Board, Colour, safe_territory, unconditionally_alive
from haengma.search import Searcher
from haengma.search.multi_pv import analyse
from haengma.study.analysts import Analyst, Position, analyse_move
from haengma.value import StateEvaluator

_LEAST_LISTED = 0.001  # a probability
_MOVES_AHEAD = 5  # as in a review
_LONGEST_LINE = 10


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
    return asdict(move) | {"pattern": rows}


def weighed(game: Game, analyst: Analyst, vertices: Sequence[str]) -> list[dict[str, Any]]:
    """Some moves and the analyst's own: the best first, each with its line and its cost in points.

    It looks equally far ahead from each, so that their leads can be compared.
    """
    position = Position.of(game)
    moves = dict.fromkeys([*analyst.analyse(position, 1).line, *vertices])
    found = [analyse_move(analyst, position, move, _MOVES_AHEAD) for move in moves]
    found.sort(key=lambda each: -each.lead)
    return [{"vertex": line[0], "cost": found[0].lead - lead, "line": line} for lead, line in found]


def group_data(game: Game, vertex: str) -> dict[str, Any]:
    """The status of the group that has a stone, and the lines that were read to the end.

    A group in the open can seldom be read to its life or death, but a capture of its block can.
    """
    found = group_status(board := game.board(), vertex)
    text, readings = found.text, [found.if_defended, found.if_attacked]
    if found.status == "unknown" and (capture := read(board, "capture", vertex)).succeeds:
        readings = [capture, rescue := read(board, "rescue", vertex)]
        text += f" {capture.colour} can capture the stones at {vertex.upper()} with {capture.move}."
        text += f" {rescue.colour} cannot save them." if rescue.fails else ""
    readings = readings[::-1] if found.status == "alive" else readings
    lines = [each.line for each in readings if each.grade and each.line]
    lettered = [[(colour.letter, at) for colour, at in line] for line in lines]
    return {"status": found.status, "text": text, "stones": found.stones, "lines": lettered}


def searched(game: Game, searcher: Searcher) -> Iterator[dict[str, Any]]:
    """The best line and Black's lead at its end, again and again as the search goes deeper."""
    position = Position.of(game)
    for best, *_ in analyse(searcher, _in_play(position.by_area()), {}):
        yield {"line": best.line[:_LONGEST_LINE], "lead": position.sign * best.lead}


def _in_play(board: Board) -> Board:
    """After a pass it has no past, so that another cannot end the game with dead stones alive."""
    return board.with_stones([], None) if has_opponent_passed(board) else board
