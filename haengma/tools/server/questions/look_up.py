"""Look up: what was played next in a region, and in which games."""

import functools
import itertools
from typing import NamedTuple

from haengma.kernels import Array
from haengma.parallel import Workers
from haengma.records import Selection, read_games
from haengma.records.index import GameIndex
from haengma.records.names import identity_of
from haengma.records.record_files import RecordFile
from haengma.records.trees.editor import ROOT
from haengma.records.trees.writer import as_recorded
from haengma.study.archive.finder import Findings, find_shape
from haengma.study.archive.indexing import index_in_memory
from haengma.study.archive.look_up import Query, cited_games, findings_data, mirrors_of, players_in
from haengma.study.board.files import open_files
from haengma.study.board.shelf import Shelf
from haengma.tools import SAMPLE
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import At, Data, Number, Questions, Text, question

_GAMES_ON_A_PAGE = 10
_NAMES_SUGGESTED = 12


class _Search(NamedTuple):
    rows: tuple[str, ...]
    selection: Selection
    swaps_colours: bool


class LookUp(Questions):
    """The last search is kept, so that turning its pages costs nothing."""

    def __init__(self, shelf: Shelf, index: GameIndex | None) -> None:
        super().__init__(shelf)
        self._given = index
        self._last: tuple[_Search, Findings] | None = None

    @question(Lane.GLANCE)
    def find(
        self,
        job: Job,
        at: At,
        region: Text | None = None,
        player: Text | None = None,
        since: Text | None = None,
        until: Text | None = None,
        swaps_colours: bool = False,
        page: Number = 0,
    ) -> Data:
        """The continuations, and one page of the games."""
        query, index = Query.of(self._game(at).board(), region), self._index()
        search = _Search(
            query.shape.rows, Selection(player=player, since=since, until=until), swaps_colours
        )
        job.progress("Choosing the games")
        chosen = _chosen(index, search.selection)
        if not self._last or self._last[0] != search:
            workers = Workers(progress=job.progress)
            self._last = (
                search,
                find_shape(
                    query.shape, index, 0, workers, chosen=chosen, swaps_colours=swaps_colours
                ),
            )
        found, first = self._last[1], page * _GAMES_ON_A_PAGE
        data = findings_data(query, found)
        for row, continuation in zip(data["continuations"], found.continuations, strict=True):
            row["mirrors"] = mirrors_of(query, continuation)
        return data | {
            "games": len(index) if chosen is None else int(chosen.sum()),
            "examples": cited_games(index, found.places[first : first + _GAMES_ON_A_PAGE]),
            "first": first,
        }

    @question(Lane.GLANCE)
    def players(self, job: Job, part: Text) -> list[str]:
        """The commonest names that have this part."""
        names = (name for name in _players(self._index()) if identity_of(part) in identity_of(name))
        return list(itertools.islice(names, _NAMES_SUGGESTED))

    @question(Lane.GLANCE)
    def open_found(self, job: Job, number: int, move: Number) -> Data:
        """One of the games, after one of its moves."""
        text = as_recorded(self._index().game(number)).to_sgf()
        work, _ = open_files(
            self._shelf, [RecordFile(f"Game {number + 1} of the index", text.encode())]
        )
        nodes = [ROOT, *(work.editor.number_of(it) for it in work.line_through(ROOT) if it.mover)]
        return self._shown(work, nodes[min(move, len(nodes) - 1)])

    def _index(self) -> GameIndex:
        return _sample() if self._given is None else self._given


@functools.cache
def _sample() -> GameIndex:
    return index_in_memory(SAMPLE.name, Selection().apply(read_games(SAMPLE)))


@functools.lru_cache(16)
def _chosen(index: GameIndex, selection: Selection) -> Array | None:
    return None if index.takes_all(selection) else index.chosen_by(index.judge(selection))


_players = functools.lru_cache(1)(players_in)
