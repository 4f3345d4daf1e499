"""Showing positions to another engine, with as few commands as will do."""

import json

from haengma.gtp.client import Client, RefusalError
from haengma.records.game import steps_of
from haengma.rules import Board
from haengma.rules.grid import vertex_of

# The rules by which our search counts, as KataGo names them.
_RULES = {
    "ko": "POSITIONAL",
    "scoring": "AREA",
    "tax": "NONE",
    "suicide": False,
    "hasButton": False,
    "whiteHandicapBonus": "0",
    "friendlyPassOk": False,
}
SET_RULES = f"kata-set-rules {json.dumps(_RULES, separators=(',', ':'))}"


class RemoteBoard:
    """An engine's board. Most positions are only a few moves from the one before."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._size: tuple[int, int] | None = None
        self._shown: list[tuple[int, int, bool]] = []  # the steps on the engine's board

    def ask(self, board: Board, question: str) -> str:
        """Set up a position with its komi, and ask about it."""
        try:
            return self._client.ask(*self._lead_to(board), f"komi {board.komi}", question)
        except RefusalError:
            self._shown = []
            raise

    def _lead_to(self, board: Board) -> list[str]:
        commands, steps = [], steps_of(board).tolist()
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
