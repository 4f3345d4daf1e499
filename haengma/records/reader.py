"""Paths in, games out."""

import codecs
import contextlib
import functools
import io
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from haengma.errors import HaengmaError
from haengma.parallel import Workers, batches
from haengma.records.archives import formats
from haengma.records.archives.streams import Rewound
from haengma.records.archives.unpacking import STANDARD_INPUT, Document, Found, documents_in
from haengma.records.archives.volumes import without_later_volumes
from haengma.records.assemble import assemble
from haengma.records.draft import Draft, UnreadableError
from haengma.records.game import Game, Skipped
from haengma.records.index import GameIndex
from haengma.records.limits import MAX_RECORD_BYTES, MIB
from haengma.records.parsers import servers, sgf
from haengma.records.parsers.collection import read_sgf
from haengma.records.trees.tree import GameTree
from haengma.records.trees.tree_reader import read_tree
from haengma.records.trees.writer import as_recorded
from haengma.storage import PathLike, is_index

_FIRST_BATCH_BYTES, _BATCH_BYTES = 2048, MIB // 2
_GAMES_AT_ONCE = 32
_LEAST_WEIGHT = 500  # even an empty file costs as much to read as this many bytes
_BATCHES_BEFORE_SHARING = 15  # starting a process takes longer than reading a small archive


class _BadFile(NamedTuple):
    """A file that is skipped as a whole, or from some point on."""

    skipped: Skipped


class _Parsed(NamedTuple):
    source: str
    draft: Draft
    is_whole_file: bool


_Outcome = Game | Skipped | _BadFile
Split = Callable[[Draft], Iterable[Draft]]  # makes one record, or several, out of a record


def read_games(
    *paths: PathLike,
    on_skip: Callable[[Skipped], object] | None = None,
    workers: Workers | None = None,
) -> Iterator[Game]:
    """The games in files, folders, archives and indexes, one at a time. `-` is standard input.

    A record that cannot be read costs only itself, and is reported to `on_skip`. It is an error
    if a path does not exist, or if there is no record of a game in any of them. With `workers`,
    a large archive is parsed on several cores, and its games still come in order.
    """
    return _games(_existing(paths), on_skip or (lambda _: None), workers or Workers(1), _whole)


def read_game(path: PathLike, number: int = 1) -> Game:
    """The game in a file; or one of several, counted from 1."""
    return next(games_from(path, number))


def games_from(path: PathLike, number: int, split: Split | None = None) -> Iterator[Game]:
    """That game and those after it, with each record `split`. It is an error if there is none."""
    skipped: list[Skipped] = []
    count = 0
    games = _games(_existing([path]), skipped.append, Workers(1), split or _whole)
    for count, game in enumerate(games, 1):
        if count >= number > 0:
            yield game
    if count >= number > 0:
        return
    if not count:
        raise HaengmaError(f"{skipped[0].source}: {skipped[0].reason}")
    has = f"games 1 to {count}" if count > 1 else "one game"
    raise HaengmaError(f"{path} has {has}, and no game {number}")


def tree_of(path: str, game: Game, most_nodes: int | None = None) -> GameTree:
    """The whole tree of a game that was read from `path`. An index has only the main line."""
    if path == STANDARD_INPUT:
        raise HaengmaError("a record is read again for its whole tree, so give it as a file")
    if is_index(path):
        return as_recorded(game)
    try:
        return read_tree(_draft_of(path, game), most_nodes)
    except UnreadableError as error:
        raise HaengmaError(f"{game.source}: {error}") from None


def drafts_in(name: str, data: bytes) -> Iterator[tuple[str, Draft]]:
    """The records in the bytes of a file that is no archive, each with its source."""
    if formats.decompressor_for(data) or data.startswith((*formats.ZIP, formats.SEVEN_ZIP)):
        raise UnreadableError("this is an archive, so unpack it and open one of its records")
    return _numbered(name, _drafts(Document(name, Rewound(io.BytesIO(data)), True)))


def starts_like_a_record(path: str) -> bool:
    """Whatever its name."""
    if not os.path.isfile(path):  # noqa: PTH113 (`Path` raises an error if the name is too long)
        return False
    with Path(path).open("rb") as file:
        head = Rewound(file).narrowed().head.removeprefix(codecs.BOM_UTF8)
    return bool(servers.reader_for(head) or sgf.GAME_START.match(head.lstrip()))


def _draft_of(path: str, game: Game) -> Draft:
    for found in documents_in(path):
        if isinstance(found, Document) and game.source.startswith(found.source):
            with contextlib.suppress(UnreadableError):
                for source, draft in _numbered(found.source, _drafts(found)):
                    if source == game.source and np.array_equal(
                        assemble(draft, source).steps, game.steps
                    ):
                        return draft
    raise HaengmaError(f"{path} has changed since it was read")


def _existing(paths: Iterable[PathLike]) -> list[str]:
    names = [os.fspath(path) for path in paths]
    for name in names:
        if name != STANDARD_INPUT and not (name and Path(name).exists()):
            raise HaengmaError(f"{name}: no such file or folder")
    return names


def _whole(draft: Draft) -> Iterable[Draft]:
    return (draft,)


def _games(
    paths: list[str], on_skip: Callable[[Skipped], object], workers: Workers, split: Split
) -> Iterator[Game]:
    bad_files: list[Skipped] = []  # held back until it is clear that there is more than these
    has_records = False
    for outcome in _read_paths(paths, workers, split):
        if isinstance(outcome, _BadFile) and not has_records:
            bad_files.append(outcome.skipped)
            continue
        has_records = True
        while bad_files:
            on_skip(bad_files.pop(0))
        if isinstance(outcome, Game):
            yield outcome
        else:
            on_skip(outcome if isinstance(outcome, Skipped) else outcome.skipped)
    if not has_records:
        first = bad_files[0] if bad_files else Skipped(", ".join(paths), "no game records found")
        raise HaengmaError(f"{first.source}: {first.reason}")


def _read_paths(paths: list[str], workers: Workers, split: Split) -> Iterator[_Outcome]:
    for are_indexes, group in itertools.groupby(without_later_volumes(paths), is_index):
        if are_indexes:
            yield from (game for path in group for game in GameIndex.open(path).games())
        else:
            found = itertools.chain.from_iterable(map(documents_in, group))
            yield from _read_all(found, workers, split)


def _read_all(found: Found, workers: Workers, split: Split) -> Iterator[_Outcome]:
    """Read large files as streams, and small ones in batches, which the workers can share."""
    for is_small, group in itertools.groupby(map(_sized, found), lambda pair: pair[1] is not None):
        if not is_small:
            for document, _ in group:
                yield from map(_assembled, _parse(document, split))
            continue
        waiting = _batches(group)
        for batch in itertools.islice(waiting, _BATCHES_BEFORE_SHARING):
            yield from _read_small(batch, split)
        if following := next(waiting, None):
            rest = itertools.chain([following], waiting)
            for outcomes in workers.map(
                functools.partial(_read_batch, split), rest, processes=True
            ):
                yield from outcomes


def _sized(found: Document | Skipped) -> tuple[Document | Skipped, int | None]:
    """A document with its length if it is small, and it then no longer needs its archive."""
    try:
        return found, 0 if isinstance(found, Skipped) else found.stream.detach(MIB)
    except UnreadableError as error:
        return Skipped(found.source, str(error)), 0


def _batches(
    sized: Iterator[tuple[Document | Skipped, int | None]],
) -> Iterator[list[Document | Skipped]]:
    """They start small, as only the first games may be wanted."""
    batch, weight, limit = [], 0, _FIRST_BATCH_BYTES
    for found, length in sized:
        batch.append(found)
        weight += max(length or 0, _LEAST_WEIGHT)
        if weight >= limit:
            yield batch
            batch, weight, limit = [], 0, min(2 * limit, _BATCH_BYTES)
    if batch:
        yield batch


def _read_batch(split: Split, batch: list[Document | Skipped]) -> list[_Outcome]:
    return list(_read_small(batch, split))


def _read_small(batch: list[Document | Skipped], split: Split) -> Iterator[_Outcome]:
    """Parse some games, and then assemble them. Game by game, that takes a quarter longer."""
    parsed = (each for found in batch for each in _parse(found, split))
    for some in batches(parsed, _GAMES_AT_ONCE):
        yield from list(map(_assembled, some))


def _parse(found: Document | Skipped, split: Split) -> Iterator[_Parsed | _BadFile]:
    if isinstance(found, Skipped):
        yield _BadFile(found)
        return
    try:
        drafts = itertools.chain.from_iterable(map(split, _drafts(found)))
        for source, draft in _numbered(found.source, drafts):
            yield _Parsed(source, draft, source == found.source)
    except UnreadableError as error:
        yield _BadFile(Skipped(found.source, str(error)))


def _assembled(parsed: _Parsed | _BadFile) -> _Outcome:
    if isinstance(parsed, _BadFile):
        return parsed
    try:
        return assemble(parsed.draft, parsed.source)
    except UnreadableError as error:
        skipped = Skipped(parsed.source, str(error))
        return _BadFile(skipped) if parsed.draft.refusal and parsed.is_whole_file else skipped


def _drafts(document: Document) -> Iterator[Draft]:
    stream = document.stream.narrowed()
    head = stream.head.removeprefix(codecs.BOM_UTF8)
    if document.is_expected and not (servers.reader_for(head) or sgf.GAME_START.search(head)):
        head = stream.read(MAX_RECORD_BYTES)  # the text before the game may be long
        stream.prepend(head)
        head = head.removeprefix(codecs.BOM_UTF8)
    if read := servers.reader_for(head):
        data = stream.read(MAX_RECORD_BYTES + 1)
        if len(data) > MAX_RECORD_BYTES:
            raise UnreadableError(
                f"over a limit: a GIB, NGF or UGF file is longer than {MAX_RECORD_BYTES // MIB} MiB"
            )
        yield from read(data)
        return
    lacks_parenthesis = sgf.FIRST_NODE.match(head) is not None
    if lacks_parenthesis:
        stream.prepend(b"(")
    if document.is_expected or sgf.GAME_START.match(head.lstrip()):
        drafts = read_sgf(stream.as_file())
        first = next(drafts, None)
        if first is None:
            why = "no SGF, GIB, NGF or UGF game is in it" if head else "the file is empty"
            raise UnreadableError(f"not a game record: {why}")
        if lacks_parenthesis:
            first.note("syntax: the opening parenthesis is missing")
        yield first
        yield from drafts


def _numbered(source: str, drafts: Iterator[Draft]) -> Iterator[tuple[str, Draft]]:
    """Name each draft after its file, and add its number if the file has several."""
    first = next(drafts, None)
    if first is None:
        return
    second = None
    try:
        second = next(drafts, None)
    finally:  # the first game is good even if what follows it is refused
        if second is None:
            yield source, first
    if second is not None:
        for number, draft in enumerate(itertools.chain([first, second], drafts), 1):
            yield f"{source}#{number}", draft
