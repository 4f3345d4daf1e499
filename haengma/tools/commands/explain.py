"""`haengma explain`: why the evaluator likes the moves that it likes."""

from typing import Annotated

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.search import SearchTrace
from haengma.study.position import explain_position
from haengma.text import printable
from haengma.tools.console import Report
from haengma.tools.explanation_display import position_display
from haengma.tools.options import (
    Features,
    GameArgument,
    GameNumber,
    Rank,
    RankedModel,
    Value,
    flag,
    option,
)
from haengma.tools.outputs import require_output, write_text
from haengma.tools.player_options import LimitOptions
from haengma.tools.ranked_models import load_model, model_for
from haengma.tools.reading import read_one
from haengma.tools.search_options import SearchOptions
from haengma.tools.tree_drawing import draw_trace
from haengma.value import StateEvaluator


def run(
    file: GameArgument,
    search: LimitOptions,
    search_options: SearchOptions,
    move: Annotated[int | None, option("Explain the position before this move.", "N")] = None,
    game: GameNumber = 1,
    model: RankedModel = None,
    rank: Rank = None,
    value: Value = shipped.DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("Explain this many of the likeliest moves.", "N")] = 5,
    details: Annotated[
        bool, flag("Also list each move's features and interactions.", "--details")
    ] = False,
    svg: Annotated[
        str | None,
        option("Draw the moves in this SVG file, or - for standard output.", "FILE", "--svg", "-o"),
    ] = None,
) -> Report:
    """It takes the game's last position unless you give --move, which counts from 1. With a limit
    such as --seconds, or with --tree, it searches the position too.
    """
    require_range("the number of moves", top, 0)
    limits, model = search.limits(), model_for(model, rank)
    if svg is not None:
        require_output(svg, [file, model, value], features, is_model=False)
        if svg.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise HaengmaError(f"the picture is SVG, so {svg} is the wrong name for it")
    record = read_one(file, game)
    number = record.move_count + 1 if move is None else move
    board, size = record.board(number), (record.width, record.height)
    played = record.moves[number - 1].vertex if number <= record.move_count else None
    evaluator, leaves = load_model(model, rank, size), StateEvaluator.load(value, size)
    found = search_options.search(board, evaluator, leaves, limits)
    data = explain_position(board, evaluator, leaves, top, played, found)
    if svg is not None:
        picture = evaluator.explain(board, top).to_svg()
        write_text(svg, picture.encode(errors="replace"))
    yield {"source": record.source, "move": number} | data
    yield f"{printable(record.source)}, move {number}"
    yield from [f"The chances are those of a {rank.lower()}."] if rank else []
    yield from position_display(board, data, model, details)
    if isinstance(found, SearchTrace):
        yield f"\n{draw_trace(found)}"
