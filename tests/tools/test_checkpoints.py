"""A checkpoint is replaced only by its own work, and resumed only with the same inputs and code."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from haengma import storage
from haengma.arena.matches import Match
from haengma.arena.results import GameResult
from haengma.learning.network import value_training
from haengma.learning.samples import self_play
from haengma.learning.training_samples import load_samples
from tests.support import HAENGMA, HANE

SELF_PLAY = "--size 5 --evaluations 4 --jobs 1"
TRAIN = "train games.sgf --limit 6 --preset playout --jobs 1 -o out"
TRAIN_VALUE = "train-value a.hgl --steps 3 --layers 2 --batch 4 --jobs 1 -o out"
SOLVE = "solve --size 2 --checkpoint out.checkpoint"
IMPROVE = f"improve loop {SELF_PLAY} --labels outcome --games 2 --steps 3 --batch 4 --rounds 1"
CHECKPOINT = Path("out.checkpoint")


@pytest.fixture
def run(cli, archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(value_training, "STEPS_BETWEEN_SAVES", 2)
    monkeypatch.setattr(Match, "play", lambda *_: [GameResult(1, 1, "count", "", [0, 0])])
    shutil.copy(archive, "games.sgf")
    cli(*f"selfplay {SELF_PLAY} --games 1 --labels outcome --samples a.hgl".split())
    return lambda line, **options: cli(*line.split(), **options)


@pytest.fixture
def cut_off(cli, run):
    """Runs a command up to the point at which it would write this file."""

    def run_up_to(line, name="out"):
        def save(path, *contents, save=storage.save):
            if Path(path).name == name:
                raise KeyboardInterrupt
            save(path, *contents)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(storage, "save", save)
            run(line, status=130)

    return run_up_to


@pytest.mark.parametrize("line", [TRAIN, f"{TRAIN} --resume", TRAIN_VALUE, SOLVE])
def test_whatever_else_is_at_the_checkpoints_path_is_kept(run, cut_off, model_file, line):
    makers = [
        lambda: shutil.copy("games.sgf", CHECKPOINT),
        lambda: CHECKPOINT.symlink_to("games.sgf"),
        lambda: shutil.copy(model_file, CHECKPOINT),
        lambda: run(SOLVE) if line != SOLVE else cut_off(TRAIN),
        lambda: cut_off(TRAIN if line == TRAIN_VALUE else TRAIN_VALUE),
    ]
    for make in makers:
        make()
        before = CHECKPOINT.read_bytes()
        assert "will not replace out.checkpoint: it is not" in run(line, status=1)
        assert CHECKPOINT.read_bytes() == before
        CHECKPOINT.unlink()


def test_a_linear_fit_leaves_a_networks_checkpoint_alone(run, cut_off):
    cut_off(TRAIN_VALUE)
    run("train-value games.sgf --limit 2 --epochs 1 --jobs 1 -o out")
    assert CHECKPOINT.exists()


@pytest.mark.parametrize(
    ("line", "resume", "module"),
    [
        (TRAIN, "--resume", "policy.fitting"),
        (TRAIN_VALUE, "--start out.checkpoint", "learning.network"),
    ],
)
def test_only_the_same_fit_goes_on_from_its_checkpoint(run, cut_off, line, resume, module):
    cut_off(line)
    before = CHECKPOINT.read_bytes()
    assert "holds a fit that was cut off" in run(line, status=1)
    assert "or settings" in run(f"{line} {resume} --seed 1", status=1)
    run(f"selfplay {SELF_PLAY} --games 1 --labels outcome --samples b.hgl --seed 1")
    other_input = line.replace("a.hgl", "b.hgl").replace("--limit 6", "--limit 7")
    assert "is from other" in run(f"{other_input} {resume}", status=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"haengma.{module}.checkpoint.code_digest", lambda *_: "edited")
        assert "another version of Haengma" in run(f"{line} {resume}", status=1)
    assert CHECKPOINT.read_bytes() == before
    run(f"{line} {resume}")
    assert not CHECKPOINT.exists()


def test_a_fit_is_not_resumed_after_its_features_were_edited(run, cut_off):
    code = HANE.read_text()
    Path("own.py").write_text(code)
    cut_off(line := f"{TRAIN} --features own.py")
    assert "return level" in code
    Path("own.py").write_text(code.replace("return level", "return min(level, 1)"))
    assert "the code of your feature groups changed" in run(f"{line} --resume", status=1)


def test_a_proof_is_not_resumed_by_another_solver(run, monkeypatch):
    run(SOLVE)
    monkeypatch.setattr("haengma.solver.score.checkpoint.code_digest", lambda *_: "edited")
    assert "another version of Haengma" in run(SOLVE, status=1)


@pytest.mark.parametrize(
    ("line", "file"),
    [(TRAIN, "out"), (TRAIN_VALUE, "out"), (SOLVE, CHECKPOINT), (IMPROVE, "loop/best.hgm")],
)
def test_a_second_run_on_the_same_file_is_refused(run, line, file):
    run(line)
    with storage.locked(file):
        assert "in use by another run" in run(line, status=1)


def test_a_loop_finishes_the_stage_that_was_cut_off(run, cut_off, monkeypatch):
    def track(_, task, results, total):
        yield next(results)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self_play.Workers, "track", track)
        run(IMPROVE, status=130)
    assert load_samples("loop/round-1.hgl")[1]["games"] == 1
    cut_off(IMPROVE, "round-1.hgm")
    assert "other settings (steps)" in run(f"{IMPROVE} --steps 4", status=1)
    assert json.loads(run(f"{IMPROVE} --json"))["rounds"][0]["kept"]
    run(IMPROVE.replace("loop", "unbroken"))
    assert Path("loop/round-1.hgl").read_bytes() == Path("unbroken/round-1.hgl").read_bytes()
    assert not list(Path("loop").glob("*.checkpoint"))


def test_fewer_rounds_do_not_undo_a_loops_best_network(run):
    run(f"{IMPROVE} --rounds 2")
    run(IMPROVE)
    assert Path("loop/best.hgm").read_bytes() == Path("loop/round-2.hgm").read_bytes()


def test_sigterm_keeps_the_work_and_leaves_nothing_else(tmp_path):
    words = ["selfplay", *SELF_PLAY.split(), "--games", "9999", "-o", "played.sgf"]
    program = f"""
import signal, sys
from haengma import Workers
from haengma.__main__ import main
def track(_, task, results, total):
    yield next(results)
    signal.raise_signal(signal.SIGTERM)
Workers.track, sys.argv[1:] = track, {words}
main()
"""
    done = subprocess.run([HAENGMA[0], "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == -signal.SIGTERM
    assert done.stderr.endswith(b"interrupted: keeping the games that are finished\n")
    assert [each.name for each in tmp_path.iterdir()] == ["played.sgf"]
