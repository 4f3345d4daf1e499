"""Reading a recorder's log into a tree."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from haengma.errors import HaengmaError
from haengma.kernels import Array
from haengma.rules import Colour
from haengma.rules.grid import NO_POINT, vertex_of
from haengma.search import recorder as log
from haengma.search import tree
from haengma.search.deepening import SearchResult
from haengma.search.opinions import WHOLE
from haengma.search.recorder import Recorder
from haengma.search.scores import INFINITY, POINT, PROVEN
from haengma.search.stack import PLY
from haengma.search.tree import SearchTrace, TreeMove, TreeNode

_ENDINGS = {
    log.GAME_OVER: "game over",
    log.TABLE_CUTOFF: "transposition table",
    log.STAND_PAT: "static score",
}
_OPEN_END = (PROVEN + INFINITY) // 2  # penalties shift an infinite bound, but never this far


def trace_of(result: SearchResult, recorder: Recorder, to_move: Colour) -> SearchTrace:
    """The result of a search for `to_move`, with all that its recorder has seen."""
    tally = recorder.tally
    if tally.finished_events > len(recorder.events) or tally.finished_picks > len(recorder.picks):
        raise HaengmaError("the tree is too large to record: ask for fewer plies, or search less")
    return SearchTrace(
        **vars(result),
        tree=_Reader(recorder).root(to_move) if tally.finished_events else None,
        pruned=int(tally.pruned),
        beyond_horizon=int(tally.beyond_horizon),
        cutoffs=int(tally.cutoffs),
        first_move_cutoffs=int(tally.first_move_cutoffs),
    )


class _Reader:
    """Goes through the events of the last finished search of the root, as `negamax` made them."""

    def __init__(self, recorder: Recorder) -> None:
        events = recorder.events[: recorder.tally.finished_events]
        # Every entry but the root's is matched by a return.
        is_entry, is_return = events["kind"] == log.ENTERED, events["kind"] == log.RETURNED
        open_entries = np.cumsum((is_entry.astype(int) - is_return)[::-1])
        events = events[-1 - int(np.argmax(open_entries == 1)) :]
        columns = events["kind"].tolist(), events["move"].tolist(), *events["numbers"].T.tolist()
        self._events: deque[tuple[int, int, int, int, int]] = deque(zip(*columns, strict=True))
        self._events.append((log.RETURNED, NO_POINT, -int(recorder.tally.finished_score), 0, 0))
        self._picks = recorder.picks

    def root(self, to_move: Colour) -> TreeNode:
        """The whole tree."""
        return self._node(to_move)[0]

    def _node(self, to_move: Colour) -> tuple[TreeNode, int, int]:
        """The next position, with the move that led to it and that move's penalty."""
        _, depth, alpha, beta = self._take()
        ending, table_move, moves = _ENDINGS.get(self._next_kind()), NO_POINT, list[TreeMove]()
        if ending:
            self._take()
        elif self._next_kind() == log.ORDERED:
            table_move, key, picks_so_far, _ = self._take()
            moves = self._moves(to_move, depth, self._candidates(key, picks_so_far))
        others, share = self._take()[1:3] if self._next_kind() == log.MIXED else (0, 0)
        move, parents_score, penalty, _ = self._take()
        window, score = (_bound(alpha), _bound(beta)), -parents_score / POINT
        first = None if table_move == NO_POINT else vertex_of(table_move)
        node = TreeNode(to_move.letter, depth / PLY, *window, score, ending, first, tuple(moves))
        if share:
            node = replace(node, share=share / WHOLE, others=others / POINT)
        return node, move, penalty

    def _moves(self, to_move: Colour, depth: int, others: dict[int, TreeMove]) -> list[TreeMove]:
        """What became of each move that the picker kept, and then the `others`."""
        kept: dict[int, TreeMove] = {}
        while self._next_kind() == log.LISTED:
            point, cost, _, _ = self._take()
            picked = others.pop(point, TreeMove(vertex_of(point), 0, None))
            probability = picked.probability or math.exp(-cost / PLY)
            kept[point] = replace(picked, probability=probability, skipped=tree.SUPERKO)

        # Each now gets its real fate. Only superko passes over a move without an event.
        while (kind := self._next_kind()) not in (log.MIXED, log.RETURNED):
            if kind == log.ENTERED:
                child, point, penalty = self._node(to_move.opponent)
                searched = replace(kept[point], skipped=None, penalty=penalty / POINT)
                kept[point] = replace(searched, searches=(*searched.searches, child))
            elif kind == log.OUT_OF_REACH:
                point = self._take()[0]
                rule = tree.FRACTIONAL_DEPTH if depth > 0 else tree.QUIESCENCE
                kept[point] = replace(kept[point], skipped=rule)
            else:
                point, order = self._take()[0], list(kept)
                kept[point] = replace(kept[point], cutoff=True)
                for later in order[order.index(point) + 1 :]:
                    kept[later] = replace(kept[later], skipped=tree.CUTOFF)
        return [*kept.values(), *sorted(others.values(), key=_likeliest_first)]

    def _candidates(self, key: int, picks_so_far: int) -> dict[int, TreeMove]:
        """By point: the moves of the picker's latest run on a position, as if it had kept none."""
        runs = np.flatnonzero(self._picks["key"][:picks_so_far] == key)
        if not len(runs):
            return {}
        pick = self._picks[runs[-1]]
        chances = pick["chances"][:, : pick["count"]]
        gammas, priors = _shares(chances[log.BY_GAMMAS]), _shares(chances[log.AFTER_SYMMETRY])
        rules = {
            tree.MOVE_FILTER: chances[log.AFTER_FILTERS] == 0,
            tree.SYMMETRY: chances[log.AFTER_SYMMETRY] == 0,
            tree.MOVE_COUNT if pick["reached_max_moves"] else tree.MASS: chances[log.LEFT_OVER] > 0,
        }
        skipped = np.select(list(rules.values()), list(rules), tree.SUPERKO).tolist()
        return {
            point: TreeMove(vertex_of(point), priors[index], gammas[index], skipped[index])
            for index, point in enumerate(pick["candidates"][: pick["count"]].tolist())
        }

    def _next_kind(self) -> int:
        return self._events[0][0]

    def _take(self) -> tuple[int, int, int, int]:
        """The next event's move and numbers."""
        return self._events.popleft()[1:]


def _bound(score: int) -> float | None:
    return None if abs(score) > _OPEN_END else score / POINT


def _shares(chances: Array) -> list[float]:
    return (chances / (chances.sum() or 1)).tolist()


def _likeliest_first(move: TreeMove) -> tuple[float, float]:
    return -move.probability, -(move.gamma_probability or 0)
