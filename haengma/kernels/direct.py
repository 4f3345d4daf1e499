"""Calling a kernel from Python in a fraction of a microsecond, for the calls that users loop over.

An ordinary call works out the type of every argument, and has NumPy write out the layout of every
record. That takes some 5 µs for a board alone. A direct call settles the types once, and takes a
record as a plain array over its memory.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from haengma.kernels.record import Record


class Direct:
    """A kernel with one signature: the types of the `fixed` arguments, and then of the `examples`.

    An example is a value, or a subclass of `Record`. For a record, `call` takes an array that lies
    over its memory. Nothing checks the arguments of `call`, and a wrong one can crash the process.
    """

    def __init__(self, kernel: Any, *examples: object, fixed: tuple[object, ...] = ()) -> None:
        self._kernel, self._examples, self._fixed = kernel, examples, fixed

    @functools.cached_property
    def call(self) -> Callable[..., Any]:
        """The kernel, with the fixed arguments filled in. It is compiled when first asked for."""
        types = tuple(map(_type_of, (*self._fixed, *self._examples)))
        entry = self._kernel.entries.get(types) or self._kernel.compile(types)
        return functools.partial(entry, *map(_raw, self._fixed)) if self._fixed else entry


def _type_of(example: object) -> Any:
    is_record = isinstance(example, type) and issubclass(example, Record)
    return numba.from_dtype(vars(example)["dtype"]) if is_record else numba.typeof(example)


def _raw(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_raw, value))
    return np.frombuffer(value.data, np.uint8) if isinstance(value, np.void) else value
