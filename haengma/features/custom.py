"""Feature groups that users declare, in files of their own."""

import functools
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numba

from haengma.errors import HaengmaError
from haengma.features.catalogue import GROUPS, register
from haengma.features.context import RAISED, FeatureContext
from haengma.features.group import (
    NONE,
    FeatureGroup,
    Levels,
    kernel_address,
    marker_examples,
    summary_of,
)
from haengma.kernels import Array, guest, guest_callback, signed
from haengma.rules.state import BoardState
from haengma.storage import PathLike

MAX_LEVELS = 100_000
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")

LevelOf = Callable[[Any, int], int]


def feature_group(name: str, levels: Mapping[str, str]) -> Callable[[LevelOf], FeatureGroup]:
    """Declare a group by decorating a function `(board, point)` that gives a legal move's level.

    `levels` maps each level's name to a sentence about the move. They count from 1, and 0 is for
    none of them. Numba compiles the function, which looks at the board through `toolkit`.
    """
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise HaengmaError(f"a group's name has up to 40 letters, digits, - and _, unlike {name!r}")
    is_mapping = isinstance(levels, Mapping) and 1 <= len(levels) <= MAX_LEVELS
    if not (is_mapping and all(isinstance(text, str) for pair in levels.items() for text in pair)):
        raise HaengmaError(
            f"the levels of {name!r} must map 1 to {MAX_LEVELS:,} names to sentences"
        )

    def declare(level_of: LevelOf) -> FeatureGroup:
        compile_it = functools.cache(lambda: _compiled(name, level_of, len(levels)))
        summary = summary_of(level_of) or "A group of the user's."
        return register(FeatureGroup(name, summary, Levels.listed(levels), compile=compile_it))

    return declare


def load_groups(path: PathLike) -> list[FeatureGroup]:
    """Run a Python file, and compile the groups that it declares. It may import its neighbours."""
    if not Path(path).is_file():
        raise HaengmaError(f"{path}: no such file")
    before = set(GROUPS.values())
    sys.path.append(folder := str(Path(path).resolve().parent))
    try:
        runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, HaengmaError) else f"{type(error).__name__}: "
        raise HaengmaError(f"{path}{''.join(lines[-1:])}: {kind}{error}") from None
    finally:
        sys.path.remove(folder)
    declared = [group for group in GROUPS.values() if group not in before]
    if not declared:
        raise HaengmaError(f"{path} declares no group with @feature_group")
    for group in declared:
        kernel_address(group)
    return declared


def _compiled(name: str, function: LevelOf, count: int) -> Any:
    """A marker that notes in the context if the function fails, as no exception can leave it."""
    level_of: Any = guest(getattr(function, "py_func", function))
    if problem := _try_to_compile(level_of):
        raise HaengmaError(f"the feature group {name!r} does not compile: {problem}")

    def mark(board: BoardState, context: FeatureContext, points: Array, levels: Array) -> None:
        for index in range(len(points)):
            try:
                level = signed(level_of(board, signed(points[index])))
            except Exception:
                level = RAISED
            if NONE <= level <= count:
                levels[index] = level
            elif not context.fault.group:
                context.fault.group, context.fault.level = context.group, level
                context.fault.point, context.fault.move = points[index], board.move_count + 1

    return guest_callback(mark, *marker_examples())


def _try_to_compile(level_of: Any) -> str | None:
    """What is wrong with the function, if anything."""
    if level_of.py_func.__code__.co_argcount != 2:
        return "it must take a board and a point"
    try:
        level_of.compile((numba.typeof(BoardState.blank()), numba.int64))
    except KeyError as error:
        return f"its board has no {error}: ask about it through haengma.features.toolkit"
    except Exception as error:  # Numba objects in many ways
        return _gist(error)
    result = level_of.nopython_signatures[0].return_type
    if not isinstance(result, numba.types.Integer | numba.types.Boolean):
        return f"it must always return a whole number, and it gives {result}"
    return None


def _gist(error: Exception) -> str:
    """What went wrong and where, from Numba's pages on it."""
    lines = [*re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines(), type(error).__name__]
    what = next(line for line in lines if line.strip() and not line.startswith("Failed in"))
    where = next(
        (f" (in {line[5:].rstrip(':')})" for line in lines if line.startswith("File ")), ""
    )
    hint = "; a helper needs @numba.njit" if "<class 'function'>" in what else ""
    return f"{what.strip()[:200]}{where}{hint}"
