"""How arrays and metadata are kept in a file: safetensors, with a checksum, replaced atomically."""

import hashlib
import json
import os
import secrets
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from haengma.errors import HaengmaError

FORMAT_VERSION = 1

_START = b'{"__metadata__":{"haengma"'  # after the length of the header
_MAPPED_START = _START + rb':"{\"mapped\"'
_MAPPED_TYPES = {"I64": np.int64, "U16": np.uint16, "U8": np.uint8}  # the widest first

PathLike = str | os.PathLike[str]


def require_writable(path: PathLike) -> None:
    """Refuse now an output path that would fail only after the work is done."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise HaengmaError(f"cannot write {path}: it is not a regular file")
    if not target.parent.is_dir():
        raise HaengmaError(f"cannot write {path}: its folder does not exist")
    if not os.access(target.parent, os.W_OK):
        raise HaengmaError(f"cannot write {path}: permission denied")


def write_atomically(path: PathLike, data: bytes | Iterable[bytes]) -> int:
    """Replace a file in one step, and return its size. It holds either the old data or the new."""
    require_writable(path)
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".haengma-{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            size = sum(map(file.write, [data] if isinstance(data, bytes) else data))
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        raise HaengmaError(f"cannot write {path}: {error.strerror}") from None
    finally:
        temporary.unlink(missing_ok=True)
    return size


def save(path: PathLike, arrays: Mapping[str, NDArray[Any]], metadata: Mapping[str, Any]) -> None:
    """Write arrays, and metadata that JSON can hold."""
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    text = json.dumps({**metadata, "format": FORMAT_VERSION}, allow_nan=False, sort_keys=True)
    # One entry, because safetensors writes several in an order that changes from run to run.
    entry = f'{{"sha256": "{_checksum(tensors, json.loads(text))}", "about": {text}}}'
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


def is_mapped(path: PathLike) -> bool:
    """Whether it starts like one that `save_mapped` wrote, which is to say an index of games."""
    return _starts_with(path, _MAPPED_START)


def _starts_with(path: PathLike, start: bytes) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(64)[8:].startswith(start)


def load(path: PathLike) -> Contents:
    """Read a file that `save` wrote. Nothing in it is ever run."""
    if not Path(path).is_file():
        why = "it is not a file" if Path(path).exists() else "no such file"
        raise HaengmaError(f"{path}: {why}")
    if is_mapped(path):
        raise HaengmaError(f"{path} is not a model: it is an index of games")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            entry = json.loads(file.metadata()["haengma"])
            arrays = {name: np.array(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118
        checksum, metadata = entry["sha256"], entry["about"]
        version = int(metadata["format"])
    except PermissionError:
        raise HaengmaError(f"{path}: permission denied") from None
    except Exception:  # the header is parsed twice over, and either parser may object in any way
        why = "is not a Haengma model, or is damaged" if Path(path).stat().st_size else "is empty"
        raise HaengmaError(f"{path} {why}") from None
    _require_version(path, version)
    contents = Contents(str(path), arrays, metadata)
    contents.require(checksum == _checksum(arrays, metadata), "its checksum does not match")
    return contents


def save_mapped(
    path: PathLike, arrays: Iterable[tuple[str, NDArray[Any]]], metadata: dict[str, Any]
) -> int:
    """Write arrays that need not fit in memory together, each with a checksum of its own.

    The `metadata` is read once they have all come. Returns the size of the file.
    """
    require_writable(path)
    kinds = {np.dtype(dtype): kind for kind, dtype in _MAPPED_TYPES.items()}
    with tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent) as spool:
        tensors, places, checksums = {}, {}, {}
        for name, array in arrays:
            tensors[name] = {"dtype": kinds[array.dtype], "shape": list(array.shape)}
            places[name], checksums[name] = (spool.tell(), array.nbytes), zlib.crc32(array.data)
            spool.write(array.data)
        # With the widest types first, every array is aligned.
        names = [
            name for kind in _MAPPED_TYPES for name in tensors if tensors[name]["dtype"] == kind
        ]
        ends = np.cumsum([places[name][1] for name in names], dtype=np.int64).tolist()
        for name, end in zip(names, ends, strict=True):
            tensors[name]["data_offsets"] = [end - places[name][1], end]
        about = {**metadata, "format": FORMAT_VERSION, "crc32": checksums}
        entry = {"mapped": True, "sha256": _checksum({}, [about, tensors]), "about": about}
        table = {"__metadata__": {"haengma": json.dumps(entry)}, **tensors}
        header = json.dumps(table, separators=(",", ":")).encode()
        header += b" " * (-len(header) % 8)

        def parts() -> Iterator[bytes]:
            yield len(header).to_bytes(8, "little") + header
            for start, length in map(places.__getitem__, names):
                spool.seek(start)
                yield spool.read(length)

        return write_atomically(path, parts())


class MappedContents(Contents):
    """Its arrays lie in the file, and each is checked against its checksum when it is fetched."""

    def array(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """See `Contents.array`."""
        array = super().array(name, dtype, *shape)
        is_sound = zlib.crc32(array.data) == self.value("crc32", dict).get(name)
        self.require(is_sound, "its checksum does not match")
        return array


def load_mapped(path: PathLike) -> MappedContents:
    """Map a file that `save_mapped` wrote. The library would copy each array out of it."""
    try:
        data = np.asarray(np.memmap(path, np.uint8, "c"))
        with safetensors.safe_open(path, framework="numpy") as file:  # which checks the layout
            entry = json.loads(file.metadata()["haengma"])
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        tensors = json.loads(data[8:start].tobytes())
        del tensors["__metadata__"]
        arrays = {
            name: data[start:][slice(*each["data_offsets"])]
            .view(_MAPPED_TYPES[each["dtype"]])
            .reshape(each["shape"])
            for name, each in tensors.items()
        }
        checksum, metadata = entry["sha256"], entry["about"]
        version = int(metadata["format"])
    except Exception:  # as in `load`
        raise HaengmaError(f"{path} is damaged: it is cut short, or its header is wrong") from None
    _require_version(path, version)
    contents = MappedContents(str(path), arrays, metadata)
    contents.require(checksum == _checksum({}, [metadata, tensors]), "its checksum does not match")
    return contents


def _require_version(path: PathLike, version: int) -> None:
    if version > FORMAT_VERSION:
        raise HaengmaError(f"{path} has format {version}: upgrade Haengma to read it")


def _checksum(arrays: Mapping[str, NDArray[Any]], metadata: object) -> str:
    digest = hashlib.sha256(json.dumps(metadata, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
