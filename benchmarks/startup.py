"""How long a user waits, from an empty compile cache on.

    python benchmarks/startup.py [warm]

It times a copy of the package, so that it can add a comment to it. With `warm`, it starts from the
cache as it is.
"""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import measure

import haengma


def first_move(size: int) -> object:
    """From the start of the engine, with a second of search."""
    return measure("gtp", typed=f"boardsize {size}\ngenmove b\n")


def main(package: Path) -> None:
    """Print a line for each wait."""
    print("--help:", measure("--help"))
    print("GTP handshake:", measure("gtp", typed="protocol_version\nname\nlist_commands\n"))
    print("first tour:", measure("tour"))
    print("second tour:", measure("tour"))
    for size in (9, 19):
        first_move(size)
        print(f"first GTP move on {size}x{size}, with 1 s of search:", first_move(size))
    rules = package / "rules" / "moves.py"
    rules.write_bytes(b"# A comment.\n" + rules.read_bytes())
    print("the same on 19x19, after a comment is added to the rules:", first_move(19))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:] != ["warm"]:
            os.environ["HAENGMA_CACHE"] = str(Path(scratch, "cache"))
        copy = shutil.copytree(Path(haengma.__file__).parent, Path(scratch, "haengma"))
        with contextlib.chdir(scratch):  # where `python -m haengma` looks first
            main(copy)
