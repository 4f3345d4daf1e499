"""`haengma explain`: why the evaluator likes the moves that it likes."""

from typing import Annotated, Any

from rich.table import Table
from rich.text import Text

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.policy import MoveEvaluator
from haengma.policy.explanation import Factor, gamma_text, weightiest
from haengma.rules import Board, Colour
from haengma.search import SearchTrace
from haengma.study.position import KNOWLEDGE, explain_position
from haengma.text import counted, printable
from haengma.tools.console import Display, Report, table
from haengma.tools.options import Features, GameArgument, GameNumber, Model, Value, option
from haengma.tools.outputs import require_output, write_text
from haengma.tools.player_options import LimitOptions
from haengma.tools.reading import read_one
from haengma.tools.search_options import SearchOptions
from haengma.tools.tree_drawing import draw_trace
from haengma.value import StateEvaluator

_MARKS = "123456789"
_WEIGHTIEST = 8


def run(
    file: GameArgument,
    search: LimitOptions,
    search_options: SearchOptions,
    move: Annotated[int | None, option("Explain the position before this move.", "N")] = None,
    game: GameNumber = 1,
    model: Model = shipped.DEFAULT,
    value: Value = shipped.DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("Explain this many of the likeliest moves.", "N")] = 5,
    svg: Annotated[
        str | None,
        option("Draw the moves in this SVG file, or - for standard output.", "FILE", "--svg", "-o"),
    ] = None,
) -> Report:
    """It takes the game's last position unless you give --move, which counts from 1. With a limit
    such as --seconds, or with --tree, it searches the position too.
    """
    require_range("the number of moves", top, 0)
    limits = search.limits()
    if svg is not None:
        require_output(svg, [file, model, value, *(features or ())], is_model=False)
        if svg.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise HaengmaError(f"the picture is SVG, so {svg} is the wrong name for it")
    record = read_one(file, game)
    number = record.move_count + 1 if move is None else move
    board, size = record.board(number), (record.width, record.height)
    played = record.moves[number - 1].vertex if number <= record.move_count else None
    evaluator, leaves = MoveEvaluator.load(model, size), StateEvaluator.load(value, size)
    found = search_options.search(board, evaluator, leaves, limits)
    data = explain_position(board, evaluator, leaves, top, played, found)
    if svg is not None:
        picture = evaluator.explain(board, top).to_svg()
        write_text(svg, picture.encode(errors="replace"))
    yield {"source": record.source, "move": number} | data
    yield f"{printable(record.source)}, move {number}"
    yield from _display(board, data)
    if isinstance(found, SearchTrace):
        yield f"\n{draw_trace(found)}"


def _display(board: Board, data: dict[str, Any]) -> Display:
    moves, played = data["moves"], data["played"]
    last = f" The last move was {board.moves[-1].vertex}." if board.moves else ""
    yield f"{board.to_move} ({'X' if board.to_move == Colour.BLACK else 'O'}) to play.{last}\n"
    marks = {move["vertex"]: mark for move, mark in zip(moves, _MARKS, strict=False)}
    marks.pop("pass", None)
    yield board.diagram(marks)

    if moves:
        more = ", and of what their interactions add" if moves[0]["interactions"] else ""
        yield f"\nA move's strength is the product of its features' gammas{more}."
        yield "Beside them is its pattern, in which * is the move and # the edge."
        if len(moves[0]["features"]) > _WEIGHTIEST:
            yield "Only the weightiest have a row of their own; --json lists them all."
        for move in moves + ([played] if played and played not in moves else []):
            yield from _display_move(move, move == played)

    yield ""
    for name in KNOWLEDGE:
        sides = [f"{Colour(side)} {' '.join(each)}" for side, each in data[name].items() if each]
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


def _display_move(move: dict[str, Any], was_played: bool) -> Display:
    title = f"\n{move['rank']}. {move['vertex']}: {move['probability']:.1%}"
    title += f", strength {gamma_text(move['strength'])}"
    yield Text(title + (", played in the game" if was_played else ""), "bold")
    gammas = [(each["gamma"], each["group"], each["description"]) for each in move["features"]]
    side_by_side = Table.grid(padding=(0, 2))
    side_by_side.add_column()
    side_by_side.add_column(no_wrap=True)
    gamma_table = table([">Gamma", "Group", "The move"], _rows(gammas))
    side_by_side.add_row(gamma_table, move["pattern"] or "")
    yield side_by_side
    if move["interactions"]:
        shares = [
            (each["factor"], each["kind"], each["description"]) for each in move["interactions"]
        ]
        yield f"\nInteractions multiply that by {gamma_text(move['interaction'])}:"
        yield table([">Share", "Of", "In this setting"], _rows(shares))


def _rows(factors: list[Factor]) -> list[tuple[str, str, str]]:
    shown = weightiest(factors, _WEIGHTIEST)
    return [(gamma_text(factor), kind, words) for factor, kind, words in shown]


def _lead(colour: Colour, points: float) -> str:
    return f"{colour if points >= 0 else colour.opponent} leads by {abs(points):.1f}"
