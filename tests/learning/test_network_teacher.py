"""KataGo's network in PyTorch, against KataGo's own program.

HAENGMA_KATAGO names a folder into which conda-forge's package `katago` has been installed.
"""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest

from haengma import HaengmaError, Workers
from haengma.gtp import Client
from haengma.learning import SelfPlay, load_samples
from haengma.learning.samples import teacher
from haengma.learning.samples.teacher import EngineTeacher
from tests.support import random_board

pytest.importorskip("torch", reason="the train extra is not installed")

from haengma.learning.samples.network_teacher import NetworkTeacher

CONFIGURATION = """
logToStderr = false
logAllGTPCommunication = false
logSearchInfo = false
rules = chinese
numSearchThreads = 1
"""
UPSIDE_DOWN = 1  # KataGo's rows go from the top, and ours from the bottom


@pytest.fixture
def katago():
    """The program, and a small network."""
    if not (folder := os.environ.get("HAENGMA_KATAGO")):
        pytest.skip("KataGo is not installed: set HAENGMA_KATAGO")
    return Path(folder, "bin", "katago"), next(Path(folder).rglob("g170-b6c96-*.bin.gz"))


def test_its_labels_are_katagos_own(katago, games, tmp_path, monkeypatch):
    program, network = katago
    (tmp_path / "gtp.cfg").write_text(CONFIGURATION)
    monkeypatch.setattr(teacher, "_symmetry_for", lambda board: UPSIDE_DOWN)
    boards = [game.board(move, ko="positional") for game in games[:5] for move in (1, 12, 35, 60)]
    boards += [random_board(13, 10, 1, 31), random_board(19, 19, 1, 50)]
    command = [program, "gtp", "-config", tmp_path / "gtp.cfg", "-model", network]
    with Client(list(map(str, command))) as engine:
        theirs = EngineTeacher(engine).label(boards)
    pairs = zip(NetworkTeacher(network).label(boards), theirs, strict=True)
    gaps = [
        [
            np.max(abs(getattr(one.label, name) - getattr(other.label, name)))
            for name in vars(one.label)
        ]
        for one, other in pairs
    ]
    # The two read a few ladders differently.
    assert np.all(np.quantile(gaps, 0.8, axis=0) < [0.02, 0.4, 0.04, 0.02])


def test_selfplay_takes_the_file_as_its_teacher(cli, katago, archive, tmp_path):
    teaching = ["--teacher", katago[1], "--openings", archive, "--length", 2, "--evaluations", 0]
    cli("selfplay", "--games", 120, *teaching, "--samples", tmp_path / "a.hgl")
    samples, about = load_samples(tmp_path / "a.hgl")
    assert len(list(samples)) > 100
    assert (about["games"], about["teachers"][0][:27]) == (120, "KataGo's network g170-b6c96")


@pytest.mark.parametrize(
    "data",
    [b"plain", gzip.compress(b"name 14 22 19 trunk 1 1 1 1 1 1"), gzip.compress(b"name 8 22")[:-9]],
    ids=["not packed", "another format", "cut short"],
)
def test_another_file_is_refused(data, tmp_path):
    (tmp_path / "net.bin.gz").write_bytes(data)
    with pytest.raises(HaengmaError, match="not a whole KataGo network"):
        NetworkTeacher(tmp_path / "net.bin.gz")


def test_a_missing_file_is_not_taken_for_a_program(tmp_path):
    with pytest.raises(HaengmaError, match=r"cannot read .*net\.bin\.gz"):
        SelfPlay(games=1, teacher=str(tmp_path / "net.bin.gz")).run("influence", Workers(1))
