"""The diagrams of the ways in which a stone moves on from a friend, the shortest first."""

from haengma.naming.diagrams import Rule

STEPS = (
    Rule("descent", "shape", "descends from {A} to the {line} line", """
        ? A ?
        o * o
        ? o ?
    """, lines=(1, 2)),
    Rule("iron pillar", "shape", "makes an iron pillar under {A}", """
        - . -
        . A .
        . * .
        - . -
    """, lines=(3,)),
    Rule("stretch", "shape", "extends along the {line} line from {A}", """
        ? . ?
        A * .
        ? . ?
    """, lines=(2, 3)),
    Rule("stretch", "shape", "stretches from {A}", """
        ? - ?
        A * -
        ? - ?
    """),
    Rule("diagonal", "shape", "moves diagonally from {A}", """
        A . ?
        . * o
        ? o ?
    """),
    Rule("one-space jump", "shape", "jumps one space from {A}", """
        ? - o ?
        A . * o
        ? o o ?
    """),
    Rule("knight's move", "shape", "makes a knight's move from {A}", """
        A . o o
        o . * o
        ? o o o
    """),
    Rule("two-space jump", "shape", "jumps two spaces from {A}", """
        ? - - o o
        A . . * o
        ? o o o o
    """),
    Rule("large knight's move", "shape", "makes a large knight's move from {A}", """
        A . . o o
        o . . * o
        ? ? o o o
    """),
    Rule("diagonal jump", "shape", "jumps diagonally from {A}", """
        A . o ?
        . . . o
        o . * o
        ? o o o
    """),
    Rule("three-space jump", "shape", "jumps three spaces from {A}", """
        ? - - - o o
        A . . . * o
        ? - - - o o
    """),
)  # fmt: skip
