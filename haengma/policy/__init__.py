"""The move evaluator: the Bradley-Terry model, its fit, its metrics, explanations and playouts."""

from typing import TYPE_CHECKING

from haengma.aliases import lazy_exports
from haengma.policy.explainer import ExplainedMove, Theme
from haengma.policy.explanation import Explanation
from haengma.policy.metrics import Band, Pruning, Scores
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.playouts import Playout, Playouts
from haengma.policy.rated_move import RatedMove, Share, Weight
from haengma.policy.recipe import Recipe
from haengma.policy.training import train

if TYPE_CHECKING:
    from haengma.policy.estimator import BradleyTerry
    from haengma.policy.matrix import FeatureMatrix

__all__ = [
    "Band",
    "BradleyTerry",
    "ExplainedMove",
    "Explanation",
    "FeatureMatrix",
    "MoveEvaluator",
    "Playout",
    "Playouts",
    "Pruning",
    "RatedMove",
    "Recipe",
    "Scores",
    "Share",
    "Theme",
    "Weight",
    "train",
]

# SciPy and scikit-learn are slow to import, so only those who use them wait for them.
__getattr__ = lazy_exports(
    __name__, BradleyTerry="haengma.policy.estimator", FeatureMatrix="haengma.policy.matrix"
)
