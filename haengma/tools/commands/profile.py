"""`haengma profile`: players' ranks, and one player's habits."""

import difflib
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from rich.text import Text

from haengma.errors import HaengmaError, require_range
from haengma.records import Game
from haengma.records.names import identity_of, names_in
from haengma.records.ranks import as_rating
from haengma.study.analysts import engine_analyst
from haengma.study.coach.mistakes import named
from haengma.study.coach.problem_sets import problems_of
from haengma.study.coach.profiles import (
    SCALE,
    HabitReport,
    Profile,
    estimate_ranks,
    habit_rows,
    habits_in_words,
    habits_of,
    interval_in_words,
    is_vague,
    rank_in_words,
    summary_of,
    title_of,
)
from haengma.text import counted, printable
from haengma.tools.display.console import Display, Report, hanging, table, warn, wrote
from haengma.tools.options.common import STANDARD_OUTPUT, Engine, option, output_option
from haengma.tools.options.games import GameReader, Source, reading
from haengma.tools.options.outputs import require_new, require_output, write_text
from haengma.tools.pages.profile_page import render_profile

_NAMES_TO_LIST, _EXAMPLES_TO_LIST = 20, 2


def run(
    source: Source,
    output: Annotated[
        str | None, output_option("Write the player's profile as this web page.")
    ] = None,
    problems: Annotated[
        str | None, option("Write the habits' positions to this new SGF file, as problems.", "FILE")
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
        yield from _players(profiles, top)
        return

    _check(source, output, problems, rank)
    with reading(source) as reader, engine_analyst(engine) as analyst:
        games = _games_of(source.player, reader)
        profile, *_ = estimate_ranks(games, source.player, reader.workers)
        report = habits_of(games, profile, rank, analyst, reader.workers)
    if rank is not None and as_rating(rank) < profile.interval[0]:
        warn(f"{rank} is weaker than the player, so what differs from it may be a virtue")
    if problems is not None and (records := problems_of(report.habits)):
        write_text(problems, "".join(records).encode())
    elif problems is not None:
        warn(f"{problems} is not written: no habit has a position to drill")
        problems = None
    if output is not None:
        write_text(output, render_profile(profile, report))
    habits = {"scale": SCALE, "compared_with": report.stronger, "habits": habit_rows(report)}
    yield reader.counts() | asdict(profile) | habits
    yield str(reader)
    yield from _player(profile, report)
    if files := [each for each in (output, problems) if each]:
        yield f"\n{wrote(*files)}"


def _check(source: Source, output: str | None, problems: str | None, rank: str | None) -> None:
    if problems == STANDARD_OUTPUT:
        raise HaengmaError("--problems needs the name of a file, not -")
    require_new(problems)
    if output is not None:
        require_output(output, source.archives, is_model=False)
        if problems is not None and Path(problems).resolve() == Path(output).resolve():
            raise HaengmaError("the page and the problems must be two files")
    if rank is not None:
        as_rating(rank)


def _games_of(player: str, reader: GameReader) -> list[Game]:
    """If the name is in no game, the error lists those that are."""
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


def _players(profiles: list[Profile], top: int) -> Display:
    shown = profiles[:top]
    caveats = list(dict.fromkeys(caveat for each in shown for caveat in each.caveats))
    rows = [
        (
            each.player,
            each.games,
            rank_in_words(each.rating),
            f"{each.rating:.1f}",
            interval_in_words(each),
            " ".join(str(caveats.index(it) + 1) for it in each.caveats),
        )
        for each in shown
    ]
    yield f"The ranks are estimated from the moves alone. The scale is {SCALE}.\n"
    yield table(
        ["Player", ">Games", "Rank", ">Rating", "95% interval", "Notes" if caveats else ""], rows
    )
    yield from (f"{number}. {caveat}" for number, caveat in enumerate(caveats, 1))
    if len(profiles) > top:
        yield f"These are the {top:,} of {counted(len(profiles), 'player')} who have most games."
    yield "\nAdd --player NAME to see that player's habits."


def _player(profile: Profile, report: HabitReport) -> Display:
    name, rank = printable(profile.player), rank_in_words(profile.rating)
    vague = f"These games do not tell the rank of {name}. A guess is {rank}."
    yield Text(vague if is_vague(profile) else f"{name} plays at about {rank}.", "bold")
    yield f"The 95% interval is {interval_in_words(profile)}. The scale is {SCALE}."
    yield from profile.caveats
    yield f"\n{habits_in_words(report)}"
    for number, habit in enumerate(report.habits, 1):
        yield Text(f"\n{number}. {title_of(habit)}", "bold")
        yield hanging("   ", summary_of(habit, report.stronger))
        for game, move in habit.examples[:_EXAMPLES_TO_LIST]:
            better = f"{named(move.better, move.better_name)} is {move.loss:.1f} points better"
            where, played = f"At move {move.move} of {game.source}", named(move.vertex, move.name)
            yield hanging("   ", f"{where}, {better} than {played}.")
