"""The command line and its web pages. There is no Go logic here, and no API."""

from pathlib import Path

__all__: list[str] = []

SAMPLE = Path(__file__).with_name("sample.sgf.xz")  # 9x9 games that Haengma played against itself
