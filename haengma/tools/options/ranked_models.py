"""Loading the model that `--model` and `--rank` ask for."""

from haengma import shipped
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.tools.display.console import warn


def model_for(model: str | None, rank: str | None) -> str:
    """The model that was given, or else the default one, which with a rank is `human`."""
    usual = shipped.DEFAULT if rank is None else shipped.HUMAN
    return usual if model is None else model


def load_model(model: str, rank: str | None, size: tuple[int, int]) -> MoveEvaluator:
    """For a board of this size."""
    evaluator = ModelChoice(model).for_size(*size)
    if model == shipped.HUMAN:
        warn_of_size(size)
    return evaluator if rank is None else evaluator.at_rank(rank)


def warn_of_size(size: tuple[int, int]) -> None:
    """Say so if the ranks of `human` do not hold on this board."""
    if size != (19, 19):
        warn(
            "the ranks are those of 19x19 games, and are only a rough guide on {}x{}".format(*size)
        )
