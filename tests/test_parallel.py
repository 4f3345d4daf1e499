"""Worker processes."""

import subprocess
import sys

import psutil

PROGRAM = """
import os, time
from haengma import Workers
results = Workers(2).map(lambda _: os.getpid(), range(9), processes=True)
print(next(results), flush=True)
time.sleep(60)
"""


def test_a_worker_ends_with_a_killed_parent_even_if_getppid_never_changes(tmp_path, monkeypatch):
    """That is how Windows behaves."""
    (tmp_path / "sitecustomize.py").write_text("import os; os.getppid = lambda: 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE) as parent:
        assert psutil.Process(int(parent.stdout.readline())).ppid() == parent.pid
        parent.kill()
        assert parent.communicate(timeout=20)[0] == b""  # the workers hold this pipe open too
