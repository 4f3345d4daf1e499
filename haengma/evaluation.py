"""The released import path of what is now in `policy`, `value` and `player`. It only re-exports."""

from typing import TYPE_CHECKING

from haengma.aliases import lazy_exports
from haengma.player import FinalStatus as Verdict
from haengma.player import final_status as judge_end
from haengma.policy import (
    Band,
    Explanation,
    MoveEvaluator,
    Playout,
    Playouts,
    Pruning,
    RatedMove,
    Recipe,
    Scores,
    Share,
    Weight,
    train,
)
from haengma.value import Assessment, StateEvaluator

if TYPE_CHECKING:
    from haengma.policy import BradleyTerry, FeatureMatrix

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

__getattr__ = lazy_exports(__name__, BradleyTerry="haengma.policy", FeatureMatrix="haengma.policy")
