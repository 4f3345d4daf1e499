"""What a model has learnt, as rows and sentences: its weights, and a linear value's."""

from typing import Any

import numpy as np

from haengma.errors import HaengmaError
from haengma.explaining.explanation import gamma_text
from haengma.policy import MoveEvaluator, Weight
from haengma.policy.measuring.effects import interval_of
from haengma.policy.move_evaluator import training_fact
from haengma.value import StateEvaluator
from haengma.value.linear import FAMILIES, STARTS

VALUE_GROUPS = {family.name: family.summary for family in FAMILIES}
EFFECT = (
    "An effect is the factor by which the whole model raises the odds of such a move,"
    " against picking a legal move at random."
)
MARGIN = "Its margin gives a 95% interval: ×/÷2 means from half to double."
NO_EFFECTS = "has no effects: `haengma effects MODEL GAMES -o NEW` adds them"

_WIDEST_IN_PERCENT = 1.15  # a wider interval is too lopsided for one percentage
_POSITIONS_PER_RARE_PASS = 10_000  # a game that is played out has one in a few hundred


def weight_row(weight: Weight) -> dict[str, Any]:
    """A feature's effect, gamma and counts. `error` is the standard error of `elo`."""
    what = "group", "level", "pattern_index", "name", "description"
    figures = "effect", "effect_error", "gamma", "elo", "error", "played", "available"
    row = {key: getattr(weight, key) for key in (*what, *figures)} | {"error": weight.elo_error}
    return row if weight.per_rank is None else row | {"per_rank": weight.per_rank}


def named_move_rows(model: MoveEvaluator) -> list[dict[str, Any]]:
    """Each name's `shares` of the moves at a model's two `ranks`. It grows most in the first."""
    named, rows = model.metadata.get("named_moves") if model.ranks else None, []
    for name, shares in named.items() if isinstance(named, dict) else ():
        is_pair = isinstance(shares, list) and len(shares) == 2  # the metadata may hold anything
        if is_pair and all(isinstance(each, float) and each > 0 for each in shares):
            rows.append({"name": name, "shares": shares, "factor": shares[1] / shares[0]})
    return sorted(rows, key=lambda row: -row["factor"])


def effect_texts(effect: float | None, error: float | None) -> tuple[str, str]:
    """An effect and the margin of its 95% interval, or a dash if it was not measured."""
    if effect is None or error is None:
        return "-", ""
    _, reach = interval_of(1, error)
    if reach >= _WIDEST_IN_PERCENT:
        return gamma_text(effect), f"×/÷{reach:.1f}"
    return gamma_text(effect), f"±{reach - 1:.{1 if reach < 1.0095 else 0}%}"


def note_on_effects(model: MoveEvaluator) -> str:
    """What an effect is, or else how to get some."""
    return f"{EFFECT}\n{MARGIN}" if model.has_effects else f"This model {NO_EFFECTS}."


def board_of(model: MoveEvaluator) -> str | None:
    """The commonest size among the games that it was fitted on, such as `9x9`, if it is known."""
    return next(map(str, training_fact(model, "sizes", list) or ()), None)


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
