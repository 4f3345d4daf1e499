"""How functions are compiled and cached.

A *kernel* is a small function that Numba compiles on first use. It releases the interpreter lock,
allocates nothing and checks no bounds: a Python class validates the input and owns the memory,
which it hands over as arrays and as `Record`s.
"""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime (`_nrt`), passing an array costs no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

# The packages that hold kernels. Each calls only into those before it.
_PACKAGES = ("rules", "patterns", "features", "evaluation", "search")
_CONFIG_LOCK = threading.Lock()


class Record:
    """Declares a block of memory that kernels read by name, as in `board.colour[point]`.

    A subclass lists its `field`s. `blank()` makes the NumPy structured record that stands for it.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = [(name, kind) for name, kind in vars(cls).items() if isinstance(kind, np.dtype)]
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def blank(cls) -> Self:
        """A new record, filled with zeros."""
        return np.zeros(1, np.dtype((np.record, cls.dtype)))[0]


def field(kind: type, *shape: int) -> Any:
    """Declare a record's field: a number, a nested record, or an array of either."""
    return np.dtype((kind.dtype if issubclass(kind, Record) else kind, shape))


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called, and keep the machine code on disk."""
    options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    compiled = _Kernel(function, targetoptions=options)
    with _cache_for(function) as can_cache:
        if can_cache:
            compiled.enable_caching()
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Paste `function` into the kernels that call it. Only such a function may return a slice."""
    return numba.njit(inline="always")(function)


def formula(function: Function) -> Function:
    """Let kernels call `function`, while Python goes on running it uncompiled."""
    return register_jitable(**_OPTIONS)(function)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that takes every small or constant integer as an int64.

    Numba would otherwise compile a kernel again for each integer width and each constant that it
    is called with. That is slow, and it crashes a recursive kernel that is loaded from the cache.
    """

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(_widened(arguments), keywords)

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        return super().fold_argument_types(_widened(arguments), keywords)


def _widened(arguments: Any) -> tuple[Any, ...]:
    plain = [types.unliteral(kind) for kind in arguments]
    return tuple(
        types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind
        for kind in plain
    )


def callback(function: Callable[..., None], *example_arguments: object) -> Any:
    """Compile `function` as a kernel that `call` can reach by the result's `address`."""
    signature = types.void(*map(numba.typeof, example_arguments))
    with _cache_for(function) as can_cache:
        return numba.cfunc(signature, cache=can_cache, **_OPTIONS)(function)


@intrinsic  # type: ignore[untyped-decorator]
def call(_: Any, address: Any, arguments: Any) -> Any:
    """In a kernel, `call(address, (a, b))` runs the `callback` at that address on `a` and `b`.

    The arguments must have the types of that callback's examples. Nothing checks that.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        passed = [builder.extract_value(values[1], index) for index in range(len(arguments))]
        kind = ir.FunctionType(context.get_value_type(types.void), [each.type for each in passed])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), passed)
        return context.get_dummy_value()

    return types.void(address, arguments), generate


def on_first_compile(notify: Callable[[], object]) -> None:
    """Call `notify` once, when a kernel that is not in the cache starts to compile."""
    notify_once = functools.cache(notify)

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            notify_once()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


@contextlib.contextmanager
def _cache_for(function: Callable[..., Any]) -> Iterator[bool]:
    """Point Numba at our cache folder for a moment. Yields whether there is one to write to."""
    folder = _cache_folder(function.__module__.split(".")[1])
    with _CONFIG_LOCK:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
        try:
            yield folder is not None
        finally:
            numba.config.CACHE_DIR = users_folder


@functools.cache
def _cache_folder(package: str) -> Path | None:
    """The folder for a package's kernels, named after every source file that they can call.

    Numba alone would not notice a change to a callee in another file.
    """
    here = Path(__file__)
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {np.__version__}".encode())
    digest.update(f"{numba.config.BOUNDSCHECK}".encode() + here.read_bytes())
    for name in _PACKAGES[: _PACKAGES.index(package) + 1]:
        for source in sorted((here.parent / name).glob("*.py")):
            digest.update(source.read_bytes())
    root = Path(os.environ.get("HAENGMA_CACHE") or platformdirs.user_cache_dir("haengma"))
    folder = root / f"{package}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
