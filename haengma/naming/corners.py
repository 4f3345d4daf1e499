"""The diagrams of the first moves in a corner."""

from haengma.naming.diagrams import Rule, Stones
from haengma.rules.state import BoardState


def _is_large(board: BoardState, _: Stones) -> bool:
    """On a board narrower than this, the sixth line is nearer to the next corner."""
    return min(board.width, board.height) >= 11


CORNERS = (
    Rule("3-3 invasion", "opening", "invades at the 3-3 point, under {P}", """
        # o o o o o     # o o o o o
        # o o . P o     # o o . . p
        # o . * . o     # o . * . p
        # o o . o o     # o o . o o
        # ? ? ? ? ?     # ? ? ? ? ?
        # # # # # #     # # # # # #
    """, lines=(3,)),
    Rule("knight's enclosure", "opening", "encloses the corner with a knight's move from {A}", """
        # . . . . . .     # . . . . . .
        # . . A . . .     # . . * . . .
        # . . . . * .     # . . . . A .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # # # # # # #     # # # # # # #
    """, clear=4),
    Rule("knight's enclosure", "opening", "encloses the corner with a knight's move from {A}", """
        # . . . . . . .
        # . . . A . . .
        # . . . . . * .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("one-space enclosure", "opening", "encloses the corner with a one-space jump from {A}", """
        # . . . . . .     # . . . . . .
        # . . A . * .     # . . * . A .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # # # # # # #     # # # # # # #
    """, clear=4),
    Rule("one-space enclosure", "opening", "encloses the corner with a one-space jump from {A}", """
        # . . . . . . .
        # . . . A . * .
        # . . . . . . .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("large knight's enclosure", "opening",
         "encloses the corner with a large knight's move from {A}", """
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # . . A . . . .     # . . * . . . .     # . . . A . . . .
        # . . . . . * .     # . . . . . A .     # . . . . . . * .
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # # # # # # # #     # # # # # # # #     # # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("two-space enclosure", "opening", "encloses the corner with a two-space jump from {A}", """
        # . . . . . . .     # . . . . . . .
        # . . A . . * .     # . . * . . A .
        # . . . . . . .     # . . . . . . .
        # . . . . . . .     # . . . . . . .
        # . . . . . . .     # . . . . . . .
        # # # # # # # #     # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("knight's approach", "opening", "approaches {P} with a knight's move", """
        # . . . . . .     # . . . . . .
        # . . P . . .     # . . * . . .
        # . . . . * .     # . . . . P .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # # # # # # #     # # # # # # #
    """, clear=4),
    Rule("knight's approach", "opening", "approaches {P} with a knight's move", """
        # . . . . . . .
        # . . . P . . .
        # . . . . . * .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("one-space approach", "opening", "approaches {P} with a one-space jump", """
        # . . . . . .     # . . . . . .
        # . . P . * .     # . . * . P .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # . . . . . .     # . . . . . .
        # # # # # # #     # # # # # # #
    """, clear=4),
    Rule("one-space approach", "opening", "approaches {P} with a one-space jump", """
        # . . . . . . .
        # . . . P . * .
        # . . . . . . .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("large knight's approach", "opening", "approaches {P} with a large knight's move", """
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # . . P . . . .     # . . * . . . .     # . . . P . . . .
        # . . . . . * .     # . . . . . P .     # . . . . . . * .
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # . . . . . . .     # . . . . . . .     # . . . . . . . .
        # # # # # # # #     # # # # # # # #     # # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("two-space approach", "opening", "approaches {P} with a two-space jump", """
        # . . . . . . .     # . . . . . . . .
        # . . P . . * .     # . . . P . . * .
        # . . . . . . .     # . . . . . . . .
        # . . . . . . .     # . . . . . . . .
        # . . . . . . .     # . . . . . . . .
        # # # # # # # #     # # # # # # # # #
    """, clear=4, when=_is_large),
    Rule("4-4 point", "opening", "takes the 4-4 point in an open corner", """
        # . . . * . . .
        # . . . . . . .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, lines=(4,), clear=8),
    Rule("3-4 point", "opening", "takes the 3-4 point in an open corner", """
        # . . . * . . .
        # . . . . . . .
        # . . . . . . .
        # # # # # # # #
    """, lines=(3,), clear=8),
    Rule("3-3 point", "opening", "takes the 3-3 point in an open corner", """
        # . . * . .
        # . . . . .
        # . . . . .
        # # # # # #
    """, lines=(3,), clear=8),
    # These are drawn too wide for 9x9, where they are in the middle of a side.
    Rule("3-5 point", "opening", "takes the 3-5 point in an open corner", """
        # . . . . * . . . . .
        # . . . . . . . . . .
        # . . . . . . . . . .
        # # # # # # # # # # #
    """, lines=(3,), clear=8),
    Rule("4-5 point", "opening", "takes the 4-5 point in an open corner", """
        # . . . . * . . . . .
        # . . . . . . . . . .
        # . . . . . . . . . .
        # . . . . . . . . . .
        # # # # # # # # # # #
    """, lines=(4,), clear=8),
)  # fmt: skip
