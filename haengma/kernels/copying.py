"""Copying a part of one record to another, whatever fields lie there."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def copy_bytes(_: Any, source: Any, target: Any, start: Any, stop: Any) -> Any:
    """In a kernel, `copy_bytes(a, b, start, stop)` copies those bytes of the record `a` to `b`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first, length = values[2], builder.sub(values[3], values[2])
        old, new = (cgutils.pointer_add(builder, record, first) for record in values[:2])
        cgutils.raw_memcpy(builder, new, old, length, 1)
        return context.get_dummy_value()

    return types.void(source, target, types.int64, types.int64), generate
