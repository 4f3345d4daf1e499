"""`haengma explain`: why the evaluator likes the moves that it likes."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.patterns.database import as_on_board
from haengma.policy import MoveEvaluator, RatedMove
from haengma.policy.explanation import Factor, gamma_text, weightiest
from haengma.records import Game, read_game
from haengma.rules import Board, Colour, is_simple_eye, safe_territory, unconditionally_alive
from haengma.rules.board import in_board_order
from haengma.search import Searcher
from haengma.text import counted, printable
from haengma.tools.console import Report, table, warn
from haengma.tools.intake import require_output
from haengma.tools.opponent import limits_of
from haengma.tools.options import Thinking
from haengma.tools.weights import facts_of
from haengma.value import StateEvaluator

_MARKS = "123456789"
_WEIGHTIEST_GAMMAS, _WEIGHTIEST_SHARES = 8, 8


def explain_position(
    file: str,
    game_number: int,
    move: int | None,
    model_name: str,
    value_name: str,
    top: int,
    thinking: Thinking,
    svg: str | None,
) -> Report:
    """The position in which move number `move` is chosen."""
    require_range("the number of moves", top, 0)
    limits = limits_of(thinking)
    if svg is not None:
        require_output(svg, [file], is_model=False)
        if svg.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise HaengmaError(f"the picture is SVG, so {svg} is the wrong name for it")
    game = read_game(file, game_number)
    for note in game.notes:
        warn(f"{game.source}: {note}")
    number = game.move_count + 1 if move is None else move
    board = game.board(number)
    model = MoveEvaluator.load(model_name, (game.width, game.height))
    value = StateEvaluator.load(value_name, (game.width, game.height))
    ranked, assessment = model.rank_moves(board), value.assess(board)

    vertex = game.moves[number - 1].vertex if number <= game.move_count else None
    played = next((rank for rank, rated in enumerate(ranked) if rated.vertex == vertex), None)
    data = {
        "source": game.source,
        "move": number,
        "to_move": board.to_move.letter,
        "moves": [
            _move_facts(model, board, rated, rank) for rank, rated in enumerate(ranked[:top])
        ],
        "played": None if played is None else _move_facts(model, board, ranked[played], played),
        **_knowledge(board),
        "value": assessment.score,
        "win_probability": assessment.win_probability,
        "ownership": assessment.ownership,
        "search": limits and dataclasses.asdict(Searcher(model, value=value).search(board, limits)),
    }
    if svg is not None:
        storage.write_atomically(svg, model.explain(board, top).to_svg().encode(errors="replace"))
    return Report(data, lambda: _display(game, board, data))


def _move_facts(model: MoveEvaluator, board: Board, rated: RatedMove, rank: int) -> dict[str, Any]:
    pattern = next((each.pattern for each in rated.features if each.pattern), None)
    return {
        "vertex": rated.vertex,
        "rank": rank + 1,
        "probability": rated.probability,
        "strength": rated.strength,
        "features": list(map(facts_of, rated.features)),
        "interaction": rated.interaction,
        "interactions": list(map(dataclasses.asdict, model.interactions(board, rated.vertex))),
        "pattern": pattern and str(as_on_board(pattern, board, rated.vertex)),
    }


def _knowledge(board: Board) -> dict[str, dict[str, list[str]]]:
    """What the handcoded rules know, for each colour."""

    def eyes(board: Board, colour: Colour) -> set[str]:
        return {vertex for vertex in board.vertices() if is_simple_eye(board, vertex, colour)}

    questions = {
        "safe_stones": unconditionally_alive,
        "safe_territory": safe_territory,
        "eyes": eyes,
    }
    return {
        name: {side.letter: in_board_order(board, ask(board, side)) for side in Colour}
        for name, ask in questions.items()
    }


def _display(game: Game, board: Board, data: dict[str, Any]) -> Iterator[RenderableType]:
    moves, played = data["moves"], data["played"]
    yield f"{printable(game.source)}, move {data['move']}"
    last = f" The last move was {board.moves[-1].vertex}." if board.moves else ""
    yield f"{board.to_move} ({'X' if board.to_move == Colour.BLACK else 'O'}) to play.{last}\n"
    marks = {move["vertex"]: mark for move, mark in zip(moves, _MARKS, strict=False)}
    marks.pop("pass", None)
    yield board.diagram(marks)

    if moves:
        more = ", and of what their interactions add" if moves[0]["interactions"] else ""
        yield f"\nA move's strength is the product of its features' gammas{more}."
        yield "Beside them is its pattern, in which * is the move and # the edge."
        if len(moves[0]["features"]) > _WEIGHTIEST_GAMMAS:
            yield "Only the weightiest have a row of their own; --json lists them all."
        for move in moves + ([played] if played and played not in moves else []):
            yield from _display_move(move, move == played)

    yield ""
    for name in ("safe_stones", "safe_territory", "eyes"):
        sides = [
            f"{side} {' '.join(data[name][side.letter])}"
            for side in Colour
            if data[name][side.letter]
        ]
        yield f"{name.replace('_', ' ').capitalize()}: {'; '.join(sides) or 'none'}"
    yield (
        f"Static estimate: {_lead(Colour.BLACK, data['value'])}, with komi {board.komi:g}."
        f" Black's chance to win is {data['win_probability']:.0%}."
    )
    if search := data["search"]:
        yield (
            f"\nThe search plays {search['move']}, after {counted(search['nodes'], 'node')}"
            f" to depth {search['depth']}."
        )
        yield f"It expects {' '.join(search['line'])}: {_lead(board.to_move, search['score'])}."


def _display_move(move: dict[str, Any], was_played: bool) -> Iterator[RenderableType]:
    title = f"\n{move['rank']}. {move['vertex']}: {move['probability']:.1%}"
    title += f", strength {gamma_text(move['strength'])}"
    yield Text(title + (", played in the game" if was_played else ""), "bold")
    gammas = [(each["gamma"], each["group"], each["description"]) for each in move["features"]]
    side_by_side = Table.grid(padding=(0, 2))
    side_by_side.add_column()
    side_by_side.add_column(no_wrap=True)
    gamma_table = table([">Gamma", "Group", "The move"], _rows(gammas, _WEIGHTIEST_GAMMAS))
    side_by_side.add_row(gamma_table, move["pattern"] or "")
    yield side_by_side
    if move["interactions"]:
        shares = [
            (each["factor"], each["kind"], each["description"]) for each in move["interactions"]
        ]
        yield f"\nInteractions multiply that by {gamma_text(move['interaction'])}:"
        yield table([">Share", "Of", "In this setting"], _rows(shares, _WEIGHTIEST_SHARES))


def _rows(factors: list[Factor], most: int) -> list[tuple[str, str, str]]:
    return [(gamma_text(factor), kind, words) for factor, kind, words in weightiest(factors, most)]


def _lead(colour: Colour, points: float) -> str:
    return f"{colour if points >= 0 else colour.opponent} leads by {abs(points):.1f}"
