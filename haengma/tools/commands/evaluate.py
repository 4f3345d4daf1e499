"""`haengma evaluate`: how well a model predicts some games."""

from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Annotated, Any

from haengma.text import counted
from haengma.tools.display.console import Report, table
from haengma.tools.lifetime import importing
from haengma.tools.options.common import Features, Rank, RankedModel, option
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.policy import Scores


def run(
    source: Source,
    model: RankedModel = None,
    rank: Rank = None,
    features: Features = None,
    moves_of: Annotated[str | None, option("Score only this player's moves.", "NAME")] = None,
    max_moves: Annotated[int, option("Let pruning keep at most this many moves.", "N")] = 10,
    mass: Annotated[float, option("Keep fewer once their probabilities add up to P.", "P")] = 0.9,
) -> Report:
    """It also shows how often a search that prunes unlikely moves would keep the played one.
    Without --rank, a model by rank takes each mover's rank from the record.
    """
    with importing():
        from haengma.policy import Pruning
        from haengma.policy.model_choice import ModelChoice
        from haengma.tools.display.score_table import score_table
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.ranked_models import load_model, model_for

    pruning, model = Pruning(max_moves, mass), model_for(model, rank)
    choice = ModelChoice(model if rank is None else load_model(model, rank, (19, 19)))
    with reading(source.with_player(moves_of)) as reader:
        scores = choice.evaluate(reader.games(), pruning, reader.workers, moves_of)
    details = {
        "phases": {name: _data(each) for name, each in scores.phases.items()},
        "calibration": list(map(asdict, scores.calibration)),
        "pruning": asdict(pruning),
    }
    yield reader.counts() | _data(scores) | details
    yield f"{reader}\n"
    yield from score_table({"all": scores, **scores.phases})
    yield "\nCalibration: were the candidates played as often as the model said?"
    rows = [
        (f"{low:.0%} to {high:.0%}", f"{moves:,}", f"{expected:.1%}", f"{played:.1%}")
        for low, high, moves, expected, played in map(astuple, scores.calibration)
    ]
    yield table([">Given", ">Candidates", ">Expected", ">Played"], rows)
    interval = scores.intervals.get("survival")
    margins = " (95%: {:.1%} to {:.1%})".format(*interval) if interval else ""
    yield (
        f"\nPruning to {counted(pruning.max_moves, 'move')} or {pruning.mass:.0%} of the"
        f" probability, with all captures and escapes,\nkeeps the played move in"
        f" {scores.survival:.1%} of the positions{margins}."
    )


def _data(scores: "Scores") -> dict[str, Any]:
    from haengma.policy.measuring.metrics import headline

    return headline(scores) | {"survival": scores.survival, "intervals": scores.intervals}
