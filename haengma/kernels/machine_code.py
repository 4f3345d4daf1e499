"""From LLVM's text to machine code, with each kernel optimised and translated once.

Numba alone would do both again for a kernel inside each of its callers. Here a small kernel is kept
as bitcode, and is pasted into its callers. A large one becomes an object file, and they call it.
"""

import functools
import os
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import registry, runtime

_SMALL = 100  # the most lines of LLVM's text in a kernel that is pasted into its callers

_loaded: set[str] = set()


class Code(NamedTuple):
    """What a kernel's caller needs of it."""

    bitcode: bytes  # of a small kernel
    objects: dict[str, bytes]  # by symbol: a large kernel, and all the large ones that it calls


class Library:
    """One function on its way to `Code`. Numba takes it for one of its own code libraries."""

    _reload_init = ()

    def __init__(self, symbol: str, code: Code | None = None) -> None:
        self.name, self.codegen = symbol, _codegen()
        self._text = ""
        self._kernels: dict[str, Library] = {}
        self._builtins: dict[Any, Any] = {}  # what Numba has compiled itself, such as `round`
        self.code: Future[Code] = Future()
        if code:
            self.code.set_result(code)

    def create_ir_module(self, name: str) -> Any:
        """A module for Numba to write the function in."""
        return self.codegen._create_empty_module(name)  # noqa: SLF001

    def add_ir_module(self, module: Any) -> None:
        """Take the function that Numba has written."""
        self._text = str(module)

    def add_linking_library(self, callee: Any) -> None:
        """Note a function that this one calls."""
        if isinstance(callee, Library):
            self._kernels[callee.name] = callee
        elif callee is not runtime.rtsys.library:
            self._builtins[callee] = callee._get_module_for_linking()  # noqa: SLF001

    def translate(self, is_wrapper: bool) -> None:
        """Start to make the `code`. Another core does it, while Numba goes on to the caller."""
        self.code = _translator(os.getpid()).submit(self._translate, is_wrapper)

    def _translate(self, is_wrapper: bool) -> Code:
        module, objects = self._link()
        function = self._tidy(module)
        if not is_wrapper and _is_small(function):
            function.linkage = "linkonce_odr"
            function.add_function_attribute("alwaysinline")
            return Code(module.as_bitcode(), objects)
        if not is_wrapper or any(each.code.result().bitcode for each in self._kernels.values()):
            self._optimise(module)
        return Code(b"", objects | {self.name: self.codegen._tm.emit_object(module)})  # noqa: SLF001

    def _link(self) -> tuple[Any, dict[str, bytes]]:
        module, self._text = binding.parse_assembly(self._text), ""
        objects: dict[str, bytes] = {}
        for builtin in self._builtins.values():
            module.link_in(builtin, preserve=True)
        for kernel in self._kernels.values():
            code = kernel.code.result()
            objects |= code.objects
            if code.bitcode:
                module.link_in(binding.parse_bitcode(code.bitcode))
        return module, objects

    def _tidy(self, module: Any) -> Any:
        """Paste the small callees in, and clear up. Else `_optimise` would vectorise few loops."""
        passes = binding.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        _run(passes, module, _pass_builder())
        return module.get_function(self.name)

    def _optimise(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and function.name != self.name:
                function.linkage = "internal"
        builder = _pass_builder()
        _run(builder.getModulePassManager(), module, builder)

    def _ensure_finalized(self) -> None:
        load(self.code.result().objects)

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way, such as a user's function."""
        bitcode = self.code.result().bitcode
        return binding.parse_bitcode(bitcode) if bitcode else binding.parse_assembly("")


def _is_small(function: Any) -> bool:
    """Only simplifying shows a function's true size, and it is spared one that is far too large."""
    if str(function).count("\n") > 4 * _SMALL:
        return False
    builder = _pass_builder()
    _run(builder.getFunctionPassManager(), function, builder)
    return str(function).count("\n") <= _SMALL


def _run(passes: Any, code: Any, builder: Any) -> None:
    """Run the passes, and free them. llvmlite never would, and they hold some 100 kB each."""
    passes.run(code, builder)
    binding.NewPassManager._dispose(passes)  # noqa: SLF001
    passes.detach()


def load(objects: dict[str, bytes]) -> None:
    """Bring machine code into this process."""
    for symbol in objects:
        if symbol not in _loaded:
            _engine().add_object_file(binding.ObjectFileRef.from_data(objects[symbol]))
            _loaded.add(symbol)
    _engine().finalize_object()


def address_of(symbol: str) -> int:
    """Where a loaded function starts."""
    return _engine().get_function_address(symbol)


def _codegen() -> Any:
    return registry.cpu_target.target_context.codegen()


def _pass_builder() -> Any:
    return _codegen()._pass_builder()  # noqa: SLF001


def _engine() -> Any:
    return _codegen()._engine._ee  # noqa: SLF001


@functools.cache
def _translator(_process: int) -> ThreadPoolExecutor:
    """One thread, so that a callee is done before its caller. A forked process needs its own."""
    # Loops over a board are short, so unrolling one of unknown length gains less than it costs.
    binding.set_option("haengma", "-unroll-runtime=false")
    # On x86, LLVM would turn many a `min` or `max` into a branch, which no board lets it predict.
    if binding.get_process_triple().startswith("x86_64"):
        binding.set_option("haengma", "-x86-cmov-converter=false")
        binding.set_option("haengma", "-enable-post-misched=false")  # the processor reorders anyway
    return ThreadPoolExecutor(1, "haengma-compiler")
