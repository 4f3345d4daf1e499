"""`haengma compare`: how two models differ in style."""

from typing import Annotated, Any

from haengma.errors import require_range
from haengma.policy import MoveEvaluator
from haengma.study.comparison import Difference, compare
from haengma.text import printable
from haengma.tools.console import PATTERN_LEGEND, Report, cards, table
from haengma.tools.options import MODELS, Features, ModelSize, argument, option, parse_size


def run(
    first: Annotated[str, argument(f"Give {MODELS}.", "A")],
    second: Annotated[str, argument("Give the model to compare it with.", "B")],
    top: Annotated[int, option("List this many features, and as many shapes.", "N")] = 12,
    size: ModelSize = "19",
    features: Features = None,
) -> Report:
    """It lists the features and the shapes that one model likes clearly more than the other."""
    require_range("the number to list", top, 0)
    board = parse_size(size)
    found = compare(MoveEvaluator.load(first, board), MoveEvaluator.load(second, board), top)
    rows = {"features": list(map(_data, found.features)), "shapes": list(map(_data, found.shapes))}
    yield {"models": [first, second]} | vars(found) | rows
    first, second = printable(first), printable(second)
    if not (found.features or found.shapes):
        yield f"No difference between {first} and {second} is larger than twice its standard error."
        return
    yield f"Elo is how much more {second} likes a move than {first} does. The clearest come first."
    yield "A factor that is common to a whole group changes no probability, and is left out."
    yield "The errors are too small, as the positions of a game are not independent."
    if not found.same_groups:
        yield "Their groups differ, so a difference may only be in which group gets the credit."
    if not found.same_patterns:
        yield "Their patterns differ. To compare shapes fairly, train both with one --patterns."
    if found.features:
        yield ""
        headers = [">Elo", ">Error", ">Played in A", ">in B", "Group", "The move"]
        yield table(headers, map(_row, found.features))
    if found.shapes:
        yield f"\n{PATTERN_LEGEND}\n"
        yield cards(
            f"{each.elo:+.0f} ± {each.error:.0f} Elo\n"
            f"played {each.first.played:,} and {each.second.played:,}\n{each.first.pattern}"
            for each in found.shapes
        )


def _row(difference: Difference) -> list[str]:
    first, second = difference.first, difference.second
    gap = f"{difference.elo:+.0f}", f"{difference.error:.0f}"
    return [*gap, f"{first.played:,}", f"{second.played:,}", first.group, first.description]


def _data(difference: Difference) -> dict[str, Any]:
    first, second = difference.first, difference.second
    return {
        "group": first.group,
        "level": first.level,
        "description": first.description,
        "elo": difference.elo,
        "error": difference.error,
        "gammas": [first.gamma, second.gamma],
        "played": [first.played, second.played],
        "diagram": first.pattern and str(first.pattern),
    }
