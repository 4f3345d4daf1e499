"""Vectors of floats that stay in the processor's registers, which no loop can ask Numba for.

LLVM splits a vector into whatever registers the processor has, so any length is right anywhere.
These run only in kernels, on one-dimensional arrays of float32.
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


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    if context.enable_boundscheck:
        for index in (values[1], builder.add(values[1], values[1].type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [values[1]]), _MACHINE_TYPE.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, start: Any) -> Any:
    """`load(array, start)` is the vector `array[start : start + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _VECTOR(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """`store(array, start, vector)` is the reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)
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
