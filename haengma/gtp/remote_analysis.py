"""Asking another engine what positions are worth, so that its settings do not bias the answers."""

import contextlib
import math
import time

from haengma.errors import HaengmaError
from haengma.gtp.client import Client, RefusalError
from haengma.gtp.remote_board import RemoteBoard, rules_command
from haengma.player.pass_and_resign import scored_by_area
from haengma.rules import Board, Colour
from haengma.rules.rule_sets import PLAIN_AREA, RuleSet

# KataGo takes only multiples of a half, and with a komi of 60 its lead may have the wrong sign.
_LARGEST_KOMI, _PROBING_KOMI = 25, 20
_SMALLEST_PROBE = 9  # on a smaller board, the first move may be worth more than that komi
_SECONDS_WITHOUT_A_LIMIT, _NO_LIMIT = 1.0, 1e9


class RemoteAnalysis:
    """An engine that reports in KataGo's format. It thinks for as long as it is set up to.

    When KataGo is to move, it plays as if against a weaker player in a handicap game, and its lead
    is then far off. So an engine that tells its limits is asked to analyse, and stopped at those.
    """

    def __init__(self, client: Client) -> None:
        self._client, self._board = client, RemoteBoard(client)
        can_analyse, can_move = (
            client.ask(f"known_command {name}") == "true"
            for name in ("kata-analyze", "kata-genmove_analyze")
        )
        if not (can_analyse or can_move):
            raise HaengmaError(
                f"{client.command!r} cannot judge moves: it knows neither kata-analyze nor"
                " kata-genmove_analyze"
            )
        self._try("kata-set-param playoutDoublingAdvantage 0")
        visits, playouts, seconds = (
            self._number(f"kata-get-param {name}")
            for name in ("maxVisits", "maxPlayouts", "maxTime")
        )
        self._must_move = not can_analyse or (can_move and math.isinf(visits))
        self._visits, self._seconds = min(visits, playouts), seconds
        if min(self._visits, seconds) > _NO_LIMIT:
            self._seconds = _SECONDS_WITHOUT_A_LIMIT
        self._rules: RuleSet | None = None
        self._takes_rules = False
        self._signs: dict[Colour, int] = {}  # by mover: what makes a reported lead Black's

    def analyse(self, board: Board, rules: RuleSet) -> tuple[float, list[str]]:
        """Black's lead by these rules, and the words that start with the best line."""
        self._signs = self._signs or self._probe(board)
        self._set_rules(rules)
        board = (board if self._takes_rules else scored_by_area(board, rules.scoring)).copy()
        komi, mover = board.komi, board.to_move
        board.komi = round(2 * min(max(komi, -_LARGEST_KOMI), _LARGEST_KOMI)) / 2
        while board.moves and board.moves[-1].vertex == "pass":  # one more would end the game
            board.undo()
        board.to_move = mover
        report = self._report_on(board, self._visits)
        return self._signs[mover] * self._lead_in(report) + board.komi - komi, _after("pv", report)

    def _probe(self, like: Board) -> dict[Colour, int]:
        """With a large komi Black is surely behind, which shows for whom the engine reports."""
        is_small = min(like.width, like.height) < _SMALLEST_PROBE
        size = (_SMALLEST_PROBE,) if is_small else (like.width, like.height)
        board, signs = Board(*size, komi=_PROBING_KOMI), {}
        self._set_rules(PLAIN_AREA)
        for board.to_move in Colour:
            report = self._report_on(board, visits=1)
            # Far from a fair komi, a small network knows the winner better than the lead's sign.
            chance = _first_number(_after("winrate", report))
            is_ahead = chance > 0.5 if 0 <= chance <= 1 else self._lead_in(report) > 0
            signs[board.to_move] = -1 if is_ahead else 1
        if self._number("get_komi") not in (_PROBING_KOMI, math.inf):
            raise HaengmaError(
                f"{self._client.command!r} ignores the game's komi: take ignoreGTPAndForceKomi out"
                " of its settings"
            )
        return signs

    def _set_rules(self, rules: RuleSet) -> None:
        """An engine that has no choice of rules is taken to count area."""
        if rules != self._rules:
            self._board.clear()
            self._rules, self._takes_rules = rules, self._try(rules_command(rules)) is not None

    def _report_on(self, board: Board, visits: float) -> str:
        """The engine's last line of analysis, which starts with its best move."""
        self._board.ask(board)
        if self._must_move:
            reply = self._client.ask(f"kata-genmove_analyze {board.to_move.letter}")
            if not reply.lower().endswith("resign"):
                self._client.ask("undo")
            report = next((it for it in reply.splitlines()[::-1] if it.startswith("info ")), "")
        else:
            end = time.monotonic() + self._seconds
            report = self._client.follow(
                f"kata-analyze {board.to_move.letter} interval 1 maxmoves 1 rootInfo true",
                lambda line: _visits_in(line) >= visits or time.monotonic() >= end,
            )
        return report

    def _lead_in(self, report: str) -> float:
        if math.isinf(lead := _first_number(_after("scoreLead", report))):
            raise HaengmaError(f"{self._client.command!r} gave an analysis without a scoreLead")
        return lead

    def _try(self, command: str) -> str | None:
        """The reply, or None for a refusal."""
        with contextlib.suppress(RefusalError):
            return self._client.ask(command)
        return None

    def _number(self, command: str) -> float:
        return _first_number((self._try(command) or "").split())


def _after(key: str, report: str) -> list[str]:
    return report.partition(f" {key} ")[2].split()


def _first_number(words: list[str]) -> float:
    """Infinity stands for none."""
    with contextlib.suppress(IndexError, ValueError):
        if math.isfinite(number := float(words[0])):
            return number
    return math.inf


def _visits_in(report: str) -> float:
    return _first_number(_after("rootInfo visits", report) or _after("visits", report))
