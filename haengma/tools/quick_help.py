"""Lets `haengma COMMAND --help` answer without the second that it takes to import the library.

Help needs only a command's signature. Like Sphinx, we mock whatever else its module imports.
"""

import sys
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

# Help quotes the names and the defaults in these.
_NEEDED = ("tools", "shipped", "lazy_imports", "search.settings", "solver.proof_settings")


class _MockLibrary(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        is_mocked = package == "haengma" and not module.startswith(_NEEDED)
        if spec := PathFinder.find_spec(name, path) if is_mocked else None:
            spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(getattr, MagicMock())


def mock_library() -> None:
    """After this, the process can show help and nothing else."""
    sys.meta_path.insert(0, _MockLibrary())
