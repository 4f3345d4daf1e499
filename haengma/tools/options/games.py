"""The options that say where a command's games are, and which of them to use."""

import dataclasses
from typing import Annotated

from haengma.tools.options.common import Jobs, Limit, Seed, argument, flag, option


@dataclasses.dataclass(frozen=True)
class Source:
    """Where the games are, which of them to use, and where the work on them runs."""

    archives: Annotated[
        list[str],
        argument(
            "Give files, folders, archives or indexes of games, or - for standard input.", "ARCHIVE"
        ),
    ]
    size: Annotated[str | None, option("Use only games of this board size.", "N|WxH")] = None
    player: Annotated[str | None, option("Use only this player's games.", "NAME")] = None
    min_rank: Annotated[
        str | None,
        option("Both players must have at least this rank or rating: 5k, 3d, 1p or 2200.", "RANK"),
    ] = None
    max_rank: Annotated[str | None, option("No player may be above this rank.", "RANK")] = None
    since: Annotated[
        str | None, option("Use games from this date on: 2017, 2017-05 or 2017-05-23.", "DATE")
    ] = None
    until: Annotated[str | None, option("Use games up to and including this date.", "DATE")] = None
    even: Annotated[bool, flag("Leave out games with handicap or setup stones.", "--even")] = False
    limit: Limit = None
    keep_duplicates: Annotated[
        bool, flag("Keep games that repeat or mirror an earlier one.", "--keep-duplicates")
    ] = False
    jobs: Jobs = None
    scheduler: Annotated[str | None, option("Work on this Dask cluster.", "ADDRESS")] = None
    seed: Seed = None

    def with_player(self, name: str | None) -> "Source":
        """Only this player's games, unless --player has chosen them already."""
        return dataclasses.replace(self, player=name) if self.player is None else self


@dataclasses.dataclass(frozen=True)
class OptionalGames:
    """The games of a command that can also do without."""

    games: Annotated[
        list[str] | None, option("Read games from this file, folder or archive.", "ARCHIVE")
    ] = None
    limit: Limit = None
    jobs: Jobs = None

    def source(self) -> Source:
        """It may have no archives."""
        return Source(self.games or [], limit=self.limit, jobs=self.jobs)
