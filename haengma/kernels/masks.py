"""Picking out some elements of an array, many at once, in ways that no loop can ask Numba for.

A *mask* is a word with a bit for each element, which says whether it is not 0.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros as trailing_zeros
from numba.extending import intrinsic

from haengma.kernels import Array, inline, kernel
from haengma.kernels.vectors import address_of

WORD = 64


@kernel
def list_nonzero(array: Array, start: int, end: int, places: Array) -> int:
    """List where `array` is not 0, from `start` up to `end`. Returns how many places there are."""
    count = 0
    for first in range(start, end, WORD):
        bits = nonzero_bits(array, first, end)
        while bits:
            places[count] = first + trailing_zeros(bits)
            count += 1
            bits &= bits - 1
    return count


@inline
def nonzero_bits(array: Array, start: int, end: int) -> int:
    """The mask of the WORD elements from `start` on, or of as many as come before `end`."""
    return _mask(array, start) if start + WORD <= end else _last_mask(array, start, end)


@kernel
def _last_mask(array: Array, start: int, end: int) -> int:
    if end >= WORD:
        return (_mask(array, end - WORD) >> (start + WORD - end)) & ~(-1 << (end - start))
    bits = 0
    for place in range(start, end):
        bits |= (array[place] != 0) << (place - start)
    return bits


@intrinsic  # type: ignore[untyped-decorator]
def _mask(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.VectorType(context.get_data_type(array.dtype), WORD)
        loaded = builder.load(address_of(context, builder, array, values, kind), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", loaded, kind(None)), ir.IntType(WORD))

    return types.int64(array, types.int64), generate
