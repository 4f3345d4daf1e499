"""From claims to a fate: both players try to prove theirs, until the two bounds meet."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from haengma.patterns.eyespaces import DIES, KO, LIVES
from haengma.rules.grid import NO_POINT, PASS, opponent
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.proof_settings import Budget

_FIRST_TURN, _LONGEST_TURN = 100, 4000  # nodes
_ODDS = 4  # the side that is expected to win gets so many times the other's nodes


@dataclass
class Fate:
    """What is known of a group's fate: that it is from `low` to `high`.

    `move` gets the mover its bound, unless that is its worst. `zone` has all the proofs' zones.
    """

    low: int = DIES
    high: int = LIVES
    move: int = NO_POINT
    zone: set[int] = field(default_factory=set)

    @property
    def is_exact(self) -> bool:
        """Whether the bounds have met."""
        return self.low == self.high


def claim_of(search: GroupSearch, prover: int, fate: int, is_framed: bool) -> Claim:
    """A frame only helps the attacker, so the defender's proof is always on the real board."""
    return Claim(prover, fate, is_framed and prover != search.defender)


def claims_of(search: GroupSearch, fate: int, is_framed: bool) -> list[Claim]:
    """What the two players must prove, for a fate to be exact."""
    sides = search.defender, opponent(search.defender)
    return [
        claim_of(search, side, fate, is_framed) for side in sides if fate != search.worst_for(side)
    ]


def find_fate(
    search: GroupSearch, budget: Budget, *, is_framed: bool = False, expected: int | None = None
) -> Fate:
    """That of the search's position. Without an `expected` one, the mover first tries for a ko."""
    fate, mover = Fate(), search.board.to_move
    defends = mover == search.defender
    aim = KO if expected is None else expected
    threshold = aim if defends else aim + 1
    while not fate.is_exact:
        threshold = min(max(threshold, fate.low + 1), fate.high)
        claims = [Claim(search.defender, threshold)]
        claims.append(Claim(opponent(search.defender), threshold - 1, is_framed))
        is_defender_favoured = defends if expected is None else expected >= threshold
        won, move = prove_either(search, claims if is_defender_favoured else claims[::-1], budget)
        if won is None:
            break
        if won.prover == search.defender:
            fate.low = won.fate
        else:
            fate.high = won.fate
        fate.move = move if won.prover == mover else fate.move
        if not won.is_framed:
            fate.zone.update(search.zone())
    return fate


def fate_in_steps(
    search: GroupSearch, budget: Budget, expected: int | None = None
) -> tuple[Fate, Fate]:
    """The fate in the frame, and then on the real board, if the frame has shown what to expect."""
    framed = find_fate(search, budget.part(0.7), is_framed=True, expected=expected)
    return framed, find_fate(search, budget, expected=framed.low) if framed.is_exact else Fate()


def movers_bound(search: GroupSearch, fate: Fate) -> int:
    """The fate that the mover is sure to get, or to better."""
    return fate.low if search.board.to_move == search.defender else fate.high


def prove_either(
    search: GroupSearch, claims: list[Claim], budget: Budget
) -> tuple[Claim | None, int]:
    """Which of two opposite claims is proven, and the mover's move. The first is the favourite."""
    shares, turn = dict(zip(claims, (_ODDS, 1), strict=False)), _FIRST_TURN
    while shares and budget.nodes and budget.seconds:
        for claim, share in list(shares.items()):
            verdict = search.ask(claim, min(turn * share // _ODDS, budget.nodes))
            budget.spend(verdict.nodes)
            if verdict.is_proven:
                return claim, verdict.move
            if verdict.is_proven is not None:
                del shares[claim]
        turn = min(2 * turn, _LONGEST_TURN)
    return None, NO_POINT


def holds_after(search: GroupSearch, move: int, claim: Claim, budget: Budget) -> bool | None:
    """Whether a claim is true after a move; None if the budget does not show."""
    step = -1 if claim.prover == search.defender else 1
    against = claim_of(search, opponent(claim.prover), claim.fate + step, True)
    with search.after(move):
        won, _ = prove_either(search, [claim, against], budget)
    return None if won is None else won == claim


def needs_no_move(search: GroupSearch, claim: Claim, budget: Budget) -> bool:
    """Whether a claim of the mover's is shown to hold after a pass. In a frame that does not count
    if the defender can do better on the real board."""
    if not holds_after(search, PASS, claim, budget):
        return False
    if not claim.is_framed:
        return True
    with search.after(PASS):
        return prove_either(search, [Claim(search.defender, claim.fate + 1)], budget)[0] is None


def first_move(search: GroupSearch, claim: Claim, liked: Sequence[int], budget: Budget) -> int:
    """The first of some `liked` moves that keeps a proven claim of the mover's, or else the proof's
    own. A mover with nothing to prove plays what it likes best."""
    if claim.prover != search.board.to_move:
        return liked[0]
    own = search.ask(claim, _FIRST_TURN).move
    for move in liked:
        if move == own or holds_after(search, move, claim, budget.part(0.5)):
            return move
    return PASS if own == NO_POINT else own
