"""`haengma weights`, for a state evaluator."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from rich.console import RenderableType

from haengma.errors import HaengmaError
from haengma.text import printable
from haengma.tools.console import Report, table
from haengma.value import StateEvaluator
from haengma.value.linear import FAMILIES, STARTS

_SUMMARIES = {family.name: family.summary for family in FAMILIES}


def list_value_weights(value: StateEvaluator, group: str | None, top: int | None) -> Report:
    """A linear evaluator's `top` largest weights in each family. A network's are only counted."""
    if value.kind not in ("linear", "network"):
        raise HaengmaError(f"the state evaluator {value.kind} has no weights")
    if group not in (None, *_SUMMARIES):
        raise HaengmaError(f"a state evaluator's groups are {', '.join(_SUMMARIES)}, not {group!r}")
    rows = []
    for family, start in zip(FAMILIES if value.kind == "linear" else (), STARTS, strict=False):
        weights = value.weights[start : start + family.size]
        largest = np.argsort(-abs(weights), kind="stable")[: np.count_nonzero(weights)][:top]
        rows += [
            {
                "group": family.name,
                "description": family.describe(number),
                "points": float(weights[number]),
            }
            for number in largest.tolist()
            if group in (None, family.name)
        ]
    data = {"kind": value.kind, "model": value.metadata, "weights": rows}
    return Report(data, lambda: _display(value, rows))


def _display(value: StateEvaluator, rows: list[dict[str, Any]]) -> Iterator[RenderableType]:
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
        yield f"\n{name}: {_SUMMARIES[name]}"
        yield table(
            [">Points", "Feature"],
            [(f"{row['points']:+.3f}", row["description"]) for row in members],
        )
