"""The table of commands, their help, and what they import."""

import gc
import pkgutil
import subprocess
import sys

import pytest
from typer.main import get_command

from haengma.search import Techniques
from haengma.solver import ProofTechniques
from haengma.tools import commands
from haengma.tools.cli import COMMANDS_BY_JOB, app
from haengma.tools.lifetime import importing
from haengma.tools.options.players import parse_techniques

COMMANDS = get_command(app).commands


def imported_by(*lines):
    program = (
        "import sys; from haengma.tools.cli import app\n"
        "for line in sys.argv[1:]: app(line.split(), standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", program, *lines]
    result = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    return set(result.stderr.split())


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_imports_nothing_heavy(flag):
    assert imported_by(flag) & {"typer", "numpy", "numba"} == {"typer"}


def test_no_commands_help_waits_for_the_library():
    modules = imported_by(*(f"{name} --help" for name in COMMANDS))
    assert "haengma.tools.commands.solve" in modules
    assert not modules & {"numpy", "numba"}


def test_the_garbage_collector_runs_again_after_an_import_that_fails():
    with pytest.raises(ImportError), importing():
        assert not gc.isenabled()
        raise ImportError
    assert gc.isenabled()


def test_a_command_imports_no_other():
    own = {name for name in imported_by("gtp") if name.startswith("haengma.tools.commands.")}
    assert own == {"haengma.tools.commands.gtp"}


def test_the_table_has_every_module():
    modules = {each.name.replace("_", "-") for each in pkgutil.iter_modules(commands.__path__)}
    assert modules == set(COMMANDS)


@pytest.mark.parametrize("columns", [30, 80, 200])
def test_help_is_grouped_by_job_and_never_cut_off(cli, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = "".join(cli("--help").split())
    assert "..." not in text
    for job, summaries in COMMANDS_BY_JOB.items():
        listed = "".join(name + summary for name, summary in summaries.items())
        assert "".join(f"{job}:{listed}".split()) in text


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_help(cli, name):
    assert f"haengma {name}" in cli(name, "--help")
    for parameter in COMMANDS[name].params:
        assert parameter.help[0].isupper()
        assert parameter.help.endswith(".")


def test_a_typo_gets_a_suggestion(cli):
    assert "Did you mean 'train'" in cli("trian", status=2)


@pytest.mark.parametrize(("name", "usual"), [("gtp", Techniques()), ("solve", ProofTechniques())])
def test_help_lists_the_techniques(cli, name, usual):
    text = cli(name, "--help")
    assert all(each in text for each in vars(usual))


def test_the_later_of_two_settings_of_a_technique_wins():
    assert parse_techniques("prior_penalty=1,prior_penalty=2", Techniques()) == {"prior_penalty": 2}
