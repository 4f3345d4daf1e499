"""How functions are compiled and cached.

A *kernel* is a small function that Numba compiles on first use. It releases the interpreter lock,
allocates nothing, takes no negative index and checks no bounds. A Python class validates the
input and owns the memory, which it hands over as arrays and as `Record`s.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from haengma.kernels.dispatcher import Dispatcher
from haengma.kernels.intrinsics import call as call
from haengma.kernels.intrinsics import prefetch as prefetch
from haengma.kernels.record import Array as Array
from haengma.kernels.record import Record as Record
from haengma.kernels.record import aligned_zeros as aligned_zeros
from haengma.kernels.record import field as field

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts. An array's element keeps its narrow type in a kernel, even through `int`.
signed = cast(Callable[[Any], int], np.int64)
byte = cast(Callable[[Any], int], np.uint8)


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called, and keep the machine code on disk."""
    return cast(Function, Dispatcher(function))


def loose_kernel(function: Function) -> Function:
    """A kernel that may add floats in any order, and so can add many at once."""
    return cast(Function, Dispatcher(function, fastmath={"reassoc", "contract", "nsz", "arcp"}))


def inline(function: Function) -> Function:
    """Paste `function` into the kernels that call it. Only such a function may return a slice."""
    return numba.njit(inline="always")(function)


def formula(function: Function) -> Function:
    """Let kernels call `function`, while Python goes on running it uncompiled."""
    compiled = Dispatcher(function)
    vars(function).update(kernel=compiled, _numba_type_=numba.typeof(compiled))
    return function


def callback(function: Callable[..., None], *example_arguments: object) -> Any:
    """Compile `function` as a kernel that `call` can reach by the result's `address`."""
    return Dispatcher(function).callback(tuple(map(_type_of, example_arguments)))


def _type_of(example: object) -> Any:
    return _record_type(example.dtype) if isinstance(example, np.void) else numba.typeof(example)


_record_type = functools.cache(numba.from_dtype)  # a large record takes it some milliseconds


def guest(function: Function) -> Function:
    """Compile a function from outside Haengma's package.

    It checks its indices, may allocate, and is never cached.
    """
    return numba.njit(boundscheck=True, nogil=True)(function)


def guest_callback(function: Callable[..., None], *example_arguments: object) -> Any:
    """A `callback` that calls a `guest`."""
    return numba.cfunc(numba.void(*map(numba.typeof, example_arguments)))(function)
