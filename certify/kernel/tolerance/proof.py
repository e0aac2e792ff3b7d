"""What every proof about the members of a tolerance has in common. It rests on a finished proof about the centre."""

from __future__ import annotations

from typing import ClassVar

from flint import arb

from certify.exact.real import Real
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Bound, Proof, Rules, Value
from certify.kernel.tolerance.members import UNKNOWN, Members


def between(name: str, lower: arb = UNKNOWN, upper: arb = UNKNOWN) -> Bound:
    """Bounds at the outer ends of two balls. A ball that is not finite gives none."""
    low = Real.of(lower.mid().fmpq() - lower.rad().fmpq()) if lower.is_finite() and lower > 0 else None
    return Bound(name, low, Real.of(upper.mid().fmpq() + upper.rad().fmpq()) if upper.is_finite() else None)


def ends(value: Value, members: Members) -> tuple[arb, arb]:
    """Balls around the lower and the upper bound on a value."""
    bits = members.tier.bits // 2
    return value.lower.enclosure(bits), UNKNOWN if value.upper is None else value.upper.enclosure(bits)


class Tolerant(Proof):
    """Whatever this proof states is true of every member. It has rules and evidence of its own.

    It comes first among the bases of a class, whose other base lends the names and the implications of its question.
    """

    rules: ClassVar[Rules] = {}
    centre: Proof

    def __init__(self, centre: Proof, members: Members) -> None:
        Proof.__init__(self, centre.dictionary, Node(centre.question, "question"))
        self.centre, self.members = centre, members
        self.verdict_names, self.value_names = centre.verdict_names, centre.value_names

    @property
    def evidence(self) -> list[JSON]:
        return [step for step, _ in self._steps]

    def accept(self, step: JSON, place: str = "tolerance.evidence") -> None:
        Proof.accept(self, step, place)

    def counts(self) -> dict[str, int | None]:
        """The dimension of a Gram matrix is its rank, which the members need not share."""
        return super().counts() | ({"dimension": None} if self.dictionary.is_gram else {})

    def of_centre(self) -> JSON:
        """The numbers that a certificate may state of the centre alone. No verdict is among them."""
        return {"values": {name: self.centre.value(name) for name in self.value_names}}

    def granted(self, claims: Node) -> JSON:
        return super().granted(claims) | {"centre": self.of_centre()}
