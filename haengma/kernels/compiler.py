"""Small extensions to Numba. Only the files of this package touch its internals."""

import functools
import logging
from typing import Any

from llvmlite import binding, ir
from numba.core import ccallback, compiler, compiler_machinery, registry, typed_passes, types
from numba.core import ir as numba_ir
from numba.extending import intrinsic

from haengma.kernels.cache import KernelCache


class Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """Compiles a kernel once for all small or constant integers, by taking them as int64.

    Numba would otherwise compile it again for each integer width and each constant that it is
    called with. That is slow, and it crashes a recursive kernel that is loaded from the cache.
    """

    def enable_caching(self) -> None:
        """Keep the machine code in our cache."""
        self._cache = KernelCache(self.py_func)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """How a call from another kernel is typed."""
        return super().get_call_template(_widened(arguments), keywords)

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """How a recursive call is typed."""
        return super().fold_argument_types(_widened(arguments), keywords)


class Callback(ccallback.CFunc):  # type: ignore[misc]
    """A kernel with one signature, which is called by its address."""

    def enable_caching(self) -> None:
        """Keep the machine code in our cache."""
        self._cache = KernelCache(self._pyfunc)


def _widened(arguments: Any) -> tuple[Any, ...]:
    plain = [types.unliteral(kind) for kind in arguments]
    return tuple(
        types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind
        for kind in plain
    )


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's compiler, except that an index is never taken to count from the end of its array.

    The test for a negative index at every access would keep loops from being vectorised.
    """

    def define_pipelines(self) -> list[Any]:
        """The usual passes, and ours. Numba asks only for a kernel that is not in the cache."""
        _begin_compiling()
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, typed_passes.IRLegalization)
        passes.finalize()
        return [passes]


@functools.cache
def _begin_compiling() -> None:
    # On x86, LLVM would turn many a `min` or `max` into a branch, which no board lets it predict.
    if binding.get_process_triple().startswith("x86_64"):
        binding.set_option("haengma", "-x86-cmov-converter=false")
    logging.getLogger(__name__).info("compiling; this takes a minute or two, the first time only")


# Without this pass, `evaluate` takes 2.0 times the CPU with `coulom`, 2.9 times with `linear` and
# 1.6 times with `best`, and the player's search takes 1.6 times.
@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.LoweringPass):  # type: ignore[misc]
    _name = "haengma_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_read = isinstance(node, numba_ir.Expr) and node.op == "getitem"
            if is_read or isinstance(node, numba_ir.SetItem):
                array, index, *value = signature.args
                if isinstance(array, types.Array):
                    del state.calltypes[node]
                    arguments = array, _unsigned(index), *value
                    state.calltypes[node] = signature.replace(args=arguments)
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uint64 if isinstance(index, types.Integer) else index


@intrinsic  # type: ignore[untyped-decorator]
def call(_: Any, address: Any, arguments: Any) -> Any:
    """In a kernel, `call(address, (a, b))` runs the `callback` at that address on `a` and `b`.

    The arguments must have the types of that callback's examples. Nothing checks that.
    """

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        passed = [builder.extract_value(values[1], index) for index in range(len(arguments))]
        kind = ir.FunctionType(context.get_value_type(types.void), [each.type for each in passed])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), passed)
        return context.get_dummy_value()

    return types.void(address, arguments), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, i)` starts to load `array[i]`, and does not wait for it."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, to keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
