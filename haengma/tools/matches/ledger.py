"""A match's results so far, and the folder from which it can be resumed."""

import dataclasses
import json
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from haengma import storage
from haengma.errors import HaengmaError

_FILE = "match.json"
_FORMAT = 1


@dataclass(frozen=True)
class Entry:
    """One game. The first engine has Black in the odd-numbered ones, and `points` are its own."""

    number: int
    points: float
    ending: str
    result: str
    longest_moves: list[float]  # each engine's, in seconds

    def __post_init__(self) -> None:
        first, second = self.longest_moves
        is_sound = self.points in (0, 0.5, 1) and self.number >= 1 and min(first, second) >= 0
        if not (is_sound and isinstance(self.ending, str)):
            raise ValueError


class Ledger:
    """Without a `folder` it keeps nothing. One that holds a match must hold this same match."""

    def __init__(self, folder: str | Path | None, settings: dict[str, Any]) -> None:
        self.entries: dict[int, Entry] = {}
        self._folder = None if folder is None else Path(folder)
        self._settings, self._lock = json.loads(json.dumps(settings)), threading.Lock()
        if self._folder is None:
            return
        if (self._folder / _FILE).exists():
            self._read(self._folder / _FILE)
        elif self._folder.exists() and not (
            self._folder.is_dir() and not any(self._folder.glob("*.sgf"))
        ):
            raise HaengmaError(f"{folder} is in use: give the match a new or empty folder")
        self._folder.mkdir(parents=True, exist_ok=True)
        storage.require_writable(self._folder / _FILE)

    def add(self, entry: Entry, record: str) -> None:
        """Note a game, with its SGF record."""
        with self._lock:
            if self._folder and not self.entries:
                self._write(self._folder)  # so that no record is ever there without this file
            self.entries[entry.number] = entry
            if self._folder:
                storage.write_atomically(
                    self._folder / f"game-{entry.number:04}.sgf", record.encode()
                )
                self._write(self._folder)

    def _write(self, folder: Path) -> None:
        games = [dataclasses.asdict(self.entries[number]) for number in sorted(self.entries)]
        contents = {"format": _FORMAT, "settings": self._settings, "games": games}
        storage.write_atomically(folder / _FILE, json.dumps(contents, indent=1).encode())

    def _read(self, path: Path) -> None:
        try:
            contents = json.loads(path.read_bytes())
            version, settings = int(contents["format"]), dict(contents["settings"])
            if version == _FORMAT:
                self.entries = {each["number"]: Entry(**each) for each in contents["games"]}
        except (ValueError, TypeError, KeyError, RecursionError):
            raise HaengmaError(f"{path} is damaged: give the match a new folder") from None
        if version != _FORMAT:
            raise HaengmaError(f"{path} has format {version}: upgrade Haengma to read it")
        if changed := [
            name for name, value in self._settings.items() if settings.get(name) != value
        ]:
            raise HaengmaError(
                f"{path.parent} holds a match with other settings ({', '.join(changed)}):"
                " repeat those, or give this match a new folder"
            )
