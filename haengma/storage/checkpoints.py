"""What all checkpoints have in common: only their own work may resume them or replace them."""

from haengma.errors import HaengmaError
from haengma.storage.arrays import Contents, is_ours, kind_at, load
from haengma.storage.kinds import Kind
from haengma.storage.writing import Claim


def read_checkpoint(claim: Claim, kind: Kind) -> Contents | None:
    """The checkpoint at this path, or None if nothing is there. Any other file is refused."""
    if claim.stamp is None:
        return None
    if (found := kind_at(claim)) == kind or (found is None and is_ours(claim)):
        return load(claim)
    what = f"it is not {kind}" + (f", but {found}" if found else "")
    raise HaengmaError(f"will not replace {claim}: {what}. Move it away, or choose another name")
