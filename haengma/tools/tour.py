"""`haengma tour`: the main job from start to end, as a series of real commands."""

import contextlib
import io
import json
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from rich.text import Text
from typer import Exit

from haengma.errors import HaengmaError
from haengma.records import read_games
from haengma.records.archives import STANDARD_INPUT
from haengma.text import printable
from haengma.tools.console import show, write_json

SAMPLE = Path(__file__).with_name("sample.sgf.xz")
_ABOUT_SAMPLE = (
    "The sample is of 9x9 games that Haengma played against itself. They are not human games,"
    " so what is learnt from them shows the method and little about Go."
)
_MOST_GAMES = 1000  # of the user's own archive, so that the tour stays short


class _Step(NamedTuple):
    name: str
    remark: str
    words: list[str]


def give_tour(
    run: Callable[[list[str]], object],
    archive: str | None,
    folder: str | None,
    jobs: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Have `run` carry out each command, in a folder of the tour's own."""
    if archive == STANDARD_INPUT:
        raise HaengmaError("the tour reads its games several times, so give it a file")
    position = _middle_of_a_game(SAMPLE if archive is None else archive)
    games = [SAMPLE.name] if archive is None else [str(Path(archive).absolute())]
    options = {"--limit": archive and _MOST_GAMES, "--jobs": jobs, "--seed": seed}
    source = games + [str(word) for pair in options.items() if pair[1] is not None for word in pair]

    results = {}
    with _working_in(folder):
        if archive is None:
            shutil.copyfile(SAMPLE, SAMPLE.name)
            if not as_json:
                show(_ABOUT_SAMPLE)
        for number, step in enumerate(_steps(source, games + position), 1):
            if as_json:
                with contextlib.redirect_stdout(io.StringIO()) as written:
                    _require_success(run([*step.words, "--json"]))
                results[step.name] = json.loads(written.getvalue())
            else:
                command = printable(shlex.join(["haengma", *step.words]))
                show("", Text(f"{number}. {step.remark}", "bold"))
                print(f"$ {command}\n", flush=True)  # unwrapped, so that it can be copied
                _require_success(run(step.words))
    if as_json:
        write_json(results)
    else:
        show("\nNext, train on games of your own, or try `haengma play`.")


def _steps(source: list[str], position: list[str]) -> list[_Step]:
    explain = ["explain", *position, "--model", "model.hgm"]
    return [
        _Step(
            "harvest",
            "Find the shapes that are played often.",
            ["harvest", *source, "-o", "patterns.hgm"],
        ),
        _Step(
            "patterns", "Look at some.", ["patterns", "patterns.hgm", "--radius", "4", "--top", "3"]
        ),
        _Step(
            "train",
            "Fit a gamma to each shape and feature. This harvests anew, without its test games.",
            ["train", *source, "-o", "model.hgm"],
        ),
        _Step(
            "weights",
            "Read what it has learnt about captures.",
            ["weights", "model.hgm", "--group", "capture"],
        ),
        _Step("explain", "Ask why it likes its favourite moves.", [*explain, "--top", "2"]),
        _Step(
            "search",
            "Let it guide an alpha-beta search.",
            [*explain, "--top", "0", "--nodes", "20000"],
        ),
    ]


def _middle_of_a_game(archive: str | Path) -> list[str]:
    """The options of `explain` for a position a third of the way into the first game with moves."""
    for number, game in enumerate(read_games(archive), 1):
        if game.move_count:
            return ["--game", str(number), "--move", str(game.move_count // 3 + 1)]
    raise HaengmaError(f"{archive} has no game with a move in it")


@contextlib.contextmanager
def _working_in(folder: str | None) -> Iterator[None]:
    """Change to a new folder, which is removed afterwards unless the user named it."""
    with contextlib.ExitStack() as stack:
        if folder is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
        elif Path(folder).exists() and not (
            Path(folder).is_dir() and not any(Path(folder).iterdir())
        ):
            raise HaengmaError(f"{folder} is in use: give the tour a new or empty folder")
        Path(folder).mkdir(parents=True, exist_ok=True)
        stack.enter_context(contextlib.chdir(folder))
        yield


def _require_success(status: object) -> None:
    """Typer answers Ctrl-C in a command with a status, and the tour must end there too."""
    if isinstance(status, int) and status:
        raise Exit(status)
