"""The state evaluators, which say who is ahead in a position."""

from haengma.value.state_evaluator import Assessment, StateEvaluator, Values

__all__ = ["Assessment", "StateEvaluator", "Values"]
