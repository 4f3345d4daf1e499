"""How a kernel's statements are written as LLVM instructions, where that differs from Numba's way.

Most of what a kernel does is to reach into records and arrays. Numba writes some thirty
instructions for each such step, and leaves LLVM to remove them. Here only those that would
remain are written.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types
from numba.cpython.builtins import do_minmax

from haengma.kernels.machine_code import Library

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_DATA, _SHAPE = 4, 5  # fields of Numba's structure for an array
_COMPARISONS: dict[Any, Any] = {min: operator.lt, max: operator.gt}


def comparison_in(function: Any, arguments: Any) -> Any:
    """For a call of `min` or `max` on numbers, which Numba would compile apart, `<` or `>`."""
    if len(arguments) < 2 or not all(isinstance(each, types.Number) for each in arguments):
        return None
    return _COMPARISONS.get(getattr(function, "typing_key", None))


class Lower(lowering.Lower):  # type: ignore[misc]
    """Numba's lowering, in which an index is never taken to count from the end of its array."""

    def lower_getitem(self, result: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        """`array[index]`."""
        kind = signature.args[0]
        if not self._is_plain_element(kind, signature.args[1]):
            return super().lower_getitem(result, expr, array, index, _unsigned(signature))
        element = self.context.unpack_value(self.builder, kind.dtype, self._element(array, index))
        return self.context.cast(self.builder, element, signature.return_type, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        """`array[index] = value`."""
        kind = signature.args[0]
        if not self._is_plain_element(kind, signature.args[1]):
            return super().lower_setitem(array, index, value, _unsigned(signature))
        stored = self._value_as(value, signature.args[2])
        stored = self.context.cast(self.builder, stored, signature.args[2], kind.dtype)
        return self.context.pack_value(
            self.builder, kind.dtype, stored, self._element(array, index)
        )

    def _is_plain_element(self, array: Any, index: Any) -> bool:
        if not isinstance(array, types.Array) or self.context.enable_boundscheck:
            return False
        indices = index if isinstance(index, types.BaseTuple) else [index]
        is_element = [isinstance(each, types.Integer) for each in indices] == [True] * array.ndim
        return is_element and array.layout == "C" and array.aligned

    def _element(self, array: Any, index: Any) -> Any:
        builder, fields, kind = self.builder, self.loadvar(array.name), self.typeof(index.name)
        if isinstance(kind, types.BaseTuple):
            parts = zip(cgutils.unpack_tuple(builder, self.loadvar(index.name)), kind, strict=True)
            offset, *rest = (self.context.cast(builder, *part, types.uint64) for part in parts)
            for axis, part in enumerate(rest, 1):
                length = builder.extract_value(fields, [_SHAPE, axis])
                offset = builder.add(builder.mul(offset, length), part)
        else:
            offset = self._value_as(index, types.uint64)
        return builder.gep(builder.extract_value(fields, _DATA), [offset])

    def _value_as(self, variable: Any, kind: Any) -> Any:
        value, own = self.loadvar(variable.name), self.typeof(variable.name)
        return self.context.cast(self.builder, value, own, kind)

    def lower_binop(self, result: Any, expr: Any, operation: Any) -> Any:
        """Integers wrap round, as hashes need. Numba would promise LLVM that none overflows."""
        instructions = self.builder.block.instructions
        start, value = len(instructions), super().lower_binop(result, expr, operation)
        for instruction in instructions[start:]:
            instruction.flags = [flag for flag in instruction.flags if flag != "nsw"]
        return value

    def lower_expr(self, result: Any, expr: Any) -> Any:
        """An expression. The commonest take the short way."""
        if expr.op in ("getattr", "getiter", "iternext", "pair_first", "pair_second"):
            kind = self.typeof(expr.value.name)
            if isinstance(kind, types.Record) and isinstance(result, types.NestedArray):
                return self._array_field(result, expr)
            if expr.op == "getiter" and kind == types.range_state64_type:
                return self._start_range(self.loadvar(expr.value.name))
            if expr.op == "iternext" and kind == types.range_iter64_type:
                return self._next_in_range(self.loadvar(expr.value.name), result)
            if isinstance(kind, types.Pair):
                place = int(expr.op == "pair_second")
                return self.builder.extract_value(self.loadvar(expr.value.name), place)
        return super().lower_expr(result, expr)

    def _array_field(self, array: Any, expr: Any) -> Any:
        kind, offset = self.context.get_value_type(array), self.typeof(expr.value.name).offset
        sizes = array.nitems, array.size, None, list(array.shape), list(array.strides)
        start = self.builder.bitcast(self.loadvar(expr.value.name), _BYTE.as_pointer())
        data = self.builder.gep(start, [_WORD(offset(expr.attr))], inbounds=True)
        data = self.builder.bitcast(data, kind.elements[_DATA])
        return self.builder.insert_value(kind([None, None, *sizes]), data, _DATA)

    def _start_range(self, bounds: Any) -> Any:
        start, stop, step = cgutils.unpack_tuple(self.builder, bounds, 3)
        counter = cgutils.alloca_once_value(self.builder, start)
        return cgutils.make_anonymous_struct(self.builder, [counter, stop, step, counter])

    def _next_in_range(self, iterator: Any, pair: Any) -> Any:
        builder = self.builder
        counter, stop, step = cgutils.unpack_tuple(builder, iterator, 3)
        number, rises = builder.load(counter), builder.icmp_signed(">", step, _WORD(0))
        is_below, is_above = (builder.icmp_signed(sign, number, stop) for sign in "<>")
        members = [number, builder.select(rises, is_below, is_above)]
        with builder.if_then(members[1]):  # stepping at once would keep loops from being vectorised
            builder.store(builder.add(number, step, flags=["nsw"]), counter)
        return cgutils.make_anonymous_struct(builder, members, self.context.get_value_type(pair))

    def _lower_call_normal(self, callee: Any, expr: Any, signature: Any) -> Any:
        if comparison := comparison_in(callee, signature.args):
            values = self.fold_call_args(callee, signature, expr.args, expr.vararg, expr.kws)
            return do_minmax(self.context, self.builder, signature.args, values, comparison)
        body = isinstance(callee, types.Dispatcher) and callee.get_overload(signature)
        if not isinstance(body, Library):
            return super()._lower_call_normal(callee, expr, signature)
        self.library.add_linking_library(body)
        return self._call_kernel(body.name, callee, expr, signature)

    def _lower_call_RecursiveCall(self, callee: Any, expr: Any, signature: Any) -> Any:  # noqa: N802
        kernel = callee.dispatcher_type.dispatcher
        if signature.args in kernel.overloads:  # it has been written, for other types than ours
            return self._lower_call_normal(callee.dispatcher_type, expr, signature)
        if (
            kernel.py_func is not self.func_ir.func_id.func
            or signature.args != self.fndesc.argtypes
        ):
            raise TypeError(f"{kernel.__name__} may call itself, but not through another kernel")
        return self._call_kernel(self.library.name, callee, expr, signature)

    def _call_kernel(self, symbol: str, callee: Any, expr: Any, signature: Any) -> Any:
        """The callee is given room for its result and for an exception, and returns a status."""
        builder, kinds, returned = self.builder, signature.args, signature.return_type
        if isinstance(returned, types.Optional):
            raise TypeError(f"{symbol} must return a value always, or never")
        kind = self.call_conv.get_function_type(returned, kinds)
        values = self.fold_call_args(callee, signature, expr.args, expr.vararg, expr.kws)
        values = self.context.get_arg_packer(kinds).as_arguments(builder, values)
        result = cgutils.alloca_once(builder, kind.args[0].pointee)
        function = cgutils.get_or_insert_function(self.module, kind, symbol)
        status = builder.call(function, [result, self.function.args[1], *values])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
        return self.context.get_returned_value(builder, returned, builder.load(result))

    def alloca_lltype(self, name: str, kind: Any, datamodel: Any = None) -> Any:
        """Room for a variable, without a description for debuggers."""
        return cgutils.alloca_once(self.builder, kind)

    def emit_environment_object(self) -> None:
        """A kernel's body has no use for Python's objects."""


# The test for a negative index at every access would keep loops from being vectorised. With it,
# `evaluate` takes 1.6 to 2.9 times the CPU, and the player's search 1.6 times.
def _unsigned(signature: Any) -> Any:
    array, index, *value = signature.args
    if not isinstance(array, types.Array):
        return signature
    return signature.replace(args=(array, _unsigned_index(index), *value))


def _unsigned_index(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned_index(part) for part in index])
    return types.uint64 if isinstance(index, types.Integer) else index
