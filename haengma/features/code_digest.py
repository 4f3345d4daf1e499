"""A digest of what a user's function does, by which a model knows the code that it was fitted with.

It covers the function's syntax tree, the values of the constants that it names, and the same of
its helpers, in whichever of the user's files they are. It leaves out comments, docstrings,
annotations and layout. Model files hold these digests, so the way that they are made must not
change, and must not depend on the version of Python.

A function that was typed at a prompt has no source. Its bytecode is taken instead, and such a
digest can be compared only under the same version of Python.
"""

import ast
import dis
import enum
import hashlib
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = sys.stdlib_module_names | {"haengma", "numba", "numpy", "scipy"}
_IGNORED_FIELDS = {"annotation", "ctx", "decorator_list", "kind", "returns", "type_comment"}


def have_other_code(digest: str | None, other: str | None) -> bool:
    """Whether two digests are known, were made in the same way, and differ."""
    if digest is None or other is None:
        return False
    return digest != other and digest.partition(":")[0] == other.partition(":")[0]


class CodeReader:
    """Reads a function's file at once, as it may be edited while the program runs.

    The `digest` is asked for later, when the helpers further down in the file are defined too.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._trees = _unwrapped(function), dict[str, ast.AST | None]()
        self._met, self._method = list[FunctionType](), "source"
        if isinstance(self._function, FunctionType):
            self._tree_of(self._function)

    def digest(self) -> str:
        """How it was made, a colon, and a hash."""
        self._met.clear()
        meaning = ascii(self._meaning(self._function, set()))
        return f"{self._method}:{hashlib.sha256(meaning.encode()).hexdigest()[:32]}"

    def _meaning(self, value: Any, attributes: set[str]) -> object:
        """As plain lists, numbers and texts. Of a module, only some `attributes` count."""
        value = _unwrapped(value)
        if isinstance(value, enum.Enum):
            value = value.value
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, tuple | list):
            return [self._meaning(each, attributes) for each in value]
        if isinstance(value, bool | int | float | complex | str | bytes | None):
            return value
        name = getattr(value, "__name__", type(value).__name__)
        home = name if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if str(home).partition(".")[0] in _LIBRARIES:
            return name.rpartition(".")[2]
        if isinstance(value, FunctionType):
            return self._meaning_of_function(value)
        if isinstance(value, ModuleType | enum.EnumType):
            used = sorted(each for each in attributes if hasattr(value, each))
            return [
                [each, self._meaning(getattr(value, each), attributes - {each})] for each in used
            ]
        return name

    def _meaning_of_function(self, function: FunctionType) -> object:
        if function in self._met:
            return self._met.index(function)
        self._met.append(function)
        text, names, attributes = self._source_of(function) or self._bytecode_of(function)
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        scope = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
        used = [[name, scope[name]] for name in sorted(names & scope.keys())]
        return [text, self._meaning([used, function.__defaults__], attributes)]

    def _source_of(self, function: FunctionType) -> tuple[object, set[str], set[str]] | None:
        """Its syntax, the names that it takes from outside, and the attributes that it reads."""
        tree, code = self._tree_of(function), function.__code__
        parts = [
            [node.args, node.body]
            for node in (ast.walk(tree) if tree else ())
            if isinstance(node, ast.FunctionDef | ast.Lambda) and _starts(node, code)
        ]
        nodes = list[ast.AST]()
        text = _plain(parts, nodes)
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        outer = {node.id for node in names} - own
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        return (text, outer, attributes) if parts else None

    def _bytecode_of(self, function: FunctionType) -> tuple[object, set[str], set[str]]:
        self._method = sys.implementation.cache_tag
        steps = list(_instructions(function.__code__))
        names = {argument for _, argument in steps if isinstance(argument, str)}
        return steps, names, names

    def _tree_of(self, function: FunctionType) -> ast.AST | None:
        file = function.__code__.co_filename
        if file not in self._trees:
            linecache.checkcache(file)
            try:
                self._trees[file] = ast.parse("".join(linecache.getlines(file)))
            except SyntaxError:  # as in a notebook's cell with a magic command
                self._trees[file] = None
        return self._trees[file]


def _unwrapped(value: Any) -> Any:
    """The Python function inside one that Numba compiles."""
    return inspect.unwrap(value) if callable(value) else value


def _starts(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    """Whether a definition has the name and the first line of some code."""
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return (getattr(node, "name", "<lambda>"), first) == (code.co_name, code.co_firstlineno)


def _plain(part: Any, nodes: list[ast.AST]) -> object:
    """Some syntax as nested lists. Its `nodes` are listed on the way.

    Empty fields are left out, as each version of Python adds some.
    """
    if isinstance(part, list):
        return [_plain(each, nodes) for each in part if not _is_docstring(each)]
    if not isinstance(part, ast.AST):
        return part
    nodes.append(part)
    fields = sorted(each for each in ast.iter_fields(part) if each[0] not in _IGNORED_FIELDS)
    kept = [[name, _plain(value, nodes)] for name, value in fields if value not in (None, [])]
    return [type(part).__name__, kept]


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _instructions(code: CodeType) -> Iterator[tuple[str, object]]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)
        else:
            yield step.opname, step.argval
