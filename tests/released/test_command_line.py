"""The commands, their flags, the keys of their JSON, the columns of CSV, and the GTP commands."""

import csv
import json
import shlex
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from haengma.tools.cli import app
from tests.released.listings import sections

pytestmark = pytest.mark.usefixtures("files")

FLAGS, KEYS = sections("flags.txt"), sections("json_keys.txt")
COMMANDS = get_command(app).commands


@pytest.mark.parametrize("name", FLAGS)
def test_a_commands_flags(name):
    now = {flag for each in COMMANDS[name].params for flag in each.opts + each.secondary_opts}
    assert not set(" ".join(FLAGS[name]).split()) - now


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("patterns --sort", "played rate effect gamma"),
        ("patterns --place", "centre side corner"),
        ("export -o out --format", "csv json mm cmput455"),
        ("export -o out --format mm --colour", "black white"),
        ("play --colour", "black white"),
        ("train-value games.sgf -o out --kind", "network linear"),
        ("solve --colour", "black white"),
        ("solve --goal", "score kill live"),
    ],
)
def test_a_flags_choices(line, choices):
    name, *words = line.split()
    for choice in choices.split():
        assert choice in COMMANDS[name].make_context(name, [*words, choice]).params.values()


def keys_in(value, place=""):
    """Pairs of a place, such as `.moves[].features[]`, and a key there."""
    if isinstance(value, list):
        for item in value:
            yield from keys_in(item, f"{place}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield place or ".", key
            yield from keys_in(item, f"{place}.{key}")


def written_by(cli, line):
    """The keys of a command's output, and of the JSON files that it leaves."""
    Path("mixed.sgf").write_text("(;SZ[9];B[ee])(;SZ[9];B[ee];W[ee])(;GM[2])")
    Path("problem.sgf").write_text("(;SZ[9]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di])")
    line = line.replace("ENGINE", shlex.quote(shlex.join([sys.executable, "-m", "haengma", "gtp"])))
    line = line.replace("SAMPLES", "lessons.hgl " * 11)  # enough for some to be held out
    output = cli(*shlex.split(line), "--json", typed="resign\n")
    objects = output.splitlines() if line.startswith("games") else [output]
    keys = [pair for each in objects for pair in keys_in(json.loads(each))]
    for file in Path().glob("*.json"):
        keys += keys_in(json.loads(file.read_bytes()), file.name)
    return keys


@pytest.mark.parametrize("line", KEYS, ids=lambda line: " ".join(line.split()[:3]))
def test_the_keys_of_json(cli, line):
    rows = map(shlex.split, KEYS[line])
    released = {(place, key) for place, *keys in rows for key in keys}
    assert released
    assert not released - set(written_by(cli, line))


def test_the_columns_of_csv(cli):
    cli("export", "coulom.hgm", "--format", "csv", "-o", "weights.csv")
    header = next(csv.reader(Path("weights.csv").read_text("utf-8").splitlines()))
    released = "id,group,level,gamma,error,played,available,description,diagram"
    assert header[:9] == released.split(",")


def test_each_gtp_command_is_known_and_answers(cli):
    lines = Path(__file__).with_name("conversation.gtp").read_text().splitlines()
    names = sorted({line.split()[0] for line in lines})
    questions = ["list_commands", *(f"known_command {name}" for name in names), *lines]
    options = "--model", "coulom.hgm", "--value", "value-linear.hgm", "--evaluations", 8
    replies = cli("gtp", *options, typed="\n".join(questions) + "\n").rstrip().split("\n\n")
    answers = dict(zip(questions, replies, strict=True))
    assert all(reply.startswith("=") for reply in replies), answers
    assert set(names) <= set(answers["list_commands"].split())
    assert {answers[f"known_command {name}"] for name in names} == {"= true"}
