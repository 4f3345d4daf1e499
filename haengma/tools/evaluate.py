"""`haengma evaluate`: how well a model predicts some games."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from haengma.policy import Pruning, Scores
from haengma.policy.metrics import headline
from haengma.policy.model_choice import ModelChoice
from haengma.text import counted
from haengma.tools.console import Report, table
from haengma.tools.intake import Intake, take_in
from haengma.tools.options import Source

_ENOUGH_GAMES = 30
_COLUMNS = {
    "top1": (">Top 1", ".1%"),
    "top5": (">Top 5", ".1%"),
    "top10": (">Top 10", ".1%"),
    "top20": (">Top 20", ".1%"),
    "log_evidence": (">Log-evidence", ".3f"),
}


def evaluate_model(source: Source, model: str, max_moves: int, mass: float) -> Report:
    """Score a model on some games."""
    pruning, choice = Pruning(max_moves, mass), ModelChoice(model)
    with take_in(source) as intake:
        scores = choice.evaluate(intake.games(), pruning, intake.workers)
    details = {
        "phases": {name: _facts(each) for name, each in scores.phases.items()},
        "calibration": list(map(dataclasses.asdict, scores.calibration)),
        "pruning": dataclasses.asdict(pruning),
    }
    data = intake.counts() | _facts(scores) | details
    return Report(data, lambda: _display(intake, scores, pruning))


def score_table(scores: Mapping[str, Scores]) -> Table:
    """A row for each, and under the first its 95% intervals, if it has any."""
    rows = [
        [name, f"{each.games:,}", f"{each.positions:,}"]
        + [format(getattr(each, key), form) for key, (_, form) in _COLUMNS.items()]
        for name, each in scores.items()
    ]
    if intervals := next(iter(scores.values())).intervals:
        for end, name in ((1, "  to"), (0, "  95% from")):
            ends = [format(intervals[key][end], form) for key, (_, form) in _COLUMNS.items()]
            rows.insert(1, [name, "", "", *ends])
    return table(["", ">Games", ">Positions", *(header for header, _ in _COLUMNS.values())], rows)


def note_on_few_games(games: int) -> Iterator[str]:
    """A caution, if it is called for."""
    if games < _ENOUGH_GAMES:
        yield f"From only {counted(games, 'game')}, all such figures are rough."


def _facts(scores: Scores) -> dict[str, Any]:
    return headline(scores) | {"survival": scores.survival, "intervals": scores.intervals}


def _display(intake: Intake, scores: Scores, pruning: Pruning) -> Iterator[RenderableType]:
    yield f"{intake}\n"
    yield score_table({"all": scores, **scores.phases})
    yield from note_on_few_games(scores.games)
    yield "\nCalibration: were the candidates played as often as the model said?"
    yield table(
        [">Given", ">Candidates", ">Expected", ">Played"],
        (
            [
                f"{band.low:.0%} to {band.high:.0%}",
                f"{band.moves:,}",
                f"{band.expected:.1%}",
                f"{band.played:.1%}",
            ]
            for band in scores.calibration
        ),
    )
    interval = scores.intervals.get("survival")
    margins = " (95%: {:.1%} to {:.1%})".format(*interval) if interval else ""
    yield (
        f"\nPruning to {counted(pruning.max_moves, 'move')} or {pruning.mass:.0%} of the"
        f" probability, with all captures and escapes,\nkeeps the played move in"
        f" {scores.survival:.1%} of the positions{margins}."
    )
