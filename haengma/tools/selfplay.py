"""`haengma selfplay`: games, and labelled positions."""

from pathlib import Path

from haengma import storage
from haengma.errors import HaengmaError
from haengma.learning.self_play import SelfPlay
from haengma.learning.self_player import Schedule
from haengma.parallel import Workers
from haengma.text import counted, printable
from haengma.tools.console import Report, progress_bars
from haengma.tools.intake import Intake
from haengma.tools.options import Practice, Source, parse_size

_MOST_OPENINGS = 20_000


def play_selves(practice: Practice, value: str, output: str | None, samples: str | None) -> Report:
    """Write new files. They are saved now and then, and when the work is cut short."""
    files = [name for name in (output, samples) if name is not None]
    if not files:
        raise HaengmaError("name a file for the games with -o, another with --lessons, or both")
    if len({Path(name).resolve() for name in files}) < len(files):
        raise HaengmaError("the games and the lessons need a file each")
    for name in files:
        storage.require_writable(name)
        if Path(name).exists():
            raise HaengmaError(f"will not replace {name}: give the file a new name")
    with progress_bars() as progress:
        workers = Workers(practice.jobs, progress=progress)
        games, count = self_play_of(practice, workers).run(
            value, workers, seed=practice.seed or 0, game_file=output, sample_file=samples
        )
    data, made = (
        {"games": games, "lessons": count},
        f"{counted(games, 'game')} and {counted(count, 'training sample')}",
    )
    return Report(data, lambda: [f"Made {made}. Wrote {printable(' and '.join(files))}."])


def self_play_of(practice: Practice, workers: Workers) -> SelfPlay:
    """The self-play that the options describe."""
    labels = practice.labels or ("teacher" if practice.teacher else "search")
    if labels not in ("teacher", "search", "outcome"):
        raise HaengmaError(f"labels are by teacher, search or outcome, not {labels!r}")
    if (labels == "teacher") != bool(practice.teacher):
        raise HaengmaError("--labels teacher and --teacher go together")
    if practice.follow and not practice.teacher:
        raise HaengmaError("--follow needs a --teacher")
    if labels == "outcome" and practice.length:
        raise HaengmaError("--labels outcome needs whole games: leave out --length")
    if practice.length is not None and not practice.openings:
        raise HaengmaError("--length needs --openings")
    sizes, openings = [parse_size(size) for size in practice.size or ["9"]], []
    if practice.openings:
        source = Source([practice.openings], even=True, limit=_MOST_OPENINGS)
        openings = list(Intake(source, workers).games())
        if not any((game.width, game.height) in sizes for game in openings):
            raise HaengmaError(f"{practice.openings} has no game of that size: set --size")
    return SelfPlay(
        games=practice.games,
        schedule=Schedule(sizes, openings, practice.length),
        evaluations=practice.evaluations,
        teacher=practice.teacher,
        follow=practice.follow,
        by_outcome=labels == "outcome",
        openings_name=practice.openings and Path(practice.openings).name,
    )
