"""The page for engine authors, run from top to bottom as its reader would."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from haengma.tools import SAMPLE

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "engines.md").read_text("utf-8")


def test_its_commands_and_its_python(cli, tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    shutil.copy(SAMPLE, tmp_path / "games")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    ((name, code),) = re.findall(r"Save this one as `(.*?)`:\s+```python\n(.*?)```", PAGE, re.S)
    Path(name).write_text(code)

    printed = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines():
        program, *words = shlex.split(line)
        if program == "haengma":
            printed[words[0]] = cli(*words)
            assert "game 1:" not in cli.errors, "an engine forfeited"
        else:
            printed[words[0]] = subprocess.check_output([sys.executable, *words], text=True)
    assert "touches several" in printed["weights"]
    assert "in 2 games (95% interval" in printed["compare"]
    assert "in 2 games (95% interval" in printed["match"]
    assert "corrected the gammas, with no policy head" in printed["explain"]
    assert printed["examples/use_csv.py"].startswith("pass=")

    examples = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "engines", "", 0)
    results = doctest.DocTestRunner().run(examples)
    assert (results.attempted > 5, results.failed) == (True, 0)
