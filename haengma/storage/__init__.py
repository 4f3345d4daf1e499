"""Files: how any of them is written, and how Haengma's own hold their arrays."""

from haengma.storage.arrays import Contents, is_index, is_ours, kind_at, load, narrowed, save
from haengma.storage.checkpoints import digest_of, read_checkpoint
from haengma.storage.kinds import Kind
from haengma.storage.writing import (
    Claim,
    PathLike,
    claimed,
    locked,
    names_like,
    require_writable,
    write_atomically,
)

__all__ = [
    "Claim",
    "Contents",
    "Kind",
    "PathLike",
    "claimed",
    "digest_of",
    "is_index",
    "is_ours",
    "kind_at",
    "load",
    "locked",
    "names_like",
    "narrowed",
    "read_checkpoint",
    "require_writable",
    "save",
    "write_atomically",
]
