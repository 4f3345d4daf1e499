"""Which files a command may write. It asks before it starts to work."""

import os
from pathlib import Path

from haengma import storage
from haengma.errors import HaengmaError
from haengma.records.archives import RECORD_NAME
from haengma.records.reader import starts_like_a_record


def require_output(output: str, inputs: list[str], is_model: bool = True) -> None:
    """Refuse at once a file that cannot be written, or that must not be."""
    storage.require_writable(output)
    is_input = os.path.realpath(output) in map(os.path.realpath, inputs)
    if storage.is_ours(output) and (is_input or not is_model):
        raise HaengmaError(f"will not replace {output}: it holds a model, or training samples")
    is_named_so = RECORD_NAME.search(output) and Path(output).exists()
    if is_input or is_named_so or starts_like_a_record(output):
        raise HaengmaError(f"will not replace {output}: it holds games")
    if output == "-" and not is_model:
        raise HaengmaError("the output must be a file, and cannot be standard output")


def require_new(output: str | None) -> None:
    """Refuse a file that cannot be written, or that exists."""
    if output is not None:
        storage.require_writable(output)
        if Path(output).exists():
            raise HaengmaError(f"will not replace {output}: give the file a new name")
