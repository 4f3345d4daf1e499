"""A kernel as its callers see it. Each caller gets only what it needs, from the cache if it can.

Another kernel needs the *body*. Python needs a wrapper around that, as does a `call` by address.
"""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

from numba import _dynfunc
from numba.core import compiler, environment, errors, registry, types, typing
from numba.core.compiler_lock import global_compiler_lock

from haengma.kernels import cache, machine_code
from haengma.kernels.compiler import Descriptor, write_body
from haengma.kernels.machine_code import Library
from haengma.kernels.waiting import compiling, report_progress


class Callback(NamedTuple):
    """A kernel that `call` can reach."""

    address: int


class Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """Compiles a kernel once for all small or constant integers, by taking them as int64."""

    def __init__(self, function: Callable[..., Any], fastmath: set[str] | bool = False) -> None:
        super().__init__(function, targetoptions={"nopython": True})
        self._fastmath = fastmath
        self._faults: dict[tuple[Any, ...], Exception] = {}  # or each caller would try again
        self.entries: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """The types that the kernel is compiled for."""
        return super().fold_argument_types(_widened(arguments), keywords)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """How a call from another kernel is typed."""
        parameters, arguments = self.fold_argument_types(arguments, keywords)
        name, signature = self.__name__, self._body(arguments).signature
        return typing.make_concrete_template(name, name, [signature]), parameters, arguments, {}

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        """The function that Python calls for these types."""
        if arguments not in self.entries:
            self.entries[arguments] = entry = self._entry(_widened(arguments))
            self._insert([kind._code for kind in arguments], entry, False)  # noqa: SLF001
        return self.entries[arguments]

    def _entry(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        descriptor = Descriptor(self._symbol(arguments), arguments, None)
        symbol = descriptor.llvm_cpython_wrapper_name
        wrap = functools.partial(_context().create_cpython_wrapper, release_gil=True)
        constants = self._load_wrapper(symbol, arguments, wrap)
        self.targetctx.codegen().set_env(self.targetctx.get_env_name(descriptor), constants)
        address = machine_code.address_of(symbol)
        return _dynfunc.make_function(_dynfunc, self.__name__, symbol, address, constants, ())

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def callback(self, arguments: tuple[Any, ...]) -> Callback:
        """The kernel as a C function that takes these types and returns nothing."""
        symbol = Descriptor(self._symbol(arguments), arguments, None).llvm_cfunc_wrapper_name
        self._load_wrapper(symbol, arguments, _context().create_cfunc_wrapper)
        return Callback(machine_code.address_of(symbol))

    def _load_wrapper(self, symbol: str, arguments: Any, wrap: Callable[..., None]) -> Any:
        """Load all the machine code, and give the Python objects to which the wrapper refers."""
        constants = environment.Environment({})
        if stored := cache.load(symbol):
            objects, constants.consts[:] = stored
        else:
            with compiling(self):
                self.targetctx.refresh()
                body, library = self._body(arguments), Library(symbol)
                library.add_linking_library(body.library)
                with self.targetctx.push_code_library(library):
                    wrap(library, body.fndesc, constants, None)
                library.translate(is_wrapper=True)
                objects = library.code.result().objects
            cache.save(symbol, (objects, constants.consts))
        machine_code.load(objects)
        return constants

    def _body(self, arguments: tuple[Any, ...]) -> Any:
        """What Numba needs to write a call: it keeps these in `overloads`."""
        if arguments not in self.overloads:
            symbol = self._symbol(arguments)
            result, code = cache.load(symbol) or (None, None)
            library = Library(symbol, code)
            if code is None:
                result = self._write(arguments, library)
            descriptor = Descriptor(symbol, arguments, result)
            self.targetctx.insert_user_function(library, descriptor, [library])
            self.overloads[arguments] = compiler.compile_result(
                signature=typing.signature(result, *arguments),
                fndesc=descriptor,
                library=library,
                entry_point=library,
            )
        return self.overloads[arguments]

    def _write(self, arguments: tuple[Any, ...], library: Library) -> Any:
        if arguments in self._faults:
            raise self._faults[arguments]
        try:
            with self._compiling_counter:
                result = write_body(self.py_func, arguments, library, self._fastmath)
        except errors.TypingError as fault:
            self._faults[arguments] = fault
            raise
        library.translate(is_wrapper=False)
        library.code.add_done_callback(
            lambda code: cache.save(library.name, (result, code.result()))
        )
        report_progress()
        return result

    def _symbol(self, arguments: tuple[Any, ...]) -> str:
        digest = hashlib.sha256(" ".join(map(str, arguments)).encode()).hexdigest()[:16]
        return f"{self.py_func.__module__}.{self.py_func.__qualname__}.{digest}"


def _widened(arguments: Any) -> tuple[Any, ...]:
    plain = [types.unliteral(kind) for kind in arguments]
    return tuple(
        types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind
        for kind in plain
    )


def _context() -> Any:
    return registry.cpu_target.target_context.subtarget(enable_nrt=False)
