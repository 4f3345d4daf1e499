"""Play: a game against Haengma, and its count."""

from typing import Annotated, Literal

from pydantic import Field

from haengma.errors import HaengmaError
from haengma.records.ranks import as_rating
from haengma.stopping import raise_if_stopped
from haengma.study.board import counting, playing
from haengma.study.board.work import Letter, Work
from haengma.tools.options.players import LEVELS
from haengma.tools.server import engines
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import At, Data, Questions, Text, question

Level = Annotated[int, Field(ge=1, le=len(LEVELS))]


class Play(Questions):
    """What takes thought is worked out first, and kept only if the game has not moved on."""

    @question(Lane.TREE)
    def begin(
        self,
        job: Job,
        at: At,
        person: Letter,
        name: Text,
        opponent: Level | Text,
        komi: float | None = None,
        scoring: Literal["area", "territory"] | None = None,
    ) -> Data:
        """Play from a position, against a level or a rank."""
        level, rank = (opponent, None) if isinstance(opponent, int) else (None, opponent)
        if rank is not None:
            as_rating(rank)  # checks it
        return self._change(
            at, lambda work: playing.begin(work, at.node, person, name, level, rank, komi, scoring)
        )

    @question(Lane.TREE)
    def move(self, job: Job, at: At, vertex: Text) -> Data:
        """The person's move, pass or resignation."""
        return self._change(at, lambda work: playing.play(work, at.node, vertex, is_persons=True))

    @question(Lane.SEARCH)
    def answer(self, job: Job, at: At) -> Data:
        """Haengma's."""
        work = self._shelf.read(at.work)
        game, match = playing.game_of(work, at.node), playing.match_of(work)
        size = engines.size_of(game)
        player = engines.player(size, match.level, match.rank, game.rule_set.scoring)
        vertex = playing.engines_move(game, player, engines.searcher(size))
        raise_if_stopped()

        def unless_answered(work: Work) -> int:
            if (now := playing.match_of(work)) != match:
                return now.end
            return playing.play(work, at.node, vertex, is_persons=False)

        return self._change(at, unless_answered)

    @question(Lane.SEARCH)
    def hint(self, job: Job, at: At) -> str:
        """What a strong level would play."""
        game = playing.game_of(self._shelf.read(at.work), at.node)
        return playing.hint(game, engines.searcher(engines.size_of(game)))

    @question(Lane.TREE)
    def take_back(self, job: Job, at: At) -> Data:
        """Go back to before the person's last move."""
        return self._change(at, lambda work: playing.take_back(work, at.node))

    @question(Lane.TREE)
    def resume(self, job: Job, at: At) -> Data:
        """Play on."""
        return self._change(at, lambda work: playing.resume(work, at.node))

    @question(Lane.TREE)
    def stop_play(self, job: Job, at: At) -> Data:
        """Go to the count without two passes."""
        return self._change(at, lambda work: playing.count(work, at.node))

    @question(Lane.SEARCH)
    def count(self, job: Job, at: At) -> Data:
        """The dead stones and the totals."""
        return _count_of(self._shelf.read(at.work))

    @question(Lane.SEARCH)
    def mark_group(self, job: Job, at: At, vertex: Text) -> Data:
        """Change the group that has a stone from dead to alive, or the other way."""
        work = self._shelf.read(at.work)
        dead = counting.toggled(playing.game_of(work, at.node), playing.match_of(work).dead, vertex)
        return self._change(at, lambda work: playing.count(work, at.node, dead))

    @question(Lane.SEARCH)
    def accept(self, job: Job, at: At) -> Data:
        """End the game by its count."""
        counted = self._shelf.read(at.work)
        result = _count_of(counted)["result"]

        def if_unchanged(work: Work) -> int:
            match = playing.match_of(work)
            if match != playing.match_of(counted) or match.state != "counting":
                raise HaengmaError("the game is no longer being counted")
            return playing.accept(work, result)

        return self._change(at, if_unchanged)


def _count_of(work: Work) -> Data:
    match = playing.match_of(work)
    return counting.final_count(playing.game_of(work, match.end), match.dead)
