"""Building an index of games, and adding to one. `records/index.py` describes what it holds."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.kernels import Array, kernel, signed
from haengma.parallel import Workers, batches, map_in_threads
from haengma.records import Game
from haengma.records.game import fingerprint_of
from haengma.records.index import (
    CAPTURE,
    CHANGES_END,
    END_OF_SETUP,
    FINGERPRINT,
    LAST_EMPTY,
    LATEST,
    MOVE,
    NEVER,
    NEW_SHIFT,
    OLD_SHIFT,
    PLACE_SHIFT,
    PLACES,
    SETUP,
    TWO_BITS,
    Block,
    GameIndex,
    header_of,
    save_index,
)
from haengma.rules.grid import EMPTY, ORIGIN, PASS, column_of, row_of
from haengma.rules.state import BoardState, clear
from haengma.rules.steps import take_step
from haengma.study.reindexing import losing_nothing

GAMES_PER_BLOCK = 4096  # one point's times then take a page of memory


def index_games(
    games: Iterable[Game],
    path: storage.PathLike,
    *,
    add: bool = False,
    keep_duplicates: bool = False,
    workers: Workers | None = None,
    on_known: Callable[[Game], object] = lambda _: None,
) -> GameIndex:
    """Write an index, and open it. One at `path` is replaced only if none of its games is lost.

    With `add`, the games come after those that it has. Unless it is to `keep_duplicates`, a game
    that it has already goes to `on_known` instead. Runs on one file take turns.
    """
    with storage.locked(path, wait=True):
        claim, about = storage.Claim(path, saves_aside=True), dict[str, Any](repaired=0)
        is_there, workers = storage.is_index(path), workers or Workers()
        if not is_there and claim.stamp and Path(path).stat().st_size:
            refusal = "cannot add to" if add else "will not replace"
            raise HaengmaError(f"{refusal} {path}: it is not an index of games")
        if add and not is_there:
            logging.getLogger(__name__).warning(
                "there is no %s to add to, so it is made anew", path
            )
        had = set[int]()

        def new_games() -> Iterator[Game]:
            for game in games:
                if had and not keep_duplicates and fingerprint_of(game) in had:
                    on_known(game)
                else:
                    about["repaired"] += bool(game.notes)
                    yield game

        def old_and_new() -> Iterator[Block]:
            old = GameIndex.open(path)
            about["repaired"] = old.about["repaired"]
            unfilled: Iterable[Game] = ()
            for number, block in enumerate(old.blocks(keep=False), 1):
                had.update(_fingerprints(block))
                if number == len(old.lengths) and len(block.facts) < GAMES_PER_BLOCK:
                    unfilled = block.games()
                else:
                    yield block
            yield from blocks_of(itertools.chain(unfilled, new_games()), workers)

        blocks = old_and_new() if add and is_there else blocks_of(new_games(), workers)
        if is_there and not add:
            blocks = losing_nothing(blocks, path)
        save_index(claim, _counted(blocks, about), about)
        return GameIndex.open(path)


def _counted(blocks: Iterable[Block], about: dict[str, Any]) -> Iterator[Block]:
    """Pass the blocks on, and at their end note their totals in `about`."""
    fingerprints, positions = list[int](), 0
    for block in blocks:
        fingerprints += _fingerprints(block)
        positions += int(np.count_nonzero(block.changes & TWO_BITS == MOVE))
        yield block
    about.update(positions=positions, has_duplicates=len(set(fingerprints)) < len(fingerprints))


def index_in_memory(name: str, games: Iterable[Game]) -> GameIndex:
    """An index of a few games, without a file."""
    blocks = list(blocks_of(games, Workers(1)))
    lengths, about = [len(each.facts) for each in blocks], {"has_duplicates": True}
    return GameIndex(name, lengths, blocks.__getitem__, about)


def blocks_of(games: Iterable[Game], workers: Workers) -> Iterator[Block]:
    """The games, in blocks."""
    return map_in_threads(workers.jobs, _block_of, batches(games, GAMES_PER_BLOCK))


def _fingerprints(block: Block) -> list[int]:
    """A game without a stone is nobody's duplicate, and has none."""
    has_steps = np.diff(block.facts[:, CHANGES_END], prepend=0) > 0
    return block.facts[has_steps, FINGERPRINT].tolist()


def _block_of(games: Sequence[Game]) -> Block:
    width, height = max(game.width for game in games), max(game.height for game in games)
    times = np.full((len(games), 3, height, width), NEVER, np.uint8)
    changes = np.empty(2 * sum(len(game.steps) for game in games), np.uint16)
    board, facts, headers, end = BoardState.blank(), [], bytearray(), 0
    for game, its_times in zip(games, times, strict=True):
        clear(board, game.width, game.height)
        end += _replay(board, game.steps, changes[end:], its_times)
        headers += header_of(game)
        outcome = game.winner or 0, int((game.date or "0")[:4]), fingerprint_of(game)
        facts.append((end, len(headers), game.width, game.height, *outcome))
    by_point = np.ascontiguousarray(np.moveaxis(times, 0, -1))
    return Block(np.array(facts, np.int64), changes[:end].copy(), by_point, np.array(headers))


@kernel
def _replay(board: BoardState, steps: Array, changes: Array, times: Array) -> int:
    """Fill in one game's changes and times. Returns the number of changes."""
    count = moves = 0
    for index, step in enumerate(steps):
        point, colour, start = signed(step.point), signed(step.colour), board.journal_length
        old = colour if point == PASS else signed(board.colour[point])
        take_step(board, steps, index)
        if point != PASS:
            _note_times(times[:, row_of(point), column_of(point)], old, colour, moves, step.is_move)
        if step.is_move:
            count += _note_captures(board, start, changes[count:], times)
        is_last = index + 1 == len(steps) or steps[index + 1].is_move
        kind = MOVE if step.is_move else END_OF_SETUP if is_last else SETUP
        changes[count] = _change(point, old, colour, kind)
        count += 1
        moves += step.is_move
    return count


@kernel
def _note_captures(board: BoardState, start: int, changes: Array, times: Array) -> int:
    """The stones that have gone since the journal had this length, be it by suicide."""
    count = 0
    for entry in board.journal[start : board.journal_length]:
        stone = signed(entry.point)
        row, column = row_of(stone), column_of(stone)
        is_captured = entry.colour != EMPTY and board.colour[stone] == EMPTY
        if is_captured and times[LAST_EMPTY, row, column] != NEVER:  # it may be listed twice
            times[LAST_EMPTY, row, column] = NEVER
            changes[count] = _change(stone, signed(entry.colour), EMPTY, CAPTURE)
            count += 1
    return count


@kernel
def _note_times(times: Array, old: int, new: int, moves_before: int, is_move: bool) -> None:
    if new == EMPTY:
        times[LAST_EMPTY] = NEVER
    else:
        times[new] = min(times[new], moves_before + is_move, LATEST)
        if old == EMPTY:
            times[LAST_EMPTY] = min(moves_before, LATEST)


@kernel
def _change(point: int, old: int, new: int, kind: int) -> int:
    place = PLACES - 1 if point == PASS else point - ORIGIN
    return place << PLACE_SHIFT | old << OLD_SHIFT | new << NEW_SHIFT | kind
