"""Which files a command may write, which it asks before it starts to work, and `-` for text."""

import sys
from collections.abc import Iterable
from pathlib import Path

from typer import Exit

from haengma import storage
from haengma.errors import HaengmaError
from haengma.records.archives import RECORD_NAME
from haengma.records.reader import starts_like_a_record
from haengma.tools.options import STANDARD_OUTPUT


def require_output(
    output: str,
    inputs: Iterable[str | None],
    features: list[str] | None = None,
    is_model: bool = True,
) -> None:
    """Refuse a file that cannot be written, or that must not be. What is not a model is text."""
    if output == STANDARD_OUTPUT and not is_model:
        return
    require_name(output, "a model")
    storage.require_writable(output)
    if not Path(output).exists():
        return
    is_input, is_ours = (
        is_among(output, inputs),
        storage.is_ours(output) and not storage.is_mapped(output),
    )
    if is_among(output, features or ()):
        why = "it is also an input, which declares features"
    elif is_input:
        why = f"it is also an input, which holds {'a model or samples' if is_ours else 'games'}"
    elif RECORD_NAME.search(output) or storage.is_mapped(output) or starts_like_a_record(output):
        why = "it holds games"
    elif is_ours and not is_model:
        why = "it holds a model, or training samples"
    else:
        return
    raise HaengmaError(f"will not replace {output}: {why}")


def is_among(file: str, others: Iterable[str | None]) -> bool:
    """Whether a file that exists is one of the others, by any name."""
    return any(each and Path(each).exists() and Path(each).samefile(file) for each in others)


def require_new(output: str | None) -> None:
    """Refuse a file that cannot be written, or that exists."""
    if output not in (None, STANDARD_OUTPUT):
        storage.require_writable(output)
        if Path(output).exists():
            raise HaengmaError(f"will not replace {output}: give the file a new name")


def require_name(output: str | None, what: str) -> None:
    """Refuse `-` for an output that is not text."""
    if output == STANDARD_OUTPUT:
        raise HaengmaError(f"only text can go to standard output, so {what} needs a name, not -")


def write_text(output: str, text: bytes | Iterable[bytes]) -> int:
    """Write a file, and return its size.

    For `-`, write to standard output and end the command, so that nothing else is written there.
    """
    if output != STANDARD_OUTPUT:
        return storage.write_atomically(output, text)
    sys.stdout.buffer.writelines([text] if isinstance(text, bytes) else text)
    sys.stdout.buffer.flush()
    raise Exit
