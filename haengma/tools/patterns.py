"""`haengma patterns`: a gallery of shapes."""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from rich.columns import Columns
from rich.console import RenderableType
from rich.text import Text

from haengma import shipped, storage
from haengma.errors import HaengmaError, require_range
from haengma.patterns import Pattern, PatternDatabase, opening_book
from haengma.patterns.database import read_patterns
from haengma.policy import MoveEvaluator, modelfile
from haengma.policy.explanation import gamma_text
from haengma.text import counted
from haengma.tools.console import Report

_LEGEND = "* is the move, X the mover's stones, O the opponent's, and # the edge."


def draw_patterns(
    name: str, size: tuple[int, int], top: int, radius: int | None, sort: str
) -> Report:
    """The first `top` patterns of a database or a model, by `played`, `rate` or `gamma`."""
    require_range("the number of patterns", top, 0, 10**9)
    file = storage.load(shipped.locate(name, *size))
    model = (
        MoveEvaluator(*modelfile.from_contents(file, name)) if "groups" in file.metadata else None
    )
    database = model.patterns if model else PatternDatabase(*read_patterns(file))
    if radius == opening_book.RADIUS and not (database and database[-1].is_whole_board):
        raise HaengmaError(f"{name} has no whole boards: `harvest --whole-boards` finds them")
    if radius not in (None, opening_book.RADIUS):
        require_range(f"the radius of a local pattern in {name}", radius or 0, 3, database.radius)

    keys: dict[str, Callable[[Pattern], float]] = {"rate": _cautious_rate}
    gammas = None
    if model and "pattern" in model.groups:
        gammas = model.model.gammas[model.model.extractor.features_of_patterns()].tolist()
        keys["gamma"] = lambda pattern: gammas[pattern.index]
    wanted = (pattern for pattern in database if radius in (None, pattern.radius))
    if sort == "played":
        chosen = list(itertools.islice(wanted, top))
    elif sort in keys:
        chosen = heapq.nlargest(top, wanted, key=keys[sort])
    else:
        raise HaengmaError(f"{name} has patterns but no gammas: fit them with `train`")
    facts = [_facts(pattern, gammas) for pattern in chosen]
    return Report({"total": len(database), "patterns": facts}, lambda: _display(database, facts))


def _cautious_rate(pattern: Pattern) -> float:
    """Laplace's rule, so that 2 plays out of 2 do not outrank 990 out of 1,000."""
    return (pattern.played + 1) / (pattern.available + 2)


def _facts(pattern: Pattern, gammas: list[float] | None) -> dict[str, Any]:
    return {
        "index": pattern.index,
        "radius": pattern.radius,
        "played": pattern.played,
        "available": pattern.available,
        "later": pattern.later,
        "gamma": gammas[pattern.index] if gammas else None,
        "diagram": str(pattern),
    }


def _display(database: PatternDatabase, facts: list[dict[str, Any]]) -> Iterator[RenderableType]:
    yield f"{len(facts):,} of {counted(len(database), 'pattern')}. {_LEGEND}"
    yield "When it was available, * was played at once, or later by the same player, or neither."
    if any(each["radius"] == opening_book.RADIUS for each in facts):
        yield "On a symmetric board, a move is available once on each of its equivalent points."
    if facts and facts[0]["gamma"] is not None:
        yield "A pattern's gamma applies where no larger one matches."
    yield ""
    yield Columns(map(_card, facts), padding=(1, 4), equal=True)


def _card(facts: dict[str, Any]) -> Text:
    size = "whole board" if facts["radius"] == opening_book.RADIUS else f"radius {facts['radius']}"
    lines = [
        f"#{facts['index']}, {size}",
        f"played {facts['played']:,} ({facts['played'] / facts['available']:.1%})",
        f"later {facts['later']:,} ({facts['later'] / facts['available']:.1%})",
        f"available {facts['available']:,}",
        *([] if facts["gamma"] is None else [f"gamma {gamma_text(facts['gamma'])}"]),
        facts["diagram"],
    ]
    card = Text("\n".join(lines), no_wrap=True)
    card.stylize("bold", 0, len(lines[0]))
    return card
