"""Reads the lists of names, flags and keys that lie beside these tests."""

import re
from pathlib import Path


def sections(name):
    """By each unindented line of a file: the indented lines below it."""
    text = Path(__file__).with_name(name).read_text()
    blocks = (block.splitlines() for block in re.findall(r"^\w.*(?:\n  .*)*", text, re.MULTILINE))
    return {title: [line.strip() for line in lines] for title, *lines in blocks}
