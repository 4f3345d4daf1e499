"""How a fit went, as `train` shows it."""

from typing import Any

from haengma.policy import MoveEvaluator, Scores
from haengma.study.listings import note_on_passes
from haengma.text import counted
from haengma.tools.display.console import Display, table, wrote
from haengma.tools.display.score_table import score_table

_NO_GAIN = 0.001  # in log-evidence


def training_display(model: MoveEvaluator, output: str) -> Display:
    """What was fitted, and how well it predicts."""
    about = model.metadata
    yield (
        f"Fitted {counted(len(model.groups), 'group')} of features, with"
        f" {counted(len(model.patterns), 'pattern')}, on"
        f" {counted(about['data']['positions'], 'position')}."
    )
    if tried := ", ".join(f"{strength:g}" for strength, _ in about["priors_tried"]):
        yield f"Of the priors {tried}, the held-out games chose {about['prior']:g}."
    if model.ranks:
        yield "The weights depend on the mover's rank, from {} to {}.".format(*model.ranks)
    elif about["start"] is None:
        yield from note_on_passes(model)
    yield wrote(output)
    if not about["scores"]:
        yield "No game was held out, so there is no score."
        return
    yield "\nOn the games that were held out:"
    rows = {
        "this model": about["scores"],
        "without interactions": about.get("interactions", {}).get("scores_without"),
        "the model it started from": about["start"] and about["start"]["scores"],
    }
    yield from score_table({name: Scores(**scores) for name, scores in rows.items() if scores})
    before = about["start"] and about["start"]["scores"]
    if before and about["scores"]["log_evidence"] < before["log_evidence"] + _NO_GAIN:
        yield "On these games, adapting has gained nothing."
    if about["given_patterns"]:
        yield "If the patterns were harvested from those games too, these scores are too high."
    if about["worth"]:
        yield from _display_worth(about["worth"])


def _display_worth(worth: dict[str, dict[str, Any]]) -> Display:
    yield "\nWhat each group adds to the others, in quick fits of the gammas with and without it:"
    ranked = sorted(worth.items(), key=lambda item: -item[1]["log_evidence"])
    rows = [(name, f"{gain['top1']:+.2%}", f"{gain['log_evidence']:+.4f}") for name, gain in ranked]
    yield table(["Group", ">Top 1", ">Log-evidence"], rows)
