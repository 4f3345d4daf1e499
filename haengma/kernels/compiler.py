"""Numba's front end, cut down to what kernels need: from a Python function to LLVM's text."""

import copy
import functools
from collections.abc import Callable
from typing import Any

from numba.core import compiler, funcdesc, registry, targetconfig, typed_passes, types, typing
from numba.core import untyped_passes as untyped

from haengma.kernels.lowering import Lower, comparison_in
from haengma.kernels.machine_code import Library

# Without Numba's runtime (`_nrt`), passing an array costs no reference counting.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}

# Kernels have no closures, no `with` and no expressions of whole arrays to rewrite.
_PASSES = (
    untyped.TranslateByteCode,
    untyped.FixupArgs,
    untyped.IRProcessing,
    untyped.GenericRewrites,
    untyped.InlineInlinables,
    untyped.DeadBranchPrune,
    untyped.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
)


def write_body(
    function: Callable[..., Any], arguments: tuple[Any, ...], library: Library, fastmath: Any
) -> Any:
    """Write the function into the library, and give the type that it returns."""
    target, flags = registry.cpu_target, compiler.Flags()
    target.options.parse_as_flags(flags, {"fastmath": fastmath, **_OPTIONS})
    contexts = _typing_context(), target.target_context
    return _Compiler(*contexts, library, arguments, None, flags, {}).compile_extra(function)


@functools.cache
def _typing_context() -> Any:
    """Numba's, but it remembers the type of `a + b`, which it finds by trying dozens of rules."""
    context = copy.copy(registry.cpu_target.typing_context)
    resolve = registry.cpu_target.typing_context.resolve_function_type
    remembered = functools.cache(lambda function, arguments: resolve(function, arguments, {}))

    def resolve_once(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(each, types.Type) for each in arguments):
            return resolve(function, arguments, keywords)
        if comparison_in(function, arguments):
            plain = [types.unliteral(each) for each in arguments]
            return typing.signature(context.unify_types(*plain), *plain)
        return remembered(function, tuple(arguments))

    context.resolve_function_type = resolve_once
    return context


class Descriptor(funcdesc.FunctionDescriptor):  # type: ignore[misc]
    """How to call a kernel. Unlike Numba's symbols, ours are the same in every process."""

    def __init__(self, symbol: str, arguments: tuple[Any, ...], result: Any) -> None:
        self.native, self.inline, self.noalias, self.abi_tags, self.uid = True, False, False, (), 0
        self.mangled_name = self.unique_name = self.qualname = symbol
        self.modname, self.env_name, self.global_dict = __name__, f"{symbol}.environment", None
        self.argtypes, self.restype = arguments, result
        self.args = [f"a{number}" for number in range(len(arguments))]

    @property
    def llvm_cpython_wrapper_name(self) -> str:
        """The symbol by which Python calls it."""
        return f"{self.mangled_name}.python"

    @property
    def llvm_cfunc_wrapper_name(self) -> str:
        """The symbol by which it is called as a C function."""
        return f"{self.mangled_name}.c"


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def _compile_core(self) -> Any:
        state, library = self.state, self.state.library
        with targetconfig.ConfigStack().enter(state.flags.copy()):
            for each in _PASSES:
                step = each()
                step.analysis = {each: None}  # one of them asks for this, and does not use it
                step.run_pass(state)
            descriptor = Descriptor(library.name, state.args, state.return_type)
            descriptor.typemap, descriptor.calltypes = state.typemap, state.calltypes
            with state.targetctx.push_code_library(library):
                Lower(state.targetctx, library, descriptor, state.func_ir, state.metadata).lower()
        return state.return_type
