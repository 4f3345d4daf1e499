"""The models that come with Haengma: one for each preset on 9x9, and one on 19x19."""

from pathlib import Path

from haengma.errors import HaengmaError
from haengma.storage import PathLike

DEFAULT = "best"
QUICK = "coulom"  # for a search, which rates thousands of positions for one move
# `best` is `linear` with interactions added, so one file holds both.
_FILES = {"coulom": "coulom", "playout": "playout", "linear": "best", "best": "best"}
NAMES = tuple(_FILES)

_FOLDER = Path(__file__).with_name("models")


def locate(model: PathLike, width: int, height: int) -> Path:
    """The file for a path, or for a shipped model's name on a board of this size."""
    if model in NAMES:
        nearer = 9 if width + height <= 9 + 19 else 19
        return _FOLDER / f"{_FILES[str(model)]}-{nearer}.hgm"
    if not Path(model).exists():
        raise HaengmaError(f"{model}: no such file, and the shipped models are {', '.join(NAMES)}")
    return Path(model)
