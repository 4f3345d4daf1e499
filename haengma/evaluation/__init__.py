"""The evaluators of moves and of states: fitting them, measuring them, and the shipped ones."""

import importlib
from typing import TYPE_CHECKING, Any

from haengma.evaluation.evaluator import MoveEvaluator, RatedMove, Share, Weight
from haengma.evaluation.explanation import Explanation
from haengma.evaluation.metrics import Band, Pruning, Scores
from haengma.evaluation.playouts import Playout, Playouts
from haengma.evaluation.recipe import Recipe
from haengma.evaluation.state.evaluator import Assessment, StateEvaluator
from haengma.evaluation.state.verdict import Verdict, judge_end
from haengma.evaluation.training import train

if TYPE_CHECKING:
    from haengma.evaluation.estimator import BradleyTerry
    from haengma.evaluation.matrix import FeatureMatrix

__all__ = [
    "Assessment",
    "Band",
    "BradleyTerry",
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
    "StateEvaluator",
    "Verdict",
    "Weight",
    "judge_end",
    "train",
]

_SLOW_TO_IMPORT = {"BradleyTerry": "estimator", "FeatureMatrix": "matrix"}


def __getattr__(name: str) -> Any:
    """SciPy and scikit-learn are imported only for those who use them."""
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_SLOW_TO_IMPORT[name]}"), name)
