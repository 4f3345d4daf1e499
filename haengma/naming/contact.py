"""The diagrams of moves that touch an enemy stone, the most telling first."""

from haengma.naming.diagrams import Rule

CONTACT = (
    Rule("double hane", "contact", "plays a double hane from {A} around {P}", """
        ? ? o ?
        ? . * o
        . A P o
        X O . ?
    """),
    Rule("hane at the head", "contact", "hanes at the head of {P}", """
        ? ? ?     ? x ?
        ? x ?     X P .
        X P .     X P .
        X P .     X P .
        . * o     . * o
        ? . ?     ? . ?
    """),
    Rule("block", "contact", "blocks {P}", """
        X P X
        o * o
        ? o ?
    """),
    Rule("hane", "contact", "hanes from {A} around {P}", """
        A P ?
        . * o
        ? o ?
    """),
    Rule("turn", "contact", "turns from {A} around {P}", """
        X P .
        A * .
        ? . ?
        ? + ?
    """),
    Rule("block", "contact", "blocks {P}", """
        X P
        A *
        ? x
    """),
    Rule("block", "contact", "blocks {P} on the {line} line", """
        ? X o
        x * P
    """, lines=(1, 2, 3)),
    Rule("crawl", "contact", "crawls along the {line} line under {P}", """
        o P o
        A * o
        ? x ?
    """, lines=(1, 2, 3)),
    Rule("push", "contact", "pushes from {A} along {P}", """
        o P o
        A * o
        ? x ?
    """),
    Rule("block", "contact", "blocks {P}", """
        o P X
        X * ?
        ? x ?
    """),
    Rule("bump", "contact", "bumps from {A} into {P}", """
        ? P ?
        - * -
        ? A ?
    """),
    Rule("clamp", "contact", "clamps {P} between itself and {A}", """
        ? A ?
        o P o
        - * -
        ? o ?
    """),
    Rule("diagonal attachment", "contact", "attaches diagonally from {A} to {P}", """
        o P o
        - * .
        ? . A
    """),
    Rule("attachment across", "contact", "attaches across the knight's move between {P}", """
        o P . a
        . * . a
        o . P a
    """),
    Rule("nose attachment", "contact", "attaches on the nose of {P}", """
        . P .
        . P .
        . * .
        o - o
    """),
    Rule("attachment underneath", "contact", "attaches underneath {P}", """
        o P o
        . * .
        o - o
    """, lines=(1, 2)),
    Rule("attachment", "contact", "attaches to {P}", """
        o P o
        - * -
        o - o
    """),
)  # fmt: skip
