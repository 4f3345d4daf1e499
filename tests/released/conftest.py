"""What has been released, which every later version must go on offering.

That is the stored files of each format, and the names, flags, JSON keys and GTP commands that the
user docs of commit b85fbc1 show. Additions are allowed. To take one away, give its upgrade step in
the changelog. `node_counts.json` changes only when a search is changed on purpose.
"""

import lzma
from pathlib import Path

import pytest


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Changes to a new folder, which holds the files that the releases wrote."""
    for packed in Path(__file__).with_name("files").glob("*.xz"):
        (tmp_path / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    monkeypatch.chdir(tmp_path)
