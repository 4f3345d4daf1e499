"""The move evaluator: the Bradley-Terry model, its fit, its metrics, explanations and playouts."""

from typing import TYPE_CHECKING

from haengma.lazy_imports import lazy_exports
from haengma.policy.measuring.metrics import Band, Pruning, Scores
from haengma.policy.move_evaluator import MoveEvaluator
from haengma.policy.rated_move import RatedMove, Share, Weight

if TYPE_CHECKING:
    from haengma.explaining.explainer import ExplainedMove, Theme
    from haengma.explaining.explanation import Explanation
    from haengma.policy.fitting.estimator import BradleyTerry
    from haengma.policy.fitting.recipe import Recipe
    from haengma.policy.fitting.training import train
    from haengma.policy.measuring.matrix import FeatureMatrix
    from haengma.policy.playouts.playouts import Playout, Playouts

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

# Only those who use these wait for them: SciPy and scikit-learn, above all, are slow to import.
__getattr__ = lazy_exports(
    __name__,
    Recipe="haengma.policy.fitting.recipe",
    train="haengma.policy.fitting.training",
    **dict.fromkeys(("Playout", "Playouts"), "haengma.policy.playouts.playouts"),
    BradleyTerry="haengma.policy.fitting.estimator",
    FeatureMatrix="haengma.policy.measuring.matrix",
    Explanation="haengma.explaining.explanation",
    **dict.fromkeys(("ExplainedMove", "Theme"), "haengma.explaining.explainer"),
)
