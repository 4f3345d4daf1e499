"""A sound file of another kind is called what it is."""

import pytest

from haengma import HaengmaError, shipped, storage
from haengma.learning.training_samples import load_samples
from haengma.patterns import PatternDatabase
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.records.index import GameIndex
from haengma.rules import Board
from haengma.solver import Solver
from haengma.storage import Kind
from haengma.study.archive.indexing import index_games
from haengma.value import StateEvaluator

READERS = {
    MoveEvaluator.load: [Kind.MODEL],
    PatternDatabase.load: [Kind.PATTERNS, Kind.MODEL, Kind.FIT_CHECKPOINT],
    StateEvaluator.load: [Kind.VALUE],
    load_samples: [],
    GameIndex.open: [Kind.INDEX],
}


@pytest.fixture(scope="module")
def files(games, archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    paths = {kind: folder / kind.name for kind in Kind if "NETWORK" not in kind.name}
    del paths[Kind.SAMPLES]
    model = train(games[:4], Recipe(preset="playout"), checkpoint=paths[Kind.FIT_CHECKPOINT])
    model.save(paths[Kind.MODEL])
    model.patterns.save(paths[Kind.PATTERNS])
    index_games(games[:4], paths[Kind.INDEX])
    Solver().solve(Board(2), checkpoint=paths[Kind.PROOF_CHECKPOINT])
    shipped_files = {
        Kind.VALUE: shipped.locate_value("linear", 9, 9),
        Kind.OTHER: shipped.RANK_SCALE,
    }
    return paths | shipped_files | {None: archive}


def test_each_kind_is_known(files):
    assert [storage.kind_at(path) for path in files.values()] == list(files)


@pytest.mark.parametrize("read", READERS)
def test_no_sound_file_is_called_damaged(files, read):
    for path in (path for kind, path in files.items() if kind not in READERS[read]):
        with pytest.raises(HaengmaError) as refusal:
            read(path)
        assert "damaged" not in str(refusal.value).removeprefix(str(path))


def test_a_file_that_is_cut_short_is(files, tmp_path):
    (tmp_path / "short").write_bytes(files[Kind.MODEL].read_bytes()[:-9])
    with pytest.raises(HaengmaError, match="is damaged: it is cut short"):
        MoveEvaluator.load(tmp_path / "short")
