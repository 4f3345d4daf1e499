"""The records of some files that are held as bytes, one after another, each as a whole tree."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from haengma.errors import HaengmaError, require_range
from haengma.records.archives.unpacking import STANDARD_INPUT, Document, documents_in
from haengma.records.assemble import assemble
from haengma.records.draft import Draft, UnreadableError
from haengma.records.game import Game
from haengma.records.limits import MIB
from haengma.records.reader import drafts_in, tree_of
from haengma.records.trees.editor import MOST_NODES
from haengma.records.trees.tree import GameTree, Node
from haengma.records.trees.tree_reader import read_tree
from haengma.storage import is_index
from haengma.text import legible

MAX_BYTES = 2 * MIB
MOST_RECORDS = 10_000


class RecordFile(NamedTuple):
    """A file that is no archive. Its `name` is only for people."""

    name: str
    content: bytes


class OpenedRecord(NamedTuple):
    """One of so many `records`, from the file of this `name`. `notes` say what was repaired."""

    tree: GameTree
    name: str
    records: int
    notes: tuple[str, ...]


def open_record(files: Sequence[RecordFile], number: int = 1) -> OpenedRecord:
    """One record, counted from 1. Its text is all Unicode, and its root has no move."""
    records = list(itertools.islice(records_in(files), MOST_RECORDS + 1))
    require_range("the number of games", len(records), 1, MOST_RECORDS)
    require_range("the number of the game", number, 1, len(records))
    name, source, draft = records[number - 1]
    try:
        game, tree = assemble(draft, source), read_tree(draft, MOST_NODES)
    except UnreadableError as error:
        raise HaengmaError(f"{source}: {error}") from None
    for node, _ in tree.walk():
        node.properties = {key: [*map(legible, each)] for key, each in node.properties.items()}
    if mover := tree.root.mover:  # or there would be no position before it to show
        move = {mover.letter: tree.root.properties.pop(mover.letter)}
        tree.root.children = [Node(move, tree.root.children)]
    return OpenedRecord(tree, name, len(records), game.notes)


def files_around(path: str, game: Game) -> tuple[list[RecordFile], int]:
    """The files at the path that a game was read from, and its number among their records.

    If they are too many, or some cannot be read, it is a file of just that game.
    """
    files, room = list[RecordFile](), MAX_BYTES
    with contextlib.suppress(HaengmaError, UnreadableError):
        for found in () if path == STANDARD_INPUT or is_index(path) else documents_in(path):
            if isinstance(found, Document) and found.is_expected:
                files.append(RecordFile(found.source, found.stream.read(room + 1)))
                room -= len(files[-1].content)
            if room < 0:
                break
        records = itertools.islice(records_in(files if room >= 0 else []), MOST_RECORDS + 1)
        sources = [source for _, source, _ in records]
        if sources.count(game.source) == 1 and len(sources) <= MOST_RECORDS:
            named = [RecordFile(_last_part(name), content) for name, content in files]
            return named, sources.index(game.source) + 1
    text = tree_of(path, game, MOST_NODES).to_sgf()
    return [RecordFile(_last_part(game.source), text.encode())], 1


def _last_part(source: str) -> str:
    return legible(re.split(r"[/\\:]", source)[-1])


def records_in(files: Sequence[RecordFile]) -> Iterator[tuple[str, str, Draft]]:
    """Each with its file's name, and with its own source."""
    for name, content in files:
        try:
            yield from ((name, source, draft) for source, draft in drafts_in(name, content))
        except UnreadableError as error:
            raise HaengmaError(f"{name}: {error}") from None


def collection_of(files: Sequence[RecordFile], replaced: Mapping[int, str]) -> str:
    """All the records as one SGF text, in which some are `replaced`, by their numbers."""
    drafts = enumerate((draft for *_, draft in records_in(files)), 1)
    return "".join(replaced.get(number) or _text_of(draft) for number, draft in drafts)


def _text_of(draft: Draft) -> str:
    try:
        return read_tree(draft).to_sgf()
    except UnreadableError:  # another program may know what to make of it
        return draft.sgf.decode(errors="replace") + "\n"
