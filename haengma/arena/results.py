"""A match's results: the folder from which it can be resumed, and their summary."""

import contextlib
import dataclasses
import json
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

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
    """Without a `folder` it keeps nothing. One that holds a match must hold this same match.

    Use it in a `with` statement, which keeps other runs out of the folder.
    """

    def __init__(self, folder: str | Path | None, settings: dict[str, Any]) -> None:
        self.results: dict[int, GameResult] = {}
        self._folder = None if folder is None else Path(folder)
        self._settings, self._turn = json.loads(json.dumps(settings)), threading.Lock()
        self._file: storage.Claim | None = None
        self._held = contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self._folder is None:
            return self
        folder, file = self._folder, self._folder / _FILE
        is_free = not folder.exists() or (folder.is_dir() and not any(folder.glob("*.sgf")))
        if not (is_free or file.exists()):
            raise HaengmaError(f"{folder} is in use: give the match a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            stack.enter_context(storage.locked(file))
            self._file = storage.Claim(file)
            if self._file.stamp:
                self._read(file)
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def add(self, game: GameResult, record: str) -> None:
        """Note a game, with its SGF record."""
        with self._turn:
            if self._file and not self.results:
                self._write(self._file)  # so that no record is ever there without this file
            self.results[game.number] = game
            if self._file:
                name = Path(self._file).with_name(f"game-{game.number:04}.sgf")
                free = next(each for each in storage.names_like(name) if not each.exists())
                storage.write_atomically(storage.Claim(free), record.encode())
                self._write(self._file)

    def _write(self, file: storage.Claim) -> None:
        games = [dataclasses.asdict(self.results[number]) for number in sorted(self.results)]
        contents = {"format": _FORMAT, "settings": self._settings, "games": games}
        storage.write_atomically(file, json.dumps(contents, indent=1).encode())

    def _read(self, path: Path) -> None:
        try:
            contents = json.loads(path.read_bytes())
            version, settings = int(contents["format"]), dict(contents["settings"])
            if version == _FORMAT:
                self.results = {each["number"]: GameResult(**each) for each in contents["games"]}
        except (ValueError, TypeError, KeyError, RecursionError):
            problem = "is damaged, or is another program's"
            raise HaengmaError(f"{path} {problem}: give the match a new folder") from None
        if version != _FORMAT:
            raise HaengmaError(f"{path} has format {version}: upgrade Haengma to read it")
        ours = self._settings
        if changed := [name for name in ours if settings.get(name, ours[name]) != ours[name]]:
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
