"""Showing positions to another engine, with as few commands as will do."""

import json

import numpy as np

from haengma.gtp.client import Client, RefusalError
from haengma.records.game import steps_of
from haengma.rules import Board
from haengma.rules.grid import PASS, vertex_of
from haengma.rules.rule_sets import PLAIN_AREA, RuleSet


def rules_command(rules: RuleSet) -> str:
    """The command that gives KataGo some rules. Any points for a handicap go into the komi."""
    by_area = rules.scoring == "area"
    spelt_out = {
        "ko": "POSITIONAL" if by_area else "SIMPLE",
        "scoring": rules.scoring.upper(),
        "tax": "NONE" if by_area else "SEKI",
        "suicide": rules.allows_suicide,
        "hasButton": False,
        "whiteHandicapBonus": "0",
        "friendlyPassOk": False,
    }
    return f"kata-set-rules {json.dumps(spelt_out, separators=(',', ':'))}"


SET_RULES = rules_command(PLAIN_AREA)  # those by which our search counts


class RemoteBoard:
    """An engine's board. Most positions are only a few moves from the one before."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._size: tuple[int, int] | None = None
        self._shown: list[tuple[int, int, bool]] = []  # the steps on the engine's board

    def clear(self) -> None:
        """Take every stone off."""
        self._shown = []
        self._client.ask("clear_board")

    def ask(self, board: Board, *questions: str) -> str:
        """Set up a position with its komi, and return the reply to the last of any questions."""
        try:
            return self._client.ask(*self._lead_to(board), f"komi {board.komi}", *questions)
        except RefusalError:
            self._shown = []
            raise

    def _lead_to(self, board: Board) -> list[str]:
        commands, steps = [], _steps_to_show(board)
        if self._size != (board.width, board.height):
            self._size, self._shown = (board.width, board.height), []
            commands.append(f"boardsize {':'.join(map(str, dict.fromkeys(self._size)))}")
        pairs = enumerate(zip(self._shown, steps, strict=False))
        same = next((n for n, (old, new) in pairs if old != new), min(len(self._shown), len(steps)))
        surplus, self._shown = len(self._shown) - same, steps
        same = same if surplus < same else 0
        commands += ["undo"] * surplus if same else ["clear_board"]
        commands += [f"play {' bw'[side]} {vertex_of(point)}" for point, side, _ in steps[same:]]
        return commands


def _steps_to_show(board: Board) -> list[tuple[int, int, bool]]:
    """The suicide of a single stone changes nothing, and KataGo refuses it under any rules."""
    steps, past = steps_of(board), board.state.history[: board.state.move_count]
    changes = (np.diff(past["hash"], append=board.state.hash) != 0) | (past["point"] == PASS)
    return steps[np.append(np.ones(len(steps) - len(past), bool), changes)].tolist()
