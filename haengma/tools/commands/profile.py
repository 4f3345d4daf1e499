"""`haengma profile`: players' ranks, and one player's habits."""

import difflib
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError, require_range
from haengma.tools.display.console import Report, warn, wrote
from haengma.tools.lifetime import importing
from haengma.tools.options.common import Engine, option, output_option
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.records import Game
    from haengma.tools.options.game_reader import GameReader

_NAMES_TO_LIST = 20


def run(
    source: Source,
    output: Annotated[
        str | None, output_option("Write the player's profile as this web page.")
    ] = None,
    problems: Annotated[
        str | None, option("Write the habits' clearest positions to this new SGF file.", "FILE")
    ] = None,
    rank: Annotated[
        str | None,
        option("Compare the player with this rank, and not with three stones up.", "RANK"),
    ] = None,
    engine: Engine = None,
    top: Annotated[int, option("List this many players. JSON has them all.", "N")] = 30,
) -> Report:
    """A rank is estimated from the moves alone, and never from a record's ranks or its result.

    With --player, it also finds that player's habits: the kinds of move that they choose more or
    less often than a stronger player would in the same positions. About 20 games are enough.
    """
    with importing():
        from haengma.records.ranks import as_rating
        from haengma.study.analysts import engine_analyst
        from haengma.study.coach.problem_sets import problems_of
        from haengma.study.coach.profiles import SCALE, estimate_ranks, habit_rows, habits_of
        from haengma.tools.display.profiles import habits_display, ranks_display
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import write_text
        from haengma.tools.options.problems import write_problems
        from haengma.tools.pages.profile_page import render_profile

    require_range("the number of players", top, 0)
    if source.player is None:
        if (output, problems, rank, engine) != (None,) * 4:
            raise HaengmaError(
                "-o, --problems, --rank and --engine are about one player: add --player NAME"
            )
        with reading(source) as reader:
            profiles = estimate_ranks(reader.games(), None, reader.workers)
        yield reader.counts() | {"scale": SCALE, "players": list(map(asdict, profiles))}
        yield str(reader)
        yield from ranks_display(profiles, top)
        return

    _check(source, output, problems, rank)
    with reading(source) as reader, engine_analyst(engine) as analyst:
        games = _games_of(source.player, reader)
        profile, *_ = estimate_ranks(games, source.player, reader.workers)
        report = habits_of(games, profile, rank, analyst, reader.workers)
        examples = (each for habit in report.habits for each in habit.examples)
        records = problems_of(examples, report.coach, reader.workers) if problems else []
    if rank is not None and as_rating(rank) < profile.interval[0]:
        warn(f"{rank} is weaker than the player, so what differs from it may be a virtue")
    files = [] if problems is None else write_problems(problems, records)
    if output is not None:
        write_text(output, render_profile(profile, report))
    habits = {"scale": SCALE, "compared_with": report.stronger, "habits": habit_rows(report)}
    yield reader.counts() | asdict(profile) | habits
    yield str(reader)
    yield from habits_display(profile, report)
    if files := ([output] if output else []) + files:
        yield f"\n{wrote(*files)}"


def _check(source: Source, output: str | None, problems: str | None, rank: str | None) -> None:
    from haengma.records.ranks import as_rating
    from haengma.tools.options.outputs import require_output
    from haengma.tools.options.problems import require_problem_file

    require_problem_file(problems, [output] if output else [])
    if output is not None:
        require_output(output, source.archives, is_model=False)
    if rank is not None:
        as_rating(rank)


def _games_of(player: str, reader: "GameReader") -> "list[Game]":
    """If the name is in no game, the error lists those that are."""
    from haengma.records.names import identity_of, names_in

    games, others, spellings = [], Counter[str](), dict[str, str]()
    for game, objection in reader.judged(reader.name_skip):
        if objection == "player":
            seen = names_in(game).values()
            others.update(spellings.setdefault(identity_of(name), name) for name in seen)
        elif not objection:
            games.append(game)
    if not games and set(reader.left_out) == {"player"}:
        commonest = [name for name, _ in others.most_common()]
        longer = [name for name in commonest if identity_of(player) in identity_of(name)]
        close = difflib.get_close_matches(player, commonest)
        names = list(dict.fromkeys(longer + close + commonest))
        listed = ", ".join(f"{name} ({others[name]})" for name in names[:_NAMES_TO_LIST])
        more = f", and {len(names) - _NAMES_TO_LIST:,} more" if names[_NAMES_TO_LIST:] else ""
        there = f"The players are {listed}{more}" if names else "The games name no player"
        raise HaengmaError(f"no player is called {player!r}. {there}")
    reader.require_games()
    return games
