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
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs

from haengma.kernels.processor import processor_kind

# The packages that hold kernels. Each calls only into those before it.
_PACKAGES = (
    "kernels rules patterns features network policy value search solver reading learning study"
    " classroom naming"  # no kernel calls `naming`
)
_FOLDER_NAME = re.compile(f"({'|'.join(_PACKAGES.split())})-[0-9a-f]{{16}}")
_SECONDS_KEPT = 30 * 24 * 3600  # after a folder's last use

failures: list[OSError] = []  # the reasons why some code could not be kept


def cache_root() -> Path:
    """The folder for all that can be made again. It may not exist."""
    return _anchored(os.environ.get("HAENGMA_CACHE") or platformdirs.user_cache_dir("haengma"))


@functools.cache
def _anchored(folder: str) -> Path:
    """A relative name keeps its first meaning when the program changes its working folder."""
    return Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111 (`Path`'s needs a home)


cache_root()  # now, before the program can change its working folder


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
    return f"{file.name} {ast.dump(_without_docstrings(ast.parse(file.read_bytes())))}".encode()


def _without_docstrings(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> ast.AST:
    if ast.get_docstring(node, clean=False) is not None:
        del node.body[0]
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            _without_docstrings(child)
    return node


@functools.cache
def _own_folders() -> dict[str, Path]:
    return folders_for(Path(__file__).parents[1], cache_root())


def load(symbol: str) -> Any:
    """What was saved for a kernel's symbol, or `None`. A damaged file counts as missing."""
    with contextlib.suppress(OSError):
        checksum, data = (stored := _file_of(symbol).read_bytes())[:4], stored[4:]
        if data and checksum == _checksum(data):
            return pickle.loads(data)
    return None


def save(symbol: str, code: object) -> None:
    """Keep a kernel's code. A cache that cannot be written only costs time."""
    data, file = pickle.dumps(code), _file_of(symbol)
    draft = file.with_name(secrets.token_hex(8))  # other processes may be reading the file
    try:
        draft.write_bytes(_checksum(data) + data)
        draft.replace(file)
    except OSError as error:
        failures.append(error)
        with contextlib.suppress(OSError):
            draft.unlink()


def _file_of(symbol: str) -> Path:
    _, package, name = symbol.split(".", 2)
    return _own_folders()[package] / f"{name}.code"


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
