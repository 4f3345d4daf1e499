"""Ask: what is thought of a position, of a move, of a group, and of a whole game."""

import functools
import time
from typing import Annotated, Literal

from pydantic import Field

from haengma import shipped
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.records.ranks import as_rating
from haengma.rules.grid import parse_colour
from haengma.study.board import position_views
from haengma.study.board.work import Review, Work
from haengma.study.coach.coaching import coach_for, own_analyst
from haengma.study.coach.game_review import (
    assumptions_in_words,
    comments_on,
    mistakes_in,
    require_reviewable,
    review_game,
    variations_in,
)
from haengma.study.coach.wording import mistake_in_words
from haengma.tools.server import engines
from haengma.tools.server.jobs import Job, Lane
from haengma.tools.server.questions.common import At, Data, Questions, Seconds, Text, question

_MISTAKES = 10
_LEAST_ODDS = 0.01  # against the likeliest move, of those that may be the best


class Ask(Questions):
    """A `model` is a shipped one's name, and only `human` takes a `rank`."""

    @question(Lane.GLANCE)
    def overview(self, job: Job, at: At, model: Text, rank: Text | None = None) -> Data:
        """The likeliest moves, and who owns what."""
        size = engines.size_of(game := self._game(at))
        return position_views.overview(game, engines.model(size, model, rank), engines.value(size))

    @question(Lane.SEARCH)
    def compare(
        self,
        job: Job,
        at: At,
        vertices: Annotated[list[Text], Field(max_length=3)],
        model: Text,
        rank: Text | None = None,
    ) -> list[Data]:
        """Some moves in words, at once; then with the best other one, and with costs."""
        size = engines.size_of(game := self._game(at))
        moves = engines.model(size, model, rank)
        in_words = functools.cache(functools.partial(position_views.explained, game, moves))
        job.partial(list(map(in_words, vertices)))
        analyst = own_analyst(engines.value(size), size, size)
        rivals = analyst.likeliest(game.position(), _LEAST_ODDS)
        weighed = position_views.weighed(game, analyst, [*vertices, *rivals])
        others = [each for each in weighed if each["vertex"] not in vertices]
        return [each | in_words(each["vertex"]) for each in weighed if each not in others[1:]]

    @question(Lane.SEARCH)
    def group(self, job: Job, at: At, vertex: Text) -> Data:
        """The status of the group that has a stone, with its lines."""
        return position_views.group_data(self._game(at), vertex)

    @question(Lane.SEARCH)
    def search(self, job: Job, at: At, seconds: Seconds) -> Data:
        """The search's line, which is also sent as it grows."""
        game = self._game(at)
        reports = position_views.searched(game, engines.searcher(engines.size_of(game)))
        found, start = next(reports), time.monotonic()
        while (spent := time.monotonic() - start) < seconds:
            job.progress("Searching", round(100 * spent / seconds), 100)
            job.partial(found := next(reports))
        return found

    @question(Lane.REVIEW)
    def review(
        self, job: Job, at: At, sides: Literal["B", "W", "BW"], rank: Text | None = None
    ) -> Data:
        """Review the line through a node, and keep that beside the reviews of other lines."""
        work = self._shelf.read(at.work)
        line = work.line_through(at.node)
        require_reviewable(game := work.played(line).game)
        size, rating = engines.size_of(game), None if rank is None else as_rating(rank)
        model, value = ModelChoice(shipped.DEFAULT).for_size(size, size), engines.value(size)
        engines.make_way()
        found = review_game(
            game,
            model,
            value,
            _MISTAKES,
            coach=coach_for(game, model, value, rating),
            workers=Workers(1, progress=job.progress),
            sides=list(map(parse_colour, sides)),
        )
        engines.make_way()
        review = Review(
            nodes=[work.editor.number_of(node) for node in line if node.mover][: game.last_number],
            sides=sides,
            leads=found["leads"],
            mistakes=list(map(mistake_in_words, mistakes_in(found))),
            assumptions=assumptions_in_words(found),
            notes=comments_on(found),
            lines={move: (list(it[0]), it[1]) for move, it in variations_in(found).items()},
        )

        def keep(work: Work) -> int:
            work.remarks.keep(review)
            return at.node

        return self._change(at, keep)
