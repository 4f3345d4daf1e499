"""What the page of a model shows."""

import math
from pathlib import Path
from typing import Any

from haengma.features import GROUPS
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator, Scores, Weight
from haengma.policy.move_evaluator import FEW_LEVELS
from haengma.study.gallery import GalleryEntry
from haengma.study.names import NAMES
from haengma.tools.pages import render, rounded

_LEVELS_OF_A_LARGE_GROUP = 24
_DECADES = 2  # a chart reaches this far either side of a gamma of 1
_Z = 1.96


def render_report(
    name: str, model: MoveEvaluator, entries: list[GalleryEntry], scores: Scores | None
) -> bytes:
    """The page. The patterns are left for its script to draw, as only a few are in view at once."""
    games: dict[int, tuple[int, str]] = {}
    for game, _ in (each for entry in entries for each in entry.citations):
        players = f"{game.black or '?'} (B) – {game.white or '?'} (W)"  # noqa: RUF001
        name_of_game = players if game.black or game.white else Path(game.source).name
        title = ", ".join(filter(None, [name_of_game, game.date]))
        games.setdefault(id(game), (len(games), title))
    patterns = [
        {
            "diagram": pattern_rows(each.pattern),
            "radius": each.pattern.radius,
            "isWhole": each.pattern.is_whole_board,
            "gamma": rounded(each.gamma),
            "error": rounded(each.error),
            "played": each.pattern.played,
            "available": each.pattern.available,
            "names": each.names,
            "cited": [(games[id(game)][0], move) for game, move in each.citations],
        }
        for each in entries
    ]
    return render(
        "report.html",
        name=name,
        model=model,
        source=str(model.metadata.get("source", "")),
        charts=[_chart(model, group) for group in model.groups if group != "pattern"],
        ticks=[
            (10.0**power, _place(power * math.log(10))) for power in range(-_DECADES, _DECADES + 1)
        ],
        scores=scores,
        names=[name for name in NAMES if any(name in each.names for each in entries)],
        data={"patterns": patterns, "games": [title for _, title in games.values()]},
    )


def _chart(model: MoveEvaluator, group: str) -> dict[str, Any]:
    weights = model.weights(group, patterns=_LEVELS_OF_A_LARGE_GROUP)
    levels = len(GROUPS[group].levels)
    if levels > FEW_LEVELS:
        weights.sort(key=lambda weight: -weight.gamma)
    return {
        "name": group,
        "description": GROUPS[group].description,
        "levels": levels,
        "bars": list(map(_bar, weights)),
    }


def _bar(weight: Weight) -> dict[str, Any]:
    """Places along the chart, in percent."""
    middle, reach = math.log(weight.gamma), _Z * weight.error
    low, high = _place(middle - reach), _place(middle + reach)
    return {"weight": weight, "place": _place(middle), "low": low, "high": high}


def _place(log_gamma: float) -> float:
    return round(min(max(50 + 45 * log_gamma / (_DECADES * math.log(10)), 0), 100), 2)
