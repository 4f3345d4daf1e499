"""Where work is kept: one SQLite file, which only its owner can read.

Every change is a transaction on the stored game, and no copy is kept in memory. So any number of
tabs and servers can work on one game, and none can write over what another has added.
"""

import contextlib
import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import TypeAdapter

from haengma.errors import HaengmaError
from haengma.records.record_files import RecordFile
from haengma.records.trees.editor import FlatTree, TreeEditor
from haengma.study.board.work import Match, Remarks, Work

FORMAT = 1
MOST_UNTOUCHED = 30  # records that were only looked at. Work is kept until its user removes it

_SECONDS_TO_WAIT = 30  # for another server's transaction
_TREE, _REMARKS = TypeAdapter(FlatTree[Match | None]), TypeAdapter(Remarks)
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS works (
        id INTEGER PRIMARY KEY AUTOINCREMENT, files TEXT, number INTEGER, revision INTEGER,
        title TEXT, result TEXT, moves INTEGER, is_touched INTEGER, tree BLOB, remarks BLOB);
    CREATE TABLE IF NOT EXISTS visits (id INTEGER PRIMARY KEY, time REAL, node INTEGER, view TEXT);
    CREATE TABLE IF NOT EXISTS files (
        digest TEXT, place INTEGER, name TEXT, content BLOB, PRIMARY KEY (digest, place));
    PRAGMA user_version = {FORMAT};
"""


def data_folder() -> Path:
    """The folder for a user's work. It may not exist."""
    return Path(os.environ.get("HAENGMA_DATA") or platformdirs.user_data_dir("haengma")).absolute()


class Shelf:
    """The work in a `folder`. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "work.sqlite"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)  # SQLite gives its journal the same mode
            self.path.chmod(0o600)
        except OSError as error:
            raise self._failure(error.strerror) from None
        with self._transaction() as tables:
            if tables.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise self._failure("a later release of Haengma wrote it")
            tables.executescript(_TABLES)

    def add(self, work: Work, node: int, files: Sequence[RecordFile] = ()) -> None:
        """Give a new work its `id`. It is at a `node`, and was opened from the `files`."""
        digest = _digest(files)
        with self._transaction("IMMEDIATE") as tables:
            rows = ((digest, place, *each) for place, each in enumerate(files))
            tables.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", rows)
            row = tables.execute(
                "INSERT INTO works (files, number) VALUES (?, ?)", (digest, work.number)
            )
            work.id = row.lastrowid or 0
            _write(tables, work)
            tables.execute(
                "INSERT INTO visits VALUES (?, ?, ?, NULL)", (work.id, time.time(), node)
            )
            tables.execute(
                "DELETE FROM works WHERE id IN (SELECT id FROM works JOIN visits USING (id)"
                " WHERE NOT is_touched ORDER BY time DESC LIMIT -1 OFFSET ?)",
                (MOST_UNTOUCHED,),
            )
            _tidy(tables)

    def read(self, id: int) -> Work:
        """A copy, whose changes are not kept."""
        with self._transaction() as tables:
            return _read(tables, id)

    @contextlib.contextmanager
    def changing(self, id: int) -> Iterator[Work]:
        """A work, which is stored again when the block ends without an error."""
        with self._transaction("IMMEDIATE") as tables:
            yield (work := _read(tables, id))
            _write(tables, work)

    def remove(self, id: int) -> None:
        """Forget a work for good."""
        with self._transaction("IMMEDIATE") as tables:
            tables.execute("DELETE FROM works WHERE id = ?", (id,))
            _tidy(tables)

    def visit(self, id: int, node: int, view: str | None) -> None:
        """Note where the user is, so that the work opens there again."""
        with self._transaction("IMMEDIATE") as tables:
            change = "UPDATE visits SET time = ?, node = ?, view = coalesce(?, view) WHERE id = ?"
            tables.execute(change, (time.time(), node, view, id))

    def recent(self) -> list[dict[str, Any]]:
        """What there is, from the last that was looked at."""
        columns = "id, title, result, moves, number, is_touched, time, node, view"
        return self._rows(f"SELECT {columns} FROM works JOIN visits USING (id) ORDER BY time DESC")

    def opened_from(self, files: Sequence[RecordFile]) -> list[dict[str, Any]]:
        """The works that were opened from some files, from the last that was looked at."""
        query = "SELECT id, number, is_touched, node FROM works JOIN visits USING (id)"
        return self._rows(f"{query} WHERE files = ? ORDER BY time DESC", _digest(files))

    def files_of(self, id: int) -> list[RecordFile]:
        """Those that a work was opened from."""
        query = "SELECT name, content FROM files JOIN works ON digest = files WHERE id = ?"
        return [RecordFile(**row) for row in self._rows(f"{query} ORDER BY place", id)]

    def _rows(self, query: str, *values: object) -> list[dict[str, Any]]:
        with self._transaction() as tables:
            return list(map(dict, tables.execute(query, values)))

    @contextlib.contextmanager
    def _transaction(self, kind: str = "") -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self.path, _SECONDS_TO_WAIT)) as tables, tables:
                tables.row_factory = sqlite3.Row
                tables.execute(f"BEGIN {kind}")
                yield tables
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def _failure(self, cause: object) -> HaengmaError:
        advice = "HAENGMA_DATA chooses another folder"
        return HaengmaError(f"cannot keep work in {self.path}: {cause}; {advice}")


def _read(tables: sqlite3.Connection, id: int) -> Work:
    row = tables.execute("SELECT * FROM works WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise HaengmaError("that game is no longer kept")
    editor = TreeEditor.of(_TREE.validate_json(row["tree"]))
    return Work(editor, _REMARKS.validate_json(row["remarks"]), id, row["revision"], row["number"])


def _write(tables: sqlite3.Connection, work: Work) -> None:
    work.revision += 1
    row = {
        "revision": work.revision,
        "title": work.title,
        "result": work.header("RE"),
        "moves": sum(bool(node.mover) for node in work.line_through(0)),
        "is_touched": work.is_touched,
        "tree": _TREE.dump_json(work.editor.flattened()),
        "remarks": _REMARKS.dump_json(work.remarks),
    }
    columns = ", ".join(f"{name} = :{name}" for name in row)
    tables.execute(f"UPDATE works SET {columns} WHERE id = :id", row | {"id": work.id})


def _tidy(tables: sqlite3.Connection) -> None:
    tables.execute("DELETE FROM visits WHERE id NOT IN (SELECT id FROM works)")
    tables.execute("DELETE FROM files WHERE digest NOT IN (SELECT files FROM works)")


def _digest(files: Sequence[RecordFile]) -> str:
    parts = (hashlib.sha256(each.content).digest() for each in files)
    return hashlib.sha256(b"".join(parts)).hexdigest()
