"""Where compiled kernels are kept between runs.

Each package has a folder, named after what its code and all the code that it can call *means*:
the syntax trees, without comments, docstrings or line numbers. Numba alone would recompile for a
new comment, and would miss a change to a callee in another file. The kind of processor goes into
the name too.
"""

import ast
import contextlib
import functools
import hashlib
import os
import pickle
import re
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import caching, serialize

from haengma.kernels.processor import processor_kind

# The packages that hold kernels. Each calls only into those before it.
_PACKAGES = (
    "kernels rules patterns features network policy value search solver learning study classroom"
    " naming"  # which no kernel calls
)
_FOLDER_NAME = re.compile(f"({'|'.join(_PACKAGES.split())})-[0-9a-f]{{16}}")
_SECONDS_KEPT = 30 * 24 * 3600  # after a folder's last use
_NO_BITCODE = binding.parse_assembly("").as_bitcode()


def cache_root() -> Path:
    """The folder for all that can be made again. It may not exist."""
    return _anchored(os.environ.get("HAENGMA_CACHE") or platformdirs.user_cache_dir("haengma"))


@functools.cache
def _anchored(folder: str) -> Path:
    """A relative name keeps its first meaning when the program changes its working folder."""
    return Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111 (`Path`'s needs a home)


def folders_for(source: Path, root: Path) -> dict[str, Path]:
    """Each package's folder. They are marked as used, and long unused ones are removed."""
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    earlier, folders = f"{versions} {processor_kind()} {numba.config.BOUNDSCHECK}", {}
    for package in _PACKAGES.split():
        folders[package] = _folder(source / package, earlier, root)
        earlier = folders[package].name
    for folder in root.glob("*-*"):
        with contextlib.suppress(OSError):
            is_stale = time.time() - folder.stat().st_mtime > _SECONDS_KEPT
            if is_stale and _FOLDER_NAME.fullmatch(folder.name) and folder not in folders.values():
                shutil.rmtree(folder)
    return folders


def _folder(package: Path, earlier: str, root: Path) -> Path:
    """Parsing is slow, so a folder has an empty file for each text that is known to lead to it."""
    files = sorted([*package.rglob("*.py"), *package.glob("*.hgm")])
    marker = f"source-{_digest(earlier, [file.read_bytes() for file in files])}"
    known = next(root.glob(f"{package.name}-*/{marker}"), None)
    folder = known and known.parent
    folder = folder or root / f"{package.name}-{_digest(earlier, list(map(_meaning, files)))}"
    with contextlib.suppress(OSError):  # a cache that cannot be written is still read
        folder.mkdir(parents=True, exist_ok=True)
        (folder / marker).touch()
        os.utime(folder)
    return folder


def _digest(earlier: str, parts: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join([earlier.encode(), *parts])).hexdigest()[:16]


def _meaning(file: Path) -> bytes:
    if file.suffix != ".py":
        return file.read_bytes()
    tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            del node.body[: ast.get_docstring(node) is not None]
    return f"{file.name} {ast.dump(tree)}".encode()


@functools.cache
def _own_folders() -> dict[str, Path]:
    return folders_for(Path(__file__).parents[1], cache_root())


class _Locator(caching._CacheLocator):  # type: ignore[misc]  # noqa: SLF001
    """Tells Numba where a kernel's files are. The folder's name vouches that they are fresh."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_own_folders()[self._module.split(".")[1]])

    def get_source_stamp(self) -> None:
        return None

    def get_disambiguator(self) -> str:
        return self._module


class _Serialiser(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        module = compiled.library._get_module_for_linking()  # noqa: SLF001
        symbols = (*module.functions, *module.global_variables)
        names = {symbol.name for symbol in symbols if not symbol.is_declaration}
        data = serialize.dumps((names, super().reduce(compiled)))
        return zlib.crc32(data), data

    def rebuild(self, context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, data = stored
        if zlib.crc32(data) != checksum:
            return None
        # The bitcode is slow to parse, and is needed only to compile a kernel that calls this one.
        names, ((name, kind, (machine_code, bitcode)), *rest) = pickle.loads(data)
        context.codegen()._engine._defined_symbols |= names  # noqa: SLF001
        compiled = super().rebuild(context, ((name, kind, (machine_code, _NO_BITCODE)), *rest))
        parse = functools.partial(binding.parse_bitcode, bitcode)
        compiled.library._get_module_for_linking = functools.cache(parse)  # noqa: SLF001
        return compiled


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's index, and a file of machine code for each signature in it.

    Numba numbers those files. Two processes that compile different signatures at once would take
    the same number, and leave the index pointing at the wrong code.
    """

    def _data_name(self, _: int) -> str:
        return super()._data_name(secrets.randbits(40))


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """One kernel's machine code. It must be a module's own function, and not a closure."""

    _impl_class = _Serialiser
    failure: ClassVar[OSError | None] = None  # the last reason why some code could not be kept

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first set up its compiler and its runtime, and kernels need neither."""
        return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple()  # and not the bytecode, which follows the layout

    def _load_overload(self, signature: Any, context: Any) -> Any:
        """A file that a full disk or a power cut has damaged counts as missing, and is replaced."""
        try:
            return super()._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with self._guard_against_spurious_io_errors():
                self.flush()
            return None

    def _save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super()._save_overload(signature, compiled)
        except OSError as error:
            KernelCache.failure = error

    def _guard_against_spurious_io_errors(self) -> contextlib.suppress:
        return contextlib.suppress(Exception)  # a cache that cannot be used only costs time
