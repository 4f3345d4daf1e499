"""A real Dask cluster on this machine, with a process for each worker.

Another process may add floats in another order, so results agree only to rounding.
"""

import json
import os
import signal

import pytest

from haengma import HaengmaError, Workers
from haengma.policy import Recipe, train
from haengma.records import corpus, reader
from tests.support import gammas_of

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(autouse=True)
def many_tasks(monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_STEPS", 256)
    monkeypatch.setattr(reader, "_BATCHES_BEFORE_SHARING", 0)


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def test_a_worker_killed_midway_changes_nothing(client, games):
    killed = []

    def kill_one(task, done, total):
        if task == "Counting features, round 1" and done == 2:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    with Workers(scheduler=client.scheduler.address, progress=kill_one) as workers:
        remote = train(games, workers=workers)
    local = train(games)
    assert killed
    assert gammas_of(remote) == pytest.approx(gammas_of(local), rel=1e-4)
    assert list(remote.patterns) == list(local.patterns)


def test_a_model_with_interactions_is_fitted_alike(client, games):
    recipe = Recipe(preset="best", prior=4, epochs=1, interaction_epochs=1)
    with Workers(scheduler=client.scheduler.address) as workers:
        remote = train(games[:20], recipe, workers=workers)
    local = train(games[:20], recipe)
    assert gammas_of(remote) == pytest.approx(gammas_of(local), abs=1e-3, rel=1e-3)
    evidence = [model.evaluate(games[20:30]).log_evidence for model in (remote, local)]
    assert evidence[0] == pytest.approx(evidence[1], abs=2e-3)
    assert remote.metadata["interactions"]["trust"] > 0


def test_the_commands_run_their_steps_on_the_cluster(client, cli, archive, model_file, tmp_path):
    client.wait_for_workers(1, timeout=60)  # a killed worker does not always come back
    for words in (
        ["harvest", "-o", tmp_path / "patterns.hgm"],
        ["evaluate", "--model", model_file],
    ):
        with distributed.get_task_stream(client) as tasks:
            remote = cli(*words, archive, "--json", "--scheduler", client.scheduler.address)
        local = cli(*words, archive, "--json")
        assert rounded(remote) == rounded(local)
        assert len(tasks.data) > 10


def test_a_worker_with_other_code_is_refused(client, monkeypatch):
    monkeypatch.setattr("haengma.parallel.code_digest", lambda *_: "edited")
    workers = Workers(scheduler=client.scheduler.address)
    with workers, pytest.raises(HaengmaError, match="another version"):
        list(workers.map(abs, [1]))
