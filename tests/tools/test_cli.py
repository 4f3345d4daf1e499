"""The table of commands, their help, and what they import."""

import pkgutil
import subprocess
import sys

import pytest
from typer.main import get_command

from haengma.search import Techniques
from haengma.solver import ProofTechniques
from haengma.tools import commands
from haengma.tools.cli import COMMANDS_BY_JOB, app
from haengma.tools.options.players import parse_techniques

COMMANDS = get_command(app).commands


def imported_by(*words):
    program = (
        "import sys; from haengma.tools.cli import app;"
        "app(sys.argv[1:], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", program, *words]
    result = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    return set(result.stderr.split())


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_imports_nothing_heavy(flag):
    assert imported_by(flag) & {"typer", "numpy", "numba"} == {"typer"}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_is_whole_without_the_library(cli, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    command = [sys.executable, "-X", "importtime", "-m", "haengma", name, "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == cli(name, "--help")
    assert "typer" in result.stderr
    assert "numpy" not in result.stderr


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
