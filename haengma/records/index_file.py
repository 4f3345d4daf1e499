"""The file of an index: safetensors, in which each array is written, read and checked alone."""

import json
import math
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.storage.arrays import BAD_HEADER, checksum_of, require_version
from haengma.storage.holding import HeldFile
from haengma.storage.writing import naming_failures

# Format 2 added the server to a game's header. Any change to a block's arrays needs a new number.
FORMAT_VERSION = 2

_TYPES = {"I64": np.int64, "U16": np.uint16, "U8": np.uint8}  # the widest first
_LENGTH_BYTES = 8  # the header's length comes before it


def save_arrays(
    path: storage.PathLike, arrays: Iterable[tuple[str, Array]], metadata: dict[str, Any]
) -> int:
    """Write arrays that need not fit in memory together, and return the size of the file.

    The `metadata` is read once they have all come.
    """
    storage.require_writable(path)
    kinds, folder = {np.dtype(dtype): kind for kind, dtype in _TYPES.items()}, Path(path).resolve()
    with naming_failures(path), tempfile.TemporaryFile(dir=folder.parent) as spool:
        tensors, places, checksums = {}, {}, {}
        for name, array in arrays:
            tensors[name] = {"dtype": kinds[array.dtype], "shape": list(array.shape)}
            places[name], checksums[name] = (spool.tell(), array.nbytes), zlib.crc32(array.data)
            spool.write(array.data)
        # With the widest types first, every array is aligned.
        names = [name for kind in _TYPES for name in tensors if tensors[name]["dtype"] == kind]
        ends = np.cumsum([places[name][1] for name in names], dtype=np.int64).tolist()
        for name, end in zip(names, ends, strict=True):
            tensors[name]["data_offsets"] = [end - places[name][1], end]
        about = {**metadata, "format": FORMAT_VERSION, "crc32": checksums}
        entry = {"mapped": True, "sha256": checksum_of({}, [about, tensors]), "about": about}
        table = {"__metadata__": {"haengma": json.dumps(entry)}, **tensors}
        header = json.dumps(table, separators=(",", ":")).encode()
        header += b" " * (-len(header) % 8)

        def parts() -> Iterator[bytes]:
            yield len(header).to_bytes(_LENGTH_BYTES, "little") + header
            for start, length in map(places.__getitem__, names):
                spool.seek(start)
                yield spool.read(length)

        return storage.write_atomically(path, parts())


class IndexFile:
    """What `save_arrays` wrote. Its `header` has the metadata, and no arrays."""

    def __init__(self, path: storage.PathLike) -> None:
        self._file = HeldFile(path)
        self.require_unchanged = self._file.require_unchanged
        try:
            length = int.from_bytes(self._read(0, _LENGTH_BYTES), "little")
            self._tensors = json.loads(self._read(_LENGTH_BYTES, length).tobytes())
            self._start = _LENGTH_BYTES + length
            entry = json.loads(self._tensors.pop("__metadata__")["haengma"])
            checksum, metadata = entry["sha256"], entry["about"]
            version = int(metadata["format"])
            sizes = [self._size_of(each) for each in self._tensors.values()]
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            raise HaengmaError(f"{path} is damaged: {BAD_HEADER}") from None
        require_version(path, version, FORMAT_VERSION)
        self.header = storage.Contents(os.fspath(path), {}, metadata)
        is_sound = checksum == checksum_of({}, [metadata, self._tensors])
        self.header.require(is_sound, "its checksum does not match")
        self.header.require(self._start + sum(sizes) == self._file.size, BAD_HEADER)

    def array(self, name: str, dtype: type, *shape: int | None) -> Array:
        """Read an array of this type and shape, where None allows any length."""
        self.header.require(name in self._tensors, f"the array {name} is missing")
        tensor = self._tensors[name]
        data = self._read(self._start + tensor["data_offsets"][0], self._size_of(tensor))
        is_sound = zlib.crc32(data.data) == self.header.value("crc32", dict).get(name)
        self.header.require(is_sound, "its checksum does not match")
        array = data.view(_TYPES[tensor["dtype"]]).reshape(tensor["shape"])
        return storage.Contents(self.header.path, {name: array}, {}).array(name, dtype, *shape)

    def _size_of(self, tensor: dict[str, Any]) -> int:
        (start, end), shape = tensor["data_offsets"], tensor["shape"]
        size = math.prod(shape) * np.dtype(_TYPES[tensor["dtype"]]).itemsize
        if not all(type(each) is int and each >= 0 for each in (start, *shape)):
            raise ValueError
        if end != start + size or self._start + end > self._file.size:
            raise ValueError
        return size

    def _read(self, start: int, length: int) -> Array:
        if start + length > self._file.size:
            raise ValueError
        data = np.empty(length, np.uint8)
        self._file.read_into(data.data, start)
        return data
