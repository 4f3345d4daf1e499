"""Vectors that stay in the processor's registers, which no loop can ask Numba for.

LLVM splits a vector into whatever registers the processor has, so any length is right anywhere.
These run only in kernels, on one-dimensional arrays. They are for float32, unless they say more.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from haengma.kernels.dot_product import add_dot_products, products_of_halves
from haengma.kernels.processor import has_feature

LANES = 32 if has_feature("avx512bw") else 16  # two registers' worth
MAX_BYTE = 127
SHORT_BITS = 13  # of a float's 24, that `shortened` keeps

_WORD = ir.IntType(32)
_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_WORD, LANES)
_MACHINE_TYPES = {
    types.float32: _FLOATS,
    types.int32: _WORDS,
    types.uint32: _WORDS,
    types.int16: ir.VectorType(ir.IntType(16), LANES),
}


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        super().__init__(f"vector{LANES}({dtype})")
        self.dtype = dtype


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _MACHINE_TYPES[kind.dtype])


_VECTOR = _Vector(types.float32)


def address_of(context: Any, builder: Any, kind: Any, place: Any, vector: Any) -> Any:
    """For an intrinsic: a pointer to a `vector` at a `place`: an array of a `kind`, an index."""
    array, start = context.make_array(kind)(context, builder, place[0]), place[1]
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, _WORD(0))
    return builder.shuffle_vector(first, first, _WORDS(None))


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, start: Any) -> Any:
    """`load(array, start)` is the vector `array[start : start + LANES]`.

    It takes integers of 16 and 32 bits too, and widens bytes to int16.
    """
    dtype = types.int16 if array.dtype == types.uint8 else array.dtype

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.VectorType(context.get_data_type(array.dtype), LANES)
        address = address_of(context, builder, array, values, kind)
        return builder.zext(builder.load(address, align=1), _MACHINE_TYPES[dtype])

    return _Vector(dtype)(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """`store(array, start, vector)` is the reverse of `load`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = address_of(context, builder, array, values[:2], values[2].type)
        builder.store(values[2], address, align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, _Vector(array.dtype)), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_bytes(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """Like `store`, for floats that are not negative. Each is rounded, to at most MAX_BYTE."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        most, kind = _FLOATS([MAX_BYTE] * LANES), ir.VectorType(ir.IntType(8), LANES)
        raised = builder.fadd(values[2], _FLOATS([0.5] * LANES))
        clipped = builder.select(builder.fcmp_ordered("<", raised, most), raised, most)
        rounded = builder.trunc(builder.fptosi(clipped, _WORDS), kind)
        builder.store(rounded, address_of(context, builder, array, values[:2], kind), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, _VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_grades(_: Any, array: Any, start: Any, vector: Any, floors: Any) -> Any:
    """Like `store`, into bytes: how many of a tuple of `floors` each float reaches."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        grades, kind = _WORDS(None), ir.VectorType(ir.IntType(8), LANES)
        for floor in cgutils.unpack_tuple(builder, values[3]):
            limit = _in_every_lane(builder, builder.fptrunc(floor, ir.FloatType()))
            is_reached = builder.fcmp_ordered(">=", values[2], limit)
            grades = builder.add(grades, builder.zext(is_reached, _WORDS))
        address = address_of(context, builder, array, values[:2], kind)
        builder.store(builder.trunc(grades, kind), address, align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, _VECTOR, floors), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """`add_product(total, factor, vector)` is `total + factor * vector`, for a single `factor`.

    Some processors round a product of floats before they add it, and others do not. A word of int32
    is taken as four bytes, and one of uint32 as two halves, and multiplied as in `dot_product.py`.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        factors = _in_every_lane(builder, values[1])
        if vector.dtype == types.int32:
            return add_dot_products(builder, values[0], factors, values[2])
        if vector.dtype == types.uint32:
            return builder.add(values[0], products_of_halves(builder, factors, values[2]))
        product = builder.fmul(factors, values[2], flags=["contract"])
        return builder.fadd(values[0], product, flags=["contract"])

    return total(total, vector.dtype, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def add(_: Any, one: Any, other: Any) -> Any:
    """The sum of two vectors, of floats or of integers."""
    name = "fadd" if one == _VECTOR else "add"
    return one(one, one), lambda _, builder, __, values: getattr(builder, name)(*values)


@intrinsic  # type: ignore[untyped-decorator]
def subtract(_: Any, one: Any, other: Any) -> Any:
    """The difference of two vectors of integers."""
    return one(one, one), lambda _, builder, __, values: builder.sub(*values)


@intrinsic  # type: ignore[untyped-decorator]
def divided(_: Any, words: Any, divisor: Any) -> Any:
    """`words // divisor`, for a vector of int32. The constant must leave no remainder."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.sdiv(values[0], _in_every_lane(builder, values[1]), flags=["exact"])

    return words(words, types.int32), generate


@intrinsic  # type: ignore[untyped-decorator]
def upper_halves(_: Any, words: Any) -> Any:
    """`words >> 16`, for a vector of int32."""
    return words(words), lambda _, builder, __, values: builder.ashr(*values, _WORDS([16] * LANES))


@intrinsic  # type: ignore[untyped-decorator]
def times(_: Any, vector: Any, factor: Any) -> Any:
    """`times(vector, factor)` is a vector of floats or of int32, times a float or a vector."""
    is_single = factor != _VECTOR

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        floats = values[0] if vector == _VECTOR else builder.sitofp(values[0], _FLOATS)
        return builder.fmul(floats, _in_every_lane(builder, values[1]) if is_single else values[1])

    return _VECTOR(vector, types.float32 if is_single else factor), generate


@intrinsic  # type: ignore[untyped-decorator]
def shortened(_: Any, vector: Any) -> Any:
    """Cut to SHORT_BITS significant bits. A product with a float16 then needs no rounding."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        mask = _WORDS([-1 << 24 - SHORT_BITS] * LANES)
        return builder.bitcast(builder.and_(builder.bitcast(values[0], _WORDS), mask), _FLOATS)

    return _VECTOR(_VECTOR), generate


@intrinsic  # type: ignore[untyped-decorator]
def where_positive(_: Any, test: Any, vector: Any) -> Any:
    """`where_positive(test, vector)` is `vector`, with 0 wherever `test` is not positive."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        zero = _FLOATS(None)
        return builder.select(builder.fcmp_ordered(">", values[0], zero), values[1], zero)

    return _VECTOR(test, vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def zeros_like(_: Any, array: Any) -> Any:
    """A vector of zeros, of floats or of int32."""
    return _Vector(array.dtype)(array), lambda *_: _MACHINE_TYPES[array.dtype](None)


@intrinsic  # type: ignore[untyped-decorator]
def add_numbers(_: Any, total: Any, numbers: Any) -> Any:
    """`add_numbers(total, (a, b))` is `total += (a, b)`, for any number of float64."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.VectorType(ir.DoubleType(), len(numbers))
        vector = kind(ir.Undefined)
        for lane, number in enumerate(cgutils.unpack_tuple(builder, values[1])):
            vector = builder.insert_element(vector, number, _WORD(lane))
        address = address_of(context, builder, total, (values[0], ir.IntType(64)(0)), kind)
        builder.store(builder.fadd(builder.load(address, align=8), vector), address, align=8)
        return context.get_dummy_value()

    return types.void(total, numbers), generate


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
