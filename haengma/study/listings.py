"""What a model has learnt, as rows: its gammas, its patterns, and a linear value's weights."""

import heapq
import itertools
from typing import Any

import numpy as np

from haengma.errors import HaengmaError
from haengma.patterns import PatternDatabase
from haengma.policy import MoveEvaluator, Weight
from haengma.value import StateEvaluator
from haengma.value.linear import FAMILIES, STARTS

VALUE_GROUPS = {family.name: family.summary for family in FAMILIES}
_POSITIONS_PER_RARE_PASS = 10_000  # a game that is played out has one in a few hundred


def weight_row(weight: Weight) -> dict[str, Any]:
    """A feature's gamma and counts. `error` is the standard error of `elo`."""
    names = "group", "level", "description", "gamma", "elo", "error", "played", "available"
    return {name: getattr(weight, name) for name in names} | {"error": weight.elo_error}


def note_on_passes(model: MoveEvaluator) -> list[str]:
    """A sentence on the gammas of the pass, if the games gave next to nothing to fit them on."""
    if "pass" not in model.groups:
        return []
    first, second = model.weights("pass")
    if first.played * _POSITIONS_PER_RARE_PASS >= first.available:
        return []
    who = "Hardly anybody" if first.played + second.played else "Nobody"
    return [
        f"{who} passes in these games, so a first pass has a gamma near 0 and a second stays near"
        " the prior's 1. Haengma's players pass by rule."
    ]


def pattern_gammas(model: MoveEvaluator) -> list[float] | None:
    """The gamma of each pattern, by its index; or None if the model does not use its patterns."""
    if "pattern" not in model.groups:
        return None
    return model.model.gammas[model.model.extractor.features_of_patterns()].tolist()


def top_patterns(
    database: PatternDatabase, gammas: list[float] | None, top: int, radius: int | None, sort: str
) -> list[dict[str, Any]]:
    """The first `top` patterns by `played`, `rate` or `gamma`, of one `radius` or of any."""
    wanted = (pattern for pattern in database if radius in (None, pattern.radius))
    if sort == "played":
        chosen = list(itertools.islice(wanted, top))
    elif sort == "rate":  # by Laplace's rule, so that 2 out of 2 do not outrank 990 out of 1,000
        chosen = heapq.nlargest(top, wanted, lambda each: (each.played + 1) / (each.available + 2))
    elif gammas is not None:
        chosen = heapq.nlargest(top, wanted, lambda each: gammas[each.index])
    else:
        raise HaengmaError("the file has patterns but no gammas: fit them with `train`")
    return [
        {name: getattr(each, name) for name in ("index", "radius", "played", "available", "later")}
        | {"gamma": gammas[each.index] if gammas else None, "diagram": str(each)}
        for each in chosen
    ]


def value_rows(value: StateEvaluator, group: str | None, top: int | None) -> list[dict[str, Any]]:
    """A linear evaluator's `top` largest weights in each group, in points. A network has none."""
    if value.kind not in ("linear", "network"):
        raise HaengmaError(f"the state evaluator {value.kind} has no weights")
    if group not in (None, *VALUE_GROUPS):
        names = ", ".join(VALUE_GROUPS)
        raise HaengmaError(f"a state evaluator's groups are {names}, not {group!r}")
    rows = []
    for family, start in zip(FAMILIES if value.kind == "linear" else (), STARTS, strict=False):
        weights = value.weights[start : start + family.size]
        largest = np.argsort(-abs(weights), kind="stable")[: np.count_nonzero(weights)][:top]
        for number in largest.tolist() if group in (None, family.name) else ():
            words, points = family.describe(number), float(weights[number])
            rows.append({"group": family.name, "description": words, "points": points})
    return rows
