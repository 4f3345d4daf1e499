"""The weights of a model or of a state evaluator, in tables."""

import itertools
from typing import Any

from haengma.explaining.explanation import gamma_text
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.model.slopes import Slopes
from haengma.policy.move_evaluator import FEW_LEVELS
from haengma.study.listings import (
    VALUE_GROUPS,
    effect_texts,
    named_move_rows,
    note_on_effects,
    note_on_passes,
    value_rows,
    weight_row,
)
from haengma.text import printable, two_figures
from haengma.tools.display.console import Display, Report, table
from haengma.value import StateEvaluator

_WITH_EFFECTS = [">Effect", ">Margin", ">Gamma", ">Elo"]
_WITHOUT_EFFECTS = [">Gamma", ">Elo", ">Error in Elo"]
_ON_PATTERNS = (
    "A pattern's effect is about every move that makes it. Its gamma and these counts are only"
    " about the moves that make no larger pattern."
)


def model_report(
    whole: MoveEvaluator, rank: str | None, group: str | None, top: int | None, min_played: int
) -> Report:
    """A model's weights, group by group."""
    model = whole if rank is None else whole.at_rank(rank)
    weights = model.weights(group, patterns=top, min_played=min_played)
    named, groups = (
        named_move_rows(whole),
        {each.name: each for each in model.model.extractor.groups},
    )
    by_rank = {"ranks": whole.ranks, "named_moves": named} if whole.ranks else {}
    yield {"model": model.metadata, "weights": list(map(weight_row, weights))} | by_rank
    if "source" in model.metadata:
        yield f"Fitted on: {printable(model.metadata['source'])}"
    if whole.ranks and whole.model.slopes:
        yield _on_ranks(whole.model.slopes, rank)
        yield from _named_moves(whole.ranks, named if group is None else [], top)
    yield note_on_effects(model)
    yield "A gamma is only the credit that the other features leave. Compare gammas within a group."
    if model.has_interactions:
        yield "A network adds interactions to the gammas. `haengma explain --details` shows them."
    if model.has_correction:
        yield "A further network judges from the whole board. `haengma explain` shows its part."
    figures = _WITH_EFFECTS if model.has_effects else _WITHOUT_EFFECTS
    per_rank = [">Per rank"] if model.ranks else []
    headers = ["Level", *figures, *per_rank, ">Played", ">Available", "The move"]
    for name, members in itertools.groupby(weights, key=lambda weight: weight.group):
        listed = list(members)
        rows = [_row(weight, model.has_effects) for weight in listed]
        yield f"\n{printable(name)}: {printable(groups[name].description)}"
        yield table(headers, rows)
        if name == "pass":
            yield from note_on_passes(model)
        if name == "pattern":
            shapes = sum(weight.pattern is not None for weight in listed)
            yield f"{shapes:,} of {len(model.patterns):,}. `haengma patterns` draws them."
            yield from [_ON_PATTERNS] if model.has_effects else []
        elif len(groups[name].levels) > FEW_LEVELS:
            yield f"The {len(rows):,} most played of {len(groups[name].levels):,} levels."


def _on_ranks(slopes: Slopes, rank: str | None) -> str:
    middle = f"the middle of {slopes.ranks}" if slopes.extension else "the middle"
    usual = f"These are for {middle}, and --rank takes another."
    which = f"These are for a {rank.lower()}." if rank else usual
    return f"The weights depend on the mover's rank, from {slopes.span}. {which}"


def _named_moves(ranks: tuple[str, str], named: list[dict[str, Any]], top: int | None) -> Display:
    growing = [each for each in named if each["factor"] > 1]
    for way, rows in (("grow", growing), ("fade", named[len(growing) :][::-1])):
        if rows[:top]:
            yield f"\nNamed moves that {way} with strength, per 1,000 moves in the same positions:"
            cells = [
                (
                    each["name"],
                    *(two_figures(1000 * it) for it in each["shares"]),
                    f"×{each['factor']:.2f}",
                )
                for each in rows[:top]
            ]
            yield table(["Move", *(f">By a {each}" for each in ranks), ">Factor"], cells)
    yield from [""] if named else []


def _row(weight: Weight, has_effects: bool) -> list[str]:
    gamma = gamma_text(weight.gamma), f"{round(weight.elo):+}"
    if has_effects:
        figures: tuple[str, ...] = *effect_texts(weight.effect, weight.effect_error), *gamma
    else:
        figures = *gamma, f"{weight.elo_error:.0f}"
    counts = f"{weight.played:,}", f"{weight.available:,}"
    words = f"{name}: {weight.description}" if (name := weight.name) else weight.description
    slope = [] if weight.per_rank is None else [f"{weight.per_rank - 1:+.1%}"]
    return [weight.level, *figures, *slope, *counts, words]


def value_report(value: StateEvaluator, group: str | None, top: int | None) -> Report:
    """A state evaluator's weights, group by group."""
    rows = value_rows(value, group, top)
    yield {"kind": value.kind, "model": value.metadata, "weights": rows}
    for key, title in (("source", "Fitted on"), ("teachers", "Taught by")):
        if about := value.metadata.get(key):
            names = about if isinstance(about, list) else [about]
            yield f"{title}: {printable('; '.join(map(str, names)))}"
    if value.kind == "network":
        yield f"A network of {len(value.weights):,} weights, which mean nothing one by one."
        yield "`haengma explain` shows what it makes of a position."
        return
    yield "The mover's lead is the sum of these weights, in points. The largest come first."
    yield "Shapes are drawn row by row: X is the mover's, O the enemy's, and # off the board."
    for name, members in itertools.groupby(rows, key=lambda row: row["group"]):
        yield f"\n{name}: {VALUE_GROUPS[name]}"
        cells = [(f"{row['points']:+.3f}", row["description"]) for row in members]
        yield table([">Points", "Feature"], cells)
