"""The move evaluator: fitting it, measuring it, and the models that come with Haengma."""

from haengma.evaluation.evaluator import MoveEvaluator, RatedMove, Weight
from haengma.evaluation.metrics import Scores
from haengma.evaluation.training import Recipe, train

__all__ = ["MoveEvaluator", "RatedMove", "Recipe", "Scores", "Weight", "train"]
