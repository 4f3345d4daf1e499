"""The state evaluator that a user asked for, and the model of moves that goes with it."""

import functools

from haengma import shipped
from haengma.policy.model_choice import ModelChoice
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.storage import PathLike
from haengma.value.function import LeadOf
from haengma.value.state_evaluator import StateEvaluator

GivenValue = StateEvaluator | LeadOf | PathLike


def shipped_model_for(value: StateEvaluator) -> str | None:
    """The name of the shipped model that a network was fitted with, if it was with one."""
    return name if (name := value.metadata.get("model")) in shipped.NAMES else None


@functools.cache
def shipped_value(name: str, size: int) -> StateEvaluator:
    """The one copy of a shipped state evaluator, as each has its own large working memory."""
    return StateEvaluator.load(name, size)


class ValueChoice:
    """An evaluator, a function, a path or a name. A user's file is read and checked at once.

    Without `models`, moves are rated by the shipped model whose gammas a network was fitted on.
    """

    def __init__(self, value: GivenValue, models: ModelChoice | None = None) -> None:
        if callable(value):
            value = StateEvaluator.from_function(value)
        elif not isinstance(value, StateEvaluator) and value not in shipped.VALUES:
            value = StateEvaluator.load(value)
        self._value, self._models = value, models
        self._shipped_models = {name: ModelChoice(name) for name in shipped.NAMES}

    def for_size(self, width: int, height: int) -> tuple[StateEvaluator, MoveEvaluator]:
        """The two evaluators to use on a board of this size."""
        if not isinstance(value := self._value, StateEvaluator):
            value = shipped_value(str(value), shipped.size_for_values(width, height))
        value = value.for_size(width, height)
        models = self._models or self._shipped_models[shipped_model_for(value) or shipped.QUICK]
        return value, models.for_size(width, height)
