"""Training state evaluators: samples, self-play, teachers, TD(λ), optimisers and the loop."""

from haengma.learning.loop import improve
from haengma.learning.network.correction_training import fit_correction
from haengma.learning.network.value_training import TrainingSettings, fit_network
from haengma.learning.samples.self_play import SelfPlay
from haengma.learning.samples.self_player import Schedule
from haengma.learning.temporal_difference import fit_linear
from haengma.learning.training_samples import Label, TrainingSample, load_samples, save_samples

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
