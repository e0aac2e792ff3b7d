"""What every proof about the members of a tolerance has in common. It rests on a finished proof about the centre."""

from __future__ import annotations

from contextlib import suppress
from typing import ClassVar

from flint import arb

from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import ROUGH, Real
from certify.exact.tiers import Arbs
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Bound, Proof, Rules, Value
from certify.kernel.tolerance.members import UNKNOWN, Members


def between(name: str, lower: arb = UNKNOWN, upper: arb = UNKNOWN) -> Bound:
    """Bounds at the outer ends of two balls. A ball that is not finite gives none."""
    low = Real.of(lower.mid().fmpq() - lower.rad().fmpq()) if lower.is_finite() and lower > 0 else None
    return Bound(name, low, Real.of(upper.mid().fmpq() + upper.rad().fmpq()) if upper.is_finite() else None)


def ends(value: Value, members: Members) -> tuple[arb, arb]:
    """Balls around the lower and the upper bound on a value."""

    def ball(x: Real) -> arb:
        best, bits = UNKNOWN, members.tier.bits
        with suppress(OutOfTime, Undecided):
            for tier in (ROUGH, Arbs(bits), Arbs(4 * bits), Arbs(16 * bits)):  # nearly dependent cells lose many bits
                if best.rel_one_accuracy_bits() < bits - 96 and (found := x.at(tier)).is_finite():
                    best = found
        return best

    return ball(value.lower), UNKNOWN if value.upper is None else ball(value.upper)


class Tolerant(Proof):
    """Whatever this proof states is true of every member. It has rules and evidence of its own.

    It comes first among the bases of a class, whose other base lends the names and the implications of its question.
    """

    rules: ClassVar[Rules] = {}
    centre: Proof

    def __init__(self, centre: Proof, members: Members) -> None:
        Proof.__init__(self, centre.dictionary, Node(centre.question, "question"))
        self.centre, self.members = centre, members
        self.command = centre.command  # type: ignore[misc]  # one class serves both `check` and `geometry`
        self.verdict_names, self.value_names = centre.verdict_names, centre.value_names

    @property
    def evidence(self) -> list[JSON]:
        return [step for step, _ in self._steps]

    def accept(self, step: JSON, place: str = "tolerance.evidence") -> None:
        Proof.accept(self, step, place)

    def of_centre(self) -> JSON:
        """The numbers that a certificate may state of the centre alone. No verdict is among them."""
        return {"values": {name: self.centre.value(name) for name in self.value_names}}

    def granted(self, claims: Node) -> JSON:
        return super().granted(claims) | {"centre": self.of_centre()}
