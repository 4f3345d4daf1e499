"""Fixtures for all the tests."""

import dataclasses
import io
import itertools
import logging
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from haengma.features import GROUPS, catalogue
from haengma.policy import MoveEvaluator, Recipe, train
from haengma.records import read_games, to_sgf
from haengma.tools import SAMPLE
from haengma.tools.cli import main
from haengma.value import StateEvaluator
from tests.support import GtpProcess, drawn_game

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("fuzz", derandomize=False, max_examples=5000, **_COMMON)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def games():
    """Some 9x9 games of the bundled sample."""
    return list(itertools.islice(read_games(SAMPLE), 120))


@pytest.fixture(scope="session")
def archive(games, tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "games.sgf"
    path.write_text("".join(map(to_sgf, games)))
    return path


@pytest.fixture(scope="session")
def ranked_games(games):
    """Black is called Weak and is 5k, and White is called Strong and is 5d."""
    people = {"black": "Weak", "black_rank": "5k", "white": "Strong", "white_rank": "5d"}
    return [dataclasses.replace(game, **people) for game in games]


@pytest.fixture(scope="session")
def planted_games():
    """Black has a habit of empty triangles."""
    models = [MoveEvaluator.load(size=9)] * 2
    return [drawn_game(models, 9, 40, seed, "empty triangle") for seed in range(20)]


@pytest.fixture(scope="session")
def model(games):
    return train(games)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.hgm"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def best(games):
    """A small model with interactions."""
    return train(games, Recipe(preset="best", epochs=4, interaction_epochs=4, held_out=0.15))


@pytest.fixture(scope="session")
def everything(games):
    """A rough model that has every group of the catalogue."""
    recipe = Recipe(preset="linear", added=sorted(catalogue.BUILT_IN), epochs=1, held_out=0)
    return train(games[:40], recipe)


@pytest.fixture(autouse=True)
def no_users_groups():
    """What one test declares, the next does not know."""
    yield
    for name in set(GROUPS) - catalogue.BUILT_IN:
        del catalogue._known[name]


@pytest.fixture(scope="session")
def nine():
    """A shipped model for 9x9."""
    return MoveEvaluator.load("coulom", 9)


@pytest.fixture(scope="session")
def network():
    """The shipped value network for 9x9."""
    return StateEvaluator.load("network", 9)


@pytest.fixture
def gnugo_path():
    path = shutil.which("gnugo", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    return path or pytest.skip("GNU Go is not installed")


@pytest.fixture
def gnugo(gnugo_path):
    """Starts GNU Go with the given flags."""
    started = []

    def start(*flags):
        started.append(GtpProcess(gnugo_path, "--mode", "gtp", *flags))
        return started[-1]

    yield start
    for process in started:
        process.close()


@pytest.fixture
def real_games():
    folder = Path(os.environ.get("HAENGMA_GAMES", Path(__file__).parents[2] / "shared" / "games"))
    if not folder.is_dir():
        pytest.skip("no folder of real games: set HAENGMA_GAMES")
    return folder


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process, checks its exit status, and returns its standard output.

    If the status is not 0, it returns the last line of standard error.
    """

    def run(*words, status=0, typed=""):
        monkeypatch.setattr("sys.argv", ["haengma", *map(str, words)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        monkeypatch.setattr(logging.getLogger("haengma"), "handlers", [])
        with pytest.raises(SystemExit) as ending:
            main()
        out, run.errors = capsys.readouterr()
        assert ending.value.code == status, run.errors
        return run.errors.splitlines()[-1] if status else out

    return run
