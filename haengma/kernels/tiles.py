"""Intel's AMX: eight *tiles*, which are registers that hold a matrix of up to 16 rows of 64 bytes.

A kernel may use them only if `may_use_tiles()`. Elsewhere the calls compile to nothing. A tile's
number must be a constant.
"""

import ctypes
import functools
import sys
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from haengma.kernels import Array
from haengma.kernels.processor import has_feature

TILE_ROWS, TILE_BYTES = 16, 64
_BYTE = ir.IntType(8)
_ARCH_PRCTL, _REQUEST_PERMISSION, _TILE_DATA = 158, 0x1023, 18  # Linux's numbers


@functools.cache
def may_use_tiles() -> bool:
    """Whether the processor has them, and Linux lets this process use them when it is asked."""
    if sys.platform != "linux" or not has_feature("amx-int8"):
        return False
    return ctypes.CDLL(None).syscall(_ARCH_PRCTL, _REQUEST_PERMISSION, _TILE_DATA) == 0


def configuration(shapes: list[tuple[int, int]]) -> Array:
    """What `configure_tiles` takes, for tiles that each have so many rows and bytes in a row."""
    result = np.zeros(TILE_BYTES, np.uint8)
    result[0] = 1
    for tile, (rows, length) in enumerate(shapes):
        result[48 + tile], result[16 + 2 * tile] = rows, length
    return result


def _instruction(name: str, *tiles: Any, array: Any = None) -> Any:
    """The code of an intrinsic that takes tiles, and perhaps an array, a start and a stride."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        operands = [_BYTE(tile.literal_value) for tile in tiles]
        operands += _memory(context, builder, array, *values[len(tiles) :]) if array else []
        if has_feature("amx-int8"):
            kind = ir.FunctionType(ir.VoidType(), [each.type for each in operands])
            function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}")
            builder.call(function, operands)
        return context.get_dummy_value()

    return generate


def _memory(context: Any, builder: Any, kind: Any, value: Any, *rows: Any) -> list[Any]:
    """An array's address; or that of its first row, and the bytes from one row to the next."""
    array = context.make_array(kind)(context, builder, value)
    if not rows:
        return [array.data]
    start, stride = rows
    if context.enable_boundscheck:
        for index in (start, builder.add(start, builder.mul(stride, stride.type(TILE_ROWS - 1)))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return [builder.gep(array.data, [start]), builder.mul(stride, array.itemsize)]


@intrinsic  # type: ignore[untyped-decorator]
def configure_tiles(_: Any, array: Any) -> Any:
    """`configure_tiles(configuration)` comes before a thread uses them."""
    return types.void(array), _instruction("ldtilecfg", array=array)


@intrinsic  # type: ignore[untyped-decorator]
def release_tiles(_: Any) -> Any:
    """Afterwards, this spares the system from saving them."""
    return types.void(), _instruction("tilerelease")


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def clear_tile(_: Any, tile: Any) -> Any:
    """Fill a tile with zeros."""
    return types.void(tile), _instruction("tilezero", tile)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def load_tile(_: Any, tile: Any, array: Any, start: Any, stride: Any) -> Any:
    """`load_tile(tile, array, start, stride)` takes row `i` from `array[start + i * stride :]`."""
    signature = types.void(tile, array, types.int64, types.int64)
    return signature, _instruction("tileloadd64", tile, array=array)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def store_tile(_: Any, tile: Any, array: Any, start: Any, stride: Any) -> Any:
    """The reverse of `load_tile`."""
    signature = types.void(tile, array, types.int64, types.int64)
    return signature, _instruction("tilestored64", tile, array=array)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def add_tile_product(_: Any, total: Any, left: Any, right: Any) -> Any:
    """`total += left @ right`, where a product of two words is as in `dot_product.py`."""
    return types.void(total, left, right), _instruction("tdpbusd", total, left, right)
