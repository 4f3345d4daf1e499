"""Paths in, games out."""

import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from haengma.errors import HaengmaError
from haengma.records import servers, sgf
from haengma.records.archives import STANDARD_INPUT, Document, documents_in
from haengma.records.assemble import assemble
from haengma.records.draft import Draft, UnreadableError
from haengma.records.game import Game, Skipped
from haengma.records.limits import MAX_RECORD_BYTES, MIB

PathLike = str | os.PathLike[str]


def read_games(
    *paths: PathLike, on_skip: Callable[[Skipped], object] | None = None
) -> Iterator[Game]:
    """The games in files, folders and archives, one at a time. `-` is standard input.

    A record that cannot be read costs only itself, and is reported to `on_skip`. It is an error
    if a path does not exist, or if there is no record of a game in any of them.
    """
    names = [os.fspath(path) for path in paths]
    for name in names:
        if name != STANDARD_INPUT and not (name and Path(name).exists()):
            raise HaengmaError(f"{name}: no such file or folder")
    return _games(names, on_skip or (lambda _: None))


def read_game(path: PathLike, number: int = 1) -> Game:
    """The game in a file; or one of several, counted from 1."""
    skipped: list[Skipped] = []
    count = 0
    for count, game in enumerate(read_games(path, on_skip=skipped.append), 1):
        if count == number:
            return game
    if not count:
        raise HaengmaError(f"{skipped[0].source}: {skipped[0].reason}")
    raise HaengmaError(f"{path} has games 1 to {count}, and no game {number}")


def _games(paths: list[str], on_skip: Callable[[Skipped], object]) -> Iterator[Game]:
    bad_files: list[Skipped] = []  # held back until it is clear that there is more than these
    has_records = False
    for found in itertools.chain.from_iterable(map(documents_in, paths)):
        try:
            if isinstance(found, Skipped):
                raise UnreadableError(found.reason)
            for source, draft in _numbered(found.source, _drafts(found)):
                has_records = True
                while bad_files:
                    on_skip(bad_files.pop(0))
                try:
                    game = assemble(draft, source)
                except UnreadableError as error:
                    on_skip(Skipped(source, str(error)))
                else:
                    yield game
        except UnreadableError as error:
            (on_skip if has_records else bad_files.append)(Skipped(found.source, str(error)))
    if not has_records:
        first = bad_files[0] if bad_files else Skipped(", ".join(paths), "no game records found")
        raise HaengmaError(f"{first.source}: {first.reason}")


def _drafts(document: Document) -> Iterator[Draft]:
    stream = document.stream.narrowed()
    head = stream.head.removeprefix(b"\xef\xbb\xbf")
    if read := servers.reader_for(head):
        data = stream.read(MAX_RECORD_BYTES + 1)
        if len(data) > MAX_RECORD_BYTES:
            raise UnreadableError(
                f"over a limit: a record is longer than {MAX_RECORD_BYTES // MIB} MiB"
            )
        yield read(data)
        return
    lacks_parenthesis = sgf.FIRST_NODE.match(head) is not None
    if lacks_parenthesis:
        stream.prepend(b"(")
    if document.is_expected or sgf.GAME_START.match(head.lstrip()):
        drafts = sgf.read_sgf(stream.as_file())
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
