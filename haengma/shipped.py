"""The models and state evaluators that come with Haengma, and which suits a board."""

from pathlib import Path

from haengma.errors import HaengmaError
from haengma.storage import PathLike

DEFAULT = "best"
QUICK = "coulom"  # for a player, unless its state evaluator was fitted with another
DEEP, HUMAN = "deep", "human"
# `best` is `linear` with interactions added, so one file holds both. Two more add a file to that.
_FILES = {"coulom": "coulom", "playout": "playout"}
_FILES |= dict.fromkeys(("linear", "best", DEEP, HUMAN), "best")
NAMES = tuple(_FILES)

VALUES = ("network", "linear", "playouts", "influence")
DEFAULT_VALUE = "network"

_FOLDER = Path(__file__).with_name("models")
LIFE_AND_DEATH = _FOLDER / "life-and-death.hgm"  # the gammas that order a proof of that kind
PROBLEM_NETWORK = _FOLDER / "value-network-problems.hgm"  # with which the solver looks at one
RANK_SCALE = _FOLDER / "rank-scale.hgm"  # by which `profile` tells a rank from the moves


def locate(model: PathLike, width: int, height: int) -> Path:
    """The file for a path, or for a shipped model's name on a board of this size."""
    if model in NAMES:
        size = 19 if model == HUMAN else _size_for_moves(width, height)
        return _FOLDER / f"{_FILES[str(model)]}-{size}.hgm"
    return _existing(model, f"the shipped models are {', '.join(NAMES)}")


def locate_value(value: PathLike, width: int, height: int) -> Path:
    """The same for a state evaluator that has weights."""
    if value in VALUES:
        size = max(size_for_values(width, height), 5 if value == "network" else 9)
        return _FOLDER / f"value-{value}-{size}.hgm"
    return _existing(value, f"the shipped state evaluators are {', '.join(VALUES)}")


def locate_addition(model: PathLike, width: int, height: int) -> Path | None:
    """What a shipped model lays over `best`: a network for `deep`, and new weights for `human`."""
    if model not in (DEEP, HUMAN):
        return None
    return _FOLDER / locate(model, width, height).name.replace(DEFAULT, str(model))


def locate_squares(width: int, height: int) -> Path:
    """The model of nothing but 3x3 patterns, for `export`."""
    return _FOLDER / f"squares-{_size_for_moves(width, height)}.hgm"


def size_for_values(width: int, height: int) -> int:
    """Which shipped size serves a board. A network is poor on boards far from its own."""
    return 5 if width + height <= 5 + 5 else _size_for_moves(width, height)


def _size_for_moves(width: int, height: int) -> int:
    """The two sizes are about level on 11x11 and 12x12, as `benchmarks/sizes.py` measures."""
    return 9 if width + height <= 11 + 11 else 19


def _existing(path: PathLike, hint: str) -> Path:
    if not Path(path).exists():
        raise HaengmaError(f"{path}: no such file, and {hint}")
    return Path(path)
