"""PyTorch comes with the `train` extra. Modules that use it are imported only when needed."""

import contextlib
from collections.abc import Iterator

from haengma.errors import HaengmaError


@contextlib.contextmanager
def needing_pytorch(what: str) -> Iterator[None]:
    """Around such an import: if PyTorch is missing, say how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise HaengmaError(
            f"{what} needs PyTorch: install Haengma with its extra, by pip install '.[train]'"
        ) from None
