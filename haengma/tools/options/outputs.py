"""Which files a command may write, and `-` for text.

A command asks before it starts to work. That claims the file as it then is, and the claim is
checked again when the file is written.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from typer import Exit

from haengma import storage
from haengma.errors import HaengmaError
from haengma.records.archives import formats
from haengma.records.archives.unpacking import RECORD_NAME
from haengma.records.reader import starts_like_a_record
from haengma.storage import Kind
from haengma.text import printable_lines
from haengma.tools.lifetime import hold
from haengma.tools.options.common import STANDARD_OUTPUT

_HEAD_BYTES, _TAR_MARK = 65_536, slice(257, 262)
_GAME = re.compile(rb"\(\s*+;\s*+[A-Z]{1,2}\[")  # which a script's `for (;;)` is not


def require_output(
    output: str,
    inputs: Iterable[str | None],
    features: list[str] | None = None,
    is_model: bool = True,
    kind: Kind = Kind.MODEL,
) -> None:
    """Refuse a file that cannot be written, or that must not be. What is not a model is text.

    One of Haengma's own files gives way only to another of its `kind`.
    """
    if output == STANDARD_OUTPUT and not is_model:
        return
    require_name(output, kind)
    if hold(storage.claimed(output)).stamp is None:
        return
    found = storage.kind_at(output)
    has_games = RECORD_NAME.search(output) or _holds_games(output)
    if is_among(output, features or ()):
        why = "it is also an input, which declares features"
    elif is_among(output, inputs):
        holds = "games" if has_games else found
        why = "it is also an input" + (f", which holds {holds}" if holds else "")
    elif has_games:
        why = "it holds games"
    elif storage.is_ours(output) and not (is_model and found in (kind, None)):
        why = f"it is {found or Kind.OTHER}"
    else:
        return
    raise HaengmaError(f"will not replace {output}: {why}")


def _holds_games(file: str) -> bool:
    """Whatever its name. An archive counts, and so does a game that follows a mail's header."""
    if storage.is_ours(file):
        return storage.kind_at(file) == Kind.INDEX
    with Path(file).open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    is_archive = head.startswith((*formats.ZIP, formats.SEVEN_ZIP)) or head[_TAR_MARK] == b"ustar"
    is_packed = is_archive or formats.decompressor_for(head)
    return bool(is_packed or _GAME.search(head) or starts_like_a_record(file))


def is_among(file: str, others: Iterable[str | None]) -> bool:
    """Whether a file exists, and is one of the others by any name."""
    existing = (Path(each) for each in others if each and Path(each).exists())
    return Path(file).exists() and any(each.samefile(file) for each in existing)


def require_new(output: str | None) -> None:
    """Refuse a file that cannot be written, or that exists."""
    if output not in (None, STANDARD_OUTPUT) and hold(storage.claimed(output)).stamp:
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
    pieces = [text] if isinstance(text, bytes) else text
    if sys.stdout.isatty():  # a record's text may hold control codes
        texts = (each.decode(errors="backslashreplace") for each in pieces)
        pieces = (printable_lines(each).encode() for each in texts)
    sys.stdout.buffer.writelines(pieces)
    sys.stdout.buffer.flush()
    raise Exit
