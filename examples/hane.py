"""A feature group of one's own: `haengma train games.zip -o my.hgm --features examples/hane.py`."""

from typing import Any

from haengma.features import feature_group
from haengma.features.context import ENEMY, OWN
from haengma.features.toolkit import side, stones
from haengma.rules.grid import EMPTY, NEIGHBOURS


@feature_group("hane", {"one": "bends round one stone", "head": "bends round a longer block"})
def hane(board: Any, point: int) -> int:
    """Reaching diagonally round an enemy stone that touches an own one."""
    level = 0
    for ahead in NEIGHBOURS:
        for aside in NEIGHBOURS:
            is_bend = abs(ahead) != abs(aside) and side(board, point + aside) == EMPTY
            is_contact = side(board, point + ahead) == ENEMY
            if is_bend and is_contact and side(board, point + ahead + aside) == OWN:
                level = max(level, min(stones(board, point + ahead), 2))
    return level
