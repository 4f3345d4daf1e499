"""What the files of both kinds that hold this network have in common."""

import numpy as np

from haengma import storage
from haengma.kernels import Array
from haengma.network.layers import CHANNELS
from haengma.network.value_net import shape_of

# The weights are one flat array, whose meaning lies in the order that the kernels read them in.
# Whoever changes that order, or the inputs, must give the architecture a new name.
_FAMILY = "pooled-resnet"
ARCHITECTURES = tuple(f"{_FAMILY}-{channels}" for channels in CHANNELS)

MAX_WEIGHT = 1000
_MAX_ACTIVATION = 1e9


def architecture_of(weight_count: int) -> str:
    """One of the ARCHITECTURES, if a network can have so many weights."""
    return f"{_FAMILY}-{shape_of(weight_count).channels}"


def read_calibration(file: storage.Contents, name: str, weight_count: int) -> Array:
    """What `calibrate` gave, for a network of so many weights."""
    channels, layers = shape_of(weight_count)
    calibration = file.array(name, np.float32, 2, layers + 1, channels)
    is_sound = np.all((calibration >= 0) & (calibration <= _MAX_ACTIVATION))
    file.require(is_sound, "its network's calibration is impossible")
    return calibration
