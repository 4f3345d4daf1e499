"""The models and state evaluators that come with Haengma, and which suits a board."""

from pathlib import Path
from typing import TYPE_CHECKING

from haengma.errors import HaengmaError

if TYPE_CHECKING:  # a command's help quotes the names here, and must not wait for NumPy
    from haengma.storage import PathLike

DEFAULT = "best"
USUAL_SIZE = 19  # of the files that answer when no board is known
QUICK = "coulom"  # for a player, unless its state evaluator was fitted with another
DEEP, HUMAN = "deep", "human"
FLAT = "flat"  # every move is as likely as any other, which takes no file
# `best` is `linear` with interactions added, so one file holds both. Two more add a file to that.
_FILES = {"coulom": "coulom", "playout": "playout"}
_FILES |= dict.fromkeys(("linear", "best", DEEP, HUMAN), "best")
NAMES = (*_FILES, FLAT)
# By name and size: each model's `checksum`, so that none has to be read to know whether a policy
# head was fitted with it. A test works them out.
CHECKSUMS = {
    "coulom": {9: "71973867833fb8cf2036c3eec4cb4e0a", 19: "501df7bddf1c6d68a96a05e42327df75"},
    "playout": {9: "88941f14559d9b7ea9c6c6377403479e", 19: "b1a12368fb51ff83064e31e9128a83f7"},
    "linear": {9: "5b0a6f3301e0f855b744e28df640d4cb", 19: "848b212a36f2ee160b8858748cb4ffcd"},
    "best": {9: "11505977a0480825489aa2477db2365e", 19: "1469b3628ab32734f5a98c310366bbd8"},
    "deep": {9: "bc7ae06494a74ace740669d6826d045e", 19: "2f8b67f56a56b935ea68ca5cd002ef23"},
    "human": {19: "06214a68f924495a0e4852fd26d2b762"},
    "flat": {19: "21f3b1805286c6f2797375f135028326"},
}

VALUES = ("network", "linear", "playouts", "influence")
DEFAULT_VALUE = "network"

_FOLDER = Path(__file__).with_name("models")
LIFE_AND_DEATH = _FOLDER / "life-and-death.hgm"  # the gammas that order a proof of that kind
RANK_SCALE = _FOLDER / "rank-scale.hgm"  # by which `profile` tells a rank from the moves


def locate(model: "PathLike", width: int, height: int) -> Path:
    """The file for a path, or for a shipped model's name on a board of this size."""
    if model in _FILES:
        return _FOLDER / f"{_FILES[str(model)]}-{size_for_model(model, width, height)}.hgm"
    return _existing(model, f"the shipped models are {', '.join(NAMES)}")


def locate_value(value: "PathLike", width: int, height: int) -> Path:
    """The same for a state evaluator that has weights."""
    if value in VALUES:
        size = max(size_for_values(width, height), 5 if value == "network" else 9)
        return _FOLDER / f"value-{value}-{size}.hgm"
    return _existing(value, f"the shipped state evaluators are {', '.join(VALUES)}")


def locate_addition(model: "PathLike", width: int, height: int) -> Path | None:
    """What a shipped model lays over `best`: a network for `deep`, and new weights for `human`."""
    if model not in (DEEP, HUMAN):
        return None
    return _FOLDER / locate(model, width, height).name.replace(DEFAULT, str(model))


def locate_reading(goal: str) -> Path:
    """The gammas that order and prune the local search for a goal, such as `capture`."""
    return _FOLDER / f"reading-{goal}.hgm"


def locate_squares(width: int, height: int) -> Path:
    """The model of nothing but 3x3 patterns, for `export`."""
    return _FOLDER / f"squares-{_size_for_moves(width, height)}.hgm"


def width_and_height(size: int | tuple[int, int] | None) -> tuple[int, int]:
    """Those of a board of this size, or of the usual one."""
    size = USUAL_SIZE if size is None else size
    return size if isinstance(size, tuple) else (size, size)


def size_for_model(model: "PathLike", width: int, height: int) -> int:
    """Which size of a shipped model serves a board. Two of them come in one size only."""
    return 19 if model in (HUMAN, FLAT) else _size_for_moves(width, height)


def size_for_values(width: int, height: int) -> int:
    """Which shipped size serves a board. A network is poor on boards far from its own."""
    return 5 if width + height <= 5 + 5 else _size_for_moves(width, height)


def _size_for_moves(width: int, height: int) -> int:
    """The two sizes are about level on 11x11 and 12x12, as `benchmarks/sizes.py` measures."""
    return 9 if width + height <= 11 + 11 else 19


def _existing(path: "PathLike", hint: str) -> Path:
    if not Path(path).exists():
        raise HaengmaError(f"{path}: no such file, and {hint}")
    return Path(path)
