"""Records: blocks of memory that kernels read by name, as in `board.colour[point]`."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

_CACHE_LINE = 64


class Record:
    """A subclass lists its `field`s. `blank()` makes the NumPy record that stands for it.

    One that holds vectors is declared with `aligned=True`. Each field then starts on a cache line.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls, aligned: bool = False) -> None:
        fields = [(name, kind) for name, kind in vars(cls).items() if isinstance(kind, np.dtype)]
        for name, _ in fields:
            if hasattr(np.record, name):
                raise TypeError(f"in Python, NumPy's own `{name}` would hide a field of that name")
        cls.dtype = _on_cache_lines(fields) if aligned else np.dtype(fields, align=True)

    @classmethod
    def blank(cls) -> Self:
        """A new record, filled with zeros."""
        return aligned_zeros(1, np.dtype((np.record, cls.dtype)))[0]


def _on_cache_lines(fields: list[tuple[str, np.dtype[Any]]]) -> np.dtype[Any]:
    names, kinds = zip(*fields, strict=True)
    ends = np.cumsum([kind.itemsize + -kind.itemsize % _CACHE_LINE for kind in kinds]).tolist()
    starts = [0, *ends[:-1]]
    layout: Any = {"names": names, "formats": kinds, "offsets": starts, "itemsize": ends[-1]}
    return np.dtype(layout, align=True)


def aligned_zeros(length: int, kind: DTypeLike) -> Array:
    """An array that starts on a cache line. A vector that straddles two takes twice as long."""
    size = length * np.dtype(kind).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(kind)


def field(kind: type, *shape: int) -> Any:
    """Declare a record's field: a number, a nested record, or an array of either."""
    return np.dtype((kind.dtype if issubclass(kind, Record) else kind, shape))
