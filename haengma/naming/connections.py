"""The diagrams of cutting and connecting, the most telling first."""

from haengma.naming.diagrams import Rule, apart

CUTS_AND_CONNECTIONS = (
    Rule("crosscut", "connection", "crosscuts between {P}", """
        ? - - ?
        - A P -
        - P * -
        ? - - ?
    """),
    Rule("cut", "connection", "cuts between {P}", """
        X P
        P *
    """, when=apart("P")),
    Rule("solid connection", "connection", "connects {A} solidly", """
        O A     ? ? ?
        A *     A * A
    """, when=apart("A")),
    Rule("push through", "connection", "pushes through between {P}", """
        P * P
        ? X ?
    """, when=apart("P")),
    Rule("wedge", "connection", "wedges between {P}", """
        ? . ?
        P * P
        ? . ?
    """, when=apart("P")),
)  # fmt: skip

GUARDS = (
    Rule("bamboo joint", "connection", "makes a bamboo joint with {A}", """
        A A
        . .
        A *
    """),
    Rule("hanging connection", "connection", "makes a hanging connection between {A}", """
        O A ?
        A . *
        ? . ?
    """),
    Rule("peep", "connection", "peeps at the gap between {P}", """
        x ? ?
        P . P
        o * o
    """, when=apart("P")),
    Rule("peep", "connection", "peeps at the cutting point between {P}", """
        ? P X
        . . P
        o * o
    """, when=apart("P")),
    Rule("tiger's mouth", "shape", "makes a tiger's mouth with {A}", """
        x A x     x * x
        A . *     A . A
        x . x     x . x
    """),
    Rule("table", "shape", "makes a table shape with {A}", """
        A . *     * . A     A . A     A . A
        . . -     . . -     . . -     . . -
        A A -     A A -     * A -     A * -
    """),
    Rule("empty triangle", "shape", "makes an empty triangle with {A}", """
        A .     . A
        A *     A *
    """),
)  # fmt: skip
