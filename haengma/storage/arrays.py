"""How arrays and metadata are kept in a file: as safetensors, with a checksum."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from haengma.errors import HaengmaError
from haengma.storage.kinds import Kind, kind_of
from haengma.storage.writing import PathLike, write_atomically

FORMAT_VERSION = 1
BAD_HEADER = "it is cut short, or its header is wrong"

_START = b'{"__metadata__":{"haengma"'  # after the length of the header
_INDEX_START = _START + rb':"{\"mapped\"'


def save(path: PathLike, arrays: Mapping[str, NDArray[Any]], metadata: Mapping[str, Any]) -> None:
    """Write arrays, and metadata that JSON can hold."""
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    text = json.dumps({**metadata, "format": FORMAT_VERSION}, allow_nan=False, sort_keys=True)
    # One entry, because safetensors writes several in an order that changes from run to run.
    entry = f'{{"sha256": "{checksum_of(tensors, json.loads(text))}", "about": {text}}}'
    write_atomically(path, safetensors.numpy.save(tensors, {"haengma": entry}))


def narrowed(counts: NDArray[Any]) -> NDArray[Any]:
    """Counts in the smallest unsigned type that holds them."""
    return counts.astype(np.min_scalar_type(int(counts.max(initial=0))))


@dataclass(frozen=True)
class Contents:
    """What a file holds. Kernels check no bounds, so every part is fetched through a check."""

    path: str
    arrays: dict[str, NDArray[Any]]
    metadata: dict[str, Any]

    @property
    def kind(self) -> Kind:
        """What they are."""
        return kind_of(self.arrays, self.metadata)

    def require(self, condition: object, problem: str) -> None:
        """Refuse the file unless `condition` holds."""
        if not condition:
            raise HaengmaError(f"{self.path} is damaged: {problem}")

    def array(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """An array of this type and shape, where None allows any length."""
        self.require(name in self.arrays, f"the array {name} is missing")
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, actual) for wanted, actual in zip(shape, array.shape, strict=True)
        )
        self.require(fits and array.dtype == dtype, f"the array {name} has the wrong form")
        return array

    def counts(self, name: str, *shape: int | None) -> NDArray[np.int64]:
        """An array that was written by way of `narrowed`."""
        dtype = self.arrays[name].dtype if name in self.arrays else np.dtype(np.uint8)
        counts = self.array(name, dtype.type if dtype.kind == "u" else np.uint8, *shape)
        self.require(np.all(counts < 2**62), f"a number in {name} is impossible")
        return counts.astype(np.int64)

    def value(self, name: str, kind: type) -> Any:
        """An entry of the metadata, of this type."""
        self.require(type(self.metadata.get(name)) is kind, f"its {name} is missing or malformed")
        return self.metadata[name]


def is_ours(path: PathLike) -> bool:
    """Whether a file starts like one that `save` wrote."""
    return _starts_with(path, _START)


def is_index(path: PathLike) -> bool:
    """Whether it starts like an index of games."""
    return _starts_with(path, _INDEX_START)


def _starts_with(path: PathLike, start: bytes) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(64)[8:].startswith(start)


def kind_at(path: PathLike) -> Kind | None:
    """What a file's header says that it holds, if it is one of ours and that can be read."""
    if is_index(path):
        return Kind.INDEX
    try:
        with safetensors.safe_open(os.fspath(path), framework="numpy") as file:
            return kind_of(file.keys(), json.loads(file.metadata()["haengma"])["about"])
    except Exception:  # as in `load`
        return None


def load(path: PathLike, *kinds: Kind) -> Contents:
    """Read a file that `save` wrote. Nothing in it is ever run.

    If `kinds` are given, it must hold one of them, and a refusal names the first.
    """
    if not Path(path).is_file():
        why = "it is not a file" if Path(path).exists() else "no such file"
        raise HaengmaError(f"{path}: {why}")
    wanted = kinds[0] if kinds else "a model"
    if is_index(path):
        raise HaengmaError(f"{path} is not {wanted}: it is {Kind.INDEX}")
    try:
        with safetensors.safe_open(os.fspath(path), framework="numpy") as file:
            entry = json.loads(file.metadata()["haengma"])
            names = file.keys()
            arrays = {name: np.require(file.get_tensor(name), None, ["A", "W"]) for name in names}
        checksum, metadata = entry["sha256"], entry["about"]
        version = int(metadata["format"])
    except MemoryError:
        raise
    except Exception:  # the header is parsed twice over, and either parser may object in any way
        raise HaengmaError(f"{path} {_why_unreadable(path)}") from None
    require_version(path, version, FORMAT_VERSION)
    contents = Contents(str(path), arrays, metadata)
    contents.require(checksum == checksum_of(arrays, metadata), "its checksum does not match")
    if kinds and contents.kind not in kinds:
        raise HaengmaError(f"{path} is not {wanted}: it is {contents.kind}")
    return contents


def _why_unreadable(path: PathLike) -> str:
    if is_ours(path):
        return f"is damaged: {BAD_HEADER}"
    return "is not a Haengma model or data file" if Path(path).stat().st_size else "is empty"


def require_version(path: PathLike, version: int, latest: int) -> None:
    """Refuse a file of a later release."""
    if version > latest:
        raise HaengmaError(f"{path} has format {version}: upgrade Haengma to read it")


def checksum_of(arrays: Mapping[str, NDArray[Any]], metadata: object) -> str:
    """Their SHA-256."""
    digest = hashlib.sha256(json.dumps(metadata, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()
