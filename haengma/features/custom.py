"""Feature groups that users declare, in files of their own."""

import contextlib
import functools
import io
import pickle
import re
import runpy
import sys
import traceback
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numba

from haengma.errors import HaengmaError
from haengma.features.catalogue import GROUPS, register
from haengma.features.code_digest import CodeReader
from haengma.features.context import RAISED, FeatureContext
from haengma.features.group import (
    COMPILE_LOCK,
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


@dataclass(frozen=True, eq=False, kw_only=True)
class UsersGroup(FeatureGroup):
    """A group that a user has declared. A pickle of it holds its function's code."""

    level_of: LevelOf = field(repr=False)
    token: str = field(repr=False)  # tells this declaration from any other, in every process

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        source = Path(getattr(self.level_of, "py_func", self.level_of).__code__.co_filename)
        code = cloudpickle.dumps(self.level_of)
        facts = self.token, self.name, dict(self.levels), self.code()
        return _arrived, (*facts, code, source.absolute().parent)


# By token, so that a group which comes with every task of a long job is compiled only once.
_declarations: dict[str, UsersGroup] = {}
_neighbours: set[str] = set()  # the modules that the last file of groups imported from its folder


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
        digest = functools.cache(CodeReader(level_of).digest)
        return register(_declared(uuid.uuid4().hex, name, levels, level_of, digest))

    return declare


def load_groups(path: PathLike) -> list[FeatureGroup]:
    """Run a Python file, and compile the groups that it declares. It may import its neighbours."""
    if not Path(path).is_file():
        raise HaengmaError(f"{path}: no such file")
    before = set(GROUPS.values())
    try:
        with _importing_from(folder := Path(path).resolve().parent), _afresh_from(folder):
            runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, HaengmaError) else f"{type(error).__name__}: "
        raise HaengmaError(f"{path}{''.join(lines[-1:])}: {kind}{error}") from None
    declared = [group for group in GROUPS.values() if group not in before]
    if not declared:
        raise HaengmaError(f"{path} declares no group with @feature_group")
    for group in declared:
        kernel_address(group)
    return declared


def code_digests(groups: Iterable[FeatureGroup]) -> dict[str, str]:
    """By name, for those that are the user's: what their code does, whatever its comments."""
    return {group.name: digest for group in groups if (digest := group.code())}


def pickled_with_groups(value: object, groups: Iterable[FeatureGroup]) -> bytes:
    """A pickle of something that knows groups by their names, after one of the user's groups."""
    stream = io.BytesIO()
    for part in ([group for group in groups if isinstance(group, UsersGroup)], value):
        pickle.dump(part, stream, pickle.HIGHEST_PROTOCOL)
    return stream.getvalue()


def unpickled_with_groups(pickled: bytes) -> Any:
    """The reverse. The value gets the groups that came with it, but a name in use is not taken."""
    stream = io.BytesIO(pickled)
    with COMPILE_LOCK:
        groups = pickle.load(stream)
        displaced = [GROUPS[group.name] for group in groups if group.name in GROUPS]
        try:
            for group in groups:
                register(group)
            return pickle.load(stream)
        finally:
            for group in displaced:
                register(group)


def _declared(
    token: str, name: str, levels: Mapping[str, str], level_of: LevelOf, digest: Callable[[], str]
) -> UsersGroup:
    def compile_it() -> Any:
        compiled = _compiled(name, level_of, len(levels))
        digest()  # of the constants as Numba has just frozen them
        return compiled

    _declarations[token] = UsersGroup(
        name,
        summary_of(level_of) or "A group of the user's.",
        Levels.listed(levels),
        compile=functools.cache(compile_it),
        code=digest,
        level_of=level_of,
        token=token,
    )
    return _declarations[token]


def _arrived(
    token: str, name: str, levels: dict[str, str], digest: str, code: bytes, folder: Path
) -> UsersGroup:
    """A group from a pickle. Its function may use modules from the folder of its file."""
    if token in _declarations:
        return _declarations[token]
    try:
        with _importing_from(folder):
            return _declared(token, name, levels, pickle.loads(code), lambda: digest)
    except ImportError as error:
        raise HaengmaError(f"the feature group {name!r} cannot be loaded here: {error}") from None


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


@contextlib.contextmanager
def _afresh_from(folder: Path) -> Iterator[None]:
    """Python would keep a helper's old code after an edit, or take another folder's for it."""
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in sys.modules.keys() - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or name)
            if file.with_suffix("").is_relative_to(folder / name.partition(".")[0]):
                _neighbours.add(name)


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
    if problem := compile_for_board(level_of, numba.int64):
        return problem
    result = level_of.nopython_signatures[0].return_type
    if not isinstance(result, numba.types.Integer | numba.types.Boolean):
        return f"it must always return a whole number, and it gives {result}"
    return None


def compile_for_board(function: Any, *more_types: Any) -> str | None:
    """Compile a `guest` that takes a board first. Returns what is wrong with it, if anything."""
    try:
        function.compile((numba.typeof(BoardState.blank()), *more_types))
    except KeyError as error:
        return f"its board has no {error}: ask about it through haengma.features.toolkit"
    except Exception as error:  # Numba objects in many ways
        return _gist(error)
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
