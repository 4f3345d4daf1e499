"""`haengma tour`: the main job from start to end, as a series of real commands."""

import contextlib
import io
import shlex
from collections.abc import Iterator
from json import loads
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from rich.text import Text
from typer import Context

from haengma.errors import HaengmaError
from haengma.text import printable
from haengma.tools import SAMPLE
from haengma.tools.commands import run_command
from haengma.tools.display.console import show, write_json
from haengma.tools.lifetime import importing
from haengma.tools.options.common import Jobs, Json, Seed, argument, output_option

_ABOUT_SAMPLE = (
    "The sample is of 9x9 games that Haengma played against itself. They are not human games,"
    " so what is learnt from them shows the method and little about Go."
)
_MOST_GAMES = 1000  # of the user's own archive, so that the tour stays short
# By its key in JSON: what a step is for, and its command.
_STEPS = {
    "harvest": ("Find the shapes that are played often.", "harvest {games} -o patterns.hgm"),
    "patterns": ("Look at some.", "patterns patterns.hgm --radius 4 --top 3"),
    "train": (
        "Fit a gamma to each shape and feature. This harvests anew, without its test games.",
        "train {games} -o model.hgm",
    ),
    "weights": ("Read what it has learnt about captures.", "weights model.hgm --group capture"),
    "explain": ("Ask why it likes its favourite moves.", "explain {position} --top 2"),
    "search": ("Let it guide an alpha-beta search.", "explain {position} --top 0 --nodes 20000"),
}


def run(
    context: Context,
    archive: Annotated[str | None, argument("Give games of your own, if any.", "ARCHIVE")] = None,
    folder: Annotated[
        str | None, output_option("Keep the tour's files in this new folder.", "FOLDER")
    ] = None,
    jobs: Jobs = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """It harvests patterns, trains a model, looks into it and searches with it, and shows each
    command as it goes. Without an archive, it uses a bundled sample of 9x9 games.
    """
    with importing():
        from haengma import storage
        from haengma.records.archives.unpacking import STANDARD_INPUT
        from haengma.tools.options.outputs import require_name

    require_name(folder, "the tour's folder")
    if archive == STANDARD_INPUT:
        raise HaengmaError("the tour reads its games several times, so give it a file")
    file = SAMPLE.name if archive is None else shlex.quote(str(Path(archive).absolute()))
    options = {"--limit": archive and _MOST_GAMES, "--jobs": jobs, "--seed": seed}
    games = file + "".join(f" {name} {each}" for name, each in options.items() if each is not None)
    early = _early_in_a_game(SAMPLE if archive is None else archive)
    position = f"{file} {early} --model model.hgm"

    results = {}
    with _working_in(folder):
        if archive is None:
            storage.write_atomically(SAMPLE.name, SAMPLE.read_bytes())
            if not json:
                show(_ABOUT_SAMPLE)
        for number, (name, (remark, template)) in enumerate(_STEPS.items(), 1):
            line = template.format(games=games, position=position)
            if json:
                with contextlib.redirect_stdout(io.StringIO()) as written:
                    run_command(context, f"{line} --json")
                results[name] = loads(written.getvalue())
            else:
                show("", Text(f"{number}. {remark}", "bold"))
                print(f"$ haengma {printable(line)}\n", flush=True)  # unwrapped, to be copied
                run_command(context, line)
    if json:
        write_json(results)
    else:
        show("\nNext, train on games of your own, or try `haengma play`.")


def _early_in_a_game(archive: str | Path) -> str:
    """The options of `explain` for a position a fifth of the way into the first game with moves."""
    from haengma.records import read_games

    for number, game in enumerate(read_games(archive), 1):
        if game.move_count:
            return f"--game {number} --move {game.move_count // 5 + game.first_number}"
    raise HaengmaError(f"{archive} has no game with a move in it")


@contextlib.contextmanager
def _working_in(folder: str | None) -> Iterator[None]:
    """Change to a new folder, which is removed afterwards unless the user named it."""
    with contextlib.ExitStack() as stack:
        path = Path(stack.enter_context(TemporaryDirectory()) if folder is None else folder)
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise HaengmaError(f"{folder} is in use: give the tour a new or empty folder")
        path.mkdir(parents=True, exist_ok=True)
        stack.enter_context(contextlib.chdir(path))
        yield
