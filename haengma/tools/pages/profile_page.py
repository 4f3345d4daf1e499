"""What the page of a player shows."""

from typing import Any

from haengma.records.ranks import as_rating, rank_of
from haengma.rules.diagram import rows_of
from haengma.rules.picture import star_cells
from haengma.study.coach.coaching import human
from haengma.study.coach.habits import Example
from haengma.study.coach.problem_sets import title_of_game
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
from haengma.study.coach.wording import mistake_in_words
from haengma.tools.pages import render

_EXAMPLES = 3
_LEFT, _WIDTH = 16, 368  # of the scale of ranks, in its picture
_TICKS = "20k", "15k", "10k", "7k", "4k", "1k", "3d", "6d", "9d"


def render_profile(profile: Profile, report: HabitReport) -> bytes:
    """The page. Its script draws the boards."""
    lowest, highest = (round(as_rating(rank)) for rank in human().ranks or ())

    def place(rating: float) -> float:
        return round(_LEFT + _WIDTH * (rating - lowest) / (highest - lowest), 1)

    habits = [
        {
            "title": title_of(habit),
            "summary": summary_of(habit, report.stronger),
            "examples": list(map(_example, habit.examples[:_EXAMPLES])),
        }
        for habit in report.habits
    ]
    return render(
        "profile.html",
        profile=profile,
        rank=rank_in_words(profile.rating),
        is_vague=is_vague(profile),
        interval=interval_in_words(profile),
        scale=SCALE,
        ticks=[(rank_of(rating), place(rating)) for rating in map(as_rating, _TICKS)],
        places=list(map(place, (profile.rating, *profile.interval))),
        introduction=habits_in_words(report),
        habits=habits,
        data=[example for habit in habits for example in habit["examples"]],
    )


def _example(example: Example) -> dict[str, Any]:
    game, mistake = example
    board = game.position(mistake.move)
    return mistake_in_words(mistake) | {
        "game": title_of_game(game),
        "rows": rows_of(board.state),
        "stars": star_cells(game.width, game.height),
        "last": board.moves[-1].vertex if board.moves else None,
    }
