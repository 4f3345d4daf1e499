"""An index of games, and its file. The games lie in *blocks*, each of a few thousand.

A game is kept as its *changes*: every stone that is played, set up or captured, in order. A block
also has three *times* for each point of each game, counted in moves: when the point first holds a
black stone, when it first holds a white one, and when it is last empty. A shape can stand in a game
only if its last stone has come before its first empty point is filled for good, and few games pass
that test. The times are stored by point, so that one point of all the games is one run of bytes.
"""

import dataclasses
import functools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.parallel import Pool
from haengma.records.game import Game
from haengma.records.index_file import IndexFile, save_arrays
from haengma.records.limits import MAX_STEPS
from haengma.records.selection import Selection
from haengma.rules import Colour, Move
from haengma.rules.grid import BLACK, EDGE, MAX_SIZE, ORIGIN, PASS, STRIDE, WHITE
from haengma.rules.moves import LEGAL
from haengma.rules.state import BoardState
from haengma.rules.steps import STEP, replay

KIND = "games"

# A change is 16 bits: its place, the colour before, the colour after, and one of these kinds. The
# captures of a move come before it, so that a position is complete after each of the last two.
CAPTURE, SETUP, END_OF_SETUP, MOVE = range(4)
PLACE_SHIFT, OLD_SHIFT, NEW_SHIFT, TWO_BITS = 6, 4, 2, 3
PLACES = 1024  # a place is a point's distance from A1, and the last one is the pass

LAST_EMPTY = 0  # among the times; the other two are numbered as their colours
# A later time is stored as LATEST. A point that is empty at the end is NEVER last so.
LATEST, NEVER = 254, 255

# The columns of a block's `facts`. A game's changes and its header end at the first two.
CHANGES_END, HEADER_END, WIDTH, HEIGHT, WINNER, YEAR, FINGERPRINT, FACTS = range(8)

_BLOCKS_KEPT = 256  # which hold a million games, in about 2 GB
_BOARDS = Pool(BoardState.blank)
_IN_FACTS = ("width", "height", "steps", "winner")
_IN_HEADER = tuple(each.name for each in dataclasses.fields(Game) if each.name not in _IN_FACTS)


class Block(NamedTuple):
    """Some games. `headers` holds a JSON list for each, of all that is not in its `facts`."""

    facts: Array
    changes: Array
    times: Array  # by kind, row, column and game
    headers: Array

    def game(self, number: int) -> Game:
        """One game, as it was read."""
        return self._game(number, _steps_in(self.changes[self._span(number, CHANGES_END)]))

    def games(self, is_checked: bool = True) -> Iterator[Game]:
        """All of them, which is quicker than one by one. No kernel may get an unchecked game."""
        steps, captures = (
            _steps_in(self.changes),
            np.flatnonzero(self.changes & TWO_BITS == CAPTURE),
        )
        last_changes = self.facts[:, CHANGES_END]
        ends = (last_changes - np.searchsorted(captures, last_changes)).tolist()
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            yield self._game(number, steps[start:end], is_checked)

    def _game(self, number: int, steps: Array, is_checked: bool = True) -> Game:
        """Kernels trust a game, and a file with the right checksums may still be made up."""
        width, height, winner = self.facts[number, WIDTH : WINNER + 1].tolist()
        try:
            header = _read_header(self.headers[self._span(number, HEADER_END)].tobytes().decode())
        except (ValueError, TypeError, KeyError):
            header = {}
        if not header or (is_checked and not _are_legal(steps, width, height)):
            raise HaengmaError("the index is damaged: a game in it is impossible")
        winner = Colour(winner) if winner else None
        return Game(width=width, height=height, steps=steps, winner=winner, **header)

    def _span(self, number: int, column: int) -> slice:
        return slice(self.facts[number - 1, column] if number else 0, self.facts[number, column])


def header_of(game: Game) -> bytes:
    """What a block's `headers` hold of a game."""
    return json.dumps([getattr(game, name) for name in _IN_HEADER], separators=(",", ":")).encode()


def _read_header(text: str) -> dict[str, Any]:
    header = dict(zip(_IN_HEADER, json.loads(text), strict=False))  # format 1 lacks the last
    return header | {
        "notes": tuple(header["notes"]),
        "next_player": header["next_player"] and Colour(header["next_player"]),
        "handicap_moves": tuple(Move(Colour(side), at) for side, at in header["handicap_moves"]),
    }


def _steps_in(changes: Array) -> Array:
    changes = changes[changes & TWO_BITS != CAPTURE]
    places, steps = changes >> PLACE_SHIFT, np.empty(len(changes), STEP)
    steps["point"] = np.where(places == PLACES - 1, PASS, places + ORIGIN)
    steps["colour"], steps["is_move"] = changes >> NEW_SHIFT & TWO_BITS, changes & TWO_BITS == MOVE
    return steps


class GameIndex:
    """Games that can be searched by position. `GameIndex.open` opens a file of `haengma index`.

    A block of the file is read, and checked, when it is needed. Threads may share an index.
    """

    def __init__(
        self,
        name: str,
        lengths: Sequence[int],
        read_block: Callable[[int], Block],
        about: dict[str, Any],
        require_unchanged: Callable[[], None] = lambda: None,
    ) -> None:
        self.name, self.lengths, self.about = name, lengths, about
        self._read_block, self._require_unchanged = read_block, require_unchanged
        self._kept_block = functools.lru_cache(_BLOCKS_KEPT)(read_block)
        self._asked_for = set[int]()

    @classmethod
    def open(cls, path: storage.PathLike) -> "GameIndex":
        """The index in a file."""
        if not Path(path).exists():
            raise HaengmaError(f"{path}: no such file")
        if not storage.is_index(path):
            found = storage.kind_at(path)
            why = f"it is {found}" if found else "`haengma index` makes one"
            raise HaengmaError(f"{path} is not an index of games: {why}")
        file = IndexFile(path)
        header, read_block = file.header, functools.partial(_read_block, file)
        header.require(header.metadata.get("kind") == KIND, "it is not an index of games")
        for name, kind in (("repaired", int), ("positions", int), ("has_duplicates", bool)):
            header.value(name, kind)
        lengths = header.value("blocks", list)
        header.require(all(type(each) is int and each > 0 for each in lengths), "a block is empty")
        return cls(header.path, lengths, read_block, header.metadata, file.require_unchanged)

    def __len__(self) -> int:
        return sum(self.lengths)

    def block(self, number: int) -> Block:
        """It is kept once it is asked for again. For one question, fresh memory costs too much."""
        self._require_unchanged()
        read = self._kept_block if number in self._asked_for else self._read_block
        self._asked_for.add(number)
        return read(number)

    def blocks(self, keep: bool = True) -> Iterator[Block]:
        """All of them, in order. A single pass has no need to `keep` them in memory."""
        return map(self.block if keep else self._read_block, range(len(self.lengths)))

    def game(self, number: int) -> Game:
        """One game, counted from 0."""
        for block, length in enumerate(self.lengths):
            if 0 <= number < length:
                return self.block(block).game(number)
            number -= length
        raise HaengmaError(f"{self.name} has no such game")

    def games(self) -> Iterator[Game]:
        """All of them, in the order in which they were added."""
        return (game for block in self.blocks(keep=False) for game in block.games())

    def judge(self, selection: Selection) -> Iterator[tuple[Game, str | None]]:
        """Like `Selection.judge`, but quicker, as the games are good only for their headers."""
        if self.about["has_duplicates"]:
            return selection.judge(self.games())
        games = (game for block in self.blocks(keep=False) for game in block.games(False))
        return dataclasses.replace(selection, keep_duplicates=True).judge(games)

    def takes_all(self, selection: Selection) -> bool:
        """Whether it is clear, without a look at any game, that none of them is left out."""
        is_plain = selection in (Selection(), Selection(keep_duplicates=True))
        return is_plain and (selection.keep_duplicates or not self.about["has_duplicates"])

    def chosen_by(self, judged: Iterable[tuple[Game, str | None]]) -> Array:
        """Whether to search each game, by what `judge` has said of the first so many."""
        chosen = np.fromiter((not objection for _, objection in judged), np.bool_)
        return np.pad(chosen, (0, len(self) - len(chosen)))


def _are_legal(steps: Array, width: int, height: int) -> bool:
    possible = _possible_steps(width, height)[steps["point"], steps["colour"], 1 * steps["is_move"]]
    if len(steps) > MAX_STEPS or not possible.all():
        return False
    with _BOARDS.borrow() as board:
        return replay(board, width, height, steps)[1] == LEGAL


@functools.cache
def _possible_steps(width: int, height: int) -> Array:
    """By point, colour, and whether it is a move."""
    allowed = np.zeros((ORIGIN + PLACES, EDGE + 1, 2), np.bool_)
    points = ORIGIN + STRIDE * np.arange(height)[:, np.newaxis] + np.arange(width)
    allowed[points, : WHITE + 1, 0] = allowed[[PASS, *points.flat], BLACK : WHITE + 1, 1] = True
    return allowed


def save_index(path: storage.PathLike, blocks: Iterable[Block], about: dict[str, Any]) -> int:
    """Write the blocks, and then `about`, which gets their lengths. Returns the file's size."""

    def arrays() -> Iterator[tuple[str, Array]]:
        about.update(kind=KIND, blocks=[])
        for number, block in enumerate(blocks):
            about["blocks"].append(len(block.facts))
            yield from ((f"{number}.{name}", array) for name, array in block._asdict().items())

    return save_arrays(path, arrays(), about)


def _read_block(file: IndexFile, number: int) -> Block:
    games = file.header.metadata["blocks"][number]
    facts = file.array(f"{number}.facts", np.int64, games, FACTS)
    sizes, lengths = facts[:, WIDTH : HEIGHT + 1], np.diff(facts[:, :WIDTH], axis=0, prepend=0)
    is_sound = (sizes >= 1).all() and (sizes <= MAX_SIZE).all() and (lengths >= 0).all()
    is_sound = is_sound and np.isin(facts[:, WINNER], range(EDGE)).all()
    file.header.require(is_sound, "a game is impossible")
    changes = file.array(f"{number}.changes", np.uint16, facts[-1, CHANGES_END])
    times = file.array(f"{number}.times", np.uint8, 3, *sizes.max(axis=0)[::-1], games)
    return Block(facts, changes, times, file.array(f"{number}.headers", np.uint8, None))
