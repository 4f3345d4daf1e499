"""Training state evaluators: samples, self-play, teachers, TD(λ), optimisers and the loop."""

from haengma.learning.correction_training import fit_correction
from haengma.learning.loop import improve
from haengma.learning.network_training import TrainingSettings, fit_network
from haengma.learning.samples import Label, TrainingSample, load_samples, save_samples
from haengma.learning.self_play import SelfPlay
from haengma.learning.self_player import Schedule
from haengma.learning.temporal_difference import fit_linear

__all__ = [
    "Label",
    "Schedule",
    "SelfPlay",
    "TrainingSample",
    "TrainingSettings",
    "fit_correction",
    "fit_linear",
    "fit_network",
    "improve",
    "load_samples",
    "save_samples",
]
