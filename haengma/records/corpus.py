"""Games that have been read once and can be gone through many times, in shards.

They wait in a temporary file, at five bytes a move, so their number hardly affects memory.
"""

import hashlib
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.records.game import Game
from haengma.records.limits import MIB
from haengma.records.names import colours_of
from haengma.records.ranks import stated_ratings
from haengma.rules import Colour
from haengma.rules.grid import PASS
from haengma.rules.steps import GAME_ENTRY, STEP

SHARD_STEPS = 8192


class Shard(NamedTuple):
    """Some games, one after another. `is_choice` marks the moves to learn from or to predict.

    In a corpus by rank, all those were chosen by players of one `rating`, or of an unknown one.
    `repeats` then has the numbers of the games that already count in another shard.
    """

    number: int
    entries: Array
    steps: Array
    is_choice: Array
    rating: int | None = None
    repeats: frozenset[int] = frozenset()

    def games(self) -> Iterator[tuple[int, int, Array, Array]]:
        """Each game's width, height, steps and choices."""
        start = 0
        for width, height, end in self.entries.tolist():
            yield width, height, self.steps[start:end], self.is_choice[start:end]
            start = end

    def without_passes(self) -> "Shard":
        """The same games, in which only the stones played are choices."""
        return self._replace(is_choice=self.is_choice & (self.steps["point"] != PASS))


class Corpus(Sequence[Shard]):
    """A spool of games. With `player`, only that player's moves are choices.

    If it is `by_rank`, a game between two ranks is in two shards, with one side's choices in each.
    """

    def __init__(
        self, games: Iterable[Game] = (), player: str | None = None, by_rank: bool = False
    ) -> None:
        self.games = 0
        self.stones = 0  # the choices that are not passes
        self.sizes: Counter[tuple[int, int]] = Counter()
        self.stones_by_rating: Counter[int] = Counter()
        self._player, self._by_rank = player, by_rank
        self._file = tempfile.SpooledTemporaryFile(16 * MIB)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._digest = hashlib.sha256()
        # Each shard's offset, games, steps, rating and repeats.
        self._shapes: list[tuple[int, int, int, int | None, frozenset[int]]] = []
        # By rating: the games that wait for a shard, with their choices and whether they repeat.
        self._pending: dict[int | None, list[tuple[Game, Array, bool]]] = defaultdict(list)
        self._pending_steps: Counter[int | None] = Counter()
        for game in games:
            self.add(game)
        self.flush()

    def add(self, game: Game) -> None:
        """Add a game. Call `flush` after the last."""
        self.games += 1
        self.sizes[game.width, game.height] += 1
        for side, (rating, is_choice) in enumerate(self._choices(game).items()):
            self._pending[rating].append((game, is_choice, side > 0))
            self._pending_steps[rating] += len(game.steps) + 1
            if self._pending_steps[rating] >= SHARD_STEPS:
                self._write_shard(rating)

    def flush(self) -> None:
        """Write the games that wait."""
        for rating in list(self._pending):
            self._write_shard(rating)

    def _write_shard(self, rating: int | None) -> None:
        games, choices, is_repeat = zip(*self._pending.pop(rating), strict=True)
        repeats = frozenset(np.flatnonzero(is_repeat).tolist())
        del self._pending_steps[rating]
        ends = np.cumsum([len(game.steps) for game in games]).tolist()
        entries = np.zeros(len(games), GAME_ENTRY)
        entries[:] = [(game.width, game.height, end) for game, end in zip(games, ends, strict=True)]
        steps = np.frombuffer(b"".join(game.steps.tobytes() for game in games), STEP)
        is_choice = np.concatenate(choices)
        stones = int(np.count_nonzero(is_choice & (steps["point"] != PASS)))
        data = entries.tobytes() + steps.tobytes() + is_choice.tobytes()
        self.stones += stones
        self._digest.update(data)
        if rating is not None:
            self.stones_by_rating[rating] += stones
            self._digest.update(str(rating).encode())
        try:
            self._shapes.append((self._file.seek(0, 2), len(games), len(steps), rating, repeats))
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise HaengmaError(
                f"cannot write to the temporary folder: {error.strerror}; set TMPDIR to another"
            ) from None

    def __len__(self) -> int:
        return len(self._shapes)

    def __getitem__(self, number: int) -> Shard:  # type: ignore[override]
        """One shard, read back."""
        offset, games, steps, rating, repeats = self._shapes[number]
        self._file.seek(offset)
        arrays = self._read(GAME_ENTRY, games), self._read(STEP, steps), self._read(np.bool_, steps)
        return Shard(number, *arrays, rating, repeats)

    def describe(self) -> dict[str, Any]:
        """What a model's metadata says of these games."""
        return {
            "games": self.games,
            "positions": self.stones,
            "sizes": [f"{width}x{height}" for (width, height), _ in self.sizes.most_common()],
            "sha256": self._digest.hexdigest(),
        }

    def require_stones(self, purpose: str) -> None:
        """Refuse to go on with nothing."""
        if not self.stones:
            who = "" if self._player is None else f" by {self._player}"
            why = f"no stone is played{who} in these games" if self.games else "no game is left"
            raise HaengmaError(f"nothing to {purpose}: {why}")

    def _choices(self, game: Game) -> dict[int | None, Array]:
        """By the rating of those who make them."""
        is_choice = game.steps["is_move"]
        if game.rules and game.rule_set.allows_suicide:  # no model has a suicide among its moves
            is_choice = is_choice.copy()
            is_choice[game.steps["is_move"]] = game.captures >= 0
        if self._player is None and not self._by_rank:
            return {None: is_choice}
        ratings = stated_ratings(game) if self._by_rank else {}
        sides = defaultdict[int | None, list[Colour]](list)
        for colour in Colour if self._player is None else colours_of(self._player, game):
            sides[ratings.get(colour)].append(colour)
        return {
            rating: is_choice & np.isin(game.steps["colour"], colours)
            for rating, colours in (sides or {None: []}).items()
        }

    def _read(self, dtype: Any, count: int) -> Array:
        return np.frombuffer(bytearray(self._file.read(count * np.dtype(dtype).itemsize)), dtype)


def evenly(shards: Sequence[Any], count: int) -> list[Any]:
    """At most `count` of the shards, spread over them all."""
    count = min(count, len(shards))
    return [shards[index * len(shards) // count] for index in range(count)]
