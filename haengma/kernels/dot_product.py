"""Dot products of the bytes or halves of words, by the best instructions that the processor has.

The left bytes are at most 127 and the right ones are signed. Two products then fit in 16 bits, so
every way of doing it is exact, and gives the same numbers.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from haengma.kernels.processor import has_arm_dot_product, has_feature

_WORD, _HALF, _BYTE = ir.IntType(32), ir.IntType(16), ir.IntType(8)


def has_dot_product() -> bool:
    """Whether one instruction multiplies bytes and adds them up."""
    return has_feature("avx512vnni") or has_feature("avxvnni") or has_arm_dot_product()


def add_dot_products(builder: Any, total: Any, left: Any, right: Any) -> Any:
    """For an intrinsic: add to each word of `total` the dot product of two words' four bytes."""
    if has_feature("avx512bw"):
        lanes, add = 16, _by_vnni if has_feature("avx512vnni") else _by_pairs
    elif has_feature("avx2"):
        lanes, add = 8, _by_vnni if has_feature("avxvnni") else _by_pairs
    elif has_arm_dot_product():
        lanes, add = 4, _by_sdot
    else:
        return _portably(builder, total, left, right)
    return _by_registers(builder, lanes, add, total, left, right)


def products_of_halves(builder: Any, left: Any, right: Any) -> Any:
    """For an intrinsic: the dot product of each two words' signed halves."""
    if has_feature("avx2"):
        return _by_registers(builder, 16 if has_feature("avx512bw") else 8, _madd, left, right)
    return builder.add(*map(builder.mul, _split(builder, left), _split(builder, right)))


def _by_registers(builder: Any, lanes: int, operation: Any, *vectors: Any) -> Any:
    """An instruction takes only so many `lanes` of each vector."""

    def lanes_of(one: Any, other: Any, places: range) -> Any:
        return builder.shuffle_vector(one, other, ir.VectorType(_WORD, len(places))(list(places)))

    parts = [
        operation(builder, *(lanes_of(each, each, range(at, at + lanes)) for each in vectors))
        for at in range(0, vectors[0].type.count, lanes)
    ]
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        parts = [lanes_of(*pair, both) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _by_sdot(builder: Any, total: Any, left: Any, right: Any) -> Any:
    operands = total, _as(builder, left, _BYTE), _as(builder, right, _BYTE)
    return _call(builder, "aarch64.neon.sdot.v4i32.v16i8", total.type, *operands)


def _by_vnni(builder: Any, total: Any, left: Any, right: Any) -> Any:
    operands = total, _as(builder, left, _BYTE), _as(builder, right, _BYTE)
    return _call(builder, f"x86.avx512.vpdpbusd.{32 * total.type.count}", total.type, *operands)


def _by_pairs(builder: Any, total: Any, left: Any, right: Any) -> Any:
    is_wide, halves = total.type.count == 16, ir.VectorType(_HALF, 2 * total.type.count)
    name = "x86.avx512.pmaddubs.w.512" if is_wide else "x86.avx2.pmadd.ub.sw"
    pairs = _call(builder, name, halves, _as(builder, left, _BYTE), _as(builder, right, _BYTE))
    return builder.add(total, _madd(builder, pairs, halves([1] * halves.count)))


def _madd(builder: Any, *operands: Any) -> Any:
    left, right = (_as(builder, each, _HALF) for each in operands)
    name = "x86.avx512.pmaddw.d.512" if left.type.count == 32 else "x86.avx2.pmadd.wd"
    return _call(builder, name, ir.VectorType(_WORD, left.type.count // 2), left, right)


def _portably(builder: Any, total: Any, left: Any, right: Any) -> Any:
    lefts, rights = (_split(builder, _as(builder, each, _HALF)) for each in (left, right))
    pairs = builder.add(*map(builder.mul, lefts, rights))
    return builder.add(total, builder.add(*_split(builder, _as(builder, pairs, _WORD))))


def _split(builder: Any, vector: Any) -> tuple[Any, Any]:
    """The low and the high half of each element, each as a signed number."""
    shift = vector.type([vector.type.element.width // 2] * vector.type.count)
    return builder.ashr(builder.shl(vector, shift), shift), builder.ashr(vector, shift)


def _as(builder: Any, vector: Any, element: Any) -> Any:
    bits = vector.type.count * vector.type.element.width
    return builder.bitcast(vector, ir.VectorType(element, bits // element.width))


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in operands])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, operands)
