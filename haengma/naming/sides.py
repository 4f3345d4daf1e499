"""The diagrams of moves along the side of the board, which lies below each."""

from haengma.naming.diagrams import Rule

SIDES = (
    Rule("monkey jump", "endgame", "makes a monkey jump from {A}, under {P}", """
        ? p p p p
        A . . p p
        - . . * .
        # # # # #
    """),
    Rule("small monkey jump", "endgame", "makes a small monkey jump from {A}, under {P}", """
        ? p p p
        A . . p
        - . * .
        # # # #
    """),
    Rule("slide", "opening", "slides from {A} to the second line, under {P}", """
        ? p p p     ? p p p p
        A . . p     A . . . p
        - . * .     - . . * .
        ? . . .     ? . . . .
    """, lines=(2,)),
    Rule("press", "opening", "presses {P} down with a knight's move from {A}", """
        A . . .
        . . * .
        ? P . .
    """, lines=(4,)),
    Rule("shoulder hit", "opening", "hits the shoulder of {P}", """
        . . .
        . * .
        P . .
        . ? ?
    """, lines=(4, 5)),
    Rule("one-space pincer", "opening", "pincers {P}, one space away", """
        a a - . . . .     a a - . . . .     a a - P . . .
        a a - P . * .     a a - . . * .     a a - . . * .
        a a - . . . .     a a - P . . .     a a - . . . .
    """, lines=(3, 4)),
    Rule("two-space pincer", "opening", "pincers {P}, two spaces away", """
        a a - . . . . .     a a - . . . . .     a a - P . . . .
        a a - P . . * .     a a - . . . * .     a a - . . . * .
        a a - . . . . .     a a - P . . . .     a a - . . . . .
    """, lines=(3, 4)),
    Rule("three-space pincer", "opening", "pincers {P}, three spaces away", """
        a a - . . . . . .     a a - . . . . . .     a a - P . . . . .
        a a - P . . . * .     a a - . . . . * .     a a - . . . . * .
        a a - . . . . . .     a a - P . . . . .     a a - . . . . . .
    """, lines=(3, 4)),
    Rule("cap", "opening", "caps {P}", """
        . . .
        . * .
        . . .
        . P .
    """, lines=(5, 6, 7)),
    Rule("invasion", "opening", "invades between {PQ}", """
        p p p . . . q q q
        p p p . * . q q q
        o o o . . . o o o
    """, lines=(3,)),
    Rule("checking extension", "opening", "extends from {A} to check {P}", """
        a a a a . . . . . p     a a a a . . . . p
        a a a a . . * . . p     a a a a . . * . p
        ? ? ? ? . . . . . ?     ? ? ? ? . . . . ?
    """, lines=(3,), clear=5),
    Rule("two-space extension", "opening", "extends two spaces along the side from {A}", """
        ? . . . .
        A . . * .
        ? . . . .
    """, lines=(3, 4), clear=4),
    Rule("three-space extension", "opening", "extends three spaces along the side from {A}", """
        a . . . . .
        a . . . * .
        a . . . . .
    """, lines=(3, 4), clear=4),
    Rule("splitting move", "opening", "splits the side between {PQ}", """
        p p p p . . . . . . . q q q q
        p p p p . . . * . . . q q q q
        ? ? ? ? . . . . . . . ? ? ? ?
    """, lines=(3,), clear=7),
    Rule("long extension", "opening", "extends widely along the side from {A}", """
        a a . . . . . .
        a a . . . . * .
        a a . . . . . .
    """, lines=(3, 4), clear=5),
    Rule("approach", "opening", "approaches {P} along the side", """
        p p . . .
        p p . * .
        p p . . .
    """, lines=(3, 4), clear=7),
    Rule("big point", "opening", "takes a big point on the open side", """
        . . . . . . . . . . .
        . . . . . * . . . . .
        . . . . . . . . . . .
    """, lines=(3, 4), clear=7),
)  # fmt: skip
