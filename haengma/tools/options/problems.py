"""The file of problems that `review` and `profile` set as homework."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from haengma.errors import HaengmaError
from haengma.tools.display.console import warn
from haengma.tools.options.common import STANDARD_OUTPUT
from haengma.tools.options.outputs import require_new, write_text


def require_problem_file(problems: str | None, outputs: Iterable[str]) -> None:
    """It must be new, and none of the command's other `outputs`."""
    if problems == STANDARD_OUTPUT:
        raise HaengmaError("--problems needs the name of a file, not -")
    if problems and any(Path(problems).resolve() == Path(each).resolve() for each in outputs):
        raise HaengmaError("-o and --problems must name two files")
    require_new(problems)


def write_problems(problems: str, records: Sequence[str]) -> list[str]:
    """Returns the file, or nothing if there is no problem to write."""
    if not records:
        warn(f"{problems} is not written: no mistake has an answer clear enough for a problem")
        return []
    write_text(problems, "".join(records).encode())
    return [problems]
