"""`haengma weights`: what a model or a state evaluator has learnt about each feature."""

from typing import Annotated

from haengma.errors import HaengmaError, require_range
from haengma.tools.display.console import show_report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    MODELS,
    Features,
    Json,
    MinPlayed,
    ModelSize,
    Rank,
    argument,
    option,
    parse_size,
)


def run(
    model: Annotated[
        str | None, argument(f"Give {MODELS}. The default is best, or human with --rank.", "MODEL")
    ] = None,
    rank: Rank = None,
    group: Annotated[str | None, option("List only this group of features.", "NAME")] = None,
    top: Annotated[
        int | None,
        option("List the N most played of a large group. The default is 10, or all in JSON.", "N"),
    ] = None,
    min_played: MinPlayed = 0,
    value: Annotated[
        str | None, option("List this state evaluator instead: a file, linear or network.", "NAME")
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
    json: Json = False,
) -> None:
    """A feature's effect is the factor by which the whole model raises the odds of a move that has
    it, against picking a legal move at random. Its gamma is its own factor in the move's strength.
    """
    with importing():
        from haengma.policy import MoveEvaluator, modelfile
        from haengma.tools.display.weights import model_report, value_report
        from haengma.tools.options.ranked_models import model_for
        from haengma.value import StateEvaluator

    board, top = parse_size(size), 10 if top is None and not json else top
    require_range("the number of levels", top or 0, 0)
    require_range("the number of times played", min_played, 0)
    model = model_for(model, rank)
    if value is not None or "value" in (file := modelfile.read(model, *board)).metadata:
        if rank is not None or min_played:
            given = "--min-played" if rank is None else "--rank"
            raise HaengmaError(f"{given} is for a model of moves, and not for a state evaluator")
        report = value_report(
            StateEvaluator.load(model if value is None else value, board), group, top
        )
    else:
        evaluator = MoveEvaluator(*modelfile.from_contents(file, model, weights_only=True))
        report = model_report(evaluator, rank, group, top, min_played)
    show_report(report, json)
