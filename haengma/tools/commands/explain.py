"""`haengma explain`: why the evaluator likes the moves that it likes."""

from typing import Annotated

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.text import printable
from haengma.tools.display.console import Report, warn
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    Features,
    GameArgument,
    GameNumber,
    Rank,
    RankedModel,
    Value,
    flag,
    option,
)
from haengma.tools.options.players import LimitOptions
from haengma.tools.options.search import SearchOptions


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
    such as --seconds, or with --tree, it searches the position too. Unless you give a model, that
    is the player's search, with the model that the value network was fitted with.
    """
    with importing():
        from haengma.search import SearchTrace
        from haengma.study.analysts import Position
        from haengma.study.board.position import explain_position
        from haengma.tools.display.explanation import position_display
        from haengma.tools.display.tree_drawing import draw_trace
        from haengma.tools.options.game_reader import read_one
        from haengma.tools.options.outputs import require_output, write_text
        from haengma.tools.options.ranked_models import load_model, model_for
        from haengma.value import StateEvaluator
        from haengma.value.value_choice import shipped_model_for

    require_range("the number of moves", top, 0)
    is_chosen = model is not None or rank is not None
    limits, model = search.limits(), model_for(model, rank)
    if svg is not None:
        require_output(svg, [file, model, value], features, is_model=False)
        if svg.lower().endswith((".png", ".jpg", ".jpeg", ".pdf")):
            raise HaengmaError(f"the picture is SVG, so {svg} is the wrong name for it")
    record = read_one(file, game)
    number = record.last_number + 1 if move is None else move
    board, size = Position.of(record, number).by_area(), (record.width, record.height)
    played = chosen.vertex if (chosen := record.choices.get(number)) else None
    for assumption in record.assumptions:
        warn(f"{record.source}: {assumption}")
    evaluator, leaves = load_model(model, rank, size), StateEvaluator.load(value, size)
    found, guide = None, model if is_chosen else shipped_model_for(leaves) or model
    if search_options.is_wanted(limits):
        searched = evaluator if guide == model else load_model(guide, None, size)
        found = search_options.search(board, searched, leaves, limits)
    data = explain_position(board, evaluator, leaves, top, played, found)
    if found:
        data["search"]["model"] = guide
    if svg is not None:
        picture = evaluator.explain(board, top).to_svg()
        write_text(svg, picture.encode(errors="replace"))
    yield {"source": record.source, "move": number} | data
    yield f"{printable(record.source)}, move {number}"
    yield from [f"The chances are those of a {rank.lower()}."] if rank else []
    yield from position_display(board, record.settled_komi, data, model, details)
    if found:
        yield f"It searched with the model {printable(guide)}. {found.ordering}"
    if isinstance(found, SearchTrace):
        yield f"\n{draw_trace(found)}"
