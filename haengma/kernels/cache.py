"""Where compiled kernels are kept between runs."""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs

# The packages that hold kernels. Each calls only into those before it.
_PACKAGES = (
    "kernels",
    "rules",
    "patterns",
    "features",
    "evaluation",
    "search",
    "solver",
    "study",
    "classroom",
)
_CONFIG_LOCK = threading.RLock()


def cache_root() -> Path:
    """The folder for all that can be made again. It may not exist."""
    return Path(os.environ.get("HAENGMA_CACHE") or platformdirs.user_cache_dir("haengma"))


@contextlib.contextmanager
def cache_for(function: Callable[..., Any]) -> Iterator[bool]:
    """Point Numba at our cache folder for a moment. Yields whether there is one to write to."""
    folder = _folder(function.__module__.split(".")[1])
    with _CONFIG_LOCK:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
        try:
            yield folder is not None
        finally:
            numba.config.CACHE_DIR = users_folder


@functools.cache
def _folder(package: str) -> Path | None:
    """The folder for a package's kernels, named after every source file that they can call.

    Numba alone would not notice a change to a callee in another file, nor to a table beside it.
    """
    versions = f"{sys.version} {numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK}"
    digest = hashlib.sha256(versions.encode())
    for name in _PACKAGES[: _PACKAGES.index(package) + 1]:
        package_folder = Path(__file__).parents[1] / name
        for source in sorted([*package_folder.rglob("*.py"), *package_folder.glob("*.hgm")]):
            digest.update(source.read_bytes())
    folder = cache_root() / f"{package}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
