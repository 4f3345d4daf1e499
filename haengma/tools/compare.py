"""`haengma compare`: how two models differ in style."""

from collections.abc import Iterator
from typing import Any

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from haengma.errors import require_range
from haengma.policy import MoveEvaluator
from haengma.study.comparison import Difference, compare
from haengma.text import printable
from haengma.tools.console import Report, table


def compare_models(names: tuple[str, str], size: tuple[int, int], top: int) -> Report:
    """The `top` clearest differences in features, and in shapes."""
    require_range("the number to list", top, 0)
    first, second = (MoveEvaluator.load(name, size) for name in names)
    found = compare(first, second, top)
    data = {
        "models": list(names),
        "features": list(map(_facts, found.features)),
        "shapes": list(map(_facts, found.shapes)),
        "scales": found.scales,
        "same_groups": set(first.groups) == set(second.groups),
        "same_patterns": first.patterns.metadata == second.patterns.metadata
        and len(first.patterns) == len(second.patterns),
    }
    return Report(data, lambda: _display(data))


def _facts(difference: Difference) -> dict[str, Any]:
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


def _display(data: dict[str, Any]) -> Iterator[RenderableType]:
    first, second = map(printable, data["models"])
    if not (data["features"] or data["shapes"]):
        yield f"No difference between {first} and {second} is larger than twice its standard error."
        return
    yield f"Elo is how much more {second} likes a move than {first} does. The clearest come first."
    yield "A factor that is common to a whole group changes no probability, and is left out."
    yield "The errors are too small, as the positions of a game are not independent."
    if not data["same_groups"]:
        yield "Their groups differ, so a difference may only be in which group gets the credit."
    if not data["same_patterns"]:
        yield "Their patterns differ. To compare shapes fairly, train both with one --patterns."
    if data["features"]:
        rows = [
            (
                f"{each['elo']:+.0f}",
                f"{each['error']:.0f}",
                *(f"{count:,}" for count in each["played"]),
                each["group"],
                each["description"],
            )
            for each in data["features"]
        ]
        yield ""
        yield table([">Elo", ">Error", ">Played in A", ">in B", "Group", "The move"], rows)
    if data["shapes"]:
        yield "\n* is the move, X the mover's stones, O the opponent's, and # the edge.\n"
        yield Columns(map(_card, data["shapes"]), padding=(1, 4), equal=True)


def _card(facts: dict[str, Any]) -> Text:
    played = "played {:,} and {:,}".format(*facts["played"])
    return Text(
        f"{facts['elo']:+.0f} ± {facts['error']:.0f} Elo\n{played}\n{facts['diagram']}",
        no_wrap=True,
    )
