"""What the page of a model shows."""

import math
from pathlib import Path
from typing import Any

from haengma.explaining.themes import themes_of
from haengma.features import FeatureGroup
from haengma.patterns.database import pattern_rows
from haengma.policy import MoveEvaluator, Scores, Weight
from haengma.policy.measuring.effects import interval_of
from haengma.policy.move_evaluator import FEW_LEVELS
from haengma.study.listings import EFFECT, named_move_rows
from haengma.study.weights.gallery import GalleryEntry
from haengma.tools.pages import render, rounded

_LEVELS_OF_A_LARGE_GROUP = 24
_DECADES = 3  # a chart reaches this far either side of 1


def render_report(
    name: str,
    model: MoveEvaluator,
    entries: list[GalleryEntry],
    scores: Scores | None,
    min_played: int = 0,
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
            "index": each.pattern.index,
            "name": each.weight.name,
            "diagram": pattern_rows(each.pattern),
            "radius": each.pattern.radius,
            "isWhole": each.pattern.is_whole_board,
            "effect": each.weight.effect and rounded(each.weight.effect),
            "gamma": rounded(each.weight.gamma),
            "interval": list(map(rounded, _figures(each.weight, model.has_effects)[1:])),
            "played": each.pattern.played,
            "available": each.pattern.available,
            "places": each.places,
            "cited": [(games[id(game)][0], move) for game, move in each.citations],
        }
        for each in entries
    ]
    return render(
        "report.html",
        name=name,
        model=model,
        source=str(model.metadata.get("source", "")),
        charts=[
            _chart(model, group, min_played)
            for group in model.model.extractor.groups
            if group.name != "pattern"
        ],
        ticks=[(10.0**power, _place(10.0**power)) for power in range(-_DECADES, _DECADES + 1)],
        scores=scores,
        names=sorted({str(each["name"]) for each in patterns if each["name"]}),
        definition=EFFECT,
        named_moves=[
            row | {"place": _place(row["factor"] ** _DECADES)} for row in named_move_rows(model)
        ],
        data={
            "patterns": patterns,
            "games": [title for _, title in games.values()],
            "hasEffects": model.has_effects,
        },
    )


def _chart(model: MoveEvaluator, group: FeatureGroup, min_played: int) -> dict[str, Any]:
    weights = model.weights(group.name, patterns=_LEVELS_OF_A_LARGE_GROUP, min_played=min_played)
    if len(group.levels) > FEW_LEVELS:  # by the lower end of the interval
        weights.sort(key=lambda weight: _figures(weight, model.has_effects)[1:], reverse=True)
    return {
        "name": group.name,
        "description": group.description,
        "themes": themes_of(group),
        "levels": len(group.levels),
        "bars": [_bar(weight, model.has_effects) for weight in weights],
    }


def _figures(weight: Weight, has_effects: bool) -> tuple[float, ...]:
    """What the page leads with, and its 95% interval. They are missing for an unmeasured effect."""
    if not has_effects:
        return weight.gamma, *interval_of(weight.gamma, weight.error)
    if weight.effect is None or weight.effect_error is None:
        return ()
    return weight.effect, *interval_of(weight.effect, weight.effect_error)


def _bar(weight: Weight, has_effects: bool) -> dict[str, Any]:
    """`places` has those of the bar's end and of its whisker's ends, if there is a bar."""
    return {"weight": weight, "places": list(map(_place, _figures(weight, has_effects)))}


def _place(factor: float) -> float:
    """Along the chart, in percent."""
    return round(min(max(50 + 45 * math.log10(factor) / _DECADES, 0), 100), 2)
