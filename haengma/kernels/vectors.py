"""Vectors of floats that stay in the processor's registers, which no loop can ask Numba for.

LLVM splits a vector into whatever registers the processor has, so any length is right anywhere.
These run only in kernels, on one-dimensional arrays. All but `xor_eight` are for float32.
"""

from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

# Two registers' worth.
LANES = 32 if binding.get_host_cpu_features().get("avx512f") else 16

_MACHINE_TYPE = ir.VectorType(ir.FloatType(), LANES)


class _Vector(types.Type):  # type: ignore[misc]
    pass


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _MACHINE_TYPE)


_VECTOR = _Vector(f"vector{LANES}")


def address_of(context: Any, builder: Any, kind: Any, place: Any, vector: Any) -> Any:
    """For an intrinsic: a pointer to a `vector` at a `place`: an array of a `kind`, an index."""
    array, start = context.make_array(kind)(context, builder, place[0]), place[1]
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, start: Any) -> Any:
    """`load(array, start)` is the vector `array[start : start + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address_of(context, builder, array, values, _MACHINE_TYPE), align=4)

    return _VECTOR(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """`store(array, start, vector)` is the reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = address_of(context, builder, array, values[:2], _MACHINE_TYPE)
        builder.store(values[2], address, align=4)
        return context.get_dummy_value()

    return types.void(array, types.int64, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """`add_product(total, factor, vector)` is `total + factor * vector`, for a float `factor`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        word = ir.IntType(32)
        first = builder.insert_element(_MACHINE_TYPE(ir.Undefined), values[1], word(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(word, LANES)(None))
        product = builder.fmul(factors, values[2], flags=["contract"])
        return builder.fadd(values[0], product, flags=["contract"])

    return _VECTOR(total, types.float32, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def where_positive(_: Any, test: Any, vector: Any) -> Any:
    """`where_positive(test, vector)` is `vector`, with 0 wherever `test` is not positive."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        zero = _MACHINE_TYPE(None)
        return builder.select(builder.fcmp_ordered(">", values[0], zero), values[1], zero)

    return _VECTOR(test, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def zeros(_: Any) -> Any:
    """A vector of zeros."""
    return _VECTOR(), lambda *_: _MACHINE_TYPE(None)


@intrinsic  # type: ignore[untyped-decorator]
def xor_eight(_: Any, total: Any, rows: Any) -> Any:
    """`xor_eight(total, (a, b))` is `total ^= a ^ b`, for any number of arrays of eight int64."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind, zero = ir.VectorType(ir.IntType(64), 8), ir.IntType(64)(0)
        address = address_of(context, builder, total, (values[0], zero), kind)
        result = builder.load(address, align=8)
        for row, value in zip(rows, cgutils.unpack_tuple(builder, values[1]), strict=True):
            loaded = builder.load(address_of(context, builder, row, (value, zero), kind), align=8)
            result = builder.xor(result, loaded)
        builder.store(result, address, align=8)
        return context.get_dummy_value()

    return types.void(total, rows), generate
