"""Live analysis for a Go program's user, in Leela Zero's format and in KataGo's."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence

from haengma.gtp.analysis_options import AnalysisOptions, parse_analysis
from haengma.gtp.protocol import Command, Stream
from haengma.gtp.session import Session
from haengma.rules.grid import colour_sign
from haengma.search.multi_pv import Candidate, analyse

_SHARE_FOR_ANALYSIS = 0.3  # of a move's time, when it analyses and then moves
_SECONDS_FOR_ANALYSIS = 0.3  # where no clock limits the move
_HALVING_GAP = 0.01  # in win rate: a move that is this far from the best gets half as many visits
_VISITS_PER_RIVAL = 200  # are added to the total, so that a bad move's one visit weighs little
_DEVIATION_PER_SPREAD = math.pi / math.sqrt(3)  # of a logistic distribution

Report = Callable[[list[Candidate]], str]


class AnalysisCommands:
    """They analyse a session's board with its player's search."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def commands(self) -> dict[str, Command]:
        """The commands by name. Any input ends an analysis, so `stop` has nothing left to do."""
        return {
            "lz-analyze": lambda *words: self._analyse(words, is_katago=False),
            "kata-analyze": lambda *words: self._analyse(words, is_katago=True),
            "lz-genmove_analyze": lambda *words: self._analyse_and_move(words, is_katago=False),
            "kata-genmove_analyze": lambda *words: self._analyse_and_move(words, is_katago=True),
            "stop": lambda: None,
        }

    def _analyse(self, words: Sequence[str], is_katago: bool) -> Stream:
        options = parse_analysis(words, self._session.board)
        return Stream(
            _timed(*self._start(options, is_katago), options.interval), ends_on_input=True
        )

    def _analyse_and_move(self, words: Sequence[str], is_katago: bool) -> Stream:
        """The player knows nothing of moves to avoid, so with those the analysis chooses."""
        session, start = self._session, time.monotonic()
        options = parse_analysis(words, session.board)
        mover = options.side or session.board.to_move
        seconds, (analysis, report) = (
            session.limits_for(mover).seconds,
            self._start(options, is_katago),
        )
        share = 1 if options.avoid else _SHARE_FOR_ANALYSIS
        end = start + (_SECONDS_FOR_ANALYSIS if seconds is None else share * seconds)

        def lines() -> Iterator[str | None]:
            last = yield from _timed(analysis, report, options.interval, end)
            vertex = last[0].move if options.avoid else None
            yield f"play {session.move(mover, spent=time.monotonic() - start, vertex=vertex)}"
            session.ponder()

        return Stream(lines(), ends_on_input=False)

    def _start(
        self, options: AnalysisOptions, is_katago: bool
    ) -> tuple[Iterator[list[Candidate]], Report]:
        player = self._session.player
        board = self._session.by_area(options.side)
        searches = analyse(player.searcher(board), board, options.avoid, options.min_moves)
        analysis = map(_capped, searches)
        if not is_katago:
            return analysis, lambda found: _leela_line(found[: options.max_moves])
        _, spread, ownership = player.evaluators(board)[0].estimate(board)
        rows = ownership.reshape(-1, board.width)[::-1] * colour_sign(board.to_move)
        tail = " ownership " + " ".join(f"{share:.3f}" for share in rows.flat)
        tail = tail if "ownership" in options.switched_on else ""
        shared = _DEVIATION_PER_SPREAD * spread, "rootinfo" in options.switched_on
        return analysis, lambda found: _katago_line(found[: options.max_moves], *shared) + tail


def _capped(candidates: list[Candidate]) -> list[Candidate]:
    """The main search has shown the others to be no better than its move, whatever theirs say."""
    return [
        each._replace(
            win_probability=min(each.win_probability, candidates[0].win_probability),
            lead=min(each.lead, candidates[0].lead),
        )
        for each in candidates
    ]


def _timed(
    analysis: Iterator[list[Candidate]], report: Report, interval: float, end: float = math.inf
) -> Generator[str | None, None, list[Candidate]]:
    """A line at once, one for each interval, and one at the `end`. None is a chance to stop."""
    due = 0.0
    while True:
        candidates, now = next(analysis), time.monotonic()
        is_due = bool(candidates) and now >= min(due, end)
        due = now + interval if is_due else due
        yield report(candidates) if is_due else None
        if is_due and now >= end:
            return candidates


def visits_of(candidates: list[Candidate]) -> list[int]:
    """The work so far, shared out as a Monte Carlo search would have: mostly to the best move.

    Clients take the move with most visits for the best, and the mean of the win rates, weighted by
    visits, for the position's. That mean is within 1.2% of the first candidate's win rate.
    """
    best, *rivals = candidates
    total = sum(each.work for each in candidates) + _VISITS_PER_RIVAL * len(rivals)
    gaps = [(each.win_probability - best.win_probability) / _HALVING_GAP for each in rivals]
    weights = [0.5 / (1 + gap * gap) / max(len(rivals) / 7, 1) for gap in gaps]
    visits = [max(int(total * weight / (1 + sum(weights))), 1) for weight in weights]
    return [total - sum(visits), *visits]


def _line(candidates: list[Candidate], figures: Callable[[Candidate], str]) -> str:
    return " ".join(
        f"info move {each.move} visits {visits} {figures(each)} order {order}"
        f" pv {' '.join(each.line)}"
        for order, (each, visits) in enumerate(zip(candidates, visits_of(candidates), strict=True))
    )


def _leela_line(candidates: list[Candidate]) -> str:
    """Alpha-beta has no confidence bound, so `lcb` repeats the win rate."""

    def figures(each: Candidate) -> str:
        rate, prior = round(10_000 * each.win_probability), round(10_000 * each.prior)
        return f"winrate {rate} prior {prior} lcb {rate}"

    return _line(candidates, figures)


def _katago_line(candidates: list[Candidate], deviation: float, with_root: bool) -> str:
    def value(each: Candidate) -> str:
        leads = (f"{key} {each.lead:.2f}" for key in ("scoreMean", "scoreLead", "scoreSelfplay"))
        rate, utility = each.win_probability, 2 * each.win_probability - 1
        return (
            f"utility {utility:.4f} winrate {rate:.4f} {' '.join(leads)} scoreStdev {deviation:.2f}"
        )

    def figures(each: Candidate) -> str:
        return f"{value(each)} prior {each.prior:.4f} lcb {each.win_probability:.4f}"

    root = f" rootInfo visits {sum(visits_of(candidates))} {value(candidates[0])}"
    return _line(candidates, figures) + (root if with_root else "")
