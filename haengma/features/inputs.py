"""The boolean features that interact in a network, which are its *inputs*, numbered in one series.

They are the move's surroundings, its grade on each scale, its level in each small group that has a
kernel, its part in a ladder, and a grade for the probability that the gammas alone give it.

Each of those has its own *slot*, which holds 1 + the number of an input, or 0 for none. Two moves'
inputs can then be compared slot by slot.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from haengma.features import (
    fights,
    history,
    life,
    neighbours,
    pattern_features,
    place,
    surroundings,
)
from haengma.features.context import FeatureContext
from haengma.features.extractor import Extractor, Plan
from haengma.features.group import NONE
from haengma.features.scale import VALUES
from haengma.features.surroundings import CELL_COUNT, CELL_INPUTS, RECENT_INPUTS, RECENT_MOVES
from haengma.kernels import Array, kernel
from haengma.kernels.masks import WORD, list_nonzero
from haengma.rules.state import BoardState

_DISTANCES = (*range(2, 13), 14, 17, 21, 26)
_FEW = (0, 1, 2, 3, 4, 6, 9, 14)

SCALES = {
    scale.name: scale
    for scale in (
        place.LINE.by(*range(1, 9)),
        place.OTHER_LINE.by(*range(1, 11)),
        place.PHASE.by(0, 1, 2, 4, 6, 9, 12, 16, *range(20, 76, 5)),
        place.ONE_WAY,
        place.OTHER_WAY,
        history.DISTANCE.by(*_DISTANCES),
        history.DISTANCE_BEFORE.by(*_DISTANCES),
        history.THIRD_DISTANCE.by(*_DISTANCES),
        history.FOURTH_DISTANCE.by(*_DISTANCES),
        history.QUIET.by(*range(1, 11), 13, 17, 24),
        history.JUMP.by(2, 3, 4, 6, 9, 14),
        history.LAST_MOVE,
        history.KO,
        history.FATE.by(*range(1, 6)),
        history.FATE_BEFORE.by(*range(1, 6)),
        neighbours.OWN_LIBERTIES.by(*range(1, 7), 8),
        neighbours.ENEMY_LIBERTIES.by(*range(1, 7), 8),
        neighbours.OWN_SIZE.by(*_FEW),
        neighbours.ENEMY_SIZE.by(*_FEW),
        neighbours.OWN_BLOCKS.by(0, 1, 2, 3),
        neighbours.ENEMY_BLOCKS.by(0, 1, 2, 3),
        neighbours.LIBERTIES_AFTER.by(*range(7), 8),
        neighbours.ENEMY_LIBERTIES_AFTER.by(*range(7), 8),
        neighbours.OWN_NEAREST.by(*range(1, 8)),
        neighbours.ENEMY_NEAREST.by(*range(1, 8)),
        life.OWN_REACH,
        life.ENEMY_REACH,
        life.OWN_ROOM,
        life.ENEMY_ROOM,
        life.OWN_STAKE,
        life.ENEMY_STAKE,
        life.OWN_EYE,
        life.ENEMY_EYE,
        pattern_features.urgency(1),
        pattern_features.LATER.by(*range(0, 80, 8)),
        pattern_features.RADIUS.by(3, 4, 5, 6, 7, 8, 10, 12, 14),
        pattern_features.OPENING,
    )
}
MAX_GROUP_LEVELS = 256
MAX_GROUPS = 64
MAX_INPUTS = CELL_COUNT + RECENT_MOVES + len(SCALES) + MAX_GROUPS + 2  # of one move
MAX_SLOTS = -(-(surroundings.SLOTS + len(SCALES) + MAX_GROUPS + 2) // WORD) * WORD

_PRIOR_BUCKETS = 32
_BUCKETS_PER_NAT = 2.5


class InputLayout(NamedTuple):
    """Inputs as kernels see them."""

    planes: Array  # by scale
    inputs: Array  # by scale and value in its plane
    groups: Array  # rows of the group's place in the extractor, and the input for its level 1
    first_role: int
    first_prior: int


class Inputs:
    """The inputs for some of the SCALES and some of an extractor's groups, by their names."""

    def __init__(self, extractor: Extractor, scales: Sequence[str], groups: Sequence[str]) -> None:
        self.extractor = extractor
        self.scales, self.groups = list(scales), list(groups)
        self._sentences = [(name, each) for name in scales for each in SCALES[name].sentences]
        first = CELL_INPUTS + RECENT_INPUTS
        starts = np.cumsum([first, *(len(SCALES[name].names) for name in scales)])
        inputs = [start + SCALES[name].grades for name, start in zip(scales, starts, strict=False)]
        group_inputs = []
        for name in groups:
            index = extractor.names.index(name)
            group_inputs.append((index, first + len(self._sentences)))
            self._sentences += [(name, each) for each in extractor.groups[index].levels.values()]
        first_role = first + len(self._sentences)
        self._sentences += [("ladder", each) for each in fights.LADDER_ROLES.values()]
        self.layout = InputLayout(
            np.array([SCALES[name].plane for name in scales], np.int64),
            np.array(inputs, np.uint16).reshape(-1, VALUES),
            np.array(group_inputs, np.int64).reshape(-1, 2),
            first_role,
            first + len(self._sentences),
        )
        self.count = self.layout.first_prior + _PRIOR_BUCKETS

    @classmethod
    def all_for(cls, extractor: Extractor, left_out: Sequence[str] = ()) -> "Inputs":
        """Every scale but those `left_out`, and every group that suits."""
        groups = [
            group.name
            for group, size in zip(extractor.groups, extractor.sizes, strict=True)
            if not group.scales and group.name != "pattern" and size <= 1 + MAX_GROUP_LEVELS
        ]
        scales = [name for name in SCALES if name not in left_out]
        return cls(extractor, scales, groups[:MAX_GROUPS])

    def plan(self) -> Plan:
        """The extractor's plan, which also fills the planes that the inputs read."""
        return self.extractor.plan(
            surroundings.stone_planes, *(SCALES[name].builder for name in self.scales)
        )

    def describe(
        self, board: BoardState, context: FeatureContext, point: int, number: int
    ) -> tuple[str, str]:
        """What an input of the move on `point` belongs to, and a sentence about it."""
        kind = self.kind_of(number)
        if number < CELL_INPUTS + RECENT_INPUTS:
            return kind, surroundings.describe_surrounding(board, context, point, number)
        if number >= self.layout.first_prior:
            return kind, "the probability that the gammas give it"
        return self._sentences[number - CELL_INPUTS - RECENT_INPUTS]

    def kind_of(self, number: int) -> str:
        """What an input belongs to."""
        if number < CELL_INPUTS + RECENT_INPUTS:
            return "stones" if number < CELL_INPUTS else "last moves"
        if number >= self.layout.first_prior:
            return "gammas"
        return self._sentences[number - CELL_INPUTS - RECENT_INPUTS][0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.extractor, self.scales, self.groups)


@kernel
def fill_slots(
    board: BoardState,
    context: FeatureContext,
    layout: InputLayout,
    levels: Array,
    candidate: int,
    probability: float,
    slots: Array,
) -> int:
    """For a candidate that is not the pass. Returns how many slots there are; some stay 0."""
    point, count = context.candidates[candidate], surroundings.SLOTS
    surroundings.fill_slots(board, context, point, slots)
    for scale in range(len(layout.planes)):
        slots[count] = 1 + layout.inputs[scale, context.planes[layout.planes[scale], point]]
        count += 1
    for index in range(len(layout.groups)):
        level = levels[layout.groups[index, 0], candidate]
        slots[count] = 0 if level == NONE else layout.groups[index, 1] + level
        count += 1
    slots[count] = 1 + layout.first_role + fights.ladder_role(board, context, point)
    odds = probability / max(1 - probability, 1e-9)
    bucket = int(max(0.0, _BUCKETS_PER_NAT * (4 - np.log(odds))))
    slots[count + 1] = 1 + layout.first_prior + min(bucket, _PRIOR_BUCKETS - 1)
    return -(-(count + 2) // WORD) * WORD  # whole vectors, with none left over


@kernel
def list_inputs(slots: Array, inputs: Array) -> int:
    """List the inputs that are in some slots. Returns how many there are."""
    count = list_nonzero(slots, 0, len(slots), inputs)
    for index in range(count):
        inputs[index] = slots[inputs[index]] - 1
    return count
