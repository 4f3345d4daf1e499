"""Players' ranks and habits, as `profile` shows them."""

from rich.text import Text

from haengma.study.coach.profiles import (
    SCALE,
    HabitReport,
    Profile,
    habits_in_words,
    interval_in_words,
    is_vague,
    rank_in_words,
    summary_of,
    title_of,
)
from haengma.study.coach.wording import named, points_in_words
from haengma.text import counted, printable
from haengma.tools.display.console import Display, hanging, table

_EXAMPLES_TO_LIST = 2


def ranks_display(profiles: list[Profile], top: int) -> Display:
    """A table of players, with their estimated ranks."""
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


def habits_display(profile: Profile, report: HabitReport) -> Display:
    """One player's rank and habits."""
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
            better, gain = named(move.better, move.better_name), points_in_words(move.loss)
            where, played = f"At move {move.move} of {game.source}", named(move.vertex, move.name)
            yield hanging("   ", f"{where}, {better} is {gain} better than {played}.")
