"""Which code this is. Its version does not tell, since people edit Haengma and install from git."""

import functools
import hashlib
from pathlib import Path

FITTING = "rules", "patterns", "features", "network", "policy"  # the packages that decide a fit


@functools.cache
def code_digest(*packages: str) -> str:
    """Of the source of these packages. It is the same on every system."""
    digest = hashlib.sha256()
    for package in packages:
        for file in sorted((Path(__file__).parent / package).rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_text("utf-8").encode())
    return digest.hexdigest()
