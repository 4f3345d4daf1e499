"""Moving and looking up bytes, many at once, in ways that no loop can ask Numba for.

A *chunk* is CHUNK bytes in a register. These run only in kernels, on one-dimensional arrays.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from haengma.kernels.processor import has_feature
from haengma.kernels.vectors import address_of

CHUNK = 16
LOOKED_UP = 2 * CHUNK

_WORD = ir.IntType(32)
_BYTES, _TWO_CHUNKS = (ir.VectorType(ir.IntType(8), count) for count in (CHUNK, LOOKED_UP))


class _Chunk(types.Type):  # type: ignore[misc]
    pass


@register_model(_Chunk)
class _ChunkModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTES)


_CHUNK = _Chunk("chunk")


@intrinsic  # type: ignore[untyped-decorator]
def load_chunk(_: Any, array: Any, start: Any) -> Any:
    """`load_chunk(array, start)` is `array[start : start + CHUNK]`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(address_of(context, builder, array, values, _BYTES), align=1)

    return _CHUNK(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_chunk(_: Any, array: Any, start: Any, chunk: Any) -> Any:
    """`store_chunk(array, start, chunk)` is the reverse."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], address_of(context, builder, array, values[:2], _BYTES), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, _CHUNK), generate


@intrinsic  # type: ignore[untyped-decorator]
def shuffled(_: Any, chunk: Any, picks: Any) -> Any:
    """`shuffled(chunk, picks)` is `chunk[picks % CHUNK]`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _picked(builder, values[0], builder.and_(values[1], _BYTES([CHUNK - 1] * CHUNK)))

    return _CHUNK(_CHUNK, _CHUNK), generate


@intrinsic  # type: ignore[untyped-decorator]
def look_up(_: Any, out: Any, array: Any, start: Any, table: Any, first: Any, is_added: Any) -> Any:
    """For LOOKED_UP bytes from `start` on: `out = table[array - first]`, or `out += ...`.

    The table is a chunk. A value beyond either of its ends gets the entry at that end.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        target, source = (
            address_of(context, builder, kind, (value, values[2]), _TWO_CHUNKS)
            for kind, value in ((out, values[0]), (array, values[1]))
        )
        zero, last = _TWO_CHUNKS(None), _TWO_CHUNKS([CHUNK - 1] * LOOKED_UP)
        firsts = _lanes(builder, builder.insert_element(zero, values[4], _WORD(0)), [0] * LOOKED_UP)
        loaded = builder.load(source, align=1)
        is_above = builder.icmp_unsigned(">", loaded, firsts)
        picks = builder.select(is_above, builder.sub(loaded, firsts), zero)
        picks = builder.select(builder.icmp_unsigned("<", picks, last), picks, last)
        found = _picked(builder, values[3], picks)
        before = builder.select(values[5], builder.load(target, align=1), zero)
        builder.store(builder.add(before, found), target, align=1)
        return context.get_dummy_value()

    return types.void(out, array, types.int64, _CHUNK, types.uint8, types.boolean), generate


def _picked(builder: Any, table: Any, picks: Any) -> Any:
    """For one chunk of picks or two, which are all below CHUNK."""
    if picks.type == _TWO_CHUNKS and has_feature("avx2"):
        twice = _lanes(builder, table, [*range(CHUNK)] * 2)
        return _call(builder, "x86.avx2.pshuf.b", twice, picks)
    if picks.type == _TWO_CHUNKS:
        halves = (_lanes(builder, picks, [*range(at, at + CHUNK)]) for at in (0, CHUNK))
        low, high = (_picked(builder, table, half) for half in halves)
        return _lanes(builder, low, [*range(LOOKED_UP)], high)
    if has_feature("ssse3"):
        return _call(builder, "x86.ssse3.pshuf.b.128", table, picks)
    if builder.module.triple.startswith(("aarch64", "arm64")):
        return _call(builder, "aarch64.neon.tbl1.v16i8", table, picks)
    result = _BYTES(ir.Undefined)
    for lane in map(_WORD, range(CHUNK)):
        picked = builder.extract_element(table, builder.extract_element(picks, lane))
        result = builder.insert_element(result, picked, lane)
    return result


def _call(builder: Any, name: str, table: Any, picks: Any) -> Any:
    kind = ir.FunctionType(table.type, [table.type, picks.type])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, [table, picks])


def _lanes(builder: Any, vector: Any, lanes: list[int], second: Any = None) -> Any:
    return builder.shuffle_vector(vector, second or vector, ir.VectorType(_WORD, len(lanes))(lanes))
