"""What release 0.1.0 offered, which every later version must go on offering.

These tests use only the names in an `__all__` and the command line, and they allow additions.
Of the files beside them only `node_counts.json` may change, when a search is changed on purpose.
"""

import lzma
from pathlib import Path

import pytest


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Changes to a new folder, which holds the files that the release wrote."""
    for packed in Path(__file__).with_name("files").glob("*.xz"):
        (tmp_path / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    monkeypatch.chdir(tmp_path)
