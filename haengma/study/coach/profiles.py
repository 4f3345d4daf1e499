"""Players' ranks, and one player's habits, as `haengma profile` has them."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from haengma.errors import HaengmaError
from haengma.parallel import Workers, map_in_threads
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.records.names import colours_of, identity_of, is_lost, names_in
from haengma.records.ranks import as_rating, rank_of
from haengma.study.analysts import Analyst
from haengma.study.coach.coaching import Coach, human, own_analyst, stronger_rating, suits_human
from haengma.study.coach.game_review import MAX_MOVES
from haengma.study.coach.habits import Habit, find_habits
from haengma.study.coach.rank_scale import RankEstimate, RankScale
from haengma.study.coach.rank_signals import RankSignals, signals_of
from haengma.study.coach.situations import advice_about, plural_of
from haengma.text import counted
from haengma.value import StateEvaluator

SCALE = "the Fox Go server's, mostly from 2017 to 2019"
FEW_GAMES, MOST_GAMES_FOR_HABITS = 5, 100

_SIZE = 19, 19  # that the scale was fitted on
_VAGUE = 20  # stones in an interval

_OTHER_SERVERS = (
    "Fox's ranks are generous: on older servers, such play has a rank about six stones weaker."
)

_Loss = tuple[str, str]  # what is left out, and why
_TOO_LONG = "game", f"for having over {MAX_MOVES:,} moves"
_LOST_NAME = "name", "for having lost characters, which may hide several people"


class _Side(NamedTuple):
    """One player's part in a game."""

    name: str
    is_usual_size: bool
    signals: RankSignals


@dataclass(frozen=True)
class Profile:
    """A player's `rating` is 1 for 1 dan and 0 for 1 kyu. It has a 95% `interval`."""

    player: str
    games: int
    moves: int
    rank: str
    rating: float
    interval: tuple[float, float]
    caveats: tuple[str, ...]


@dataclass(frozen=True)
class HabitReport:
    """The habits in so many `games`, against the moves of a `stronger` player, such as `a 2d`."""

    habits: list[Habit]
    stronger: str
    games: int
    coach: Coach


def estimate_ranks(
    games: Iterable[Game], player: str | None = None, workers: Workers | None = None
) -> list[Profile]:
    """Of one player, or of all who have a name and a move. Those with most games come first."""
    workers, players = workers or Workers(), defaultdict[str, list[_Side]](list)
    left_out = Counter[_Loss]()
    judged = map_in_threads(workers.jobs, _sides_of, games, player)
    for done, (sides, losses) in enumerate(judged, 1):
        for side in sides:
            players[identity_of(side.name if player is None else player)].append(side)
        left_out.update(losses)
        workers.progress("Judging games", done, None)
    reasons = [
        f"{counted(count, noun)} {'was' if count == 1 else 'were'} left out {why}"
        for (noun, why), count in left_out.items()
    ]
    if not players:
        who = "no player who has a name" if player is None else f"{player} never"
        why = f"{who} plays a stone in these games"
        raise HaengmaError(f"nobody to profile: {', and '.join(reasons) or why}")
    for reason in reasons:
        logging.getLogger(__name__).warning("%s", reason)
    scale = RankScale.load()
    profiles = (_profile(sides, scale) for sides in players.values())
    return sorted(profiles, key=lambda each: (-each.games, -each.rating))


def habits_of(
    games: Sequence[Game],
    profile: Profile,
    rank: str | None = None,
    analyst: Analyst | None = None,
    workers: Workers | None = None,
) -> HabitReport:
    """Against players of this `rank`, or else a few stones above the profile's.

    `human` does not know small boards. Those count only if there is no other, and against `best`.
    """
    usable = [game for game in games if game.move_count <= MAX_MOVES]
    usable = list(filter(suits_human, usable)) or usable
    usable = sorted(usable, key=lambda game: game.date or "")[-MOST_GAMES_FOR_HABITS:]
    size = usable[0].width, usable[0].height
    if rank is not None or suits_human(usable[0]):
        rating = stronger_rating(profile.rating, human()) if rank is None else as_rating(rank)
        model, stronger = human().at_rank(rating), _with_article(rank_of(rating))
    else:
        model, stronger = MoveEvaluator.load(size=size), "a strong player"
    lookahead = own_analyst(StateEvaluator.load(size=size), *size)
    coach = Coach(analyst or lookahead, lambda _: model, lookahead)
    sides = [(game, colour) for game in usable for colour in colours_of(profile.player, game)]
    habits = find_habits(sides, model, coach, workers or Workers())
    return HabitReport(habits, stronger, len(usable), coach)


def habit_rows(report: HabitReport) -> list[dict[str, Any]]:
    """The habits, for JSON."""
    return [
        {
            "name": habit.name,
            "played": habit.played,
            "expected": round(habit.expected, 1),
            "loss": round(habit.loss, 2),
            "advice": f"{title_of(habit)}.",
            "summary": summary_of(habit, report.stronger),
            "examples": [{"source": game.source} | asdict(move) for game, move in habit.examples],
        }
        for habit in report.habits
    ]


def habits_in_words(report: HabitReport) -> str:
    """What stands before the list of habits, or in its place."""
    compared = (
        f"Your moves in {counted(report.games, 'game')} were compared with what {report.stronger}"
        " would play in the same positions."
    )
    if report.habits:
        return f"{compared} These differ by more than chance and cost points, the costliest first."
    more = " It takes about 20 games to show one." if report.games < 15 else ""
    return f"{compared} No habit stands out that costs points.{more}"


def title_of(habit: Habit) -> str:
    """Its advice, such as `Play fewer empty triangles`."""
    return advice_about(habit.name, habit.played > habit.expected)


def summary_of(habit: Habit, stronger: str) -> str:
    """Such as `You played 31 empty triangles, where a 2d would have played 9. They cost …`."""
    moves = habit.name if habit.played == 1 else plural_of(habit.name)
    is_more, expected = habit.played > habit.expected, round(habit.expected) or "hardly any"
    count = f"{'' if is_more else 'only '}{habit.played}" if habit.played else "no"
    what = "The extra ones" if is_more else "The missed ones"
    cost = f"cost about {habit.loss:.1f} points a game"
    return (
        f"You played {count} {moves}, where {stronger} would have played {expected}. {what} {cost}."
    )


def rank_in_words(rating: float) -> str:
    """At an end of the scale, it says that the rank may lie beyond."""
    lowest, highest = (as_rating(rank) for rank in human().ranks or ())
    beyond = " or weaker" if rating <= lowest else " or stronger" if rating >= highest else ""
    return rank_of(rating) + beyond


def is_vague(profile: Profile) -> bool:
    """Whether the interval is most of the scale, so that the rank is no more than a guess."""
    return profile.interval[1] - profile.interval[0] > _VAGUE


def interval_in_words(profile: Profile) -> str:
    """Such as `1k to 3d`, or `6d to 9d (or stronger)`."""
    ends = (re.sub("(or .*)", r"(\1)", rank_in_words(each)) for each in profile.interval)
    return " to ".join(dict.fromkeys(ends))


def _with_article(rank: str) -> str:
    return f"{'an' if rank[:-1] in ('8', '11', '18') else 'a'} {rank}"


def _sides_of(game: Game, player: str | None) -> tuple[list[_Side], list[_Loss]]:
    names = names_in(game)
    if player is None:
        colours = [colour for colour, name in names.items() if not is_lost(name)]
        losses = [_LOST_NAME] * (len(names) - len(colours))
    else:
        colours, losses = colours_of(player, game), []
    if colours and game.move_count > MAX_MOVES:
        return [], [*losses, _TOO_LONG]
    found = signals_of(game, colours) if colours else {}
    is_usual = (game.width, game.height) == _SIZE
    return [_Side(names[at], is_usual, each) for at, each in found.items() if each.moves], losses


def _profile(sides: list[_Side], scale: RankScale) -> Profile:
    used = [each for each in sides if each.is_usual_size] or sides
    found, caveats = scale.estimate([each.signals for each in used]), []
    if not used[0].is_usual_size:
        found = RankEstimate(found.rating, *scale.span)
        caveats.append("The scale knows only 19x19, so on other boards the rank is a guess.")
    elif len(used) < len(sides):
        caveats.append("The rank leaves out the games on other boards than 19x19.")
    if len(used) < FEW_GAMES:
        caveats.append(f"From fewer than {FEW_GAMES} games, the rank is rough.")
    if used[0].is_usual_size and found.low < as_rating("1d"):
        caveats.append(_OTHER_SERVERS)
    moves, interval = sum(each.signals.moves for each in used), (found.low, found.high)
    rank = rank_of(found.rating)
    return Profile(sides[0].name, len(sides), moves, rank, found.rating, interval, tuple(caveats))
