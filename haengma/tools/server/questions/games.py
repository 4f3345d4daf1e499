"""Opening, finding and saving games."""

import base64
from typing import Literal

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.records.record_files import MAX_BYTES, RecordFile
from haengma.study.board import files, playing
from haengma.study.board.shelf import Shelf
from haengma.text import legible
from haengma.tools.options.players import LEVELS
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import Data, Number, Questions, Text, question


class Games(Questions):
    """`indexed` is the number of games that Look up searches, unless it has only the sample."""

    def __init__(self, shelf: Shelf, indexed: int | None) -> None:
        super().__init__(shelf)
        self._indexed = indexed

    @question(Lane.TREE)
    def settings(self, job: Job) -> Data:
        """The choices and the limits."""
        choices = {"models": shipped.NAMES, "levels": len(LEVELS)}
        return choices | {"indexed": self._indexed, "max_upload": MAX_BYTES}

    @question(Lane.TREE)
    def recent(self, job: Job) -> list[Data]:
        """The work that is kept, from the last that was looked at."""
        return self._shelf.recent()

    @question(Lane.TREE)
    def visit(self, job: Job, work: Number, node: Number, view: Text) -> None:
        """Note where the user is."""
        self._shelf.visit(work, node, view)

    @question(Lane.TREE)
    def forget(self, job: Job, work: Number) -> list[Data]:
        """Remove a work for good, and list the others."""
        self._shelf.remove(work)
        return self._shelf.recent()

    @question(Lane.TREE)
    def new(
        self,
        job: Job,
        size: int,
        handicap: int = 0,
        komi: float | None = None,
        scoring: Literal["area", "territory"] = "area",
    ) -> Data:
        """A game that has not begun."""
        game = playing.new_game(size, size, handicap, komi, scoring)
        return self._shown(files.start(self._shelf, game), 0)

    @question(Lane.TREE)
    def open(self, job: Job, uploads: list[tuple[Text, str]]) -> Data:
        """The first record of some files, each a name and its bytes in Base64."""
        try:
            opened = [
                RecordFile(legible(name), base64.b64decode(data, validate=True))
                for name, data in uploads
            ]
        except ValueError:
            raise HaengmaError("a file is not in Base64") from None
        if sum(len(each.content) for each in opened) > MAX_BYTES:
            raise HaengmaError(f"that is over the limit of {MAX_BYTES // 2**20} MiB")
        return self._opened(opened, 1, resumes=False)

    @question(Lane.TREE)
    def open_another(self, job: Job, work: Number, number: int) -> Data:
        """Another record of the files that a work was opened from, with any work done on it."""
        return self._opened(self._shelf.files_of(work), number, resumes=True)

    @question(Lane.TREE)
    def save(self, job: Job, work: Number, is_alone: bool = False) -> tuple[str, str]:
        """A file's name, and its SGF."""
        return files.saved_file(self._shelf, work, is_alone)

    def _opened(self, opened: list[RecordFile], number: int, resumes: bool) -> Data:
        return self._shown(*files.open_files(self._shelf, opened, number, resumes))
