"""Streams that can be sniffed before they are read, and that fail in only one way."""

import codecs
import contextlib
import io
from collections.abc import Iterator
from typing import IO, Any, cast

from haengma.records.archives.formats import unsupported
from haengma.records.draft import UnreadableError

_HEAD_BYTES = 4096


@contextlib.contextmanager
def checked() -> Iterator[None]:
    """Turn whatever a file system or an unpacking library raises into an UnreadableError."""
    try:
        yield
    except UnreadableError:
        raise
    except Exception as error:  # between them, they raise every kind on damaged data
        if isinstance(error, OSError) and error.filename:
            raise UnreadableError(f"cannot be opened: {error.strerror}") from None
        if "requires too much memory" in str(error):
            raise unsupported("zstd with a window over 128 MiB, as --long=28 makes") from None
        raise UnreadableError(f"damaged archive: {error or type(error).__name__}") from None


class Rewound:
    """A stream whose first bytes are in `head`, and will be read all the same."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.head = self._unread = stream.read(_HEAD_BYTES)
        self._stream = stream

    def read(self, size: int) -> bytes:
        """Exactly `size` bytes, or fewer at the end."""
        data, self._unread = self._unread[:size], self._unread[size:]
        if len(data) == size or len(self.head) < _HEAD_BYTES:
            return data
        with checked():
            return data + self._stream.read(size - len(data))

    def detach(self, size: int) -> int | None:
        """If the stream has at most `size` bytes, keep it all in memory and return its length."""
        data = self.read(size + 1)
        self.prepend(data)
        if len(data) > size:
            return None
        self._stream = io.BytesIO()
        return len(data)

    def prepend(self, data: bytes) -> None:
        """Have `data` be read first."""
        self._unread = data + self._unread

    def as_file(self) -> IO[bytes]:
        """This stream, for a library that asks for a file and only reads it."""
        return cast(IO[bytes], self)

    def narrowed(self) -> "Rewound":
        """This stream, but as UTF-8 if it is in UTF-16 or UTF-32, with or without a mark."""
        if b"\0" in self.head[:8]:
            for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
                first = self.head[:8].decode(codec, "replace")[:1]
                if first == "\ufeff" or "\0" < first < "\x7f":
                    return Rewound(io.BufferedReader(_Transcoded(self, codec)))
        return self


class _Transcoded(io.RawIOBase):
    """Reads a stream in some encoding as UTF-8."""

    def __init__(self, stream: Rewound, codec: str) -> None:
        chunks = iter(lambda: stream.read(_HEAD_BYTES), b"")
        self._texts = codecs.iterdecode(chunks, codec, "replace")
        self._unread = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._unread = self._unread or next(self._texts, "").encode()
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size
