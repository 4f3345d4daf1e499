"""What all checkpoints have in common: only their own work may resume them or replace them."""

import hashlib
from pathlib import Path

from haengma.errors import HaengmaError
from haengma.storage.arrays import Contents, is_ours, kind_at, load
from haengma.storage.kinds import Kind
from haengma.storage.writing import Claim, PathLike


def read_checkpoint(claim: Claim, kind: Kind) -> Contents | None:
    """The checkpoint at this path, or None if nothing is there. Any other file is refused."""
    if claim.stamp is None:
        return None
    if (found := kind_at(claim)) == kind or (found is None and is_ours(claim)):
        return load(claim)
    what = f"it is not {kind}" + (f", but {found}" if found else "")
    raise HaengmaError(f"will not replace {claim}: {what}. Move it away, or choose another name")


def digest_of(path: PathLike) -> str:
    """By which resumed work knows that an input is still the same."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
