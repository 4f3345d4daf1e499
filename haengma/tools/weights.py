"""`haengma weights`: what a model has learnt about each feature."""

import itertools
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from haengma import shipped, storage
from haengma.errors import require_range
from haengma.features import GROUPS
from haengma.policy import MoveEvaluator, Weight, modelfile
from haengma.policy.explanation import gamma_text
from haengma.policy.move_evaluator import FEW_LEVELS
from haengma.text import printable
from haengma.tools.console import Report, table
from haengma.tools.value_weights import list_value_weights
from haengma.value import StateEvaluator, valuefile

_HEADERS = ["Level", ">Gamma", ">Elo", ">Error", ">Played", ">Available", "The move"]
_POSITIONS_PER_RARE_PASS = 10_000  # a game that is played out has one in a few hundred


def list_weights(
    name: str, value: str | None, size: tuple[int, int], group: str | None, top: int | None
) -> Report:
    """The weights of a model, or of one group, with only the `top` most played of a large one."""
    require_range("the number of levels", top or 0, 0)
    if value is not None:
        return list_value_weights(StateEvaluator.load(value, size), group, top)
    file = storage.load(shipped.locate(name, *size))
    if "value" in file.metadata:
        return list_value_weights(StateEvaluator(*valuefile.from_contents(file)), group, top)
    model = MoveEvaluator(*modelfile.from_contents(file, name))
    weights = model.weights(group, patterns=top)
    data = {"model": model.metadata, "weights": list(map(facts_of, weights))}
    return Report(data, lambda: _display(model, weights))


def facts_of(weight: Weight) -> dict[str, Any]:
    """A weight, for JSON. `error` is the standard error of `elo`."""
    return {
        "group": weight.group,
        "level": weight.level,
        "description": weight.description,
        "gamma": weight.gamma,
        "elo": weight.elo,
        "error": weight.elo_error,
        "played": weight.played,
        "available": weight.available,
    }


def note_on_passes(model: MoveEvaluator) -> Iterator[str]:
    """What the gammas of the pass mean, if the games gave next to nothing to fit them on."""
    if "pass" in model.groups:
        first, second = model.weights("pass")
        if first.played * _POSITIONS_PER_RARE_PASS < first.available:
            passes = first.played + second.played
            yield (
                f"{'Hardly anybody' if passes else 'Nobody'} passes in these games, so a first pass"
                " has a gamma near 0 and a second stays near the prior's 1. Haengma's players pass"
                " by rule."
            )


def _display(model: MoveEvaluator, weights: list[Weight]) -> Iterator[RenderableType]:
    if "source" in model.metadata:
        yield f"Fitted on: {printable(model.metadata['source'])}"
    yield "A gamma multiplies a move's odds. Compare gammas within a group. Errors are in Elo."
    if model.has_interactions:
        yield "A network adds interactions to these gammas. `haengma explain` shows them."
    for name, members in itertools.groupby(weights, key=lambda weight: weight.group):
        rows = list(map(_row, members))
        yield f"\n{name}: {printable(GROUPS[name].description)}"
        yield table(_HEADERS, rows)
        if name == "pass":
            yield from note_on_passes(model)
        if name == "pattern":
            yield f"{len(rows) - 1:,} of {len(model.patterns):,}. `haengma patterns` draws them."
        elif len(GROUPS[name].levels) > FEW_LEVELS:
            yield f"The {len(rows):,} most played of {len(GROUPS[name].levels):,} levels."


def _row(weight: Weight) -> list[str]:
    return [
        weight.level,
        gamma_text(weight.gamma),
        f"{round(weight.elo):+}",
        f"{weight.elo_error:.0f}",
        f"{weight.played:,}",
        f"{weight.available:,}",
        weight.description,
    ]
