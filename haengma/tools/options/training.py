"""The options of self-play and of training a value network."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.tools.lifetime import importing
from haengma.tools.options.common import Jobs, Seed, flag, option, parse_size
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma.learning import SelfPlay, TrainingSettings

_MOST_OPENINGS = 100_000


@dataclass(frozen=True)
class SelfPlayOptions:
    """What self-play plays, and how its positions are labelled."""

    games: Annotated[int, option("Play this many games of self-play.", "N")] = 100
    size: Annotated[
        list[str] | None,
        option("Use this board size (9 by default). Repeat it to mix sizes.", "N|WxH"),
    ] = None
    openings: Annotated[
        str | None, option("Start each game from a position in one of these games.", "ARCHIVE")
    ] = None
    length: Annotated[int | None, option("Play about N moves on from an opening.", "N")] = None
    evaluations: Annotated[
        int,
        option(
            "Evaluate this many positions for each move. With 0, the gammas draw the moves.", "N"
        ),
    ] = 48
    labels: Annotated[
        str | None,
        option(
            "Label positions by the teacher, by a deeper search, or by the game's outcome. The"
            " default is the teacher if there is one, and otherwise the search.",
            "teacher|search|outcome",
        ),
    ] = None
    teacher: Annotated[
        str | None,
        option(
            "Have KataGo label positions. Give its command in quotes, or its network's file.",
            "ENGINE",
        ),
    ] = None
    follow: Annotated[bool, flag("Let the teacher choose the moves as well.", "--follow")] = False
    noise: Annotated[
        float | None,
        option(
            "Have the gammas draw this share of the moves, for variety. By default it varies from"
            " game to game. With 0, `haengma train` can learn the choices of the search or the"
            " teacher from the games.",
            "SHARE",
        ),
    ] = None
    jobs: Jobs = None
    seed: Seed = None

    def self_play(self, workers: Workers) -> "SelfPlay":
        """The self-play that the options describe. This reads any openings."""
        with importing():
            from haengma.learning import Schedule, SelfPlay
            from haengma.tools.options.game_reader import GameReader

        labels = self.labels or ("teacher" if self.teacher else "search")
        if labels not in ("teacher", "search", "outcome"):
            raise HaengmaError(f"labels are by teacher, search or outcome, not {labels!r}")
        if (labels == "teacher") != bool(self.teacher):
            raise HaengmaError("--labels teacher and --teacher go together")
        if self.follow and not self.teacher:
            raise HaengmaError("--follow needs a --teacher")
        if labels == "outcome" and self.length:
            raise HaengmaError("--labels outcome needs whole games: leave out --length")
        if self.length is not None and not self.openings:
            raise HaengmaError("--length needs --openings")
        sizes, openings = [parse_size(size) for size in self.size or ["9"]], []
        if self.openings:
            source = Source([self.openings], limit=_MOST_OPENINGS)
            openings = list(GameReader(source, workers).games())
            if not any((game.width, game.height) in sizes for game in openings):
                raise HaengmaError(f"{self.openings} has no game of that size: set --size")
        return SelfPlay(
            games=self.games,
            schedule=Schedule(sizes, openings, self.length),
            evaluations=self.evaluations,
            teacher=self.teacher,
            follow=self.follow,
            noise=self.noise,
            by_outcome=labels == "outcome",
            openings_name=self.openings and Path(self.openings).name,
        )


@dataclass(frozen=True)
class TrainingOptions:
    """How a value network is fitted."""

    steps: Annotated[
        int | None, option("Train for this many steps. The default is 2,000.", "N")
    ] = None
    rate: Annotated[
        float | None, option("Start at this learning rate. The default is 0.008.", "R")
    ] = None
    layers: Annotated[
        int | None, option("Give the network this even number of layers. A new one has 8.", "N")
    ] = None
    channels: Annotated[
        int | None, option("Give it 32, 64, 96 or 128 channels. A new one has 32.", "N")
    ] = None
    batch: Annotated[
        int | None, option("Take this many samples in a step. The default is 256.", "N")
    ] = None
    pytorch: Annotated[
        bool, flag("Train with PyTorch, and on a GPU if there is one.", "--pytorch")
    ] = False
    model: Annotated[
        str | None,
        option(
            "Have the network correct this model, shipped or a file. A new one corrects linear.",
            "MODEL",
        ),
    ] = None

    def settings(self, seed: int | None) -> "TrainingSettings":
        """The options, with defaults for those that are not given."""
        from haengma.learning import TrainingSettings

        return TrainingSettings(**given(**vars(self), seed=seed))


def given(**options: Any) -> dict[str, Any]:
    """The options that are not None."""
    return {name: value for name, value in options.items() if value is not None}
