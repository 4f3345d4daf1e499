import contextlib
import errno
import lzma
import math
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError, shipped, storage
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.rules import Board
from tests.support import after, damaged

json_values = st.recursive(
    st.none() | st.integers() | st.floats(-9, 9) | st.text(max_size=3) | st.just("pattern"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def tiny_file(games, tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny") / "tiny.hgm"
    train(games[:3], Recipe(preset="best", held_out=0, epochs=1)).save(path)
    return path


def use_unless_refused(path):
    with contextlib.suppress(HaengmaError):
        model = MoveEvaluator.load(path)
        moves = model.rank_moves(after(Board(5), "C3 C2"))
        assert sum(move.probability for move in moves) == pytest.approx(1)
        assert all(math.isfinite(weight.elo) for weight in model.weights(patterns=3))
        assert all(map(str, model.patterns))


def test_a_file_keeps_everything(model, model_file):
    again = MoveEvaluator.load(model_file)
    assert (again.weights(), again.metadata) == (model.weights(), model.metadata)


def test_a_file_keeps_a_network_exactly(best, games, tmp_path):
    best.save(tmp_path / "best.hgm")
    again, board = MoveEvaluator.load(tmp_path / "best.hgm"), games[0].board(20)
    assert again.rank_moves(board) == best.rank_moves(board)
    assert again.rank_moves(board)[0].interaction != 1


def test_the_shipped_models_are_at_most_60_megabytes():
    assert sum(file.stat().st_size for file in shipped.RANK_SCALE.parent.iterdir()) <= 60e6


def test_a_moves_strength_is_the_product_of_its_gammas(model):
    for move in model.rank_moves(after(Board(9), "E5 E4 D4")):
        assert move.strength == pytest.approx(math.prod(each.gamma for each in move.features))


@pytest.mark.parametrize(
    "name", [name for name in shipped.NAMES if len(shipped.CHECKSUMS[name]) > 1]
)
@pytest.mark.parametrize(("size", "fitted_on"), [(11, "9x9"), (12, "19x19"), ((25, 9), "19x19")])
def test_a_shipped_name_gives_the_nearer_size(name, size, fitted_on):
    about = MoveEvaluator.load(name, size).metadata
    assert (about["preset"], about["data"]["sizes"][0]) == (name.replace("deep", "best"), fitted_on)
    assert "CWI" in about["source"]


def test_a_file_of_format_1_still_gives_the_same_probabilities(tmp_path):
    """It has every group, whole boards and a network, so no feature can quietly change."""
    packed = Path(__file__).with_name("format-1.hgm.xz").read_bytes()
    (tmp_path / "model.hgm").write_bytes(lzma.decompress(packed))
    model = MoveEvaluator.load(tmp_path / "model.hgm")
    for moves, vertex, probability in [
        ("", "E5", 0.2850745),
        ("E5 E4 D4 F5 D5 D3 C3 F4", "E3", 0.2472217),
    ]:
        best = model.rank_moves(after(Board(9), moves))[0]
        assert (best.vertex, best.probability) == (vertex, pytest.approx(probability, rel=1e-5))


def test_a_later_format_asks_for_an_upgrade(model, tmp_path, monkeypatch):
    monkeypatch.setattr(storage.arrays, "FORMAT_VERSION", 2)
    model.save(tmp_path / "model.hgm")
    monkeypatch.undo()
    with pytest.raises(HaengmaError, match="upgrade"):
        MoveEvaluator.load(tmp_path / "model.hgm")


def test_one_changed_bit_is_noticed(tiny_file, tmp_path):
    data = bytearray(tiny_file.read_bytes())
    data[-20] ^= 1
    (tmp_path / "model.hgm").write_bytes(data)
    with pytest.raises(HaengmaError, match="checksum"):
        MoveEvaluator.load(tmp_path / "model.hgm")


def test_a_full_disk_leaves_the_old_file_whole(model, tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "model.hgm").write_text("old")
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(HaengmaError, match="No space"):
        model.save(tmp_path / "model.hgm")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.hgm": "old"}


@given(st.data())
def test_fuzz_bytes(tiny_file, tmp_path, data):
    (tmp_path / "model.hgm").write_bytes(data.draw(damaged(tiny_file.read_bytes())))
    use_unless_refused(tmp_path / "model.hgm")


@given(st.data())
def test_fuzz_contents_under_a_valid_checksum(tiny_file, tmp_path, data):
    file = storage.load(tiny_file)
    name = data.draw(st.sampled_from(sorted([*file.arrays, *file.metadata])))
    if name in file.metadata:
        file.metadata[name] = data.draw(json_values)
    elif data.draw(st.booleans()):
        changes = [lambda a: a[1:], lambda a: a[:0], lambda a: a[None], lambda a: a.astype("f4")]
        file.arrays[name] = data.draw(st.sampled_from(changes))(file.arrays[name])
    else:
        raw = file.arrays[name].reshape(-1).view(np.uint8)
        raw[data.draw(st.integers(0, len(raw) - 1))] = data.draw(st.integers(0, 255))
    storage.save(tmp_path / "model.hgm", file.arrays, file.metadata)
    use_unless_refused(tmp_path / "model.hgm")
