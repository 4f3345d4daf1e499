"""A match's results: the folder from which it can be resumed, and their summary."""

import dataclasses
import json
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from haengma import storage
from haengma.arena.rating import SequentialTest, elo_of, interval
from haengma.errors import HaengmaError

_FILE = "match.json"
_FORMAT = 1
USUAL_ENDINGS = ("count", "resignation")


@dataclass(frozen=True)
class GameResult:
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


class MatchLog:
    """Without a `folder` it keeps nothing. One that holds a match must hold this same match."""

    def __init__(self, folder: str | Path | None, settings: dict[str, Any]) -> None:
        self.results: dict[int, GameResult] = {}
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

    def add(self, game: GameResult, record: str) -> None:
        """Note a game, with its SGF record."""
        with self._lock:
            if self._folder and not self.results:
                self._write(self._folder)  # so that no record is ever there without this file
            self.results[game.number] = game
            if self._folder:
                path = self._folder / f"game-{game.number:04}.sgf"
                storage.write_atomically(path, record.encode())
                self._write(self._folder)

    def _write(self, folder: Path) -> None:
        games = [dataclasses.asdict(self.results[number]) for number in sorted(self.results)]
        contents = {"format": _FORMAT, "settings": self._settings, "games": games}
        storage.write_atomically(folder / _FILE, json.dumps(contents, indent=1).encode())

    def _read(self, path: Path) -> None:
        try:
            contents = json.loads(path.read_bytes())
            version, settings = int(contents["format"]), dict(contents["settings"])
            if version == _FORMAT:
                self.results = {each["number"]: GameResult(**each) for each in contents["games"]}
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


def summary_of(results: list[GameResult], test: SequentialTest | None = None) -> dict[str, Any]:
    """The score, from the first engine's side. A list has an item for each engine."""
    games, points = len(results), sum(game.points for game in results)
    scores, bounds = Counter(game.points for game in results), interval(points, games)
    forfeits = [each for each in results if each.ending not in USUAL_ENDINGS]
    faults = [Counter(each.ending for each in forfeits if each.points == loss) for loss in (0, 1)]
    return {
        "games": games,
        "wins": scores[1],
        "losses": scores[0],
        "draws": scores[0.5],
        "unfinished": sum(game.ending == "unfinished" for game in results),
        "win_rate": points / games,
        "interval": list(bounds),
        "elo": elo_of(points / games),
        "elo_interval": list(map(elo_of, bounds)),
        "wins_as_black": [
            sum(game.points == won and game.number % 2 == won for game in results) for won in (1, 0)
        ],
        "faults": list(map(dict, faults)),
        "longest_moves": [max(game.longest_moves[side] for game in results) for side in (0, 1)],
        "sprt": test
        and {
            "evidence": test.log_likelihood_ratio(points, games),
            "decision": test.decision(points, games),
        },
    }
