"""Several threads on one proof, and going on from a checkpoint."""

import pytest

from haengma import storage
from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.rules import Board
from haengma.solver import Solver
from haengma.solver.score import small_boards


@pytest.fixture(scope="module")
def solver():
    return Solver()


@pytest.mark.parametrize(
    ("size", "rule", "value"),
    [((3, 4), "long-cycle", 4), ((6, 1), "positional", 1), ((2, 2), "positional", 1)],
)
def test_threads_prove_the_published_value(solver, size, rule, value):
    alone = solver.solve(Board(*size), ko=rule)
    together = solver.solve(Board(*size), ko=rule, workers=Workers(3))
    assert alone.value == together.value == value
    assert set(together.best_moves) == set(alone.best_moves)


def test_threads_share_the_limit_on_nodes(solver):
    solution = solver.solve(Board(5), nodes=20_000, workers=Workers(2))
    assert not solution.proven
    assert 10_000 <= solution.nodes <= 20_000


def test_a_proof_goes_on_from_its_checkpoint(solver, tmp_path):
    board, kept = Board(3, 4), tmp_path / "kept"
    part = solver.solve(board, ko="long-cycle").nodes // 2
    assert not solver.solve(board, ko="long-cycle", nodes=part).proven
    runs = [Solver().solve(board, ko="long-cycle", nodes=part, checkpoint=kept)]
    while not runs[-1].proven and len(runs) < 12:
        runs.append(Solver().solve(board, ko="long-cycle", nodes=part, checkpoint=kept))
    assert runs[-1].value == 4
    assert runs[-1].nodes > part
    assert solver.proof(board, 4, ko="long-cycle", checkpoint=kept)


def test_the_checkpoint_is_written_during_the_search(solver, tmp_path, monkeypatch):
    monkeypatch.setattr(small_boards, "_SAVE_SECONDS", 0.01)
    monkeypatch.setattr(small_boards, "_REPORT_SECONDS", 0.01)
    kept, seen = tmp_path / "kept", []
    workers = Workers(1, progress=lambda _, nodes, __: seen.append((nodes, kept.exists())))
    solver.solve(Board(4), nodes=100_000, workers=workers, checkpoint=kept)
    assert any(0 < nodes < 100_000 and is_kept for nodes, is_kept in seen)


def test_another_file_is_refused_and_left_alone(solver, tmp_path):
    kept, notes, model = tmp_path / "kept", tmp_path / "notes", tmp_path / "model"
    solver.solve(Board(3), checkpoint=kept)
    notes.write_text("mine")
    storage.save(model, {}, {"kind": "patterns"})
    moved = Board(3)
    moved.play("A1")
    for board, rule, path, cause in [
        (Board(3), "long-cycle", kept, "another position or ko rule"),
        (Board(3, 2), None, kept, "another position or ko rule"),
        (moved, None, kept, "another position or ko rule"),
        (Board(3), None, notes, "not a proof's checkpoint"),
        (Board(3), None, model, "not a proof's checkpoint"),
    ]:
        before = path.read_bytes()
        with pytest.raises(HaengmaError, match=cause):
            solver.solve(board, ko=rule, checkpoint=path)
        assert path.read_bytes() == before
    kept.write_bytes(kept.read_bytes()[:-1] + b"\x07")
    with pytest.raises(HaengmaError, match="damaged"):
        solver.solve(Board(3), checkpoint=kept)


def test_the_command_says_how_to_go_on(cli, tmp_path):
    command = ["solve", "--size", "3x4", "--ko", "long-cycle", "--checkpoint", tmp_path / "kept"]
    assert "Give the same command again" in cli(*command, "--nodes", 2000)
    finished = cli(*command, "--jobs", 2)
    assert "Black wins by 4" in finished
    assert "again" not in finished
